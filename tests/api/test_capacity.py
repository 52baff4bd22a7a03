"""A batch too large for memory is refused before it is made."""

import re

import gymnasium
import pytest

import kq_env
from kq_env import KillQuestError
from kq_env.api import capacity
from support.suite import scenario

SNOWBALLS = scenario("snowballs")


@pytest.fixture(autouse=True)
def container(tmp_path, monkeypatch):
    """One with 200 MB to spare."""
    (tmp_path / "unlimited").write_text("max\n")
    (tmp_path / "limit").write_text(f"{capacity.psutil.Process().memory_info().rss + 200_000_000}\n")
    monkeypatch.setattr(capacity, "_LIMITS", [tmp_path / name for name in ("missing", "unlimited", "limit")])


def test_the_error_gives_the_size_needed_and_how_many_games_would_fit():
    with pytest.raises(KillQuestError, match=r"games: 60,000 need [\d.]+ GB of memory") as refusal:
        kq_env.Batch(SNOWBALLS, 60_000)
    needed, fitting = re.search(r"need ([\d.]+) GB.* enough for ([\d,]+)", str(refusal.value)).groups()
    assert 1 <= float(needed) * 1e9 / (60_000 * SNOWBALLS.game.dtype.itemsize) < 1.5
    kq_env.Batch(SNOWBALLS, int(fitting.replace(",", "")) // 2)


def test_a_vector_environment_counts_its_form():
    games = 120_000_000 // capacity.bytes_per_game(SNOWBALLS)
    with pytest.raises(KillQuestError, match="GB of memory"):
        gymnasium.make_vec("kq_env:KillQuest-v0", games, scenario=SNOWBALLS, form="floats")
    gymnasium.make_vec("kq_env:KillQuest-v0", games, scenario=SNOWBALLS)


def test_an_allocation_that_fails_is_the_same_error(monkeypatch):
    def refuse(count):
        raise MemoryError

    monkeypatch.setattr(SNOWBALLS.game, "array", refuse)
    with pytest.raises(KillQuestError, match=r"games: 100 need .* more than this process may have"):
        kq_env.Batch(SNOWBALLS, 100)


def test_a_game_takes_only_the_room_that_its_scenario_needs():
    small, large = (capacity.bytes_per_game(scenario(name)) for name in ("skirmish", "anything"))
    assert small < 100_000 < large

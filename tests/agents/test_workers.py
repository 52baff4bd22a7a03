"""Work that is shared among cores gives the results of one."""

import functools
import itertools
import multiprocessing
import os
import time

import pytest

from kq_agents import sharing, workers
from kq_agents.draft import draft, trial
from kq_agents.league import run_league
from kq_agents.match import Match
from kq_agents.typed import load_typed
from kq_agents.workers import Workers, usable_cores
from kq_env.errors import KillQuestError
from support.command import kq
from support.suite import snowballs

BOTS = """
import os
import numpy as np
import kq_env

class Traced:
    stateless = True

    def act(self, team):
        open(f"{__file__}.{os.getpid()}", "w").close()
        return self.choose(team)

    def choose(self, team):
        return kq_env.load_bot("hunter").act(team)

class Sloppy(Traced):
    def choose(self, team):
        return np.where(team.records["round"][:, None] > 2, 84, super().choose(team))

class Dicey(Traced):
    stateless = False

    def __init__(self):
        self.dice = np.random.default_rng(0)

    def choose(self, team):
        return super().choose(team) * (self.dice.random((len(team.records), team.size)) < 0.7)
"""


@pytest.fixture
def eager(monkeypatch):
    """However small the task, the caller waits for its workers, and leaves them the first job."""
    enter, take = Workers.__enter__, Workers._next

    def waiting(self):
        enter(self)
        while len(self._ready) + self._done.qsize() < self._count:
            time.sleep(0.01)
        return self

    def politely(self):
        time.sleep(0.02 * bool(self._ready))
        return take(self)

    monkeypatch.setattr(Workers, "__enter__", waiting)
    monkeypatch.setattr(Workers, "_next", politely)
    monkeypatch.setattr(sharing, "SOLO", 1e-6)
    monkeypatch.setattr(sharing, "LONGEST", 1e-6)


@pytest.fixture
def bots(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    return tmp_path / "bots.py"


def processes(bots):
    return len(list(bots.parent.glob("bots.py.*")))


def test_cores_follow_the_affinity_and_a_containers_quota(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {1, 4, 5, 6}, raising=False)
    monkeypatch.setattr(workers, "_QUOTA", quota := tmp_path / "cpu.max")
    assert usable_cores() == 4
    for text, cores in ("max 100000", 4), ("150000 100000", 2), ("900000 100000", 4):
        quota.write_text(text)
        assert usable_cores() == cores


def test_a_task_that_is_over_in_time_starts_no_process(monkeypatch):
    monkeypatch.setattr(workers, "DELAY", 1000)
    with Workers(8) as many:
        assert many.map(abs, [-1, 2, -3]) == [1, 2, 3]
        assert not multiprocessing.active_children()


def test_a_workers_error_is_raised_and_no_process_is_left():
    with pytest.raises(ValueError, match="one"), Workers(2, here=False) as two:
        two.map(int, ["1", "one"])
    assert not multiprocessing.active_children()


def die_unless(process, job):
    return job if os.getpid() == process else os._exit(1)


@pytest.mark.parametrize(
    "function", [functools.partial(die_unless, os.getpid()), lambda job: job], ids=["dies", "lambda"]
)
def test_the_caller_does_what_a_worker_cannot(function, eager, caplog):
    with Workers(2) as two:
        assert two.map(function, range(5)) == [0, 1, 2, 3, 4]
    assert caplog.text.count("a worker was lost") == 1


@pytest.mark.parametrize("name", ["champion", "planner"])
def test_a_game_does_not_depend_on_how_the_match_is_split(name):
    match, numbers = (
        Match(name, "hunter", "skirmish" if name == "champion" else "duel"),
        range(30 if name == "champion" else 3),
    )
    assert sorted(match.play(numbers)) == [
        result for number in numbers for result in match.play(range(number, number + 1))
    ]


@pytest.mark.parametrize("ticks", [3, 12, 1000])
def test_each_game_is_played_once_wherever_the_caller_breaks_off(ticks, monkeypatch):
    match, results = Match("hunter", "random", snowballs(teams=[{"size": 1}] * 3)), []
    monkeypatch.setattr(workers, "DELAY", 1000)
    monkeypatch.setattr(time, "monotonic", itertools.count(step=sharing.SOLO / ticks).__next__)
    sharing.play_shared(match, range(1, 40), 2, results.extend)
    assert sorted(results) == sorted(match.play(range(1, 40)))


@pytest.mark.parametrize(("bot", "used"), [("Sloppy", 2), ("Dicey", 1)])
def test_play_shares_only_a_stateless_bots_games(bot, used, bots, eager, capsys):
    one, two = (kq(capsys, "play", f"{bots}:{bot}", "hunter", "--games", 21, "--json", "--cores", n) for n in (1, 2))
    assert one.json == two.json and processes(bots) == used
    assert one.err.count("not legal") == two.err.count("not legal") == (bot == "Sloppy")


def test_a_league_is_the_same_even_with_a_bot_that_has_dice_of_its_own(bots, eager, tmp_path):
    for cores in 1, 2:
        run_league([f"{bots}:Dicey"], tmp_path / str(cores), snowballs(rounds=6), 202, anchors=["hunter"], cores=cores)
    assert (tmp_path / "1/games.csv").read_text() == (tmp_path / "2/games.csv").read_text()
    assert processes(bots) == 2 + 3  # each league tries it in one process, and then plays it in one for each core


def test_a_draft_is_the_same(bots, eager):
    bot = load_typed(f"{bots}:Traced")
    one, three = (draft(bot=bot, budget=150, cores=cores) for cores in (1, 3))
    assert one == three and processes(bots) == 3
    assert trial(one, bot=bot, games=15) == trial(one, bot=bot, games=15, cores=2)


def test_cores_must_be_a_count():
    with pytest.raises(KillQuestError, match="cores must be from 1"):
        draft(cores=0)

import random

import numpy as np
import pytest

from kq_agents.evaluation import evaluate
from kq_agents.match import Forfeit, score
from kq_env import KillQuestError, load_bot
from kq_env.scenarios.suite import suite

EASIEST = "pistols_2v2"
DICEY = """
import numpy as np

class Dicey:
    def __init__(self):
        self.rng = np.random.default_rng(np.random.randint(1000))

    def act(self, team):
        mask = team.observe()["action_mask"]
        return (mask * (self.rng.random(mask.shape) + np.random.random(mask.shape))).argmax(-1)
"""


def record(row):
    return row["wins"], row["losses"], row["draws"]


class Picky:
    """`hunter`, in KILLQUEST. In other rules it does as `otherwise` does."""

    def __init__(self, otherwise):
        self.otherwise = otherwise

    def act(self, team):
        return load_bot("hunter").act(team) if team.ruleset.name == "killquest" else self.otherwise(team)


def give_up(team):
    raise Forfeit(np.zeros((len(team.records), team.size), np.int64), dict.fromkeys(range(len(team.records)), "no"))


def test_a_tasks_row_is_the_score_on_its_test_split():
    easiest, unmet = evaluate("hunter", ["new_opponent", EASIEST], games=260, seed=3)["tasks"]
    expected = score("hunter", scenario=EASIEST, games=260, seed=3)
    assert record(easiest) == expected and easiest["interval"] == list(expected.interval)
    assert record(unmet) == score("hunter", "tactician", "new_opponent", 260, 3)
    assert (easiest["split"], unmet["split"], unmet["opponent"]) == (None, "test", "tactician")


def test_tiers_and_tasks_are_chosen_as_typed_and_played_once():
    told = evaluate("random", ["Easy", "Pistols 2v2", "new_rosters_test"], games=2)
    easy = [name for name, file in suite().items() if file.tier == "easy"]
    assert [row["name"] for row in told["tasks"]] == [*easy, "new_rosters"]
    assert [(row["name"], row["played"]) for row in told["tiers"]] == [("easy", len(easy)), ("standard", 1)]


def test_a_tier_has_the_mean_of_its_tasks_and_a_narrower_interval():
    told = evaluate("hunter", "easy", games=200)
    rates, (tier,) = np.array([row["rate"] for row in told["tasks"]]), told["tiers"]
    reach = 1.96 * np.sqrt((rates * (1 - rates) / 200).sum()) / len(rates)
    assert tier["rate"] == pytest.approx(rates.mean())
    assert tier["interval"] == pytest.approx([rates.mean() - reach, rates.mean() + reach], abs=0.003)
    (hopeless,) = evaluate("random", ["mission_heist", "mission_siege"], games=20)["tiers"]
    assert hopeless["rate"] == hopeless["interval"][0] == 0 < hopeless["interval"][1]


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("tactician", "plays only KILLQUEST"),
        (Picky(lambda team: [][0]), "IndexError"),
        (Picky(give_up), "forfeited every game"),
    ],
)
def test_rules_that_a_bot_cannot_play_are_not_a_loss(bot, words):
    told = evaluate(bot, [EASIEST, "quest_4v4"], games=20)
    (played, unplayed), (tier,) = told["tasks"], told["tiers"]
    assert words in unplayed["unplayed"] and unplayed["rate"] is unplayed["losses"] is None
    assert tier["played"] == 1 and tier["rate"] == played["rate"] > 0
    with pytest.raises(KillQuestError, match=words):
        evaluate(bot, "quest_4v4", games=2)


def test_cores_do_not_change_the_results_even_of_a_bot_with_dice(tmp_path):
    (tmp_path / "dicey.py").write_text(DICEY)
    alone, shared = (evaluate(f"{tmp_path}/dicey.py:Dicey", EASIEST, games=500, cores=cores) for cores in (1, 2))
    assert alone == shared and 0 < alone["tasks"][0]["rate"] < 1


def test_the_callers_generators_are_left_as_they_were():
    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]

    before = states()
    evaluate(lambda observation: np.random.choice(np.flatnonzero(observation["action_mask"])), EASIEST, games=2)
    assert states() == before


def test_a_remote_bot_gets_a_secret_seed_that_repeats_the_games():
    bot = Picky(give_up)
    bot.remote = True
    first, second = (evaluate(bot, EASIEST, games=200, cores=2) for _ in range(2))
    assert first["seed"] != second["seed"]
    assert evaluate(bot, EASIEST, games=200, seed=first["seed"]) == first


def test_illegal_actions_get_one_warning(caplog):
    evaluate(lambda observation: int(observation["action_mask"].argmin()), EASIEST, games=130)
    assert [EASIEST in each.message for each in caplog.records if "not legal" in each.message] == [True]


def test_a_bot_that_cannot_be_pickled_is_refused_more_cores():
    with pytest.raises(KillQuestError, match="cannot be sent to other processes"):
        evaluate(lambda observation: 0, EASIEST, cores=2)

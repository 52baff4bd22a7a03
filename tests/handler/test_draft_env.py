import pickle
import tomllib

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from kq_env import KillQuestError
from kq_env.handler.draft_env import ACTIONS
from kq_env.rulesets.killquest.muster import roster_faults
from kq_env.rulesets.killquest.roster import Roster

GUNMAN = ["raise dex"] * 11 + ["buy .22 pistol"] + ["load dum-dum"] * 5 + ["raise con"] * 11 + ["raise iq"] * 3
TEAM = [*GUNMAN, "next fighter", *["copy last fighter", "next fighter"] * 3]


def make(**options):
    return gymnasium.make("kq_env:KillQuestDraft-v0", **options).unwrapped


def play(env, names, seed=0):
    env.reset(seed=seed)
    return [env.step(ACTIONS.index(name)) for name in names][-1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scenario", ["skirmish", "duel", "free_for_all"])
def test_gymnasium_accepts_it(scenario):
    check_env(make(scenario=scenario, battles=2))


@pytest.mark.parametrize(("seed", "funds"), list(enumerate([0, 37, 900, 4400, 12_000])))
def test_every_roster_that_it_reaches_is_legal(seed, funds):
    env, rng = make(funds=funds, battles=1, render_mode="ansi"), np.random.default_rng(seed)
    (observation, _), over = env.reset(seed=seed), False
    while not over:
        assert observation in env.observation_space
        assert (observation["action_mask"] == env.action_masks()).all()
        observation, _, over, _, info = env.step(rng.choice(np.flatnonzero(env.action_masks())))
        assert not info["masked"]
        assert roster_faults(Roster.model_validate(tomllib.loads(env.render())), funds) == []
    assert observation in env.observation_space


def test_it_pays_by_results_and_only_at_the_end():
    env = make(battles=64, team="blue")
    assert play(env, TEAM[:-1])[1:3] == (0.0, False)
    _, armed, over, truncated, info = play(env, TEAM)
    assert (over, truncated, info["wins"] + info["losses"] + info["draws"]) == (True, False, 64)
    assert armed == (info["wins"] - info["losses"]) / 64
    assert info["dollars"] == pytest.approx(4400 - 4 * (440 + 300 + 3.30 + 220 + 120))
    assert play(env, ["next fighter"] * 4)[1] < -0.8 < -0.2 < armed


def test_the_observation_shows_money_weapon_and_purchases():
    env = make(funds=1000)
    observation = play(env, ["buy knife", "next fighter", *["raise iq"] * 4, "buy .22 pistol"])[0]["observation"]
    shown = {name: value for name, value in zip(env.fields, observation.tolist(), strict=True) if value}
    assert shown == pytest.approx(
        {"money": 0.49, "fighters_left": 0.75, "holding..22 pistol": 1, "0.buy knife": 0.2}
        | {f"{whose}.{what}": n for whose in ("this", 1) for what, n in (("raise iq", 0.5), ("buy .22 pistol", 0.2))}
    )


def test_a_masked_action_buys_nothing_and_moves_on():
    observation, *_, info = play(env := make(funds=100), ["buy .22 pistol"])
    assert (info["masked"], info["dollars"]) == (True, 100)
    assert observation["observation"][env.fields.index("fighters_left")] == 0.75


def test_a_copy_that_cannot_be_paid_for_is_masked():
    play(env := make(funds=599), ["buy .22 pistol", "next fighter"])
    assert not env.action_masks()[ACTIONS.index("copy last fighter")]


def test_a_pickled_draft_ends_as_the_original_does():
    play(env := make(), TEAM[:-1], seed=3)
    twin = pickle.loads(pickle.dumps(env))
    assert data_equivalence(twin.step(0), env.step(0), exact=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fund": 5}, "did you mean 'funds'"),
        ({"funds": -1}, "funds"),
        ({"battles": 0}, "battles must be from 1"),
        ({"bot": "huntr"}, "did you mean 'hunter'"),
        ({"scenario": "vgq"}, "only in KILLQUEST"),
        ({"team": "gold"}, "unknown team"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(KillQuestError, match=message):
        make(**options)


def test_a_step_out_of_turn_or_out_of_range_is_refused():
    env = make(battles=1)
    with pytest.raises(KillQuestError, match="call reset"):
        env.step(0)
    env.reset()
    with pytest.raises(KillQuestError, match="action must be from 0"):
        env.step(len(ACTIONS))
    play(env, ["next fighter"] * 4)
    with pytest.raises(KillQuestError, match="call reset"):
        env.step(0)

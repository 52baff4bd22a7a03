"""Shaping moves reward about within a game, and never changes what the game is worth: 1, 0 or -1."""

import gymnasium
import numpy as np
import pytest

import kq_env
from kq_env import KillQuestError
from kq_env.arena.state import ABSENT, ALIVE, DRAW, ONGOING, UNDECIDED
from support.suite import by_agent, declarations, snowballs

GAMES = 48
SMALL = {"map": {"width": 6, "height": 6}}
UNEVEN = snowballs(teams=[{"size": 3}, {"size": 4}], rounds=10, **SMALL)
FOUR_TEAMS = snowballs(teams=[{"size": size} for size in (1, 2, 3, 2)], rounds=12, **SMALL)


def worth(outcome, team):
    return np.where(outcome <= DRAW, 0, np.where(outcome == team, 1, -1))


@pytest.mark.parametrize("weight", [0.01, 2, -3, 977.7, 1e6])
@pytest.mark.parametrize("scenario", [UNEVEN, FOUR_TEAMS], ids=["uneven", "four teams"])
def test_every_game_of_a_batch_returns_exactly_its_result(scenario, weight):
    batch = kq_env.Batch(scenario, GAMES, shaping=weight, keep_final=weight == 2)
    batch.reset()
    batch.engine.games["world"]["fighters"]["warmth"][:, 0] = 1  # one team starts behind
    teams, totals = np.repeat(range(len(scenario.sizes)), scenario.sizes), np.zeros(batch.alive.shape, np.float32)
    endings, most = set(), 0
    for _ in range(40):
        totals += batch.step(declarations(batch))[1]
        ended = batch.outcomes != ONGOING
        assert (totals[ended] == worth(batch.outcomes[ended, None], teams)).all()
        totals[ended] = 0
        assert (totals == batch.potentials).all()
        endings, most = endings | {*batch.outcomes.tolist()}, max(most, np.abs(totals).max())
    assert {UNDECIDED, 1} <= endings
    assert most > abs(weight) / 4


def test_a_step_pays_the_change_in_the_lead():
    env = kq_env.parallel_env(snowballs(teams=[{"size": 1}, {"size": 2}, {"size": 3}]), shaping=6)
    env.reset(seed=0)
    env.engine.game().world.fighters[1].warmth = 1  # of 3: blue has 2/3 of its life left
    waiting = dict.fromkeys(env.agents, 0)
    rewards = env.step(waiting)[1]
    assert [rewards[agent] for agent in ("red_0", "blue_1", "green_2")] == pytest.approx([1, -2, 1], abs=1e-4)
    assert set(env.step(waiting)[1].values()) == {0}


def episode(env, seed):
    """Each agent's rewards, and who left before the end."""
    env.reset(seed=seed)
    rewards, left = {agent: [] for agent in env.agents}, set()
    while env.agents:
        left = set(env.possible_agents) - set(env.agents)
        for agent, reward in env.step(by_agent(env))[1].items():
            rewards[agent].append(reward)
    return rewards, left


@pytest.mark.parametrize("max_cycles", [None, 1, 6])
@pytest.mark.parametrize("remove_fallen", [False, True])
@pytest.mark.parametrize("weight", [0, 50])
def test_each_agent_returns_the_result_and_one_removed_early_a_loss(weight, remove_fallen, max_cycles):
    env = kq_env.parallel_env(FOUR_TEAMS, shaping=weight, remove_fallen=remove_fallen, max_cycles=max_cycles)
    removed = 0
    for seed in range(12):
        rewards, left = episode(env, seed)
        removed += len(left)
        for agent, each in rewards.items():
            team = env.scenario.teams.index(agent.partition("_")[0])
            assert sum(each) == (-1 if agent in left else worth(env.outcome, team))
    assert bool(removed) == (remove_fallen and max_cycles != 1)


def test_an_empty_seat_is_removed_without_a_loss():
    env = kq_env.parallel_env(snowballs(), shaping=2, remove_fallen=True)
    env.reset(seed=0)
    fighters = env.engine.game().world.fighters
    fighters[3].status, fighters[0].warmth = ABSENT, 1
    _, rewards, terminations, *_ = env.step(dict.fromkeys(env.agents, 0))
    assert fighters[0].status == ALIVE
    assert (terminations["red_3"], rewards["red_3"]) == (True, 0)
    assert rewards["red_0"] < 0


def test_the_turn_by_turn_form_pays_the_same():
    options = {"shaping": 5, "remove_fallen": True, "max_cycles": 8}
    env, totals = kq_env.env(UNEVEN, **options), dict.fromkeys(UNEVEN.agents, 0)
    env.reset(seed=3)
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last()
        totals[agent] += reward
        env.step(None if terminated or truncated else by_agent(env.unwrapped)[agent])
    rewards, _ = episode(kq_env.parallel_env(UNEVEN, **options), 3)
    assert totals == {agent: sum(each) for agent, each in rewards.items()}
    assert -1 in totals.values()


@pytest.mark.parametrize("max_cycles", [None, 6])
@pytest.mark.parametrize("options", [{}, {"autoreset_mode": "SameStep"}, {"vectorization_mode": "sync"}], ids=str)
def test_a_handler_returns_the_result(options, max_cycles):
    envs = gymnasium.make_vec("kq_env:KillQuest-v0", 6, scenario=UNEVEN, shaping=9, max_cycles=max_cycles, **options)
    envs.reset(seed=0)
    totals, steps, lengths, least = np.zeros(6), np.zeros(6, int), [], 0
    for _ in range(40):
        _, rewards, terminated, truncated, _ = envs.step(np.zeros((6, 3), int))
        totals, steps, ended = totals + rewards, steps + 1, terminated | truncated
        assert (totals[ended] == -1 * terminated[ended]).all()  # a team that only waits cannot win
        lengths += steps[truncated].tolist()
        totals[ended], steps[ended] = 0, 0 if "autoreset_mode" in options else -1
        least = min(least, totals.min())
    assert set(lengths) == {max_cycles or 10}
    assert least < -2


def test_a_weight_that_would_drown_the_result_is_refused():
    with pytest.raises(KillQuestError, match="within ±1,000,000"):
        kq_env.Batch(UNEVEN, shaping=1e9)

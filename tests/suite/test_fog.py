"""Change what a team has not perceived, and nothing that the team is given may change."""

import pickle
from unittest import mock

import numpy as np
import pytest

import kq_env
from kq_env.arena import rounds
from kq_env.arena.dice import seed_dice
from kq_env.arena.grid import INSIDE, LOOT, square_at
from kq_env.arena.knowledge import announce, glimpse, team_sees
from kq_env.arena.state import ALIVE, ONGOING, has_bit
from kq_env.interchange.narration import events_of
from kq_env.native import copy_public, copy_record
from support.suite import assert_same, every_scenario, lively, scenario

GAMES = 12
BOTS = ("random", "hunter", "ambusher")


def unseen_square(game, team, rng):
    for _ in range(50):
        square = square_at(int(rng.integers(game.world.width)), int(rng.integers(game.world.height)))
        here = game.world.squares[square]
        if here.marks & INSIDE and here.floor == 0 and not team_sees(game, team, square):
            return square
    return None


def stranger(batch, rng):
    pool = batch.scenario.pool
    return batch.scenario.ruleset.fighter.at(pool, int(rng.choice(np.flatnonzero(pool["status"] == ALIVE))))


def scramble(batch, game, team, rng, thoroughly):
    """Swap each hidden enemy for a stranger who stands elsewhere, and drop something on a hidden square.

    Done thoroughly, the dice and the private fields of enemies in sight change too, so the future is another.
    """
    for seat in range(len(batch.agents)):
        enemy = game.world.fighters[seat]
        if enemy.team == team or enemy.status != ALIVE:
            continue
        swapped = type(enemy)()
        copy_record(swapped, stranger(batch, rng))
        swapped.team, swapped.square = enemy.team, enemy.square
        if not has_bit(game.views[team].visible, seat):
            swapped.square = unseen_square(game, team, rng) or enemy.square
            copy_record(enemy, swapped)
        elif thoroughly:
            copy_public(swapped, enemy)
            copy_record(enemy, swapped)
    if square := unseen_square(game, team, rng):
        game.world.squares[square].contents ^= LOOT
        announce(game, square)
    if thoroughly:
        seed_dice(game.dice, int(rng.integers(2**62)), 0)
        game.seed = game.next_seed = 1
    game.stirred = True
    rounds.open_step(game)


def perceptions(batch, team):
    """For each game, whom each of a team's fighters perceives, and the events that the team witnessed."""
    sees = batch.engine.games["world"]["fighters"]["sees"][:, batch.seats(team)].tolist()
    games = map(batch.engine.game, range(batch.games))
    return [(seen, events_of(batch.scenario.ruleset, game, team)) for seen, game in zip(sees, games, strict=True)]


def given_to(batch, team, games):
    observations = batch.engine.advance(0, team=team).observations
    bots = BOTS + ("tactician",) * (batch.scenario.ruleset.name == "killquest")
    choices = [kq_env.load_bot(bot).act(batch.team(team))[games] for bot in bots]
    pictures = [batch.render(int(game), "ansi", team) for game in np.flatnonzero(games)[:2]]
    return {key: array[games] for key, array in observations.items()}, choices, pictures


def twins(name, team, steps, thoroughly):
    batch, rng = kq_env.Batch(scenario(name), GAMES, seed=steps), np.random.default_rng(steps)
    batch.reset()
    for _ in range(steps):
        batch.step(lively(batch))
    twin = pickle.loads(pickle.dumps(batch))
    for index in range(GAMES):
        scramble(twin, twin.engine.game(index), team, rng, thoroughly)
    assert (twin.state() != batch.state()).any(axis=1).sum() > GAMES // 2
    return batch, twin


def alike(batch, twin, team):
    """A stranger may be heard, or seen in the dark, where the enemy was not; such games are rightly different."""
    return np.array([a == b for a, b in zip(perceptions(batch, team), perceptions(twin, team), strict=True)])


def check_now(name, team, steps):
    batch, twin = twins(name, team, steps, thoroughly=True)
    games = alike(batch, twin, team)
    assert games.sum() > GAMES // 2
    assert_same(given_to(twin, team, games), given_to(batch, team, games))


@every_scenario
@pytest.mark.parametrize(("team", "steps"), [(0, 0), (1, 7)])
def test_the_unperceived_changes_no_observation_mask_or_choice(name, team, steps):
    check_now(name, team, steps)


@every_scenario
def test_nor_does_it_later_while_the_team_perceives_the_same(name):
    batch, twin = twins(name, 0, 2, thoroughly=False)
    games, compared = alike(batch, twin, 0), 0
    for _ in range(4):
        for each in (batch, twin):
            each.step(np.zeros((GAMES, len(batch.agents)), int))
        games &= alike(batch, twin, 0) & (batch.outcomes == ONGOING) & (twin.outcomes == ONGOING)
        assert_same(given_to(twin, 0, games), given_to(batch, 0, games))
        compared += games.sum()
    assert compared >= GAMES


def test_a_leak_would_be_noticed():
    honest = rounds.brief

    def leaky(game, team):
        honest(game, team)
        glimpse(game, team, 0)

    with mock.patch.object(rounds, "brief", leaky), pytest.raises(AssertionError, match="not equal"):
        check_now("snowballs", 1, 0)

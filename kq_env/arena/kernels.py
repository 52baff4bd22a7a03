"""The arena's entry points. Each runs over an array of games, or of one team's views of them."""

from collections.abc import Sequence
from typing import Any

from kq_env.arena import hooks
from kq_env.arena.actions import any_legal
from kq_env.arena.dice import Dice, seed_dice
from kq_env.arena.grid import square_at
from kq_env.arena.layout import Observation
from kq_env.arena.observing import observe
from kq_env.arena.rounds import declare, list_choices, play_step, start_game
from kq_env.arena.state import (
    ABSENT,
    ALIVE,
    DRAW,
    MAX_TEAMS,
    ONGOING,
    UNDECIDED,
    Fighter,
    Game,
    Setup,
    World,
    has_bit,
    seats,
)
from kq_env.native import Ints, Record, prefetch, rule, scratch, span

# What `advance` does with each game, in this order.
RESTART_ENDED = 1  # a game that had already ended begins its sequel, and does nothing else
PLAY = 2  # any other plays a step
RESTART_AT_ONCE = 4  # and if that ends it, begins its sequel
SKIP_ONGOING = 8  # instead, a game that had not ended is neither played nor reported on

# The first axis of the flags that `advance` writes.
IS_ALIVE, WAS_MASKED, TERMINATED, TRUNCATED = range(4)

_PRECISION = 1 << 20


class Standings(Record):
    lead: Ints = span(-_PRECISION, _PRECISION, MAX_TEAMS)


def advance(
    games: Sequence[Game],
    setups: Sequence[Setup],
    pool: Sequence[Fighter],
    orders: int,
    actions: Any,
    shaping: float,
    first: int,
    grids: Any,
    observations: Sequence[Observation],
    masks: Any,
    rewards: Any,
    flags: Any,
    outcomes: Any,
) -> None:
    """Move each game on, and report on the seats from `first`, as many as `rewards` has columns.

    Observations are written only if there is room for them, and in the same pass, while the game is in the cache.
    """
    setup, watched = setups[0], rewards.shape[1]
    before, after = scratch(Standings), scratch(Standings)
    for index in range(len(games)):
        game = games[index]
        if index + 1 < len(games):
            _warm_up(games[index + 1], setup)
        ended = game.outcome != ONGOING
        if orders & SKIP_ONGOING != 0 and not ended:
            continue
        playing = orders & PLAY != 0 and not ended
        if playing:
            if shaping != 0:
                _weigh(game.world, before)
            declare(game, actions[index], setup.slots)
            play_step(game)
            if shaping != 0:
                _weigh(game.world, after)
        outcome = outcomes[index] = game.outcome if playing else ONGOING
        for column in range(watched):
            team = game.world.fighters[first + column].team
            gain = shaping * (after.lead[team] - before.lead[team]) / _PRECISION if playing and shaping != 0 else 0.0
            rewards[index, column] = gain + (0 if outcome <= DRAW else 1 if outcome == team else -1)
            flags[WAS_MASKED, index, column] = playing and has_bit(game.masked, first + column)
            flags[TERMINATED, index, column] = outcome >= DRAW
            flags[TRUNCATED, index, column] = outcome == UNDECIDED
        if orders & (RESTART_ENDED if ended else RESTART_AT_ONCE) != 0 and game.outcome != ONGOING:
            start_game(game, setup, pool, game.sequel)
        for column in range(watched):
            fighter = game.world.fighters[first + column]
            flags[IS_ALIVE, index, column] = fighter.status == ALIVE
            if len(observations):
                out = observations[index * watched + column]
                observe(game.views[fighter.team], first + column, grids[index, column], out, masks[index, column])


@rule
def _warm_up(game: Game, setup: Setup) -> None:
    """Fetch the busy parts of the next game while this one is played: a batch is too large to stay in the cache."""
    prefetch(game.order, 0, 64)
    prefetch(game.news, 0, 64)
    prefetch(game.events, 0, 128)
    _warm_up_world(game.world, setup)
    for seat in range(setup.first[setup.teams]):
        prefetch(game.world.fighters, seat, 256)
    for team in range(setup.teams):
        view = game.views[team]
        _warm_up_world(view, setup)
        for seat in range(setup.first[setup.teams]):
            prefetch(view.fighters, seat, 64)
        for seat in range(setup.first[team], setup.first[team + 1]):
            prefetch(view.choices, seat, 192)


@rule
def _warm_up_world(world: World, setup: Setup) -> None:
    prefetch(world.first, 0, 128)
    prefetch(world.opaque, 0, 128)
    for y in range(setup.height):
        prefetch(world.squares, square_at(0, y), 128)


@rule
def team_vigour(world: World, team: int) -> float:
    """The share of its life that a team has left."""
    total, size = 0.0, 0
    for seat in range(world.first[team], world.first[team + 1]):
        size += world.fighters[seat].status != ABSENT
        if world.fighters[seat].status == ALIVE:
            total += hooks.vigour(world, seat)
    return total / size


@rule
def _weigh(world: World, standings: Standings) -> None:
    """Each team's vigour less its enemies'. Shaping pays for changes in this, so it cannot be farmed."""
    total = 0
    for team in range(world.teams):
        standings.lead[team] = int(team_vigour(world, team) * _PRECISION)
        total += standings.lead[team]
    for team in range(world.teams):
        standings.lead[team] -= (total - standings.lead[team]) // (world.teams - 1)


def sample(games: Sequence[Game], seed: int, start: int, actions: Any) -> None:
    """Choose a legal action at random for every seat. `start` is the first game's place in its batch."""
    dice = scratch(Dice)
    for index in range(len(games)):
        seed_dice(dice, seed, start + index)
        game = games[index]
        for seat in range(seats(game.world)):
            actions[index, seat] = any_legal(game.views[game.world.fighters[seat].team].choices[seat], dice)


def observe_team(views: Sequence[World], grids: Any, observations: Sequence[Observation], masks: Any) -> None:
    """Write a team's observations from its views alone."""
    size = masks.shape[1]
    for index in range(len(views)):
        view = views[index]
        for column in range(size):
            out = observations[index * size + column]
            observe(view, view.first[view.team] + column, grids[index, column], out, masks[index, column])


def relist(views: Sequence[World]) -> None:
    """Work out `choices` afresh, for views that came from outside the engine."""
    for index in range(len(views)):
        list_choices(views[index])

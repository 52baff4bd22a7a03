"""The arena's entry points. Each runs over an array of games, or of one team's views of them."""

from collections.abc import Sequence
from typing import Any

from kq_env.arena.actions import any_legal
from kq_env.arena.dice import Dice, seed_dice
from kq_env.arena.layout import Observation
from kq_env.arena.observation import observe
from kq_env.arena.rewards import DENSE, SHAPING, STEP_LIMIT, earned, steps_played, write_totals
from kq_env.arena.rounds import declare, play_step, start_game
from kq_env.arena.shaping import Standings, grain_of, potential, weigh
from kq_env.arena.state import ALIVE, DRAW, ONGOING, UNDECIDED, Fighter, Game, Setup, World, has_bit
from kq_env.arena.wayfinding import TeamPaths, find_paths
from kq_env.native import Ints, copy_run, fill, prefetch, rule, scratch
from kq_env.native.records import CACHE_LINE
from kq_env.native.threads import next_game

# What `advance` does with each game, in this order.
RESTART_ENDED = 1  # a game that had already ended restarts from its `next_seed`, and does nothing else
PLAY = 2  # any other plays a step
RESTART_AT_ONCE = 4  # and if that ends it, restarts
SKIP_ONGOING = 8  # instead, a game that had not ended is neither played nor reported on

# The first axis of the flags that `advance` writes.
IS_ALIVE, WAS_MASKED, TERMINATED, TRUNCATED = range(4)

_FITS_THE_CACHE = 16  # games
_AHEAD = 3  # observations. One that lies beyond its array does no harm, as fetching is only a hint


def advance(
    taken: Ints,
    thread: int,
    games: Sequence[Game],
    setups: Sequence[Setup],
    pool: Sequence[Fighter],
    orders: int,
    actions: Any,
    terms: Any,
    first: int,
    grids: Any,
    observations: Sequence[Observation],
    masks: Any,
    rewards: Any,
    flags: Any,
    outcomes: Any,
    potentials: Any,
    tallies: Any,
    totals: Any,
) -> None:
    """Move each game on, and report on the seats from `first`, as many as `rewards` has columns.

    Observations are written only if there is room for them, and in the same pass, while the game is in the cache.
    `totals` is written only for the games that end. `rewards` lays out both it and `terms`.
    """
    setup, watched, shaping = setups[0], rewards.shape[1], float(terms[SHAPING])
    before, after, grain = scratch(Standings), scratch(Standings), grain_of(shaping)
    paths = scratch(TeamPaths)
    upcoming = next_game(taken, thread, -1, len(games))
    while upcoming < len(games):
        index, upcoming = upcoming, next_game(taken, thread, upcoming, len(games))
        game, following = games[index], upcoming if upcoming < len(games) else index
        ended = game.outcome != ONGOING
        if orders & SKIP_ONGOING != 0 and not ended:
            continue
        playing = orders & PLAY != 0 and not ended
        played = steps_played(game.world) + 1  # once this step has been
        if shaping != 0:
            weigh(game, before)
        if playing:
            _warm_up_row(actions, following)
            declare(game, actions[index], setup.slots)
            play_step(game)
            if game.outcome == ONGOING and played >= terms[STEP_LIMIT]:
                game.outcome = UNDECIDED
        if shaping != 0:
            weigh(game, after)
        outcome = outcomes[index] = game.outcome if playing else ONGOING
        tallied = playing and game.tallied
        if tallied:
            copy_run(tallies, index * watched, game.tallies, first, watched)
        else:
            fill(tallies, index, 1, 0)
        for column in range(watched if outcome != ONGOING else 0):
            write_totals(game, first + column, played, terms, totals[index, column])
        earning = tallied and (outcome != ONGOING or terms[DENSE] != 0)
        for column in range(watched):
            owed = paid = 0.0
            if shaping != 0:
                team = game.world.fighters[first + column].team
                paid, owed = potential(before, team, shaping, grain), potential(after, team, shaping, grain)
            gained = earned(game.tallies, game.world, first + column, terms) if earning else 0.0
            rewards[index, column], potentials[index, column] = owed - paid + gained, owed
            flags[WAS_MASKED, index, column] = playing and has_bit(game.masked, first + column)
            flags[TERMINATED, index, column] = outcome >= DRAW
            flags[TRUNCATED, index, column] = outcome == UNDECIDED
        if orders & (RESTART_ENDED if ended else RESTART_AT_ONCE) != 0 and game.outcome != ONGOING:
            start_game(game, setup, pool, game.next_seed)
        for column in range(watched):
            fighter = game.world.fighters[first + column]
            flags[IS_ALIVE, index, column] = fighter.status == ALIVE
            if len(games) > _FITS_THE_CACHE:
                _warm_up(games, following, setup, column, watched)
            if len(games) > _FITS_THE_CACHE and len(observations):
                _warm_up_row(grids[index], column + _AHEAD)
                _warm_up_row(masks[index], column + _AHEAD)
                _warm_up_row(observations, index * watched + column + _AHEAD)
            if len(observations):
                out = observations[index * watched + column]
                view, seat = game.views[fighter.team], first + column
                if seat == view.first[view.team]:
                    find_paths(view, paths)
                observe(view, seat, paths, grids[index, column], out, masks[index, column])


@rule
def _warm_up(games: Sequence[Game], index: int, setup: Setup, part: int, parts: int) -> None:
    """Fetch part of a game into the cache: see `footprint`. A part at a time, between other work, hides the wait."""
    share = setup.busy_count // parts + 1
    for line in range(part * share, min(setup.busy_count, part * share + share)):
        prefetch(games, index, setup.busy_lines[line])


@rule
def _warm_up_row(array: Any, index: int) -> None:
    for offset in range(0, array.strides[0] + CACHE_LINE - 1, CACHE_LINE):
        prefetch(array, index, offset)


def sample(taken: Ints, thread: int, games: Any, seed: int, actions: Any) -> None:
    """Choose a legal action at random for every seat."""
    dice, seating = scratch(Dice), games[0].world
    index = next_game(taken, thread, -1, len(games))
    while index < len(games):
        seed_dice(dice, seed, index)
        game, ahead = games[index], 4 * games.strides[0]
        for team in range(seating.teams):
            for seat in range(seating.first[team], seating.first[team + 1]):
                for line in range(3):  # as far as the end of `legal`
                    prefetch(game.views[team].choices, seat, ahead + line * CACHE_LINE)
                actions[index, seat] = any_legal(game.views[team].choices[seat], dice)
        index = next_game(taken, thread, index, len(games))


def observe_team(views: Sequence[World], grids: Any, observations: Sequence[Observation], masks: Any) -> None:
    """Write a team's observations from its views alone."""
    size, paths = masks.shape[1], scratch(TeamPaths)
    for index in range(len(views)):
        view = views[index]
        find_paths(view, paths)
        for column in range(size):
            out = observations[index * size + column]
            observe(view, view.first[view.team] + column, paths, grids[index, column], out, masks[index, column])

"""Determinisation: make whole games out of one team's view, drawing what it does not know at random."""

from collections.abc import Sequence

from kq_env.arena import hooks
from kq_env.arena.board import marked, random_square
from kq_env.arena.dice import Dice, below, draw_seed, seed_dice
from kq_env.arena.grid import INSIDE, NOWHERE
from kq_env.arena.knowledge import glimpse
from kq_env.arena.paths import Flood, flood_from
from kq_env.arena.rounds import open_step
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, NOBODY, ONGOING, UNSEEN, Fighter, Game, Setup, World, has_bit, seats
from kq_env.arena.tallies import clear_game
from kq_env.native import copy_record, rule, scratch, wipe

PACE = 2  # steps a round that an enemy out of sight is supposed to wander
HUDDLE = 4  # steps from a teammate, for an enemy who has never been seen
TRIES = 12  # to find it a square out of sight


@rule
def _is_watched(view: World, square: int) -> bool:
    for me in range(view.first[view.team], view.first[view.team + 1]):
        if view.fighters[me].status == ALIVE and clear_line(view, view.fighters[me].square, square):
            return True
    return False


@rule
def _hide(view: World, near: int, steps: int, dice: Dice) -> int:
    """A square out of sight, if one is soon found: within `steps` of `near`, or anywhere if that is NOWHERE."""
    flood = scratch(Flood)
    if near != NOWHERE:
        flood_from(view, flood, near, steps)
    square = view.fighters[view.first[view.team]].square if near == NOWHERE else near
    for _ in range(TRIES):
        tried = random_square(view, dice) if near == NOWHERE else flood.order[below(dice, flood.count)]
        if marked(view, tried, INSIDE):
            square = tried
            if not _is_watched(view, square):
                break
    return square


@rule
def _draw_stand_in(game: Game, seat: int, setup: Setup, pool: Sequence[Fighter], stand_in: Fighter) -> None:
    """Whoever has the same place in some roster of the pool, or that roster's leader if the place is empty."""
    team = game.world.fighters[seat].team
    side = team % setup.teams
    size = setup.first[side + 1] - setup.first[side]
    leader = setup.pool_start[side] + below(game.dice, setup.pool_rosters[side]) * size
    peer = leader + (seat - game.world.first[team]) % size
    copy_record(stand_in, pool[peer if pool[peer].status == ALIVE else leader])
    stand_in.team, stand_in.square, stand_in.target = team, NOWHERE, NOBODY


@rule
def _sample_enemies(game: Game, view: World, team: int, setup: Setup, pool: Sequence[Fighter], spare: Fighter) -> None:
    world, dice = game.world, game.dice
    company = NOWHERE
    for seat in range(world.first[team], world.first[team + 1]):
        enemy = world.fighters[seat]
        if enemy.status == ALIVE:
            _draw_stand_in(game, seat, setup, pool, spare)
            hooks.guess(game, enemy, spare, dice)
            if not has_bit(view.visible, seat):
                enemy.square = _hide(view, enemy.square, PACE * (1 + view.round - view.last_seen[seat]), dice)
            company = enemy.square
    for seat in range(world.first[team], world.first[team + 1]):
        enemy = world.fighters[seat]
        if enemy.status == UNSEEN:
            _draw_stand_in(game, seat, setup, pool, enemy)
            enemy.square = company = _hide(view, company, HUDDLE, dice)


@rule
def _sample_view(game: Game, team: int) -> None:
    """A sampled team has our map and knows of the fallen. Of the living it will know whom it sees."""
    view = game.views[team]
    copy_record(view, game.world)
    view.team, view.luck = team, below(game.dice, 1 << 31)
    for seat in range(seats(view)):
        real, known = game.world.fighters[seat], view.fighters[seat]
        wipe(known)
        known.team, known.status = real.team, UNSEEN
        if real.status != ALIVE:
            glimpse(game, team, seat)


@rule
def determinise(game: Game, view: World, setup: Setup, pool: Sequence[Fighter], spare: Fighter, sample: int) -> None:
    """Make `game`, which is blank or determinised but never played, one that the view could have come from."""
    world = game.world
    seed_dice(game.dice, (view.round * 4 + view.step) << 32 | view.luck, sample)
    game.seed, game.outcome = draw_seed(game.dice), ONGOING
    copy_record(world, view)
    world.team = NOBODY
    for team in range(world.teams):
        if team != view.team:
            _sample_enemies(game, view, team, setup, pool, spare)
    for team in range(world.teams):
        _sample_view(game, team)
    game.stirred = True
    clear_game(game)
    open_step(game)
    copy_record(game.views[view.team], view)  # so that each action names whom it names in the real game


def determinise_all(
    games: Sequence[Game],
    views: Sequence[World],
    setups: Sequence[Setup],
    pool: Sequence[Fighter],
    spares: Sequence[Fighter],
    sample: int,
) -> None:
    """Sample a game into each record, from the first view. Each `sample` gives another."""
    for index in range(len(games)):
        determinise(games[index], views[0], setups[0], pool, spares[0], sample + index)

"""HOUSE-1: the closing fire, which makes a losing side stand and fight."""

from kq_env.arena import hooks
from kq_env.arena.board import marked
from kq_env.arena.events import FIRE_SPREAD, record
from kq_env.arena.grid import BURNING, NOWHERE, square_at, x_of, y_of
from kq_env.arena.state import ALIVE, MAX_ROUNDS, NOBODY, Game, World, seats
from kq_env.native import rule

ROUNDS_PER_RING = 3


@rule
def ring_of(world: World, square: int) -> int:
    """How many squares lie between this one and the nearest edge of the map."""
    x, y = x_of(square), y_of(square)
    return min(min(x, world.width - 1 - x), min(y, world.height - 1 - y))


@rule
def rounds_until_fire(world: World, square: int) -> int:
    """0 if a square burns at the end of this round."""
    if world.fire_round == 0:
        return MAX_ROUNDS
    return max(0, world.fire_round + ROUNDS_PER_RING * ring_of(world, square) - world.round)


@rule
def _mark_fire(game: Game) -> None:
    world = game.world
    for y in range(world.height):
        for square in range(square_at(0, y), square_at(world.width, y)):
            burning = BURNING if rounds_until_fire(world, square) == 0 else 0
            if world.squares[square].marks & BURNING != burning:
                world.squares[square].marks ^= BURNING
                for team in range(world.teams):
                    game.views[team].squares[square].marks ^= BURNING


@rule
def spread_fire(game: Game) -> None:
    """At the start of a round, light the next ring if it is due. Everyone knows where the fire is."""
    world = game.world
    age = world.round - world.fire_round
    ring = age // ROUNDS_PER_RING
    if world.fire_round != 0 and age >= 0 and age % ROUNDS_PER_RING == 0 and 2 * ring < min(world.width, world.height):
        record(game, FIRE_SPREAD, NOBODY, NOBODY, NOWHERE, ring + 1, 0, 0, 0)
        _mark_fire(game)


@rule
def put_out_fire(game: Game) -> None:
    game.world.fire_round = 0
    _mark_fire(game)


@rule
def is_fire_lit(world: World) -> bool:
    return 0 < world.fire_round <= world.round


@rule
def burn(game: Game) -> None:
    """Hurt whoever ends the round in the fire."""
    world = game.world
    if is_fire_lit(world):
        for seat in range(seats(world)):
            if world.fighters[seat].status == ALIVE and marked(world, world.fighters[seat].square, BURNING):
                hooks.scorch(game, seat)

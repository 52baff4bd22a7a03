"""Slime: it holds whoever enters, and grows when it is struck."""

from kq_env.arena.board import blocked
from kq_env.arena.events import tell
from kq_env.arena.grid import HAZARD, beside
from kq_env.arena.knowledge import tell_at
from kq_env.arena.paths import FAR, Flood, add_source, drain
from kq_env.arena.state import ALIVE, seats
from kq_env.native import rule, scratch
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.fighting.wounds import kill
from kq_env.rulesets.killquest.state import BARE, BROKEN_LOCK, SLIME, TACKS, TRAP, TRIPWIRE, Game
from kq_env.rulesets.killquest.zone.perception import set_floor

ESCAPE_NEED = 18
FATAL_ROUND = 10
_COVERED = 1 << BARE | 1 << TRAP | 1 << TRIPWIRE | 1 << TACKS | 1 << BROKEN_LOCK  # floors that slime can spread over


@rule
def mire(game: Game, me: int) -> None:
    """MAP-16."""
    fighter = game.world.fighters[me]
    if fighter.slimed == 0:
        fighter.slimed = 1
        tell(game, events.MIRED, me, 0, 0, 0, 0)


@rule
def suffocate(game: Game, me: int) -> None:
    """MAP-16: a round has passed since it was caught, or last struggled. The tenth kills."""
    fighter = game.world.fighters[me]
    if fighter.slimed == FATAL_ROUND:
        kill(game, me)
    elif fighter.slimed:
        fighter.slimed += 1


@rule
def strike_slime(game: Game, struck: Flood) -> None:
    """MAP-17: each mass that has a square among `struck`'s sources fills its open neighbours, once."""
    world = game.world
    tell_at(game, events.SLIME_SPREAD, struck.order[0], 0, 0)
    index = 0
    while index < struck.count:
        square = struck.order[index]
        index += 1
        for side in range(4):
            neighbour = beside(square, side)
            if blocked(world, square, side) or struck.steps[neighbour] != FAR:
                continue
            if world.squares[neighbour].floor == SLIME:
                add_source(struck, neighbour)
            elif _COVERED >> world.squares[neighbour].floor & 1:
                struck.steps[neighbour] = 1
                _engulf(game, neighbour)


@rule
def strike_slime_at(game: Game, square: int) -> None:
    struck = scratch(Flood)
    drain(game.world, struck)
    add_source(struck, square)
    strike_slime(game, struck)


@rule
def _engulf(game: Game, square: int) -> None:
    """New slime is seen to arrive, so it needs no Perception roll."""
    set_floor(game, square, SLIME)
    game.world.squares[square].marks |= HAZARD
    for seat in range(seats(game.world)):
        fighter = game.world.fighters[seat]
        if fighter.status == ALIVE and fighter.square == square and fighter.height == 0:
            mire(game, seat)

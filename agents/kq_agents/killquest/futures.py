"""A forecast is a few futures, each with a square for every enemy that matters once it has moved.

An enemy camps, closes in or roams. It does the same as its teammates in any one future.
"""

from collections.abc import Sequence

from kq_agents.killquest import weights
from kq_agents.killquest.matchups import NO_RANGE, exposure, field_of_fire
from kq_agents.killquest.reals import Reals, reals
from kq_env.arena.board import marked
from kq_env.arena.dice import Dice, below
from kq_env.arena.grid import CLOUD, DARK, RADIUS, SQUARES
from kq_env.arena.paths import Flood
from kq_env.arena.sight import clear_line
from kq_env.arena.state import MAX_FIGHTERS, NOBODY, Choices
from kq_env.native import Ints, Record, lowest_bit, many, one, rule, span
from kq_env.rulesets.killquest.state import Fighter, World

FUTURES = 8
MAX_FOES = 5  # the nearest; more made no difference, even at twelve a side
HORIZON = 13  # squares from the team, beyond which an enemy cannot matter this round
MEMORY = 3  # rounds for which a sighting says where a moving enemy is
CAMPS, CLOSES, ROAMS = range(3)
_FINE = 1 << 16


class Spot(Record):
    """One enemy in one future."""

    square: int = span(0, SQUARES - 1)  # NOWHERE if it is not about
    moved: int = span(0, RADIUS)
    quarry: int = span(NOBODY, MAX_FIGHTERS - 1)  # whom it charges
    exposure: int = span(NO_RANGE, 127)
    field_of_fire: int = span(NO_RANGE, 127)


class Foe(Record):
    seat: int = span(0, MAX_FIGHTERS - 1)  # one who has never been seen borrows a teammate's
    spots: Sequence[Spot] = many(Spot, FUTURES)
    ways: Choices = one(Choices)  # its routes, if it is in sight


class Forecast(Record):
    count: int = span(0, MAX_FOES)
    foes: Sequence[Foe] = many(Foe, MAX_FOES)


class Lookout(Record):
    """What the forecast is drawn from."""

    dice: Dice = one(Dice)
    team: int = span(0, 2**MAX_FIGHTERS - 1)  # a bit for each who is alive
    lot: Reals = reals(FUTURES)  # evenly spread from 0 to 1: what the enemy does in each future
    near: Flood = one(Flood)  # from those whom the enemy sees
    watched: Ints = span(0, 2, SQUARES)  # 1 if the team sees a square, 0 if not, and 2 until that is worked out


@rule
def chance(dice: Dice) -> float:
    return below(dice, _FINE) / _FINE


@rule
def is_watched(view: World, lookout: Lookout, square: int) -> bool:
    if lookout.watched[square] == 2:
        watchers, seen = lookout.team * (not marked(view, square, DARK | CLOUD)), False
        while watchers and not seen:
            seen = clear_line(view, view.fighters[lowest_bit(watchers)].square, square)
            watchers &= watchers - 1
        lookout.watched[square] = 1 if seen else 0
    return lookout.watched[square] == 1


@rule
def habit_of(lot: float, camping: float) -> int:
    return CAMPS if lot < camping else ROAMS if 1 - lot < (1 - camping) * weights.ROAMING else CLOSES


@rule
def put(view: World, spot: Spot, enemy: Fighter, square: int, moved: int) -> None:
    spot.square, spot.moved = square, moved
    spot.exposure, spot.field_of_fire = exposure(view, enemy, square), field_of_fire(view, enemy, square)


@rule
def is_pinned(enemy: Fighter) -> bool:
    return enemy.lost_move or enemy.slimed > 0 or enemy.height != 0

"""The `observation` vector, as a record of named bytes. A ruleset subclasses each part to add its own."""

from collections.abc import Sequence

from kq_env.arena.grid import MAX_SIDE
from kq_env.arena.state import FOES, FRIENDS, MAX_FIGHTERS
from kq_env.native import Record, many, one, span

LONG_AGO = 20  # rounds; ages and countdowns stop here
LATE = 127


class Own(Record):
    seat: int = span(0, MAX_FIGHTERS - 2)  # within the team
    alive: int = span(0, 1)
    centre_dx: int = span(-MAX_SIDE // 2, MAX_SIDE // 2)  # to the middle of the map, where the fire comes last
    centre_dy: int = span(-MAX_SIDE // 2, MAX_SIDE // 2)
    fire_in: int = span(0, LONG_AGO)  # rounds until this square burns


class Ally(Record):
    present: int = span(0, 1)
    dx: int = span(-MAX_SIDE, MAX_SIDE)  # squares east
    dy: int = span(-MAX_SIDE, MAX_SIDE)  # squares south
    sees_enemy: int = span(0, 1)


class Enemy(Record):
    present: int = span(0, 1)
    dx: int = span(-MAX_SIDE, MAX_SIDE)
    dy: int = span(-MAX_SIDE, MAX_SIDE)
    distance: int = span(0, 2 * MAX_SIDE)
    in_my_sight: int = span(0, 1)
    in_team_sight: int = span(0, 1)
    age: int = span(0, LONG_AGO)  # rounds since it was last seen


class Observation(Record):
    """Every field, a ruleset's too, must fit a signed byte and allow zero, which is what the fallen observe."""

    step: int = span(0, 3)
    round: int = span(0, LATE)
    allies_alive: int = span(0, MAX_FIGHTERS - 2)
    enemies_left: int = span(0, MAX_FIGHTERS - 1)  # not known to be dead or gone
    me: Own = one(Own)
    allies: Sequence[Ally] = many(Ally, FRIENDS)
    enemies: Sequence[Enemy] = many(Enemy, FOES)

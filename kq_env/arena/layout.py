"""The `observation` vector, as a record of named bytes. A ruleset subclasses each part to add its own."""

from collections.abc import Sequence

from kq_env.arena.grid import MAX_SIDE
from kq_env.arena.state import CARRY, FOES, FRIENDS, MAX_FIGHTERS
from kq_env.native import Record, many, one, span

LONG_AGO = 20  # rounds; ages and countdowns stop here
LATE = 127
LOOKAHEAD = 3  # steps along a path, to the square that gives its direction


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


class Task(Record):
    """The scenario's objective. It is all zeros if there is none, but for `rounds_left`."""

    kind: int = span(0, CARRY)  # 0 none, 1 reach a square, 2 hold one, 3 carry treasure out
    attacking: int = span(0, 1)  # another team wins when time runs out
    defending: int = span(0, 1)  # this team does
    dx: int = span(-MAX_SIDE, MAX_SIDE)  # squares east to the objective
    dy: int = span(-MAX_SIDE, MAX_SIDE)  # squares south to it
    to_hold: int = span(0, LONG_AGO)  # rounds for which it must yet be held, up to 20
    rounds_left: int = span(0, LATE)  # after this one, until time runs out, up to 127


class Path(Record):
    """A shortest path on the team's map. It goes through shut doors only if there is no other."""

    known: int = span(0, 1)  # there is such a place, and a way to it
    dx: int = span(-LOOKAHEAD, LOOKAHEAD)  # squares east to where its first three steps lead
    dy: int = span(-LOOKAHEAD, LOOKAHEAD)  # squares south to there
    steps: int = span(0, LATE)  # its length, up to 127


class Paths(Record):
    objective: Path = one(Path)  # to the objective
    trail: Path = one(Path)  # to where the enemy who was seen most lately was then
    unexplored: Path = one(Path)  # to floor that is over three steps from everywhere that the team has been
    safety: Path = one(Path)  # to floor that will not burn for six rounds; only once the fire is that near


class Observation(Record):
    """Every field, a ruleset's too, must fit a signed byte and allow zero, which is what the fallen observe."""

    step: int = span(0, 3)
    round: int = span(0, LATE)
    allies_alive: int = span(0, MAX_FIGHTERS - 2)
    enemies_left: int = span(0, MAX_FIGHTERS - 1)  # not known to be dead or gone
    me: Own = one(Own)
    allies: Sequence[Ally] = many(Ally, FRIENDS)
    enemies: Sequence[Enemy] = many(Enemy, FOES)
    objective: Task = one(Task)  # what the game is won by
    paths: Paths = one(Paths)  # the way to four places

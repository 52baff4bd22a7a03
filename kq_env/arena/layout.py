"""The `observation` vector, as a record of named bytes. A ruleset subclasses each part to add its own.

The comment after each field, here and in a ruleset, is its definition in docs/observation-fields.md.
"""

from collections.abc import Sequence

from kq_env.arena.grid import MAX_SIDE
from kq_env.arena.state import CARRY, FOES, FRIENDS, MAX_FIGHTERS
from kq_env.native import Record, many, one, span

LONG_AGO = 20  # rounds; ages and countdowns stop here
LATE = 127
LOOKAHEAD = 3  # steps along a path, to the square that gives its direction


class Own(Record):
    seat: int = span(0, MAX_FIGHTERS - 2)  # its index within its team
    alive: int = span(0, 1)  # 1 while it is in play; otherwise the whole observation is zeros
    centre_dx: int = span(-MAX_SIDE // 2, MAX_SIDE // 2)  # squares east to the middle of the map, which burns last
    centre_dy: int = span(-MAX_SIDE // 2, MAX_SIDE // 2)  # squares south to the middle of the map
    fire_in: int = span(0, LONG_AGO)  # rounds until the closing fire burns its square; 20 if more, or never


class Ally(Record):
    present: int = span(0, 1)  # 1 if the slot holds a teammate; an empty slot is all zeros
    dx: int = span(-MAX_SIDE, MAX_SIDE)  # squares east to the teammate
    dy: int = span(-MAX_SIDE, MAX_SIDE)  # squares south to the teammate
    sees_enemy: int = span(0, 1)  # 1 if the teammate sees an enemy


class Enemy(Record):
    present: int = span(0, 1)  # 1 if the slot holds an enemy; an empty slot is all zeros
    dx: int = span(-MAX_SIDE, MAX_SIDE)  # squares east to where the enemy is, or was last seen
    dy: int = span(-MAX_SIDE, MAX_SIDE)  # squares south to there
    distance: int = span(0, 2 * MAX_SIDE)  # columns plus rows to there, ignoring walls
    in_my_sight: int = span(0, 1)  # 1 if this fighter sees the enemy
    in_team_sight: int = span(0, 1)  # 1 if anyone on the team does; otherwise the slot shows it as last seen
    age: int = span(0, LONG_AGO)  # rounds since the team last saw the enemy, up to 20


class Task(Record):
    """It is all zeros if there is none, but for `rounds_left`."""

    kind: int = span(0, CARRY)  # 0 none, 1 reach a square, 2 hold one, 3 carry treasure out
    attacking: int = span(0, 1)  # 1 if another team wins when time runs out
    defending: int = span(0, 1)  # 1 if this team does
    dx: int = span(-MAX_SIDE, MAX_SIDE)  # squares east to the objective
    dy: int = span(-MAX_SIDE, MAX_SIDE)  # squares south to it
    to_hold: int = span(0, LONG_AGO)  # rounds for which it must yet be held, up to 20
    rounds_left: int = span(0, LATE)  # rounds after this one until time runs out, up to 127


class Path(Record):
    known: int = span(0, 1)  # 1 if there is such a place, and a way to it
    dx: int = span(-LOOKAHEAD, LOOKAHEAD)  # squares east to where its first three steps lead
    dy: int = span(-LOOKAHEAD, LOOKAHEAD)  # squares south to there
    steps: int = span(0, LATE)  # its length, up to 127


class Paths(Record):
    """Each is a shortest path on the team's map. It goes through shut doors only if there is no other."""

    objective: Path = one(Path)  # to the objective
    trail: Path = one(Path)  # to where the enemy who was seen most lately was then
    unexplored: Path = one(Path)  # to floor that is over three steps from everywhere that the team has been
    safety: Path = one(Path)  # to floor that will not burn for six rounds; only once the fire is that near


class Observation(Record):
    """Every field, a ruleset's too, must fit a signed byte and allow zero, which is what the fallen observe."""

    step: int = span(0, 3)  # which step of the round is being chosen, from 0
    round: int = span(0, LATE)  # the round's number, from 1, up to 127
    allies_alive: int = span(0, MAX_FIGHTERS - 2)  # living teammates, not counting this fighter
    enemies_left: int = span(0, MAX_FIGHTERS - 1)  # enemies that the team does not know to be dead or gone
    me: Own = one(Own)  # the observing fighter
    allies: Sequence[Ally] = many(Ally, FRIENDS)  # living teammates, nearest first
    enemies: Sequence[Enemy] = many(Enemy, FOES)  # those in its sight, then others seen or remembered
    objective: Task = one(Task)  # the scenario's objective
    paths: Paths = one(Paths)  # the way to four places

"""The worth of a blast on a square."""

from kq_agents.killquest import harm, weights
from kq_agents.killquest.matchups import stature
from kq_env.arena.grid import distance
from kq_env.arena.paths import move_to, plan_routes, route_length
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, Choices, has_bit, seats
from kq_env.native import rule, scratch
from kq_env.rulesets.killquest.fighting.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.fighting.defence import square_defence
from kq_env.rulesets.killquest.fighting.odds import hit_chance
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import Fighter, World


@rule
def blast_steps(view: World, centre: int, square: int) -> int:
    """The open path from a blast to a square; more than BLAST_RADIUS if it does not get there."""
    squares = distance(centre, square)
    if squares == 0 or squares > BLAST_RADIUS:
        return squares
    ways = scratch(Choices)
    plan_routes(view, ways, centre, BLAST_RADIUS)
    return route_length(ways, move_to(centre, square))


@rule
def grenade_harm(view: World, fighter: Fighter, square: int) -> float:
    """What the live grenades that the team knows of would do to a fighter on a square."""
    total = 0.0
    for index in range(view.grenade_count):
        total += harm.blast_harm(items.EXPLOSIVE, blast_steps(view, view.grenades[index].square, square), fighter)
    return total


@rule
def accuracy(view: World, fighter: Fighter, square: int, thrown: bool) -> float:
    """The chance that a throw or a launch gets as far as a square."""
    attack = fighter.dex + fighter.weapon_levels[items.EXPLOSIVE] if thrown else fighter.aim
    return hit_chance(
        attack - square_defence(distance(fighter.square, square), clear_line(view, fighter.square, square))
    )


@rule
def is_near_enemy(view: World, me: int, square: int) -> bool:
    """Whether a square is on or beside one of a fighter's nearest enemies. No other is worth a blast."""
    choices, near = view.choices[me], False
    for slot in range(choices.foe_count):
        near |= distance(square, view.fighters[choices.foes[slot]].square) <= 1
    return near


@rule
def _staying(view: World, seat: int, camping: float) -> float:
    """The chance that an enemy is still where it was last seen when a thrown grenade bursts."""
    enemy, seen = view.fighters[seat], has_bit(view.visible, seat)
    if seen and (enemy.lost_move or enemy.slimed or enemy.height):
        return 1.0
    if enemy.moved == 0:
        return weights.STAYING + (1 - weights.STAYING) * camping
    return weights.FLUSHING * (view.round - view.last_seen[seat] <= 1)


@rule
def blast_worth(view: World, square: int, kind: int, camping: float, fused: bool) -> float:
    """What a blast should do to the enemy, less what it would do to the team. If it is fused, both can move first."""
    total = 0.0
    for seat in range(seats(view)):
        other = view.fighters[seat]
        if other.status == ALIVE and distance(square, other.square) <= BLAST_RADIUS:
            loss = stature(other) * harm.blast_harm(kind, blast_steps(view, square, other.square), other)
            if other.team == view.team:
                total -= loss * (weights.CRAMPING if fused and not (other.slimed or other.height) else weights.CAUTION)
            elif fused:
                total += loss * _staying(view, seat, camping)
            else:
                total += loss * (1.0 if has_bit(view.visible, seat) else weights.FLUSHING)
    return total

"""Who can strike whom."""

from kq_env.arena.grid import distance
from kq_env.arena.state import ALIVE, has_bit
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.quest.state import World
from kq_env.rulesets.quest.wounds import is_down


@rule
def in_reach(world: World, me: int, other: int) -> bool:
    """QST-H1: a living enemy on the same square or the next, with no wall between."""
    warrior, enemy = world.fighters[me], world.fighters[other]
    return has_bit(warrior.sees, other) and enemy.status == ALIVE and distance(warrior.square, enemy.square) <= 1


@rule
def assailants(world: World, me: int) -> int:
    """A bit for each able enemy in reach: those who can attack a fighter this round."""
    seen, found = world.fighters[me].sees + 0, 0
    while seen:
        other = lowest_bit(seen)
        seen &= seen - 1
        if in_reach(world, me, other) and not is_down(world.fighters[other]):
            found |= 1 << other
    return found

"""How hard someone is to hit."""

import numpy as np

from kq_env.arena.fire import is_fire_lit
from kq_env.native import rule
from kq_env.rulesets.killquest.fighting.wounds import is_helpless
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import BASE, DODGE, DODGING, MARTIAL_ARTS, Fighter, World

BASE_DEFENCE = 8
PER_SQUARE = 2  # of distance, and of the target's movement
PER_EXTRA_SHOT = 2  # ACT-3
DODGE_BONUS, FLAT_BONUS, DIVE_BONUS = 6, 12, 10
STANCE_BONUS = np.array([0, DODGE_BONUS, FLAT_BONUS, DIVE_BONUS])
SHIELD_BONUS = 8


@rule
def posture(target: Fighter) -> int:
    """STAT-8: twice the squares moved. ACT-4 adds to that; ACT-5 and ACT-6 replace it, as EX-1 shows."""
    moving = PER_SQUARE * target.moved * (target.stance <= DODGE)
    return (moving + int(STANCE_BONUS[target.stance])) * (not is_helpless(target))


@rule
def missile_defence(target: Fighter, squares: int) -> int:
    """STAT-7: against one shot from so many squares away, before any shield."""
    return BASE_DEFENCE + posture(target) + PER_SQUARE * squares + target.cover


@rule
def shield_bonus(target: Fighter, ammo: int) -> int:
    """GEAR-3, AMMO-4."""
    return SHIELD_BONUS * (target.shielded & (ammo != items.TEFLON))


@rule
def melee_defence(target: Fighter) -> int:
    """STAT-5, SKILL-4, SKILL-5: of the combat moves, only a dodge helps."""
    dodging = target.stance == DODGE and not is_helpless(target)
    return target.dex + target.skills[MARTIAL_ARTS] + target.skills[DODGING] + DODGE_BONUS * dodging


@rule
def square_defence(squares: int, in_sight: bool) -> int:
    """GREN-2, GREN-3, MAP-4."""
    return PER_SQUARE * squares * (1 if in_sight else 3)


@rule
def is_sheltered(world: World, square: int) -> bool:
    """MAP-6: no shot or throw enters or leaves a base, until the closing fire is lit."""
    return world.squares[square].floor == BASE and not is_fire_lit(world)

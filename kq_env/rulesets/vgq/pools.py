"""Who rolls how many dice with what bonus, and the odds of one pool against another."""

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.grid import distance
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE
from kq_env.native import rule
from kq_env.rulesets.vgq.state import BY_BLOCK, BY_DFN, BY_RFX, Character, Level
from kq_env.rulesets.vgq.tables import (
    ACCURATE_AIM,
    AID,
    AIM_BONUS,
    ARMOURS,
    BLOCK,
    MAX_SCORE,
    NINJA,
    NINJA_HP,
    UNCANNY_DODGE,
    WEAPONS,
)

CERTAIN = 10_000  # chances are whole numbers up to this
_MOST_DICE = 2 * MAX_SCORE
_COLUMNS = 6 * _MOST_DICE + 1


def _chances_to_reach() -> NDArray[np.int16]:
    """Row n, column t: the chance that n dice come to t or more."""
    rows, exactly = [], np.eye(1, _COLUMNS + 1)[0]
    for _ in range(_MOST_DICE + 1):
        rows.append(exactly[::-1].cumsum()[::-1])
        exactly = np.convolve(exactly, [0, *[1 / 6] * 6])[: _COLUMNS + 1]
    return (np.array(rows) * CERTAIN).round().astype(np.int16).ravel()


_TO_REACH = _chances_to_reach()


@rule
def beats(dice: int, bonus: int, against_dice: int, against_bonus: int) -> int:
    """The chance that one pool rolls higher than another. Taking away a die is adding a die and taking away 7."""
    needed = min(max(7 * against_dice + against_bonus - bonus + 1, 0), _COLUMNS)
    return int(_TO_REACH[(dice + against_dice) * (_COLUMNS + 1) + needed])


@rule
def is_melee(kind: int, gap: int) -> bool:
    """VGQ-13: a kunai is a melee weapon against someone adjacent, and is thrown at anyone else."""
    return bool(WEAPONS[kind].melee and (gap <= 1 or WEAPONS[kind].shots == 0))


@rule
def aid(world: Level, me: int) -> int:
    """VGQ-3, VGQ-H4: the highest ATK of an adjacent teammate who has Aid."""
    fighter, best = world.fighters[me], 0
    for seat in range(world.first[fighter.team], world.first[fighter.team + 1]):
        other = world.fighters[seat]
        helps = other.abilities & AID != 0 and other.status == ALIVE and seat != me
        if helps and distance(fighter.square, other.square) <= 1 and clear_line(world, fighter.square, other.square):
            best = max(best, other.atk)
    return best


@rule
def attack_bonus(world: Level, me: int, kind: int, gap: int) -> int:
    """VGQ-11, VGQ-3: what is added to a fighter's ATK dice, against someone `gap` squares away."""
    fighter = world.fighters[me]
    if is_melee(kind, gap):
        return int(WEAPONS[kind].bonus) + fighter.strength + aid(world, me)
    return int(WEAPONS[kind].bonus) + fighter.agility + AIM_BONUS * (fighter.abilities & ACCURATE_AIM != 0)


@rule
def _block_bonus(fighter: Character) -> int:
    best = 0
    for kind in fighter.weapons:
        best = max(best, int(WEAPONS[kind].bonus) * int(WEAPONS[kind].melee))
    return fighter.strength + best


@rule
def defence(fighter: Character, surprised: bool) -> tuple[int, int, int]:
    """VGQ-H4: the legal defence with the highest mean, as its kind, dice and bonus.

    Armour (VGQ-7), surprise (VGQ-10), Block (VGQ-3), Uncanny Dodge and Ninja (VGQ-4) all come in here.
    """
    armour = ARMOURS[fighter.armour]
    kind, dice, bonus = BY_DFN, int(fighter.dfn), int(armour.dfn_bonus)
    if not armour.no_rfx and (not surprised or fighter.abilities & UNCANNY_DODGE != 0):
        ninja = fighter.hp // NINJA_HP + fighter.agility if fighter.abilities & NINJA != 0 else 0
        reflex = ninja - int(armour.rfx_penalty)
        if 7 * fighter.rfx + 2 * reflex > 7 * dice + 2 * bonus:
            kind, dice, bonus = BY_RFX, int(fighter.rfx), reflex
    if fighter.abilities & BLOCK != 0:
        block = _block_bonus(fighter)
        if 7 * fighter.atk + 2 * block > 7 * dice + 2 * bonus:
            kind, dice, bonus = BY_BLOCK, int(fighter.atk), block
    return kind, dice, bonus

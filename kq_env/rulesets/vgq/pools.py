"""Who rolls how many dice with what bonus, and the odds of one pool against another."""

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.grid import distance
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE
from kq_env.native import rule
from kq_env.rulesets.vgq.events import BY_BLOCK, BY_DFN, BY_RFX
from kq_env.rulesets.vgq.state import Fighter, World
from kq_env.rulesets.vgq.tables import (
    ACCURATE_AIM,
    AID,
    AIM_BONUS,
    ARMOURS,
    BLOCK,
    MAX_SCORE,
    NINJA,
    NINJA_HP,
    TERTIARY,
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
    return np.array(np.rint(np.concatenate(rows) * CERTAIN), np.int16)


_TO_REACH = _chances_to_reach()


@rule
def beats(dice: int, bonus: int, against_dice: int, against_bonus: int) -> int:
    """The chance that one pool rolls higher than another. Taking away a die is adding a die and taking away 7."""
    needed = min(max(7 * against_dice + against_bonus - bonus + 1, 0), _COLUMNS)
    return int(_TO_REACH[(dice + against_dice) * (_COLUMNS + 1) + needed])


@rule
def is_melee(kind: int, gap: int) -> bool:
    """VGQ-13: a kunai is a melee weapon against someone adjacent, and is thrown at anyone else."""
    return bool(WEAPONS[kind].melee & ((gap <= 1) | (WEAPONS[kind].shots == 0)))


@rule
def aid(world: World, me: int) -> int:
    """VGQ-3, VGQ-H4: the highest ATK of an adjacent teammate who has Aid."""
    fighter, best = world.fighters[me], 0
    for seat in range(world.first[fighter.team], world.first[fighter.team + 1]):
        other = world.fighters[seat]
        helps = other.abilities & AID != 0 and other.status == ALIVE and seat != me
        if helps and distance(fighter.square, other.square) <= 1 and clear_line(world, fighter.square, other.square):
            best = max(best, other.atk)
    return best


@rule
def attack_bonus(world: World, me: int, kind: int, gap: int) -> int:
    """VGQ-11, VGQ-3: what is added to a fighter's ATK dice, against someone `gap` squares away."""
    fighter, melee = world.fighters[me], is_melee(kind, gap)
    aim = fighter.agility + AIM_BONUS * (fighter.abilities & ACCURATE_AIM != 0)
    helped = aid(world, me) if gap <= 1 and melee else 0
    return int(WEAPONS[kind].bonus) + melee * fighter.strength + (1 - melee) * aim + helped


@rule
def _block_bonus(fighter: Fighter) -> int:
    best = 0
    for slot in range(TERTIARY + 1):
        weapon = WEAPONS[fighter.weapons[slot]]
        best = max(best, int(weapon.bonus * weapon.melee))
    return fighter.strength + best


@rule
def _ranked(kind: int, dice: int, bonus: int) -> int:
    """A defence as one number, greater for a higher mean. Of equal means, the first kind is taken."""
    return (((7 * dice + 2 * bonus) << 2 | BY_BLOCK - kind) << 4) | dice


@rule
def defence(fighter: Fighter, surprised: bool) -> tuple[int, int, int]:
    """VGQ-H4: the legal defence with the highest mean, as its kind, dice and bonus.

    Armour (VGQ-7), surprise (VGQ-10), Block (VGQ-3), Uncanny Dodge and Ninja (VGQ-4) all come in here. Every
    observation asks this many times, so it has no branches for the processor to guess.
    """
    armour, abilities = ARMOURS[fighter.armour], fighter.abilities
    reflex = (fighter.hp // NINJA_HP + fighter.agility) * (abilities & NINJA != 0) - int(armour.rfx_penalty)
    nimble = int(armour.no_rfx == 0) & ((not surprised) | (abilities & UNCANNY_DODGE != 0))
    best = max(
        _ranked(BY_DFN, fighter.dfn, int(armour.dfn_bonus)),
        _ranked(BY_RFX, fighter.rfx, reflex) * nimble,
        _ranked(BY_BLOCK, fighter.atk, _block_bonus(fighter)) * (abilities & BLOCK != 0),
    )
    dice = best & 15
    return BY_BLOCK - (best >> 4 & 3), dice, ((best >> 6) - 7 * dice) >> 1

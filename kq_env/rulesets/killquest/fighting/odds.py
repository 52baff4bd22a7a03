"""What an attack can be expected to do, for observations and bots. Jams are left out."""

import itertools

import numpy as np

from kq_env.native import rule
from kq_env.rulesets.killquest.actions import MAX_SHOTS
from kq_env.rulesets.killquest.fighting.defence import PER_EXTRA_SHOT, melee_defence
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import MARTIAL_ARTS, Fighter
from kq_env.rulesets.killquest.stats import fist_bonus, fist_dice
from kq_env.rulesets.killquest.tables import ITEMS, KINDS, Kind

# A margin is attack less defence. Beyond these it makes no difference.
HOPELESS, CERTAIN = -12, 12
MEAN_BURST = 7

_TWO_DICE = np.add.outer(np.arange(1, 7), np.arange(1, 7)).ravel()
_MARGINS = np.arange(HOPELESS, CERTAIN + 1)
_CHANCE = np.array([np.mean(margin + _TWO_DICE > 0) for margin in _MARGINS])
_AIMED_CHANCE = np.array([np.mean(np.subtract.outer(margin + _TWO_DICE, _TWO_DICE) > 0) for margin in _MARGINS])
_HITS = np.array(
    [[n * np.mean(m - PER_EXTRA_SHOT * (n - 1) + _TWO_DICE > 0) for m in _MARGINS] for n in range(MAX_SHOTS + 1)]
)
_BEST_SHOTS = np.array([_HITS[1 : max(n, 1) + 1].argmax(axis=0) + 1 for n in range(MAX_SHOTS + 1)], np.int8)
# Rows: the best of up to 0, 1... 6 single shots, and then bursts of 0, 1... 7 rounds.
_BEST_HITS = np.vstack([np.maximum.accumulate(_HITS), np.outer(np.arange(MEAN_BURST + 1), _CHANCE)])
_BEST_ROW = np.array(
    [[len(_HITS) + n if kind.bursts else min(n, kind.shots) for n in range(MEAN_BURST + 1)] for kind in KINDS], np.int8
)


def _mean_damage(kind: Kind, ammo: int, armoured: bool) -> float:
    throws = itertools.product(range(1, kind.times_sides + 1), repeat=kind.times_dice)
    multipliers = np.array([sum(faces) + kind.times_plus for faces in throws], float)
    if armoured and ammo != items.TEFLON:
        multipliers = np.maximum(0, np.subtract.outer(multipliers, [1, 2]))
    elif ammo == items.DUM_DUM:
        multipliers += 1
    return float((kind.dice * (kind.sides + 1) / 2 + kind.plus) * multipliers.mean())


_MEAN_DAMAGE = np.array(
    [[[_mean_damage(kind, ammo, worn) for worn in (False, True)] for ammo in range(4)] for kind in KINDS[: items.SMOKE]]
)


@rule
def _column(margin: int) -> int:
    return max(HOPELESS, min(CERTAIN, margin)) - HOPELESS


@rule
def hit_chance(margin: int) -> float:
    """CORE-1: the chance that 2d6 makes up a margin, with something to spare."""
    return float(_CHANCE[_column(margin)])


@rule
def aimed_chance(margin: int) -> float:
    """ACT-2."""
    return float(_AIMED_CHANCE[_column(margin)])


@rule
def mean_hits(margin: int, shots: int) -> float:
    """ACT-3."""
    return float(_HITS[shots, _column(margin)])


@rule
def best_shots(margin: int, most: int) -> int:
    """How many single shots, up to `most`, score the most hits."""
    return int(_BEST_SHOTS[most, _column(margin)])


@rule
def best_hits(kind: int, loaded: int, margin: int) -> float:
    """The hits to expect from a gun's best volley."""
    return float(_BEST_HITS[_BEST_ROW[kind, min(loaded, MEAN_BURST)], _column(margin)])


@rule
def mean_damage(kind: int, ammo: int, armoured: bool) -> float:
    """Of one bullet or blast."""
    return float(_MEAN_DAMAGE[kind, ammo, 1 if armoured else 0])


@rule
def melee_attack(fighter: Fighter, kind: int) -> int:
    """STAT-4, SKILL-4, SKILL-6."""
    return fighter.strength + fighter.skills[MARTIAL_ARTS] + fighter.weapon_levels[kind]


@rule
def melee_margin(fighter: Fighter, kind: int, target: Fighter) -> int:
    return melee_attack(fighter, kind) - melee_defence(target)


@rule
def mean_blow(fighter: Fighter, kind: int) -> float:
    """Of bare hands or a melee weapon. A taser takes no hit points."""
    if kind == items.TASER:
        return 0.0
    extra = fighter.skills[MARTIAL_ARTS] if kind == items.NOTHING else 3.5 * ITEMS[kind].dice + ITEMS[kind].plus
    return 3.5 * fist_dice(fighter.strength) + fist_bonus(fighter.strength) + extra

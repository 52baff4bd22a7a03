"""The harm that an attack does: its exact chance of killing, plus some credit for the wound or stun if it does not.

The tables are worked out from the rules' own numbers when this module is imported.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from kq_env.native import rule
from kq_env.rulesets.killquest.actions import MAX_SHOTS
from kq_env.rulesets.killquest.fighting.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.fighting.defence import PER_EXTRA_SHOT
from kq_env.rulesets.killquest.fighting.odds import CERTAIN, HOPELESS, aimed_chance, hit_chance
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import MAX_HP, Fighter
from kq_env.rulesets.killquest.tables import KINDS, Kind

WOUND = 0.5  # of a kill, for taking all of someone's hit points but the last
STUN = 0.45  # of a kill, for a dose of d6 x d6
THRIFT = 0.01  # of a kill, for each round fired
SCALE = 255  # harm is stored in bytes. It stops short of 1, so that a chance of survival can be divided out again.
MOST = 250

AIMED, BURST = 0, MAX_SHOTS + 1  # ways to fire; the numbers between are so many single shots
FULL = MAX_SHOTS + 1  # rounds: with more it is the same as with a full gun
_LONGEST_BURST = 12
_MOST_DICE, _MOST_PLUS = 10, 31  # in a round of blows
_BLUNTED = items.TEFLON  # teflon always does what plain rounds do, so its row serves for a bullet that meets armour
_MARGINS = np.arange(HOPELESS, CERTAIN)
_COLUMNS = len(_MARGINS)
_GRADES = np.array([*range(1, 25), 27, 30, 34, 38, 44, MAX_HP])  # of hit points
_GRADE_COUNT = len(_GRADES)
_GRADE_OF = np.searchsorted(_GRADES, np.arange(MAX_HP + 1))
_SHARE = np.divide.outer(np.arange(MAX_HP + 1), _GRADES)
_HARM_OF_DAMAGE = np.where(_SHARE >= 1, 1, WOUND * _SHARE)

Odds = NDArray[np.float64]


def _dice(count: int, sides: int, plus: int = 0) -> NDArray[np.int64]:
    """The total of every throw."""
    totals = np.array([plus])
    for _ in range(count):
        totals = np.add.outer(totals, np.arange(1, sides + 1)).ravel()
    return totals


def _damages(kind: Kind, load: int) -> NDArray[np.int64]:
    """Of a bullet or blast, for every throw."""
    changes = [-1, -2] if load == _BLUNTED else [load == items.DUM_DUM]
    multipliers = np.add.outer(_dice(kind.times_dice, kind.times_sides, kind.times_plus), changes).clip(0)
    return np.outer(_dice(kind.dice, kind.sides, kind.plus), multipliers).ravel()


def _odds(damages: NDArray[np.int64]) -> Odds:
    return np.bincount(damages.clip(0, MAX_HP), minlength=MAX_HP + 1) / len(damages)


def _added(first: Odds, second: Odds) -> Odds:
    total = np.convolve(first, second)
    return np.append(total[:MAX_HP], total[MAX_HP:].sum())


def _harm_by_grade(odds: Odds) -> Odds:
    return odds @ _HARM_OF_DAMAGE


def _hit_odds(kind: Kind, paired: bool) -> Odds:
    """[way to fire, rounds - 1, margin, hits], jams and all. Aiming is left out."""
    chance = np.array([hit_chance(int(margin)) for margin in _MARGINS])[:, None]
    jam = kind.jam / 36
    hit = np.minimum(chance, 1 - jam)  # it is the low rolls that jam
    firing, jammed = np.eye(1, _LONGEST_BURST + 1).repeat(_COLUMNS, 0), np.zeros((_COLUMNS, _LONGEST_BURST + 1))
    after = [firing]
    for _ in range(_LONGEST_BURST):
        jammed, firing = jammed + jam * firing, hit * np.roll(firing, 1, 1) + (1 - hit - jam) * firing
        after.append(firing + jammed)
    odds = np.zeros((BURST + 1, FULL, *firing.shape))
    for shots in range(1, kind.shots + 1):
        odds[shots, shots - 1 :] = after[shots][(np.arange(_COLUMNS) - PER_EXTRA_SHOT * (shots - 1)).clip(0)]
    for rounds in range(1, FULL + 1) if kind.bursts else ():
        odds[BURST, rounds - 1] = np.array(after)[_dice(2, 6).clip(0, rounds if rounds < FULL else None)].mean(0)
    both = np.zeros((*odds.shape[:-1], 2 * _LONGEST_BURST + 1))
    for hits in range(_LONGEST_BURST + 1 if paired else 1):
        both[..., hits : hits + _LONGEST_BURST + 1] += odds * (odds[..., hits, None] if paired else 1)
    return both


def _harm_of_hits(damages: NDArray[np.int64], stuns: bool) -> Odds:
    """[hits, grade]."""
    one, total, rows = _odds(damages), np.eye(1, MAX_HP + 1)[0], []
    for hits in range(2 * _LONGEST_BURST + 1):
        harm = _harm_by_grade(total)
        rows.append(harm + (1 - harm) * STUN * (stuns and hits > 0))
        total = _added(total, one)
    return np.array(rows)


def _volleys() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The harm of the best volley, and the way to fire it: [gun, load, paired, rounds, grade, margin], flattened."""
    shape = (items.LAW, len(items.AMMO_NAMES), 2, FULL + 1, _GRADE_COUNT, _COLUMNS)
    harms, ways = np.zeros(shape, np.uint8), np.zeros(shape, np.uint8)
    aimed = np.array([aimed_chance(int(margin)) for margin in _MARGINS])
    cost = THRIFT * np.arange(BURST + 1).clip(1)[:, None, None, None]
    for gun in range(1, items.LAW):
        kind = KINDS[gun]
        pairings = [_hit_odds(kind, paired) for paired in (False, True)[: 1 + (kind.hands == 1 or gun == items.UZI)]]
        for load in range(len(items.AMMO_NAMES)):
            damages, stuns = _damages(kind, load), load == items.GLASER
            by_hits, doubled = _harm_of_hits(damages, stuns), _harm_of_hits(2 * damages, stuns)[1]
            for paired, odds in enumerate(pairings):
                harm = odds @ by_hits
                harm[AIMED] = np.outer(aimed, doubled) * (kind.shots > 0)
                way = np.where(harm > 0, harm - cost, -1).argmax(0)
                ways[gun, load, paired, 1:] = way.swapaxes(1, 2)
                harms[gun, load, paired, 1:] = (MOST * np.take_along_axis(harm, way[None], 0)[0]).swapaxes(1, 2)
    return harms.ravel(), ways.ravel()


def _blows() -> Odds:
    """[dice, plus, grade]."""
    rolled = itertools.accumulate([_odds(_dice(1, 6))] * _MOST_DICE, _added, initial=_odds(_dice(0, 6)))
    bonuses = [_odds(_dice(0, 6, plus)) for plus in range(_MOST_PLUS + 1)]
    return np.array([[_harm_by_grade(_added(odds, bonus)) for bonus in bonuses] for odds in rolled])


_VOLLEY, _WAY = _volleys()
_BLOW = _blows()
_BLAST = np.array(
    [
        [
            [_harm_by_grade(_odds(_damages(KINDS[kind], load) >> steps)) for steps in range(BLAST_RADIUS + 1)]
            for load in (items.PLAIN, _BLUNTED)
        ]
        for kind in (items.EXPLOSIVE, items.LAW)
    ]
)


@rule
def volley_row(gun: int, ammo: int, paired: bool, rounds: int, target: Fighter) -> int:
    """All that decides a volley's harm but the margin, as a number for `volley_harm` and `best_way`."""
    load = items.PLAIN if ammo == items.TEFLON else _BLUNTED if target.armoured else ammo
    volley = ((gun * 4 + load) * 2 + paired) * (FULL + 1) + min(rounds, FULL)
    return (volley * _GRADE_COUNT + int(_GRADE_OF[target.hp])) * _COLUMNS


@rule
def _column(margin: int) -> int:
    return max(HOPELESS, min(CERTAIN - 1, margin)) - HOPELESS


@rule
def volley_harm(row: int, margin: int) -> int:
    """In parts of SCALE."""
    return int(_VOLLEY[row + _column(margin)])


@rule
def best_way(row: int, margin: int) -> int:
    """AIMED, BURST, or a number of single shots."""
    return int(_WAY[row + _column(margin)])


@rule
def dice_harm(dice: int, plus: int, target: Fighter) -> float:
    """Of so many d6, such as a blow that lands."""
    return float(_BLOW[min(dice, _MOST_DICE), min(plus, _MOST_PLUS), _GRADE_OF[target.hp]])


@rule
def blast_harm(kind: int, steps: int, target: Fighter) -> float:
    """Of a rocket or an explosive grenade, so many steps away."""
    if steps > BLAST_RADIUS:
        return 0.0
    return float(_BLAST[1 if kind == items.LAW else 0, 1 if target.armoured else 0, steps, _GRADE_OF[target.hp]])

"""What an attack is likely to do, for observations and bots. No rule reads these."""

import numpy as np

from kq_env.arena.grid import distance
from kq_env.arena.state import has_bit
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.vgq.attacks import victims
from kq_env.rulesets.vgq.pools import CERTAIN, attack_bonus, beats, defence
from kq_env.rulesets.vgq.state import Fighter, World
from kq_env.rulesets.vgq.tables import COIL_GUN, WEAPON_ROWS, WEAPONS, Weapon

TENTHS = 10  # damage is estimated in tenths of a hit point


def _mean_damage(weapon: Weapon) -> float:
    plain = weapon.fixed + 3.5 * weapon.dice
    return 2 * plain - (4 / 6) ** weapon.dice * 2.5 * weapon.dice if weapon.doubling else plain


_MEAN_DAMAGE = np.array([round(TENTHS * _mean_damage(row)) for row in WEAPON_ROWS])


@rule
def mean_damage(fighter: Fighter, kind: int) -> int:
    """Of a hit, in tenths."""
    return int(_MEAN_DAMAGE[kind]) + 35 * ((kind == COIL_GUN) & fighter.charged)


@rule
def guard(attacker: Fighter, defender: Fighter) -> tuple[int, int, int]:
    """The defence that an attack will meet this round: a surprised defender recovers if its turn comes first."""
    return defence(defender, defender.surprised & ((defender.initiative < attacker.initiative) | defender.unaware))


@rule
def chance_against(view: World, me: int, kind: int, gap: int, dice: int, bonus: int) -> int:
    """The chance that a weapon hits a given defence."""
    rolled = beats(view.fighters[me].atk, attack_bonus(view, me, kind, gap), dice, bonus)
    return max(rolled, CERTAIN * bool(WEAPONS[kind].radius != 0))


@rule
def hit_chance(view: World, me: int, kind: int, other: int) -> int:
    fighter, target = view.fighters[me], view.fighters[other]
    _, dice, bonus = guard(fighter, target)
    return chance_against(view, me, kind, distance(fighter.square, target.square), dice, bonus)


@rule
def expected_damage(view: World, me: int, kind: int, other: int) -> int:
    """To one fighter, in tenths."""
    return hit_chance(view, me, kind, other) * mean_damage(view.fighters[me], kind) // CERTAIN


@rule
def splash(view: World, me: int, kind: int, target: int) -> int:
    """What flame or a grenade is expected to do to other enemies in sight, less what it does to friends, in tenths."""
    others, total = victims(view, me, kind, target) & ~(1 << target), 0
    while others:
        other = lowest_bit(others)
        others &= others - 1
        if view.fighters[other].team == view.team:
            total -= expected_damage(view, me, kind, other)
        elif has_bit(view.visible, other):
            total += expected_damage(view, me, kind, other)
    return total

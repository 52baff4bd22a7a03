"""What an attack is likely to do, and what each action is worth to a bot. No rule reads these."""

import numpy as np

from kq_env.arena.actions import MOVE
from kq_env.arena.dice import Dice
from kq_env.arena.grid import distance
from kq_env.arena.paths import move_square
from kq_env.arena.sight import clear_line
from kq_env.arena.state import FOES, has_bit
from kq_env.native import copy_public, copy_record, lowest_bit, rule
from kq_env.rulesets.vgq.attacks import reach, victims
from kq_env.rulesets.vgq.health import is_usable
from kq_env.rulesets.vgq.pools import CERTAIN, attack_bonus, beats, defence
from kq_env.rulesets.vgq.state import CHARGE_COIL, MEDKIT, RELOAD, USE_PRIMARY, VERB, Battle, Character, Level
from kq_env.rulesets.vgq.tables import (
    BASE_HP,
    COIL_GUN,
    MEDKIT_HP,
    PRIMARY,
    SQUARE_FEET,
    TERTIARY,
    WEAPON_ROWS,
    WEAPONS,
    Weapon,
)
from kq_env.rulesets.vgq.turns import feet_to_move, is_attack, load, slot_used

TENTHS = 10  # damage is estimated in tenths of a hit point
CLOSING = 0.6  # the share of an attack's worth that a move earns by bringing it within reach
IDLE = 0.001  # the worth of a chore for when no enemy is about


def _mean_damage(weapon: Weapon) -> float:
    plain = weapon.fixed + 3.5 * weapon.dice
    return 2 * plain - (4 / 6) ** weapon.dice * 2.5 * weapon.dice if weapon.doubling else plain


_MEAN_DAMAGE = np.array([round(TENTHS * _mean_damage(row)) for row in WEAPON_ROWS])


@rule
def mean_damage(fighter: Character, kind: int) -> int:
    """Of a hit, in tenths."""
    return int(_MEAN_DAMAGE[kind]) + 35 * ((kind == COIL_GUN) & fighter.charged)


@rule
def guard(attacker: Character, defender: Character) -> tuple[int, int, int]:
    """The defence that an attack will meet this round: a surprised defender recovers if its turn comes first."""
    return defence(defender, defender.surprised & ((defender.initiative < attacker.initiative) | defender.unaware))


@rule
def chance_against(view: Level, me: int, kind: int, gap: int, dice: int, bonus: int) -> int:
    """The chance that a weapon hits a given defence."""
    rolled = beats(view.fighters[me].atk, attack_bonus(view, me, kind, gap), dice, bonus)
    return max(rolled, CERTAIN * bool(WEAPONS[kind].radius != 0))


@rule
def hit_chance(view: Level, me: int, kind: int, other: int) -> int:
    fighter, target = view.fighters[me], view.fighters[other]
    _, dice, bonus = guard(fighter, target)
    return chance_against(view, me, kind, distance(fighter.square, target.square), dice, bonus)


@rule
def expected_damage(view: Level, me: int, kind: int, other: int) -> int:
    """To one fighter, in tenths."""
    return hit_chance(view, me, kind, other) * mean_damage(view.fighters[me], kind) // CERTAIN


@rule
def splash(view: Level, me: int, kind: int, target: int) -> int:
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


@rule
def _direct_worth(view: Level, me: int, kind: int, target: int) -> float:
    """Damage counts for more against the nearly dead, so that a team finishes what it starts."""
    return expected_damage(view, me, kind, target) / TENTHS / (view.fighters[target].hp + 2 * MEDKIT_HP)


@rule
def _closing_worth(view: Level, me: int, move: int) -> float:
    """A move towards the nearest enemy earns part of the primary weapon's worth, if that cannot reach yet."""
    fighter, choices = view.fighters[me], view.choices[me]
    if choices.foe_count == 0 or not has_bit(view.visible, choices.foes[0]) or not is_usable(fighter, PRIMARY):
        return 0.0
    kind, target, square = fighter.weapons[PRIMARY], choices.foes[0], move_square(fighter.square, move)
    goal = view.fighters[target].square
    before, gap = distance(fighter.square, goal), distance(square, goal)
    if has_bit(fighter.sees, target) and (before <= reach(kind) or gap >= before):
        return 0.0
    if not clear_line(view, square, goal):
        return 0.0
    moves_more = max(0, gap - reach(kind)) * SQUARE_FEET / feet_to_move(fighter)
    # Two fighters who each make for the other would swap places for ever, if neither wavered.
    wavering = 1 - (view.luck + 97 * view.round) * (move + me) % 61 / 1000
    return CLOSING * _direct_worth(view, me, kind, target) / (1 + moves_more) * wavering


@rule
def worth(view: Level, me: int, action: int) -> float:
    fighter, verb = view.fighters[me], VERB[action]
    if verb == MOVE:
        return _closing_worth(view, me, action)
    if is_attack(action):
        kind, target = fighter.weapons[slot_used(action)], view.choices[me].foes[(action - USE_PRIMARY) % FOES]
        return _direct_worth(view, me, kind, target) + splash(view, me, kind, target) / TENTHS / BASE_HP
    if verb == MEDKIT:
        return 0.3 * MEDKIT_HP / BASE_HP * (fighter.hp + MEDKIT_HP <= fighter.max_hp)
    if verb == RELOAD:
        if not is_usable(fighter, PRIMARY):
            return CLOSING * mean_damage(fighter, fighter.weapons[PRIMARY]) / TENTHS / BASE_HP
        return IDLE * (view.visible == 0)
    return IDLE * (verb == CHARGE_COIL and view.visible == 0)


@rule
def guess(game: Battle, enemy: Character, stand_in: Character, dice: Dice) -> None:
    """An enemy is taken to have its own weapons fully loaded, and the stand-in's medkits."""
    copy_public(stand_in, enemy)
    copy_record(enemy, stand_in)
    load(enemy, TERTIARY)

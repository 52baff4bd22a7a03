"""Video Game Quest's part of the observation."""

from collections.abc import Sequence

from kq_env.arena import layout
from kq_env.arena.grid import distance
from kq_env.arena.state import FOES, FRIENDS, has_bit
from kq_env.native import many, one, rule, span
from kq_env.rulesets.vgq.attacks import can_attack, reach
from kq_env.rulesets.vgq.masks import feet_to_move
from kq_env.rulesets.vgq.odds import TENTHS, chance_against, guard, mean_damage, splash
from kq_env.rulesets.vgq.pools import CERTAIN, defence
from kq_env.rulesets.vgq.state import Fighter, World
from kq_env.rulesets.vgq.tables import (
    AID,
    EMPTY,
    MAX_ATTRIBUTE,
    MAX_HP,
    MAX_MEDKITS,
    MAX_SCORE,
    PRIMARY,
    SECONDARY,
    SQUARE_FEET,
    TERTIARY,
    THROWN,
)
from kq_env.rulesets.vgq.wounds import is_usable

LONG_REACH = 15  # squares; longer ranges read as this, and likewise below
MOST_DAMAGE = 60
BEST_GUARD = 60
FRESH = 2  # rounds
_HALVES = TENTHS // 2


class Own(layout.Own):
    hp: int = span(0, MAX_HP)  # hit points left; it dies at 0
    surprised: int = span(0, 1)  # 1 if it is surprised, which can weaken its defence
    fighting: int = span(0, 1)  # 1 once combat has started, which it does for everyone at once
    familiar: int = span(0, 1)  # 1 if it is another fighter's pet, and lasts only as long as its owner
    aids: int = span(0, 1)  # 1 if it has Aid, which adds to a neighbouring teammate's melee attacks
    initiative: int = span(0, MAX_ATTRIBUTE + MAX_SCORE)  # its initiative; the higher acts first
    stride: int = span(0, 3)  # squares that its next move can cover
    guard: int = span(0, BEST_GUARD)  # the mean of its best defence roll when not surprised
    guard_surprised: int = span(0, BEST_GUARD)  # the same when surprised
    primary_reach: int = span(0, LONG_REACH)  # its primary weapon's range in squares; 0 if missing or used up
    secondary_reach: int = span(0, LONG_REACH)  # the same for its secondary weapon
    tertiary_reach: int = span(0, LONG_REACH)  # the same for its tertiary weapon
    shots: int = span(0, THROWN)  # shots left in its primary weapon, up to 10; 0 if that never runs out
    thrown: int = span(0, THROWN)  # the same for its tertiary weapon, such as grenades
    medkits: int = span(0, MAX_MEDKITS)  # medkits left
    charged: int = span(0, 1)  # 1 if its coil gun is charged


class Ally(layout.Ally):
    hp: int = span(0, MAX_HP)  # its hit points left
    reach: int = span(0, LONG_REACH)  # its primary weapon's range in squares; 0 if missing or used up
    aids: int = span(0, 1)  # 1 if it has Aid


class Enemy(layout.Enemy):
    """Damage is in half hit points. `primary`, `secondary` and `tertiary` add splash on enemies, less that on friends.

    Odds are costly to work out, so for an enemy out of my sight only primary weapons count, and for one that the team
    has not seen for over 2 rounds they are all 0.
    """

    hp: int = span(0, MAX_HP)  # its hit points left
    surprised: int = span(0, 1)  # 1 if it is surprised
    quicker: int = span(-1, 1)  # 1 if it acts before me, -1 if after, 0 if dice decide
    hit: int = span(0, 100)  # per cent chance that my best weapon against it hits, were it in range
    damage: int = span(0, MOST_DAMAGE)  # expected damage of that attack, misses included
    primary: int = span(-MOST_DAMAGE, MOST_DAMAGE)  # expected damage of my primary attack now; 0 if not legal
    secondary: int = span(-MOST_DAMAGE, MOST_DAMAGE)  # the same for my secondary weapon
    tertiary: int = span(-MOST_DAMAGE, MOST_DAMAGE)  # the same for my tertiary weapon
    threat_hit: int = span(0, 100)  # per cent chance that its best weapon against me hits, were I in range
    threat: int = span(0, MOST_DAMAGE)  # expected damage of that attack
    threat_reach: int = span(0, LONG_REACH)  # that weapon's range, in squares
    threat_now: int = span(0, MOST_DAMAGE)  # expected damage of its best attack from where it is; 0 if unseen by me


class Observation(layout.Observation):
    me: Own = one(Own)
    allies: Sequence[Ally] = many(Ally, FRIENDS)
    enemies: Sequence[Enemy] = many(Enemy, FOES)


@rule
def _halves(tenths: int) -> int:
    return max(-MOST_DAMAGE, min((tenths + _HALVES // 2) // _HALVES, MOST_DAMAGE))


@rule
def _per_cent(chance: int) -> int:
    return (100 * chance + CERTAIN // 2) // CERTAIN


@rule
def _usable_reach(fighter: Fighter, slot: int) -> int:
    return min(reach(fighter.weapons[slot]), LONG_REACH) * is_usable(fighter, slot)


@rule
def _mean_guard(fighter: Fighter, surprised: bool) -> int:
    _, dice, bonus = defence(fighter, surprised)
    return min(7 * dice // 2 + bonus, BEST_GUARD)


@rule
def describe_self(view: World, me: int, out: Own) -> None:
    fighter = view.fighters[me]
    out.hp, out.surprised, out.fighting = fighter.hp, fighter.surprised, fighter.fighting
    out.familiar, out.aids = fighter.familiar, fighter.abilities & AID != 0
    out.initiative, out.stride = fighter.initiative, feet_to_move(fighter) // SQUARE_FEET
    out.guard, out.guard_surprised = _mean_guard(fighter, False), _mean_guard(fighter, True)
    out.primary_reach = _usable_reach(fighter, PRIMARY)
    out.secondary_reach = _usable_reach(fighter, SECONDARY)
    out.tertiary_reach = _usable_reach(fighter, TERTIARY)
    out.shots, out.thrown = min(fighter.shots[PRIMARY], THROWN), min(fighter.shots[TERTIARY], THROWN)
    out.medkits, out.charged = fighter.medkits, fighter.charged


@rule
def describe_ally(view: World, me: int, other: int, out: Ally) -> None:
    ally = view.fighters[other]
    out.hp, out.reach, out.aids = ally.hp, _usable_reach(ally, PRIMARY), ally.abilities & AID != 0


@rule
def describe_enemy(view: World, me: int, other: int, out: Enemy) -> None:
    fighter, enemy = view.fighters[me], view.fighters[other]
    out.hp, out.surprised = enemy.hp, enemy.surprised
    out.quicker = max(-1, min(enemy.initiative - fighter.initiative, 1))
    if view.round - view.last_seen[other] <= FRESH:
        gap, slots = distance(fighter.square, enemy.square), TERTIARY + 1 if has_bit(fighter.sees, other) else 1
        _describe_attacks(view, me, other, gap, slots, out)
        _describe_threat(view, me, other, gap, slots, out)


@rule
def _ranked(damage: int, chance: int, kind: int) -> int:
    """An attack as one number, greater for more damage, so that the best is found with no branch."""
    return (damage << 16 | chance) << 8 | kind


@rule
def _describe_attacks(view: World, me: int, other: int, gap: int, slots: int, out: Enemy) -> None:
    fighter = view.fighters[me]
    _, dice, bonus = guard(fighter, view.fighters[other])
    best = 0
    for slot in range(slots):
        kind = fighter.weapons[slot]
        chance = chance_against(view, me, kind, gap, dice, bonus)
        damage = chance * mean_damage(fighter, kind) // CERTAIN
        best = max(best, _ranked(damage, chance, kind) * is_usable(fighter, slot))
        if can_attack(view, me, slot, other):
            now = _halves(damage + splash(view, me, kind, other))
            if slot == PRIMARY:
                out.primary = now
            elif slot == SECONDARY:
                out.secondary = now
            else:
                out.tertiary = now
    out.hit, out.damage = _per_cent(best >> 8 & 0xFFFF), _halves(best >> 24)


@rule
def _describe_threat(view: World, me: int, other: int, gap: int, slots: int, out: Enemy) -> None:
    """An enemy's ammunition is unknown, so all of its weapons count."""
    fighter, enemy = view.fighters[me], view.fighters[other]
    _, dice, bonus = guard(enemy, fighter)
    best = now = 0
    for slot in range(slots):
        kind = enemy.weapons[slot]
        chance = chance_against(view, other, kind, gap, dice, bonus)
        damage = chance * mean_damage(enemy, kind) // CERTAIN
        best = max(best, _ranked(damage, chance, kind) * (kind != EMPTY))
        now = max(now, damage * (gap <= reach(kind)))
    out.threat_hit, out.threat = _per_cent(best >> 8 & 0xFFFF), _halves(best >> 24)
    out.threat_reach, out.threat_now = min(reach(best & 255), LONG_REACH), _halves(now) * has_bit(fighter.sees, other)

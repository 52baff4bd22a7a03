"""SSKiller's part of the observation. Chances are per cent, and harm is per cent of what is left of a life."""

from collections.abc import Sequence

from kq_env.arena import layout
from kq_env.arena.grid import distance
from kq_env.arena.state import FOES, FRIENDS, has_bit
from kq_env.native import many, one, rule, span
from kq_env.rulesets.sskiller.attacks import can_attack, is_engaged
from kq_env.rulesets.sskiller.odds import harm, hit_ways
from kq_env.rulesets.sskiller.skills import WAYS
from kq_env.rulesets.sskiller.state import Fighter, World
from kq_env.rulesets.sskiller.tables import (
    ATTACKS,
    BOW,
    CHARGE,
    DEADLY_WOUNDS,
    LOCKPICK,
    MAGIC,
    MAX_ARMOUR,
    MAX_ATTRIBUTE,
    MAX_CHARGES,
    SHOOT,
    STUN,
    SWORD,
    SWORDS,
)

HIGH_SKILL = 18  # higher skills read as this, and likewise XP
MUCH_XP = 20


class Own(layout.Own):
    wounds: int = span(0, DEADLY_WOUNDS)
    charges: int = span(0, MAX_CHARGES)
    armour: int = span(0, MAX_ARMOUR)
    stunned: int = span(0, 1)
    engaged: int = span(0, 1)  # an enemy is within 1 square, which hampers a bow
    swords: int = span(0, HIGH_SKILL)
    bow: int = span(0, HIGH_SKILL)
    lockpick: int = span(0, HIGH_SKILL)
    magic: int = span(0, HIGH_SKILL)
    castings: int = span(0, MAX_ATTRIBUTE)
    xp: int = span(0, MUCH_XP)


class Ally(layout.Ally):
    wounds: int = span(0, DEADLY_WOUNDS)
    charges: int = span(0, MAX_CHARGES)
    stunned: int = span(0, 1)


class Enemy(layout.Enemy):
    wounds: int = span(0, DEADLY_WOUNDS)
    charges: int = span(0, MAX_CHARGES)
    stunned: int = span(0, 1)
    quicker: int = span(0, 1)  # it acts before me
    swords: int = span(0, HIGH_SKILL)
    bow: int = span(0, HIGH_SKILL)
    sword_hit: int = span(0, 100)  # my chance now, unless it dodges; 0 if the attack is not legal
    charge_hit: int = span(0, 100)
    bow_hit: int = span(0, 100)
    stun_hit: int = span(0, 100)
    harm: int = span(0, 100)  # expected of the best of those
    threat_hit: int = span(0, 100)  # its chance with the best weapon that it can use on me now, unless I dodge
    threat: int = span(0, 100)  # the harm expected of that


class Observation(layout.Observation):
    me: Own = one(Own)
    allies: Sequence[Ally] = many(Ally, FRIENDS)
    enemies: Sequence[Enemy] = many(Enemy, FOES)


@rule
def _per_cent(ways: int) -> int:
    return (100 * ways + WAYS // 2) // WAYS


@rule
def _level(hero: Fighter, skill: int) -> int:
    return min(hero.skills[skill], HIGH_SKILL)


@rule
def describe_self(view: World, me: int, out: Own) -> None:
    hero = view.fighters[me]
    out.wounds, out.charges, out.armour, out.stunned = hero.wounds, hero.charges, hero.armour, hero.stunned > 0
    out.swords, out.bow = _level(hero, SWORDS), _level(hero, BOW)
    out.lockpick, out.magic = _level(hero, LOCKPICK), _level(hero, MAGIC)
    out.engaged, out.castings, out.xp = is_engaged(view, me), hero.castings, min(hero.xp, MUCH_XP)


@rule
def describe_ally(view: World, me: int, other: int, out: Ally) -> None:
    ally = view.fighters[other]
    out.wounds, out.charges, out.stunned = ally.wounds, ally.charges, ally.stunned > 0


@rule
def describe_enemy(view: World, me: int, other: int, out: Enemy) -> None:
    hero, enemy = view.fighters[me], view.fighters[other]
    out.wounds, out.charges, out.stunned = enemy.wounds, enemy.charges, enemy.stunned > 0
    out.quicker = enemy.initiative > hero.initiative
    out.swords, out.bow = _level(enemy, SWORDS), _level(enemy, BOW)
    if not has_bit(hero.sees, other):
        return
    gap, engaged = distance(hero.square, enemy.square), is_engaged(view, me)
    out.sword_hit = _chance(view, me, SWORD, other, gap, engaged)
    out.charge_hit = _chance(view, me, CHARGE, other, gap, engaged)
    out.bow_hit = _chance(view, me, SHOOT, other, gap, engaged)
    out.stun_hit = _chance(view, me, STUN, other, gap, engaged)
    out.harm = max(max(out.sword_hit, out.charge_hit) * harm(SWORD, enemy), out.bow_hit * harm(SHOOT, enemy)) // 100
    if enemy.stunned == 0:
        _describe_threat(hero, enemy, gap, out)


@rule
def _chance(view: World, me: int, deed: int, other: int, gap: int, engaged: bool) -> int:
    if not can_attack(view, me, deed, other):
        return 0
    return _per_cent(hit_ways(view.fighters[me], deed, view.fighters[other], gap, engaged, 0))


@rule
def _describe_threat(hero: Fighter, enemy: Fighter, gap: int, out: Enemy) -> None:
    """Its bow counts as hampered only if it is I who stand next to it."""
    for deed in (SWORD, CHARGE, SHOOT):
        if gap <= ATTACKS[deed].reach:
            chance = _per_cent(hit_ways(enemy, deed, hero, gap, gap <= 1, 0))
            threat = chance * harm(deed, hero) // 100
            if threat > out.threat:
                out.threat_hit, out.threat = chance, threat

"""SSKiller's part of the observation."""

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
    wounds: int = span(0, DEADLY_WOUNDS)  # wounds taken; it dies at 3
    charges: int = span(0, MAX_CHARGES)  # charges in its ring, each of which brings it back from one death
    armour: int = span(0, MAX_ARMOUR)  # points of armour, which come off a wound roll
    stunned: int = span(0, 1)  # 1 if it is stunned
    engaged: int = span(0, 1)  # 1 if an enemy is within 1 square, which hampers a bow
    swords: int = span(0, HIGH_SKILL)  # its Swords skill, up to 18
    bow: int = span(0, HIGH_SKILL)  # its Bow skill, up to 18
    lockpick: int = span(0, HIGH_SKILL)  # its Lockpick skill, for doors, up to 18
    magic: int = span(0, HIGH_SKILL)  # its Magic skill, up to 18
    castings: int = span(0, MAX_ATTRIBUTE)  # spells that it can still cast in this life
    xp: int = span(0, MUCH_XP)  # experience points saved, to spend on raising a skill, up to 20


class Ally(layout.Ally):
    wounds: int = span(0, DEADLY_WOUNDS)  # its wounds
    charges: int = span(0, MAX_CHARGES)  # the charges in its ring
    stunned: int = span(0, 1)  # 1 if it is stunned


class Enemy(layout.Enemy):
    """Harm is per cent of what is left of the target's life. Odds are 0 for an enemy out of my sight."""

    wounds: int = span(0, DEADLY_WOUNDS)  # its wounds
    charges: int = span(0, MAX_CHARGES)  # the charges in its ring
    stunned: int = span(0, 1)  # 1 if it is stunned
    quicker: int = span(0, 1)  # 1 if it acts before me
    swords: int = span(0, HIGH_SKILL)  # its Swords skill, up to 18
    bow: int = span(0, HIGH_SKILL)  # its Bow skill, up to 18
    sword_hit: int = span(0, 100)  # per cent chance that my sword hits now, unless it dodges; 0 if not legal
    charge_hit: int = span(0, 100)  # the same for my charge
    bow_hit: int = span(0, 100)  # the same for my bow
    stun_hit: int = span(0, 100)  # the same for my stun spell
    harm: int = span(0, 100)  # expected harm of the best of my sword, charge and bow
    threat_hit: int = span(0, 100)  # per cent chance that its best attack on me now hits, unless I dodge
    threat: int = span(0, 100)  # expected harm of that attack; both are 0 if it is stunned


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

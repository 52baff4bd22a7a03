"""Hints for bots: what each action is worth, how to open a door, and what an enemy may be hiding."""

from kq_env.arena.dice import Dice, below
from kq_env.arena.state import has_bit
from kq_env.native import rule
from kq_env.rulesets.quest.actions import DEED, DEFENCE, DRINK, GO, GRAPPLE, JUMP, OPEN_DOOR, SLOT, STAND, UNLATCH
from kq_env.rulesets.quest.odds import chance_to_exceed, chance_to_meet, harm, hit_chance
from kq_env.rulesets.quest.reach import assailants
from kq_env.rulesets.quest.state import Fighter, Game, World
from kq_env.rulesets.quest.tables import (
    AIMS,
    DECAPITATE,
    DIVE,
    EVADE,
    FEATS,
    KINDS,
    PLAIN,
    POTION,
    POTION_HEALTH,
    WALL_JUMP,
    WALL_JUMP_DAMAGE,
    WEAPONS,
    WRESTLE,
)
from kq_env.rulesets.quest.wounds import healing

# In kills.
LOST_ROUND = 0.12
PRONE = 0.2  # a lost round, and an open neck
BLINDNESS = 0.15
HEALTH_POINT = 0.1
ANY_DEED = 0.001  # so that even a hopeless blow beats wandering off


@rule
def _blow(attacker: Fighter, target: Fighter, aim: int, extra_damage: int) -> float:
    """The share of its life that a target stands to lose if it evades, and the effects if it survives."""
    effects, health = AIMS[aim], max(1, target.health + 0)
    damage = (WEAPONS[attacker.weapon].damage + extra_damage) * effects.times
    if aim == DECAPITATE or damage >= health:
        gain = 1.0
    elif aim == POTION:
        gain = POTION_HEALTH * HEALTH_POINT / 2  # it might never have been drunk
    else:
        gain = damage / health + LOST_ROUND * effects.stuns + PRONE * effects.floors
        gain = min(1.0, gain + BLINDNESS * effects.blinds * (not target.blind))
    return gain * hit_chance(attacker, target, EVADE, effects.penalty) / 100


@rule
def _deed_at(warrior: Fighter, target: Fighter, deed: int) -> float:
    if deed == GRAPPLE:
        risk = 0 if has_bit(warrior.learned, WRESTLE) else chance_to_exceed(target.strength, warrior.strength)
        return PRONE * (chance_to_exceed(warrior.strength, target.strength) - risk) / 100
    if deed == JUMP:
        success = chance_to_meet(warrior.agility, FEATS[WALL_JUMP].difficulty) / 100
        failure = _blow(warrior, target, PLAIN, 0) if has_bit(warrior.learned, WALL_JUMP) else -LOST_ROUND
        return success * _blow(warrior, target, PLAIN, WALL_JUMP_DAMAGE) + (1 - success) * failure
    return _blow(warrior, target, deed, 0)


@rule
def worth(view: World, me: int, action: int) -> float:
    """The deed's gain, and the damage that its defence saves over evading."""
    deed = DEED[action]
    if deed == GO or deed == UNLATCH:
        return 0.0
    warrior, enemies = view.fighters[me], assailants(view, me)
    saved = HEALTH_POINT * (harm(view, me, enemies, EVADE) - harm(view, me, enemies, DEFENCE[action])) / 100
    if deed == STAND:
        return saved
    if deed == DRINK:  # in a fight, what is drunk is soon spilt again
        exposure = harm(view, me, enemies, EVADE) / 100
        return saved + (HEALTH_POINT * (POTION_HEALTH / 2 - exposure) if healing(warrior) == POTION_HEALTH else -1.0)
    return saved + ANY_DEED + _deed_at(warrior, view.fighters[view.choices[me].foes[SLOT[action]]], deed)


@rule
def breach(view: World, me: int, side: int) -> int:
    return OPEN_DOOR + side


@rule
def guess(game: Game, enemy: Fighter, stand_in: Fighter, dice: Dice) -> None:
    """A hero's raised attribute gives away most of what it has learned."""
    kind = KINDS[enemy.kind]
    enemy.dents = enemy.learned = 0
    if enemy.strength > kind.strength:
        enemy.learned = 1 << WRESTLE
    elif enemy.agility > kind.agility:
        enemy.learned = 1 << (WALL_JUMP if below(dice, 2) else DIVE)

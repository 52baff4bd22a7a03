"""Blows, between fighters who share a square."""

from kq_env.arena.dice import roll
from kq_env.arena.events import tell_of
from kq_env.arena.state import ALIVE
from kq_env.native import rule
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.fighting import wounds
from kq_env.rulesets.killquest.fighting.defence import melee_defence
from kq_env.rulesets.killquest.fighting.odds import melee_attack
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import MARTIAL_ARTS, Fighter, Game
from kq_env.rulesets.killquest.stats import fist_bonus, fist_dice


@rule
def melee_weapon(fighter: Fighter) -> int:
    """MELEE-5: one who holds a gun, or nothing, fights with bare hands."""
    return fighter.weapon if items.is_melee(fighter.weapon) else items.NOTHING


@rule
def blow_damage(game: Game, fighter: Fighter, kind: int) -> int:
    """STAT-10, with a weapon's dice on top (MELEE-2 to MELEE-4) or, for bare hands alone, Martial Arts (SKILL-4)."""
    damage = roll(game.dice, fist_dice(fighter.strength), 6) + fist_bonus(fighter.strength)
    return damage + (fighter.skills[MARTIAL_ARTS] if kind == items.NOTHING else wounds.roll_dice_of(game, kind))


@rule
def blow(game: Game, me: int, other: int, kind: int, aimed: bool) -> None:
    """STAT-4, MOVE-4, ACT-2. MELEE-1: a taser only stuns, and aiming does not double that."""
    fighter, target = game.world.fighters[me], game.world.fighters[other]
    tell_of(game, events.STRUCK, me, other, kind, 0, 0, 0)
    if target.status != ALIVE or target.square != fighter.square:
        tell_of(game, events.WASTED, me, other, 0, 0, 0, 0)
        return
    attack, defence = melee_attack(fighter, kind), melee_defence(target) + (roll(game.dice, 2, 6) if aimed else 0)
    rolled, damage = roll(game.dice, 2, 6), events.MISS
    if attack + rolled > defence:
        damage = 0 if kind == items.TASER else blow_damage(game, fighter, kind) * (2 if aimed else 1)
    tell_of(game, events.ROLLED, me, other, attack, rolled, defence, damage)
    if kind == items.TASER and damage != events.MISS:
        wounds.stun(game, other, wounds.roll_stun(game))
    wounds.inflict(game, other, damage, me)
    wounds.settle(game, other)


@rule
def strike(game: Game, me: int, other: int) -> None:
    """ACT-1, SKILL-7: one blow with each melee weapon in hand."""
    fighter = game.world.fighters[me]
    blow(game, me, other, melee_weapon(fighter), False)
    if fighter.paired and items.is_melee(fighter.weapon):
        blow(game, me, other, fighter.kit.items[fighter.off].kind, False)

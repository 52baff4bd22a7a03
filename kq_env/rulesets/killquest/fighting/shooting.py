"""Guns against fighters."""

from kq_env.arena.dice import die, roll
from kq_env.arena.events import tell, tell_of
from kq_env.arena.grid import distance
from kq_env.arena.knowledge import look
from kq_env.arena.state import ALIVE, has_bit
from kq_env.native import Record, rule, scratch, span
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.fighting import wounds
from kq_env.rulesets.killquest.fighting.defence import PER_EXTRA_SHOT, is_sheltered, missile_defence, shield_bonus
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import attack_with, can_fire, remove_item, take_stock
from kq_env.rulesets.killquest.state import HAND, NONE, Game, Item
from kq_env.rulesets.killquest.tables import ITEMS
from kq_env.rulesets.killquest.zone.illusions import shot_through

JAM = 0  # in place of a roll


class Volley(Record):
    """One fighter's shots at one target, from one gun or a pair."""

    shooter: int = span(0, 127)
    target: int = span(0, 127)
    mode: int = span(0, events.AIMED)
    squares: int = span(0, 255)
    defence: int = span(-255, 1000)  # before any shield
    stun: int = span(0, 36)  # the heaviest dose so far


@rule
def pull_trigger(game: Game, me: int, gun: Item) -> int:
    """Spend a round, and roll the attack dice. GUN-3, GUN-2: low doubles jam the gun, unless it is a revolver."""
    gun.amount -= 1
    first, second = die(game.dice, 6), die(game.dice, 6)
    if first == second and first <= ITEMS[gun.kind].jam:
        gun.jammed = True
        tell(game, events.JAMMED, me, gun.kind, 0, 0, 0)
        return JAM
    return first + second


@rule
def roll_burst(game: Game, gun: Item) -> int:
    """GUN-7: full auto spends 2d6 rounds, or all that are left."""
    return min(gun.amount, roll(game.dice, 2, 6))


@rule
def bullet_damage(game: Game, gun: Item, armoured: bool) -> int:
    """AMMO-2: a dum-dum adds 1 to the multiplier, but not against armour. AMMO-4: teflon ignores armour."""
    dice, multiplier = wounds.roll_dice_of(game, gun.kind), wounds.roll_multiplier_of(game, gun.kind)
    if gun.ammo == items.DUM_DUM and not armoured:
        multiplier += 1
    return dice * wounds.through_armour(game, armoured and gun.ammo != items.TEFLON, multiplier)


@rule
def open_volley(game: Game, volley: Volley, me: int, target: int, squares: int) -> None:
    volley.shooter, volley.target, volley.mode, volley.stun = me, target, events.SINGLY, 0
    volley.squares, volley.defence = squares, missile_defence(game.world.fighters[target], squares)


@rule
def close_volley(game: Game, volley: Volley) -> None:
    take_stock(game.world.fighters[volley.shooter])
    wounds.settle(game, volley.target)
    if volley.stun:
        wounds.stun(game, volley.target, volley.stun)


@rule
def fire(game: Game, me: int, other: int, mode: int, shots: int) -> None:
    """STAT-6, ACT-1. ACT-2: aiming adds 2d6 to the defence. ACT-3, SKILL-7: only one gun's extra shots add to it."""
    look(game)
    world = game.world
    shooter, target, volley = world.fighters[me], world.fighters[other], scratch(Volley)
    open_volley(game, volley, me, other, distance(shooter.square, target.square))
    volley.mode = mode
    volley.defence += roll(game.dice, 2, 6) if mode == events.AIMED else PER_EXTRA_SHOT * (shots - 1)
    in_sight = has_bit(shooter.sees, other) and not is_sheltered(world, target.square)
    main, off = shooter.main, NONE if mode == events.AIMED else shooter.off
    fire_gun(game, volley, shooter.kit.items[main], shots, in_sight)
    if off != NONE and can_fire(shooter, shooter.kit.items[off]):
        fire_gun(game, volley, shooter.kit.items[off], shots, in_sight)
    if in_sight and game.veiled:
        shot_through(game, target.team, shooter.square, target.square)
    close_volley(game, volley)


@rule
def fire_gun(game: Game, volley: Volley, gun: Item, shots: int, in_sight: bool) -> None:
    """RND-4: declared shots are fired even at nobody. GUN-4: a jam ends them. GUN-6: a gun fires only as marked."""
    me, target = volley.shooter, game.world.fighters[volley.target]
    if volley.mode == events.IN_A_BURST:
        shots = roll_burst(game, gun) if ITEMS[gun.kind].bursts else 0
    else:
        shots = min(shots, gun.amount, ITEMS[gun.kind].shots)
    if shots == 0:
        return
    tell_of(game, events.FIRED, me, volley.target, gun.kind, shots, volley.mode, 0)
    reachable = in_sight and target.status == ALIVE and volley.squares <= ITEMS[gun.kind].range
    for _ in range(shots):
        rolled = pull_trigger(game, me, gun)
        if rolled == JAM:
            return
        if reachable and target.hp > 0:
            _shoot(game, volley, gun, rolled)
        else:
            tell_of(game, events.WASTED, me, volley.target, 0, 0, 0, 0)


@rule
def _shoot(game: Game, volley: Volley, gun: Item, rolled: int) -> None:
    """CORE-1: attack plus the dice must beat the defence."""
    me, target = volley.shooter, game.world.fighters[volley.target]
    attack, defence = attack_with(game.world.fighters[me], gun), volley.defence + shield_bonus(target, gun.ammo)
    damage = events.MISS
    if attack + rolled > defence:
        damage = strike_home(game, volley, gun)
        wounds.inflict(game, volley.target, damage, me)
    tell_of(game, events.ROLLED, me, volley.target, attack, rolled, defence, damage)
    if volley.defence < attack + rolled <= defence:
        _strike_shield(game, volley, gun)


@rule
def strike_home(game: Game, volley: Volley, gun: Item) -> int:
    """A hit's damage, doubled after armour if it was aimed (ACT-2). AMMO-3: a Glaser stuns the unarmoured as well."""
    armoured = game.world.fighters[volley.target].armoured
    damage = bullet_damage(game, gun, armoured)
    if gun.ammo == items.GLASER and not armoured:
        volley.stun = max(volley.stun, wounds.roll_stun(game))
    return damage * 2 if volley.mode == events.AIMED else damage


@rule
def _strike_shield(game: Game, volley: Volley, gun: Item) -> None:
    """GEAR-3: a shot that only the shield stopped wears it down, and what it cannot absorb reaches the bearer."""
    target = game.world.fighters[volley.target]
    for index in range(target.kit.count):
        shield = target.kit.items[index]
        if shield.kind == items.SHIELD and shield.place == HAND:
            damage = bullet_damage(game, gun, False)
            absorbed = min(damage, shield.amount)
            shield.amount -= absorbed
            tell_of(game, events.SHIELDED, volley.shooter, volley.target, absorbed, 0, 0, 0)
            if shield.amount == 0:
                tell_of(game, events.SHIELD_BROKE, volley.shooter, volley.target, damage - absorbed, 0, 0, 0)
                wounds.inflict(game, volley.target, damage - absorbed, volley.shooter)
                remove_item(target.kit, index)
                take_stock(target)
            return

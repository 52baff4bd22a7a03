"""Attacking with a weapon or a vehicle."""

from kq_env.arena.board import blocked
from kq_env.arena.dice import die, roll
from kq_env.arena.events import MOVED, tell, tell_of
from kq_env.arena.grid import EAST, NORTH, SOUTH, WEST, beside, distance, x_of, y_of
from kq_env.arena.knowledge import look, place
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, has_bit, seats
from kq_env.native import rule
from kq_env.rulesets.killsplosion.actions import DEED
from kq_env.rulesets.killsplosion.events import ATTACKED, DAMAGE, EXPLODED, RAMMED, ROLLED, SURE
from kq_env.rulesets.killsplosion.skills import (
    after_common_sense,
    extra_dice,
    hit_modifier,
    is_showing_off,
    outguesses,
    wariness,
)
from kq_env.rulesets.killsplosion.state import Game, World
from kq_env.rulesets.killsplosion.tables import (
    BLAST_RADIUS,
    GUNS,
    GUNS_BLAZING,
    HEAD,
    HEADSHOT,
    ON_FOOT,
    RAM_OVERRUN,
    RAM_RUN_UP,
    VEHICLES,
    WARY,
    WEAPONS,
)
from kq_env.rulesets.killsplosion.weapons import best_weapon, damage_bonus, hit_bonus, usable
from kq_env.rulesets.killsplosion.wounds import defence, landing, wound


@rule
def _in_sight(world: World, me: int, other: int) -> bool:
    return has_bit(world.fighters[me].sees, other) and world.fighters[other].status == ALIVE


@rule
def can_attack(world: World, me: int, other: int) -> bool:
    """KS-H1: the target is alive, in sight, and within reach of some weapon."""
    killer = world.fighters[me]
    return _in_sight(world, me, other) and usable(killer, distance(killer.square, world.fighters[other].square)) != 0


@rule
def attack(game: Game, me: int, other: int, declared: int) -> None:
    """KS-H10: every skill includes an attack, and Guns Blazing two."""
    killer, target = game.world.fighters[me], game.world.fighters[other]
    deed, weapon = after_common_sense(game, me, other, declared), best_weapon(killer, target)
    outguessed = outguesses(game, me, other, deed)
    sure = is_showing_off(game, other) or outguessed
    killer.fired |= GUNS & 1 << weapon
    for _ in range(2 if deed == GUNS_BLAZING else 1):
        if target.status == ALIVE and hits(game, me, other, weapon, hit_modifier(killer, deed), sure):
            dice = WEAPONS[weapon].dice + extra_dice(killer, deed, outguessed)
            damage = _roll_damage(game, me, other, dice, damage_bonus(killer, weapon))
            if WEAPONS[weapon].explodes:
                _blast(game, me, other, damage)
            _land(game, me, other, damage, deed == HEADSHOT)


@rule
def hits(game: Game, me: int, other: int, weapon: int, modifier: int, sure: bool) -> bool:
    """KS-H2."""
    tell_of(game, ATTACKED, me, other, weapon, 0, 0, 0)
    if sure:
        tell_of(game, SURE, me, other, 0, 0, 0, 0)
        return True
    face, bonus = die(game.dice, 20), hit_bonus(game.world.fighters[me], weapon) + modifier
    needed = defence(game.world.fighters[other])
    tell_of(game, ROLLED, me, other, face, bonus, needed, face + bonus >= needed)
    return face + bonus >= needed


@rule
def _roll_damage(game: Game, me: int, other: int, dice: int, plus: int) -> int:
    damage = roll(game.dice, dice, 6) + plus
    tell_of(game, DAMAGE, me, other, dice, plus, damage, 0)
    return damage


@rule
def _land(game: Game, me: int, other: int, damage: int, headshot: bool) -> None:
    """KS-16: the defender's standing order says where, unless this is a Headshot."""
    victim = game.world.fighters[other]
    if DEED[victim.action] == WARY:
        damage = max(0, damage - wariness(victim))
    wound(game, other, HEAD if headshot else landing(victim, victim.cover), damage, me)


@rule
def _blast(game: Game, me: int, other: int, damage: int) -> None:
    """KS-H7: an explosive does the same damage to everyone round its target, friend or foe, but not through walls."""
    world = game.world
    centre = world.fighters[other].square
    tell(game, EXPLODED, other, 0, 0, 0, 0)
    for seat in range(seats(world)):
        bystander = world.fighters[seat]
        near = seat != other and bystander.status == ALIVE and distance(centre, bystander.square) <= BLAST_RADIUS
        if near and clear_line(world, centre, bystander.square):
            _land(game, me, seat, damage, False)


@rule
def can_ram(world: World, me: int, other: int) -> bool:
    """KS-H8: along a clear row or column, with a run-up, and within the vehicle's speed."""
    driver, square = world.fighters[me], world.fighters[other].square
    if driver.vehicle == ON_FOOT or not _in_sight(world, me, other):
        return False
    straight = x_of(driver.square) == x_of(square) or y_of(driver.square) == y_of(square)
    return straight and RAM_RUN_UP <= distance(driver.square, square) <= VEHICLES[driver.vehicle].speed


@rule
def ram(game: Game, me: int, other: int) -> None:
    """KS-19, KS-H8: there is no roll to hit, and the vehicle runs on until a wall or its overrun stops it."""
    driver, square = game.world.fighters[me], game.world.fighters[other].square + 0
    start = driver.square + 0
    dx, dy = x_of(square) - x_of(start), y_of(square) - y_of(start)
    heading = EAST if dx > 0 else WEST if dx < 0 else SOUTH if dy > 0 else NORTH
    is_showing_off(game, other)
    tell_of(game, RAMMED, me, other, driver.vehicle, 0, 0, 0)
    _land(game, me, other, _roll_damage(game, me, other, VEHICLES[driver.vehicle].dice, 0), False)
    for _ in range(RAM_OVERRUN):
        if not blocked(game.world, square, heading):
            square = beside(square, heading)
    place(game, me, square)
    look(game)
    tell(game, MOVED, me, distance(start, square), 0, 0, 0)

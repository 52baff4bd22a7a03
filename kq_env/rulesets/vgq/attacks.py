"""Attacks: at one fighter, along a line of flame, and by grenade."""

from kq_env.arena.dice import roll
from kq_env.arena.events import tell, tell_of
from kq_env.arena.grid import distance, x_of, y_of
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, has_bit, seats
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.vgq.events import ATTACKED, BURST, DEFENDED, FRAG_BURST, SURPRISED, THREW, TIED, WASTED
from kq_env.rulesets.vgq.pools import attack_bonus, defence, is_melee
from kq_env.rulesets.vgq.state import Game, World
from kq_env.rulesets.vgq.tables import COIL_GUN, FLAMETHROWER, GRENADE, SQUARE_FEET, WEAPONS
from kq_env.rulesets.vgq.wounds import is_usable, wound

FLAME_FEET = 15  # wide


@rule
def reach(kind: int) -> int:
    """VGQ-H1: a weapon's range, rounded down to squares."""
    return int(WEAPONS[kind].feet) // SQUARE_FEET


@rule
def can_attack(world: World, me: int, slot: int, target: int) -> bool:
    """VGQ-11: any carried weapon will do, if it has a shot and the target is in sight and range."""
    fighter, other = world.fighters[me], world.fighters[target]
    in_range = distance(fighter.square, other.square) <= reach(fighter.weapons[slot])
    return in_range & is_usable(fighter, slot) & (other.status == ALIVE) & has_bit(fighter.sees, target)


@rule
def in_flame(origin: int, aim: int, square: int) -> bool:
    """VGQ-H1: flame runs 3 squares through its aim, over each square whose centre is inside its width."""
    aim_x, aim_y = x_of(aim) - x_of(origin), y_of(aim) - y_of(origin)
    x, y = x_of(square) - x_of(origin), y_of(square) - y_of(origin)
    ahead, aside = x * aim_x + y * aim_y, x * aim_y - y * aim_x
    on_line = ahead > 0 and (2 * SQUARE_FEET * aside) ** 2 <= FLAME_FEET**2 * (aim_x * aim_x + aim_y * aim_y)
    return square == aim or (on_line and distance(origin, square) <= reach(FLAMETHROWER))


@rule
def victims(world: World, me: int, kind: int, target: int) -> int:
    """VGQ-H6: a bit for each fighter whom an attack covers. Flame and grenades do not spare friends."""
    radius = int(WEAPONS[kind].radius) // SQUARE_FEET
    if radius == 0 and kind != FLAMETHROWER:
        return 1 << target
    origin, aim, covered = world.fighters[me].square, world.fighters[target].square, 0
    for seat in range(seats(world)):
        square = world.fighters[seat].square
        if world.fighters[seat].status == ALIVE:
            near = distance(aim, square) <= radius if radius else seat != me and in_flame(origin, aim, square)
            covered |= (near and clear_line(world, aim if radius else origin, square)) << seat
    return covered


@rule
def attack(game: Game, me: int, slot: int, target: int) -> None:
    """VGQ-H1: a target who is no longer legal wastes the turn. VGQ-13: a kunai is kept if it is used in melee."""
    world = game.world
    if not can_attack(world, me, slot, target):
        tell(game, WASTED, me, 0, 0, 0, 0)
        return
    fighter = world.fighters[me]
    kind, gap = fighter.weapons[slot], distance(fighter.square, world.fighters[target].square)
    if WEAPONS[kind].shots != 0 and not is_melee(kind, gap):
        fighter.shots[slot] -= 1
    if WEAPONS[kind].radius != 0:
        _throw_grenade(game, me, kind, target)
    else:
        _strike(game, me, kind, target, gap)


@rule
def _throw_grenade(game: Game, me: int, kind: int, target: int) -> None:
    """VGQ-H6: nobody rolls."""
    tell_of(game, THREW, me, target, kind, 0, 0, 0)
    tell(game, BURST if kind == GRENADE else FRAG_BURST, target, 0, 0, 0, 0)
    covered = victims(game.world, me, kind, target)
    while covered:
        victim = lowest_bit(covered)
        covered &= covered - 1
        if game.world.fighters[victim].status == ALIVE:  # a familiar may just have left
            wound(game, victim, kind, 0, me)


@rule
def _strike(game: Game, me: int, kind: int, target: int, gap: int) -> None:
    """VGQ-11, VGQ-12: one attack roll, which each fighter covered opposes.

    VGQ-H2, VGQ-H6: a tie does nothing, and the attacker is surprised only if every defender rolls higher.
    """
    world = game.world
    fighter, bonus = world.fighters[me], attack_bonus(world, me, kind, gap)
    total = roll(game.dice, fighter.atk, 6) + bonus
    tell_of(game, ATTACKED, me, target, kind, fighter.atk, bonus, total)
    charge = 0
    if kind == COIL_GUN and fighter.charged:
        charge, fighter.charged = 1, False
    covered, beaten = victims(world, me, kind, target), True
    while covered:
        victim = lowest_bit(covered)
        covered &= covered - 1
        if world.fighters[victim].status == ALIVE:
            against = _defend(game, victim)
            beaten &= against > total
            if total > against:
                wound(game, victim, kind, charge, me)
            elif total == against:
                tell(game, TIED, victim, 0, 0, 0, 0)
    if beaten:
        fighter.surprised = True
        tell(game, SURPRISED, me, 0, 0, 0, 0)


@rule
def _defend(game: Game, me: int) -> int:
    fighter = game.world.fighters[me]
    kind, dice, bonus = defence(fighter, fighter.surprised)
    total = roll(game.dice, dice, 6) + bonus
    tell(game, DEFENDED, me, kind, dice, bonus, total)
    return total

"""Walls, doors, locks and the safe, and what it takes to break them."""

from kq_env.arena.board import edge, is_inner, marked
from kq_env.arena.grid import ALL_SIDES, DOOR, INSIDE, OPEN, beside
from kq_env.arena.knowledge import change_edge, tell_at
from kq_env.arena.state import has_bit
from kq_env.native import rule
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.loot import lay_down_new
from kq_env.rulesets.killquest.state import (
    BARE,
    BROKEN_LOCK,
    OPEN_EXIT,
    OPEN_SAFE,
    SAFE,
    SLIME,
    SPRUNG_SAFE,
    TRIPWIRE,
    Game,
    World,
)
from kq_env.rulesets.killquest.zone.perception import clear_floor, set_floor

WALL_STRENGTH, DOOR_STRENGTH, LOCK_STRENGTH = 100, 45, 10  # MAP-3
SAFE_STRENGTH, TREASURE_STRENGTH = 60, 75  # MAP-15
ROPE_STRENGTH, STRING_STRENGTH = 20, 2  # GEAR-11, GEAR-12
_LOCK, _FLOOR = 2, 4  # parts of a square that take damage, after its two edges


@rule
def _add_damage(game: Game, key: int, damage: int) -> int:
    """MAP-3: damage adds up, for each thing apart. Returns the total."""
    index = 0
    while index < game.scar_count and game.scars[index].key != key:
        index += 1
    scar = game.scars[index]
    if index == game.scar_count:
        game.scar_count += 1
        scar.key, scar.damage = key, 0
    scar.damage = min(32767, scar.damage + damage)
    return scar.damage


@rule
def _edge_key(square: int, side: int) -> int:
    """The same from either side of the edge."""
    return min(square, beside(square, side)) * 8 + (side & 1)


@rule
def _inner_sides(world: World, square: int) -> int:
    sides = 0
    for side in range(4):
        sides |= marked(world, beside(square, side), INSIDE) << side
    return sides


@rule
def locked_sides(world: World, square: int) -> int:
    """MAP-5: a door is locked until it is opened for good. An exit stays on the plan, so its square says which."""
    edges = world.squares[square].edges & 255
    shut = _inner_sides(world, square) if world.squares[square].floor == OPEN_EXIT else ALL_SIDES
    return edges & edges >> 4 & shut


@rule
def breakable_sides(world: World, square: int) -> int:
    """MAP-3: outer walls cannot be breached."""
    return locked_sides(world, square) | world.squares[square].edges & _inner_sides(world, square)


@rule
def is_locked(world: World, square: int, side: int) -> bool:
    return has_bit(locked_sides(world, square), side)


@rule
def is_shut_safe(floor: int) -> bool:
    return floor == SAFE or floor == SPRUNG_SAFE


@rule
def is_target(floor: int) -> bool:
    """Whether a floor can be attacked."""
    return (1 << SAFE | 1 << SPRUNG_SAFE | 1 << SLIME | 1 << TRIPWIRE) >> floor & 1 != 0


@rule
def open_way(game: Game, square: int, side: int) -> None:
    if is_inner(game.world, square, side):
        change_edge(game, square, side, OPEN)
    else:
        set_floor(game, square, OPEN_EXIT)


@rule
def damage_edge(game: Game, square: int, side: int, damage: int) -> None:
    """MAP-3: a wall or a door."""
    if has_bit(breakable_sides(game.world, square), side):
        door = edge(game.world, square, side) == DOOR
        if _add_damage(game, _edge_key(square, side), damage) >= (DOOR_STRENGTH if door else WALL_STRENGTH):
            tell_at(game, events.BROKE, square, events.A_DOOR if door else events.A_WALL, 0)
            open_way(game, square, side)


@rule
def damage_lock(game: Game, square: int, side: int, damage: int) -> None:
    """MAP-3: a broken lock opens its door, and leaves a sign on the floor."""
    if (
        is_locked(game.world, square, side)
        and _add_damage(game, _edge_key(square, side) + _LOCK, damage) >= LOCK_STRENGTH
    ):
        tell_at(game, events.BROKE, square, events.A_LOCK, 0)
        open_way(game, square, side)
        if game.world.squares[square].floor == BARE:
            set_floor(game, square, BROKEN_LOCK)


@rule
def damage_floor(game: Game, square: int, damage: int) -> None:
    """MAP-15: enough opens a safe, and a little more ruins what is in it. GEAR-12: a tripwire is cut."""
    floor = game.world.squares[square].floor
    if is_shut_safe(floor):
        total = _add_damage(game, square * 8 + _FLOOR, damage)
        if total >= SAFE_STRENGTH:
            ruined = total >= TREASURE_STRENGTH
            tell_at(game, events.BROKE, square, events.THE_TREASURE if ruined else events.A_SAFE, 0)
            open_safe(game, square, not ruined)
    elif floor == TRIPWIRE and damage >= STRING_STRENGTH:
        tell_at(game, events.BROKE, square, events.A_TRIPWIRE, 0)
        clear_floor(game, square)


@rule
def open_safe(game: Game, square: int, intact: bool) -> None:
    set_floor(game, square, OPEN_SAFE)
    if intact:
        lay_down_new(game, items.TREASURE, square)
    else:
        game.treasures_lost += 1


@rule
def restock_safe(game: Game, square: int) -> None:
    """WIN-14: it is as good as new, booby trap and all."""
    set_floor(game, square, SAFE)
    for index in range(game.scar_count):
        if game.scars[index].key == square * 8 + _FLOOR:
            game.scars[index].damage = 0

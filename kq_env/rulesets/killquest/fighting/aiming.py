"""Aiming at squares: which ones are open to a throw, a launch or a shot at an object, and which an action names."""

from kq_env.arena.actions import allow_squares
from kq_env.arena.board import marked
from kq_env.arena.fire import is_fire_lit
from kq_env.arena.grid import HAZARD, INSIDE, NOWHERE
from kq_env.arena.paths import (
    MOVE_WORDS,
    Around,
    floors_around,
    marks_around,
    move_square,
    moves_of_length,
    moves_with,
    moves_within,
    plan_routes,
    special_edges_around,
)
from kq_env.arena.sight import clear_line
from kq_env.arena.state import NOBODY, Choices
from kq_env.native import lowest_bit, rule, scratch
from kq_env.rulesets.killquest import actions
from kq_env.rulesets.killquest.actions import DEED, OFFSET
from kq_env.rulesets.killquest.fighting.defence import is_sheltered
from kq_env.rulesets.killquest.fighting.grenades import aim_point, launching_range, throwing_range
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import BASE, SAFE, SPRUNG_SAFE, Fighter, World
from kq_env.rulesets.killquest.tables import ITEMS
from kq_env.rulesets.killquest.zone.objects import locked_sides


@rule
def missile_of(fighter: Fighter, action: int) -> int:
    """The kind of item that a legal action throws or launches: a grenade, the LAW, or else NOTHING."""
    deed = int(DEED[action])
    if deed == actions.LAUNCH:
        return items.LAW if fighter.weapon == items.LAW else fighter.kit.items[fighter.main].model
    if deed == actions.THROW_BACK:
        return items.EXPLOSIVE
    if actions.THROW <= deed < actions.THROW_BACK:
        return items.EXPLOSIVE + (deed - actions.THROW) // actions.MARKS
    return items.NOTHING


@rule
def is_aimed_at_square(deed: int) -> bool:
    thrown = actions.THROW <= deed <= actions.LAUNCH
    return thrown or actions.SHOOT_DISTANT_LOCK <= deed <= actions.SHOOT_DISTANT_SAFE_ONCE


@rule
def goal_of(view: World, me: int, action: int) -> int:
    """GREN-2, MAP-20: the square that a legal throw, launch or shot at a distant object is aimed at, or NOWHERE."""
    fighter, deed = view.fighters[me], int(DEED[action])
    if not is_aimed_at_square(deed):
        return NOWHERE
    if OFFSET[action] != NOBODY:
        return move_square(fighter.square, int(OFFSET[action]))
    if deed == actions.SHOOT_DISTANT_LOCK:
        return nearest_lock(view, fighter, action - deed)
    if deed > actions.LAUNCH:
        return nearest_safe(view, fighter)
    launched = deed == actions.LAUNCH
    return aim_point(
        view, me, action - deed, launching_range(fighter) if launched else throwing_range(fighter), launched
    )


@rule
def offer_squares(view: World, me: int, blocks: int, reach: int, must_see: bool) -> None:
    """GREN-15: allow each square that something can be sent to. `blocks` has a bit for each block from THROW_AT."""
    origin, ground, floors, plan = view.fighters[me].square, scratch(Around), scratch(Around), scratch(Choices)
    lobbed, bases = view.open_sky and not must_see, not (view.plain or is_fire_lit(view))
    marks_around(view, origin, INSIDE | HAZARD, ground)
    if bases:
        floors_around(view, origin, floors)
    if not lobbed:
        plan_routes(view, plan, origin, reach)
    water = 0
    for word in range(MOVE_WORDS):
        water |= moves_with(ground, word, HAZARD)
    for word in range(MOVE_WORDS):
        moves = moves_within(word, reach) & (
            moves_with(ground, word, INSIDE) | moves_with(ground, word, INSIDE | HAZARD)
        )
        if bases:
            moves &= ~moves_with(floors, word, BASE)
        if not lobbed:
            # Sight follows some open path, unless it crosses water. So few lines need testing, and mostly none.
            routed = moves & moves_of_length(plan, 32 * word, 1, reach)
            sure = 0 if must_see else routed
            moves = sure | _in_sight(view, origin, word, (moves if water else routed) & ~sure)
        left = blocks
        while left:
            allow_squares(view.choices[me], actions.THROW_AT + lowest_bit(left) * actions.SQUARES_IN_BLOCK, word, moves)
            left &= left - 1


@rule
def _in_sight(view: World, origin: int, word: int, moves: int) -> int:
    seen = 0
    while moves:
        bit = lowest_bit(moves)
        moves &= moves - 1
        square = move_square(origin, 32 * word + bit)
        seen |= (marked(view, square, INSIDE) and clear_line(view, origin, square)) << bit
    return seen


@rule
def distant_locks(view: World, fighter: Fighter) -> int:
    """A bit for each side for which `nearest_lock` finds one."""
    return _search_locks(view, fighter, NOBODY)


@rule
def nearest_lock(view: World, fighter: Fighter, side: int) -> int:
    """MAP-20: the nearest other square, in sight and in range, with a locked door on one side; or NOWHERE."""
    return _search_locks(view, fighter, side)


@rule
def _search_locks(view: World, fighter: Fighter, side: int) -> int:
    doors, sides, reach = scratch(Around), 0, _shooting_range(fighter)
    special_edges_around(view, fighter.square, doors)
    # Two words and one loop, so that the processor has one ending to guess. Move 0 is never among them.
    near = _special_within(doors, 0, reach) >> 1 | _special_within(doors, 1, reach) << 31
    far = _special_within(doors, 2, reach)
    while near | far:
        square = move_square(fighter.square, 1 + lowest_bit(near) if near else 64 + lowest_bit(far))
        near, far = near & near - 1, far & far - (near == 0)
        if marked(view, square, INSIDE):
            exposed = clear_line(view, fighter.square, square) & (not is_sheltered(view, square))
            sides |= locked_sides(view, square) * exposed
        if side != NOBODY and sides >> side & 1:
            return square
    return sides if side == NOBODY else NOWHERE


@rule
def _special_within(edges: Around, word: int, reach: int) -> int:
    return moves_with(edges, word, 1) & moves_within(word, reach)


@rule
def nearest_safe(view: World, fighter: Fighter) -> int:
    """MAP-20: the nearest shut safe in another square that is in sight and in range, or NOWHERE."""
    if view.plain:
        return NOWHERE
    floors = scratch(Around)
    floors_around(view, fighter.square, floors)
    for word in range(MOVE_WORDS):
        safes = moves_with(floors, word, SAFE) | moves_with(floors, word, SPRUNG_SAFE)
        moves = _in_sight(view, fighter.square, word, safes & moves_within(word, _shooting_range(fighter)))
        if moves:
            return move_square(fighter.square, 32 * word + lowest_bit(moves))
    return NOWHERE


@rule
def _shooting_range(fighter: Fighter) -> int:
    """MAP-14: from a pit, sight reaches only one square."""
    return 1 if fighter.height < 0 else ITEMS[fighter.weapon].range

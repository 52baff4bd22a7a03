"""Walls under open sky, and the way out of a pit."""

from kq_env.arena.actions import allow
from kq_env.arena.board import edge, is_inner
from kq_env.arena.events import MOVED, tell
from kq_env.arena.grid import EAST, NORTH, SOUTH, STRIDE, WALL, WEST, beside, opposite
from kq_env.arena.knowledge import look, place
from kq_env.arena.paths import FAR, Flood, add_source, drain, move_square, move_to, route_length, set_route
from kq_env.arena.state import ALIVE, MOVES
from kq_env.native import fill, rule, scratch
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.state import WALL_HEIGHT, Game, World
from kq_env.rulesets.killquest.stats import attempt
from kq_env.rulesets.killquest.zone.hazards import land, tread
from kq_env.rulesets.killquest.zone.illusions import dispel

NEED_PER_FOOT = 2
NEED_PER_LEDGE_SQUARE = 2


@rule
def is_inner_wall(world: World, square: int, side: int) -> bool:
    return edge(world, square, side) == WALL and is_inner(world, square, side)


@rule
def set_height(game: Game, me: int, feet: int) -> None:
    game.world.fighters[me].height, game.stirred = feet, True
    tell(game, events.CLIMBED, me, feet, 0, 0, 0)


@rule
def climb(game: Game, me: int, feet: int, side: int) -> None:
    """SKILL-15: STR against twice the feet. It takes the turn and both hands, and failing is a fall."""
    fighter = game.world.fighters[me]
    in_pit = fighter.height < 0
    fighter.busy = fighter.unready = True
    if not in_pit:
        fighter.perch = side
        if not is_inner_wall(game.world, fighter.square, side):
            dispel(game, 1 << fighter.team, fighter.square, side)
            return
    if attempt(game, me, events.CLIMB, fighter.strength, NEED_PER_FOOT * feet):
        set_height(game, me, fighter.height + feet)
    elif in_pit:
        set_height(game, me, -WALL_HEIGHT)  # MAP-14: slipping back does no more harm
    else:
        fall(game, me)


@rule
def fall(game: Game, me: int) -> None:
    """SKILL-13: from a wall, half SIZ."""
    fighter = game.world.fighters[me]
    was_aloft = fighter.height > 0
    set_height(game, me, 0)
    land(game, me, fighter.siz // 2)
    if was_aloft and fighter.status == ALIVE:
        tread(game, me, True)


@rule
def climb_down(game: Game, me: int, far_side: bool) -> None:
    """SKILL-15: come down on either side. It takes the turn, but no roll."""
    fighter = game.world.fighters[me]
    fighter.busy = fighter.unready = True
    if far_side:
        place(game, me, beside(fighter.square, fighter.perch))
        fighter.retreat = opposite(fighter.perch)
    set_height(game, me, 0)
    tread(game, me, True)


@rule
def check_perch(game: Game, me: int) -> None:
    """Whoever is on a wall that has been destroyed, or never was, falls."""
    fighter = game.world.fighters[me]
    if fighter.height > 0 and not is_inner_wall(game.world, fighter.square, fighter.perch):
        dispel(game, 1 << fighter.team, fighter.square, fighter.perch)
        fall(game, me)


@rule
def offer_ledge_moves(view: World, me: int) -> None:
    """SKILL-12: allow each square that borders the same connected wall, no more than a run along it.

    The search is over corners, each named by the square that it is the north-west corner of. A move's route holds
    its length and the side of the square that the wall is on.
    """
    fighter, choices, corners = view.fighters[me], view.choices[me], scratch(Flood)
    fill(choices.routes, 0, MOVES + 1, FAR)
    drain(view, corners)
    start = fighter.square + (fighter.perch == EAST) + STRIDE * (fighter.perch == SOUTH)
    add_source(corners, start)
    add_source(corners, start + (STRIDE if fighter.perch & 1 else 1))
    head = 0
    while head < corners.count and corners.steps[corners.order[head]] < fighter.run:
        corner = corners.order[head]
        head += 1
        for way in range(4):
            onward = beside(corner, way)
            square, side = min(corner, onward), NORTH if way & 1 else WEST
            if is_inner_wall(view, square, side) and corners.steps[onward] > corners.steps[corner]:
                _offer_ledge(view, me, square, side, corners.steps[corner] + 1)
                _offer_ledge(view, me, beside(square, side), opposite(side), corners.steps[corner] + 1)
                if corners.steps[onward] == FAR:
                    corners.steps[onward], corners.order[corners.count] = corners.steps[corner] + 1, onward
                    corners.count += 1


@rule
def _offer_ledge(view: World, me: int, square: int, side: int, length: int) -> None:
    choices, move = view.choices[me], move_to(view.fighters[me].square, square)
    if 0 < move < MOVES and length < route_length(choices, move):
        set_route(choices, move, length, side)
        allow(choices, move)


@rule
def walk_the_ledge(game: Game, me: int, move: int) -> None:
    """SKILL-12: DEX against twice the squares covered, or fall where one stands."""
    fighter = game.world.fighters[me]
    choices = game.views[fighter.team].choices[me]
    length = route_length(choices, move)
    if not attempt(game, me, events.BALANCE, fighter.dex, NEED_PER_LEDGE_SQUARE * length):
        fall(game, me)
        return
    place(game, me, move_square(fighter.square, move))
    fighter.perch, fighter.moved, fighter.ran = choices.routes[move] & 3, length, length > fighter.walk
    look(game)
    tell(game, MOVED, me, length, 0, 0, 0)
    check_perch(game, me)

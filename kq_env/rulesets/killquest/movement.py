"""The first declaration: walking, running and charging."""

from kq_env.arena.actions import MOVE
from kq_env.arena.board import blocked, edge, is_walled
from kq_env.arena.dice import roll
from kq_env.arena.events import MOVED, tell
from kq_env.arena.grid import HAZARDOUS, RADIUS, beside, distance, opposite
from kq_env.arena.knowledge import look, place
from kq_env.arena.paths import Flood, downhill, flood_from, move_square, route_length, route_sides
from kq_env.arena.state import ALIVE, MAX_FIGHTERS, NOBODY, seats
from kq_env.arena.turns import order_by_initiative
from kq_env.native import Ints, Record, lowest_bit, rule, scratch, span
from kq_env.rulesets.killquest import actions, events
from kq_env.rulesets.killquest.actions import VERB
from kq_env.rulesets.killquest.fighting.wounds import hurt
from kq_env.rulesets.killquest.gear.handling import drop_held, drop_kind
from kq_env.rulesets.killquest.state import BARE, HAZARDOUS_FLOORS, SLIME, WHIRLPOOL, Game
from kq_env.rulesets.killquest.stats import attempt
from kq_env.rulesets.killquest.zone import climbing
from kq_env.rulesets.killquest.zone.hazards import tread
from kq_env.rulesets.killquest.zone.illusions import come_through
from kq_env.rulesets.killquest.zone.slime import ESCAPE_NEED, suffocate

_STRAIGHT_ON = 0b010101010101  # times a side, it makes a path of six steps that way
_HAZARDS = sum(1 << floor for floor in HAZARDOUS_FLOORS)


class Paths(Record):
    """Where everyone on foot is going."""

    sides: Ints = span(0, 4**RADIUS - 1, MAX_FIGHTERS)  # as `route_sides` gives them
    lengths: Ints = span(0, RADIUS, MAX_FIGHTERS)


@rule
def play_moves(game: Game) -> None:
    """RND-1, MOVE-4: all moves are played, and then the charges."""
    world, paths = game.world, scratch(Paths)
    afoot = charging = 0
    for me in range(seats(world)):
        fighter = world.fighters[me]
        if fighter.status != ALIVE:
            continue
        verb, warp = VERB[fighter.action], fighter.warp and not fighter.lost_move
        fighter.warp, fighter.lost_move = fighter.warp and not warp, False
        if verb == MOVE and not (warp or fighter.height or fighter.slimed):
            choices = game.views[fighter.team].choices[me]
            paths.sides[me], paths.lengths[me] = (
                route_sides(choices, fighter.action),
                route_length(choices, fighter.action),
            )
            fighter.ran = paths.lengths[me] > fighter.walk
            afoot |= 1 << me
        elif verb == actions.RUN_STRAIGHT:
            paths.sides[me], paths.lengths[me] = (fighter.action - verb) * _STRAIGHT_ON, fighter.run
            fighter.ran = True
            afoot |= 1 << me
        elif verb == actions.CHARGE:
            fighter.initiative = fighter.iq
            charging |= 1 << me
        elif fighter.action or fighter.slimed:
            _move_otherwise(game, me, verb, warp)
    _advance_together(game, paths, afoot)
    for turn in range(order_by_initiative(game, charging) if charging else 0):
        _charge(game, game.order[turn])


@rule
def _move_otherwise(game: Game, me: int, verb: int, warp: bool) -> None:
    fighter = game.world.fighters[me]
    if verb == MOVE and warp:
        _warp(game, me)
    elif fighter.slimed:
        _struggle(game, me)
    elif verb == MOVE:
        climbing.walk_the_ledge(game, me, fighter.action)
    elif verb == actions.CLIMB_5 or verb == actions.CLIMB_10:
        climbing.climb(game, me, 5 if verb == actions.CLIMB_5 else 10, (fighter.action - verb) & 3)
    elif verb == actions.CLIMB_DOWN or verb == actions.CLIMB_OVER:
        climbing.climb_down(game, me, verb == actions.CLIMB_OVER)
    elif verb == actions.DROP:
        drop_held(game, me)
    elif verb == actions.DROP_ITEM:
        drop_kind(game, me, fighter.action - verb + 1)


@rule
def _advance_together(game: Game, paths: Paths, afoot: int) -> None:
    """RND-3, MOVE-1, MOVE-2: a square at a time. A walker who set out seeing no enemy stops on sighting one."""
    world = game.world
    wary = 0
    for me in range(seats(world)):
        wary |= (world.fighters[me].sees == 0 and not world.fighters[me].ran) << me
    for pace in range(RADIUS):
        going = afoot
        while going:
            me = lowest_bit(going)
            going &= going - 1
            last = pace + 1 == paths.lengths[me]
            if not stride(game, me, paths.sides[me] >> 2 * pace & 3, last) or last:
                paths.lengths[me] = 0
        look(game)
        going = afoot
        while going:
            me = lowest_bit(going)
            going &= going - 1
            if paths.lengths[me] == 0 or (wary >> me & 1 and world.fighters[me].sees):
                afoot &= ~(1 << me)
                _tell_arrival(game, me)
        if afoot == 0:
            return


@rule
def _tell_arrival(game: Game, me: int) -> None:
    fighter = game.world.fighters[me]
    if fighter.status == ALIVE and fighter.moved:
        tell(game, MOVED, me, fighter.moved, 0, 0, 0)


@rule
def stride(game: Game, me: int, side: int, stopping: bool) -> bool:
    """Take one step, and return whether another may follow. The move so far is told before any harm that it brings."""
    world = game.world
    fighter = world.fighters[me]
    square = fighter.square
    if blocked(world, square, side):  # MOVE-3: only a straight run can meet a wall
        if is_walled(world, square, side):  # HOUSE-7: a shore only stops it
            _tell_arrival(game, me)
            hurt(game, me, roll(game.dice, fighter.run // 2, 6), events.CRASH)
        return False
    place(game, me, beside(square, side))
    fighter.moved, fighter.retreat = min(RADIUS, fighter.moved + 1), opposite(side)
    if game.veiled:
        come_through(game, me, square, side)
    if edge(world, square, side) == HAZARDOUS:  # MAP-11
        look(game)
        _tell_arrival(game, me)
        hurt(game, me, roll(game.dice, 3, 6), events.FIRE_WALL)
    if fighter.status == ALIVE and _HAZARDS >> world.squares[fighter.square].floor & 1:
        look(game)  # as `tread` is about to
        _tell_arrival(game, me)
    return fighter.status == ALIVE and (world.squares[fighter.square].floor == BARE or tread(game, me, stopping))


@rule
def _charge(game: Game, me: int) -> None:
    """MOVE-4: run for where the team last saw an enemy, and stop there."""
    fighter, flood = game.world.fighters[me], scratch(Flood)
    view = game.views[fighter.team]
    goal, side = view.fighters[fighter.target].square, 0
    flood_from(view, flood, goal, distance(fighter.square, goal) + 2 * RADIUS)
    fighter.ran = True
    for _ in range(fighter.run):
        side = downhill(view, flood, fighter.square, side)
        if side == NOBODY or blocked(view, fighter.square, side) or not stride(game, me, side, False):
            break
        look(game)
    look(game)
    _tell_arrival(game, me)


@rule
def _struggle(game: Game, me: int) -> None:
    """MAP-16: one roll a round. Success steps to the square named, or else back the way it came."""
    world = game.world
    fighter = world.fighters[me]
    side = fighter.retreat + 0
    if VERB[fighter.action] == MOVE:
        side = route_sides(game.views[fighter.team].choices[me], fighter.action)
    for _ in range(3):
        side = (side + blocked(world, fighter.square, side)) & 3
    if attempt(game, me, events.ESCAPE, fighter.strength, ESCAPE_NEED) and not blocked(world, fighter.square, side):
        if world.squares[beside(fighter.square, side)].floor != SLIME:
            fighter.slimed = 0
        stride(game, me, side, True)
        look(game)
        _tell_arrival(game, me)
    suffocate(game, me)


@rule
def _warp(game: Game, me: int) -> None:
    """MAP-7: go straight to the square named, through any walls."""
    fighter = game.world.fighters[me]
    place(game, me, move_square(fighter.square, fighter.action))
    fighter.height = fighter.slimed = 0
    look(game)
    tell(game, MOVED, me, 0, 0, 0, 0)
    if game.world.squares[fighter.square].floor != WHIRLPOOL:
        tread(game, me, True)

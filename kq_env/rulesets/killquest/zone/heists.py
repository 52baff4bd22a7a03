"""HOUSE-6: the task of carrying treasure out. Each team's objective moves on as it learns more."""

from kq_env.arena.grid import NOWHERE, PRIZE, distance, square_at
from kq_env.arena.knowledge import publish
from kq_env.arena.state import ALIVE, CARRY, NOBODY, seats
from kq_env.native import rule
from kq_env.rulesets.killquest.state import LOCKED_EXIT, OPEN_EXIT, SAFE, SPRUNG_SAFE, Game, World

SAFES = 1 << SAFE | 1 << SPRUNG_SAFE
EXITS = 1 << LOCKED_EXIT | 1 << OPEN_EXIT


@rule
def carried_out(game: Game) -> int:
    return game.world.exited


@rule
def show_treasure(game: Game) -> None:
    """Every team starts out knowing where the safes and treasures are."""
    world = game.world
    for y in range(world.height if world.objective.task == CARRY else 0):
        for square in range(square_at(0, y), square_at(world.width, y)):
            if _holds(world, square, PRIZE, SAFES):
                publish(game, square)
    point_to_treasure(game)


@rule
def point_to_treasure(game: Game) -> None:
    if game.world.objective.task == CARRY:
        game.world.objective.square = _next_stop(game.world, game.world)
        for team in range(game.world.teams):
            game.views[team].objective.square = _next_stop(game.world, game.views[team])


@rule
def reorient(view: World) -> None:
    if view.objective.task == CARRY:
        view.objective.square = _next_stop(view, view)


@rule
def _next_stop(world: World, view: World) -> int:
    """The exit nearest a known carrier; or else the nearest loose treasure, shut safe or exit, in that order."""
    start = NOWHERE
    for seat in range(seats(view) - 1, -1, -1):
        ours = view.team == NOBODY or view.fighters[seat].team == view.team
        fighter = world.fighters[seat] if ours else view.fighters[seat]  # a view's own are briefed only afterwards
        if fighter.status == ALIVE and fighter.laden:
            return _nearest(view, fighter.square, 0, EXITS)
        start = fighter.square if ours and fighter.status == ALIVE else start
    stop = _nearest(view, start, PRIZE, 0)
    stop = _nearest(view, start, 0, SAFES) if stop == NOWHERE else stop
    return _nearest(view, start, 0, EXITS) if stop == NOWHERE else stop


@rule
def _holds(world: World, square: int, contents: int, floors: int) -> bool:
    return world.squares[square].contents & contents != 0 or floors >> world.squares[square].floor & 1 != 0


@rule
def _nearest(view: World, start: int, contents: int, floors: int) -> int:
    best = NOWHERE
    for y in range(view.height):
        for square in range(square_at(0, y), square_at(view.width, y)):
            nearer = best == NOWHERE or distance(start, square) < distance(start, best)
            if nearer and _holds(view, square, contents, floors):
                best = square
    return best

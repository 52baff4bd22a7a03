"""The ring of nine lives, which remakes a dead hero somewhere safe."""

from kq_env.arena.dice import below
from kq_env.arena.events import tell
from kq_env.arena.fire import rounds_until_fire
from kq_env.arena.grid import NOWHERE, distance
from kq_env.arena.knowledge import glimpse, look, place
from kq_env.arena.paths import FAR, Flood, flood_from, spread
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, DEAD, seats
from kq_env.native import rule, scratch
from kq_env.rulesets.sskiller.events import REMADE, RING_LEFT
from kq_env.rulesets.sskiller.state import Game, World

NEARBY = 3  # steps; cover is nearly always this close, which saves flooding the map
_LOTS = 1 << 15


@rule
def remake(game: Game, me: int) -> None:
    """SSK-7, SSK-H9: the ring spends a charge, and its wearer returns whole, with everything, somewhere safe.

    Whoever saw the death sees the ring leap, and so remembers a living enemy at the spot, not a corpse.
    """
    world = game.world
    hero = world.fighters[me]
    hero.status, hero.returning, hero.wounds, hero.stunned = ALIVE, False, 0, 0
    hero.charges -= 1
    hero.castings = hero.power  # SSK-H8
    for team in range(world.teams):
        if game.views[team].fighters[me].status == DEAD:
            glimpse(game, team, me)
    game.stirred = True
    look(game)
    tell(game, RING_LEFT, me, hero.charges, 0, 0, 0)
    place(game, me, _refuge(game, me))
    look(game)
    tell(game, REMADE, me, 0, 0, 0, 0)


@rule
def _refuge(game: Game, me: int) -> int:
    """SSK-H9: the nearest safe square on foot; failing that, the farthest from enemies. Dice settle ties."""
    world, flood = game.world, scratch(Flood)
    hero = world.fighters[me]
    flood_from(world, flood, hero.square, NEARBY)
    square = _nearest_safe(game, flood, hero.team)
    if square == NOWHERE:
        spread(world, flood, FAR, False)
        square = _nearest_safe(game, flood, hero.team)
    return _farthest(game, flood, hero.team) if square == NOWHERE else square


@rule
def _burns_next(world: World, square: int) -> bool:
    return rounds_until_fire(world, square) <= 1


@rule
def _nearest_safe(game: Game, flood: Flood, team: int) -> int:
    best, highest = NOWHERE, -1
    for index in range(flood.count):
        square = flood.order[index]
        if best != NOWHERE and flood.steps[square] > flood.steps[best]:
            break
        if not _burns_next(game.world, square) and not _is_watched(game.world, team, square):
            lot = below(game.dice, _LOTS)
            if lot > highest:
                best, highest = square, lot
    return best


@rule
def _is_watched(world: World, team: int, square: int) -> bool:
    for seat in range(seats(world)):
        other = world.fighters[seat]
        if other.team != team and other.status == ALIVE and clear_line(world, other.square, square):
            return True
    return False


@rule
def _farthest(game: Game, flood: Flood, team: int) -> int:
    """Any square out of the fire is better than any in it."""
    world, best, highest = game.world, NOWHERE, -1
    for index in range(flood.count):
        square, gap = flood.order[index], FAR
        for seat in range(seats(world)):
            other = world.fighters[seat]
            if other.team != team and other.status == ALIVE:
                gap = min(gap, distance(square, other.square))
        merit = (gap if _burns_next(world, square) else gap + FAR) * _LOTS + below(game.dice, _LOTS)
        if merit > highest:
            best, highest = square, merit
    return best

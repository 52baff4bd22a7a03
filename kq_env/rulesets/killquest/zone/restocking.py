"""WIN-14: the Kill Zone keeps its number of treasures until the battle is won."""

from kq_env.arena.board import marked
from kq_env.arena.dice import below
from kq_env.arena.grid import INSIDE, NOWHERE, square_at
from kq_env.arena.knowledge import publish, tell_at
from kq_env.arena.state import CARRY, NOBODY
from kq_env.native import rule
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.loot import lay_down_new
from kq_env.rulesets.killquest.state import BARE, OPEN_SAFE, Game, World
from kq_env.rulesets.killquest.zone.objects import restock_safe


@rule
def replace_treasure(game: Game) -> None:
    """For each that was carried out or wrecked: in an emptied safe if there is one, or else somewhere on the floor."""
    world = game.world
    while game.treasures_lost and world.victor == NOBODY:
        square = _any_square_with(game, OPEN_SAFE)
        if square != NOWHERE:
            restock_safe(game, square)
            tell_at(game, events.RESTOCKED, square, events.IN_THE_SAFE, 0)
        else:
            square = _any_square_with(game, BARE)
            if square == NOWHERE:
                return
            lay_down_new(game, items.TREASURE, square)
            tell_at(game, events.RESTOCKED, square, events.ON_THE_FLOOR, 0)
        game.treasures_lost -= 1
        if world.objective.task == CARRY:  # HOUSE-6
            publish(game, square)


@rule
def _has_floor(world: World, square: int, floor: int) -> bool:
    return marked(world, square, INSIDE) and world.squares[square].floor == floor


@rule
def _any_square_with(game: Game, floor: int) -> int:
    """One at random, or NOWHERE if there is none."""
    world, count = game.world, 0
    first, end = square_at(0, 0), square_at(0, world.height)
    for square in range(first, end):
        count += _has_floor(world, square, floor)
    skip = below(game.dice, count) if count > 1 else 0
    for square in range(first, end):
        skip -= _has_floor(world, square, floor)
        if skip < 0:
            return square
    return NOWHERE

"""Helpers for a ruleset's `resolve`: who goes first, the plain move, and the plain door."""

from kq_env.arena.board import inner_doors
from kq_env.arena.dice import below
from kq_env.arena.events import MOVED, tell
from kq_env.arena.grid import OPEN, beside
from kq_env.arena.knowledge import change_edge, look, place
from kq_env.arena.paths import route_length, route_sides
from kq_env.arena.state import ALIVE, MAX_FIGHTERS, Game, has_bit, with_status
from kq_env.native import Ints, Record, lowest_bit, rule, scratch, span


class Keys(Record):
    keys: Ints = span(-(2**31), 2**31 - 1, MAX_FIGHTERS)


@rule
def order_by_initiative(game: Game, chosen: int) -> int:
    """Sort the seats whose bits are set in `chosen` into `game.order`, and count them. Dice settle ties."""
    world, sorting = game.world, scratch(Keys)
    count = 0
    while chosen:
        seat = lowest_bit(chosen)
        chosen &= chosen - 1
        sorting.keys[count] = (world.fighters[seat].initiative << 15 | below(game.dice, 1 << 15)) << 5 | seat
        count += 1
    for index in range(count):
        rank = 0
        for other in range(count):
            rank += sorting.keys[other] > sorting.keys[index]
        game.order[rank] = sorting.keys[index] & 31
    return count


@rule
def turn_order(game: Game) -> int:
    """Sort the living into `game.order`, highest `initiative` first, and count them."""
    return order_by_initiative(game, with_status(game.world, ALIVE))


@rule
def walk(game: Game, me: int, move: int) -> None:
    """Follow the route that `offer_moves` planned, and let everyone look again."""
    fighter = game.world.fighters[me]
    choices = game.views[fighter.team].choices[me]
    sides, length = route_sides(choices, move), route_length(choices, move)
    for step in range(length):
        place(game, me, beside(fighter.square, sides >> 2 * step & 3))
    look(game)
    tell(game, MOVED, me, length, 0, 0, 0)


@rule
def open_door(game: Game, me: int, side: int, told: int) -> None:
    """Open the door at a fighter's side for good, if it is still shut, and tell of it with an event of kind `told`."""
    square = game.world.fighters[me].square
    if has_bit(inner_doors(game.world, square), side):
        change_edge(game, square, side, OPEN)
        look(game)
        tell(game, told, me, 0, 0, 0, 0)

"""A set piece is a small drawing, such as a strongroom, that is set somewhere new in each generated map."""

from kq_env.arena.dice import Dice, below
from kq_env.arena.grid import DOOR, beside, square_at, x_of, y_of
from kq_env.arena.state import Game, Placement, Setup, World
from kq_env.native import rule

# Placement.turn: these are done in this order.
_MIRROR_X, _MIRROR_Y, _TRANSPOSE = 1, 2, 4


@rule
def _placed(setup: Setup, placement: Placement, square: int) -> int:
    x, y = x_of(square), y_of(square)
    x = setup.piece_width - 1 - x if placement.turn & _MIRROR_X else x
    y = setup.piece_height - 1 - y if placement.turn & _MIRROR_Y else y
    if placement.turn & _TRANSPOSE:
        x, y = y, x
    return square_at(placement.x + x, placement.y + y)


@rule
def _turned(placement: Placement, side: int) -> int:
    if placement.turn & (_MIRROR_X if side & 1 else _MIRROR_Y):
        side ^= 2
    return 3 - side if placement.turn & _TRANSPOSE else side


@rule
def symbol_square(game: Game, setup: Setup, index: int) -> int:
    """Where something that was drawn lies in this game."""
    return _placed(setup, game.placement, setup.symbols[index].square)


@rule
def symbol_side(game: Game, setup: Setup, index: int) -> int:
    """The side of that square, for something that was drawn on an edge."""
    return _turned(game.placement, setup.symbols[index].side & 3)


@rule
def is_in_set_piece(placement: Placement, square: int) -> bool:
    x, y = x_of(square) - placement.x, y_of(square) - placement.y
    return 0 <= x < placement.width and 0 <= y < placement.height


@rule
def place_set_piece(world: World, setup: Setup, placement: Placement, dice: Dice) -> None:
    """Turn it at random, and draw it over the map.

    The edges round it stay as they were. Its rim is all floor and all connected, so the map stays connected.
    """
    fits_turned = setup.piece_height <= world.width and setup.piece_width <= world.height
    placement.turn = below(dice, 8 if fits_turned else 4)
    turned = placement.turn & _TRANSPOSE != 0
    placement.width = setup.piece_height if turned else setup.piece_width
    placement.height = setup.piece_width if turned else setup.piece_height
    placement.x = below(dice, world.width - placement.width + 1)
    placement.y = below(dice, world.height - placement.height + 1)
    for y in range(setup.piece_height):
        for drawn in range(square_at(0, y), square_at(setup.piece_width, y)):
            square = _placed(setup, placement, drawn)
            here = world.squares[square]
            here.marks = setup.plan[drawn].marks
            for drawn_side in range(4):
                side = _turned(placement, drawn_side)
                if is_in_set_piece(placement, beside(square, side)):
                    here.edges = here.edges & ~(DOOR << side) | (setup.plan[drawn].edges >> drawn_side & DOOR) << side

"""Lines of sight."""

from kq_env.arena.grid import EAST, NORTH, SOUTH, SQUARES, STRIDE, WEST, x_of, y_of
from kq_env.arena.state import Game, World
from kq_env.native import Ints, rule


@rule
def _clear(opaque: Ints, base: int, start: int, end: int) -> bool:
    dx, dy = x_of(end) - x_of(start), y_of(end) - y_of(start)
    across, down = (1 if dx > 0 else -1), (STRIDE if dy > 0 else -STRIDE)
    across_side, down_side = (1 << EAST if dx > 0 else 1 << WEST), (1 << SOUTH if dy > 0 else 1 << NORTH)
    dx, dy = abs(dx), abs(dy)
    # Above zero the line next leaves its square sideways, below zero up or down, and at zero through the corner.
    lean = dx - dy
    here, end = base + start, base + end
    while here != end:
        sideways, upright = lean >= 0, lean <= 0
        crossed = across_side * sideways | down_side * upright
        walls = opaque[here] & crossed
        here += across * sideways + down * upright
        if walls | opaque[here] & (crossed >> 2 | crossed << 2) & 15:
            return False
        lean += 2 * (dx * upright - dy * sideways)
    return True


@rule
def clear_line(world: World, start: int, end: int) -> bool:
    """CORE-6: sight runs from centre to centre and is mutual. Any wall at a corner on the line stops it."""
    return _clear(world.opaque, 0, start, end)


@rule
def unveiled(game: Game, team: int, start: int, end: int) -> bool:
    """Whether a line is free of open edges that a team takes for walls."""
    return not game.veiled or _clear(game.veils, team * SQUARES, start, end)


@rule
def in_view(game: Game, team: int, start: int, end: int) -> bool:
    """Whether one of a team, standing at `start`, can see the square `end`."""
    return clear_line(game.world, start, end) and unveiled(game, team, start, end)

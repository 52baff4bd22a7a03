"""The parts of a game record that nearly every step touches.

A batch outgrows the processor's cache, and a step reads too irregularly for the processor to see what is coming. So
while one game is observed, the next one's busy parts are fetched.
"""

from collections.abc import Iterator

from kq_env.arena.grid import MAX_SIDE, RADIUS, square_at
from kq_env.arena.state import SIGHT_ROWS, Game, Passages, Setup, SquareSet
from kq_env.native import Record
from kq_env.native.records import CACHE_LINE

FIGHTER_BYTES = 192  # the rest of a long record is seldom in use
LIST_BYTES = 64  # lists fill from the front


def note_busy_lines(setup: Setup, game: type[Game]) -> None:
    """List the busy cache lines in a setup, as offsets into a game."""
    stretches = _stretches(setup, game)
    lines = {
        line for start, size in stretches for line in range(start // CACHE_LINE, (start + size - 1) // CACHE_LINE + 1)
    }
    for index, line in zip(range(len(setup.busy_lines)), sorted(lines), strict=False):
        setup.busy_lines[index], setup.busy_count = line * CACHE_LINE, index + 1


def _stretches(setup: Setup, game: type[Game]) -> Iterator[tuple[int, int]]:
    world = game.fields["world"].record
    assert world is not None
    seats = setup.first[setup.teams]
    yield from _fronts(game, 0, ("world", "views", "tallies", "totals", "veils"))
    yield from (_elements(game, 0, name, 0, seats) for name in ("events", "tallies", "totals"))
    yield _elements(world, game.offsets["world"], "opaque", 0, setup.height + SIGHT_ROWS - MAX_SIDE)
    for team in range(-1, setup.teams):
        base = game.offsets["world"] if team < 0 else game.offsets["views"] + team * world.dtype.itemsize
        yield from _fronts(world, base, ("fighters", "choices", "squares", "passages"))
        for name in Passages.fields if team >= 0 else ():
            yield _elements(
                SquareSet, base + world.offsets["passages"] + Passages.offsets[name], "rows", 0, setup.height
            )
        fighter = world.fields["fighters"].record
        assert fighter is not None
        for seat in range(seats):
            own = team >= 0 and setup.first[team] <= seat < setup.first[team + 1]
            size = min(FIGHTER_BYTES, fighter.dtype.itemsize) if own or team < 0 else fighter.public_size
            yield _elements(world, base, "fighters", seat, 1)[0], size
            if own:
                yield _elements(world, base, "choices", seat, 1)
        rows, columns = (0, 0) if team < 0 else (1, RADIUS)  # of margin, which only a crop reads
        for y in range(-rows, setup.height + rows):
            yield _elements(world, base, "squares", square_at(-columns, y), setup.width + 2 * columns)
        if team >= 0:
            yield _elements(world, base, "squares", square_at(-RADIUS, -2), 1)


def _fronts(record: type[Record], base: int, skipped: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    for name, field in record.fields.items():
        if name not in skipped:
            yield base + record.offsets[name], min(field.size, LIST_BYTES)


def _elements(record: type[Record], base: int, name: str, first: int, count: int) -> tuple[int, int]:
    size = record.fields[name].element.itemsize
    return base + record.offsets[name] + first * size, count * size

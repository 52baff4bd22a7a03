"""Copy sampled games quickly, by leaving out the parts of the record that hold nothing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_env.arena.grid import RADIUS, STRIDE
from kq_env.arena.state import Game, World, seats
from kq_env.native import Record, copy_run

LONG_LIST = 2048  # bytes; a longer array of a game, such as its events, is a list that starts out with a count of zero


def copy_games(target: Any, source: Any, copies: int, runs: Any) -> None:
    """Fill `target` with `copies` of each game of `source`. Both are [games, bytes]; only `runs` are copied."""
    for index in range(len(target)):
        for run in range(len(runs)):
            copy_run(target[index], runs[run, 0], source[index // copies], runs[run, 0], runs[run, 1])


def runs_in_use(game: type[Game], view: World) -> NDArray[np.int64]:
    """[start, length] of the stretches of a game record that hold state on this view's map."""
    used, world = np.ones(game.dtype.itemsize, np.int8), type(view)

    def keep(record: type[Record], base: int, name: str, first: int, end: int) -> None:
        field, start = record.fields[name], base + record.offsets[name]
        used[start : start + first * field.element.itemsize] = 0
        used[start + end * field.element.itemsize : start + field.size] = 0

    for name, field in game.declared.fields.items():
        if field.count and field.size > LONG_LIST:
            keep(game, 0, name, 0, view.teams if name == "views" else 0)
    views = [game.offsets["views"] + team * world.dtype.itemsize for team in range(view.teams)]
    for base in (game.offsets["world"], *views):
        for name in ("fighters", "choices"):
            keep(world, base, name, 0, seats(view))
        keep(world, base, "squares", (RADIUS - 1) * STRIDE, (RADIUS + view.height + 1) * STRIDE)
    starts, ends = np.flatnonzero(np.diff(used, prepend=0, append=0)).reshape(-1, 2).T
    return np.stack([starts, ends - starts], axis=1)

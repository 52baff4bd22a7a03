"""`state()`: the truth of a game, with no fog, as one vector for a centralised critic."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from kq_env.arena.grid import SQUARES, square_at
from kq_env.arena.state import Game
from kq_env.native import Record
from kq_env.native.records import Leaf
from kq_env.scenarios import Scenario

# A world's fields that belong to a team's view, follow from others, or are the same in every game of a scenario.
_LEFT_OUT = {"width", "height", "teams", "team", "first", "steps", "last_round"}
_LEFT_OUT |= {"luck", "visible", "last_seen", "choices", "opaque"}


class Truth:
    """`fields` names each number: the clock, the ruleset's own state, each seat and each square, but no dice."""

    def __init__(self, scenario: Scenario) -> None:
        ruleset, setup = scenario.ruleset, scenario.ruleset.setup.at(scenario.setup, 0)
        self._seats = dict(enumerate(scenario.agents))
        self._squares = {square_at(x, y): f"{x}.{y}" for y in range(setup.height) for x in range(setup.width)}
        shared = [name for name in ruleset.world.fields if name not in _LEFT_OUT]
        added = [name for name in ruleset.game.fields if name not in Game.fields]
        leaves = [
            *self._leaves(ruleset.world, shared, ruleset.game.offsets["world"]),
            *self._leaves(ruleset.game, added, 0),
        ]
        leaves = [leaf for leaf in leaves if leaf.low != leaf.high]
        self.fields = [leaf.name for leaf in leaves]
        # An empty seat is all zeros, whatever its fields allow.
        low, high = np.array([(min(leaf.low, 0), max(leaf.high, 0)) for leaf in leaves], np.float32).T
        self.space = spaces.Box(low, high)
        self._by_type = {}
        for dtype in {leaf.dtype for leaf in leaves}:
            picks = [(place, leaf.offset // dtype.itemsize) for place, leaf in enumerate(leaves) if leaf.dtype == dtype]
            self._by_type[dtype] = np.array(picks).T

    def _leaves(self, record: type[Record], names: Sequence[str], base: int) -> Iterator[Leaf]:
        for name in names:
            field = record.fields[name]
            parts = field.record.leaves() if field.record else [Leaf("", 0, field.element, field.low, field.high)]
            every = {index: str(index) for index in range(field.count)} if field.count else {0: ""}
            used = self._seats if name == "fighters" else self._squares if field.count == SQUARES else every
            for index, label in used.items():
                start = base + record.offsets[name] + index * field.element.itemsize
                for part in parts:
                    path = ".".join(filter(None, (name, label, part.name)))
                    yield part._replace(name=path, offset=start + part.offset)

    def read(self, games: NDArray[np.void]) -> NDArray[np.float32]:
        """[games, fields]."""
        raw = np.frombuffer(games, np.uint8).reshape(len(games), -1)
        states = np.empty((len(games), len(self.fields)), np.float32)
        for dtype, (places, sources) in self._by_type.items():
            states[:, places] = raw.view(dtype)[:, sources]
        return states


truth_of = functools.lru_cache(maxsize=16)(Truth)

"""`state()`: the truth of a game, with no fog, as one vector for a centralised critic."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from kq_env.arena.grid import SQUARES, square_at
from kq_env.arena.state import Setup, World
from kq_env.native.records import Leaf
from kq_env.scenarios import Scenario

# A world's fields that belong to a team's view, follow from others, or are the same in every game of a scenario.
_LEFT_OUT = {"width", "height", "teams", "team", "first", "steps", "last_round"}
_LEFT_OUT |= {"luck", "visible", "last_seen", "choices", "opaque"}


class Truth:
    """`fields` names each number of the true world: the clock, each seat, each square and what the ruleset adds."""

    def __init__(self, scenario: Scenario) -> None:
        world, setup = scenario.ruleset.world, scenario.ruleset.setup.at(scenario.setup, 0)
        leaves = [leaf for leaf in _leaves(world, scenario.agents, setup) if leaf.low != leaf.high]
        self.fields = [leaf.name for leaf in leaves]
        # An empty seat is all zeros, whatever its fields allow.
        low, high = np.array([(min(leaf.low, 0), max(leaf.high, 0)) for leaf in leaves], np.float32).T
        self.space = spaces.Box(low, high)
        start, self._by_type = scenario.ruleset.game.offsets["world"], {}
        for dtype in {leaf.dtype for leaf in leaves}:
            places = [place for place, leaf in enumerate(leaves) if leaf.dtype == dtype]
            sources = [(start + leaves[place].offset) // dtype.itemsize for place in places]
            self._by_type[dtype] = np.array([places, sources])
        self._listed = np.array(list(_list_entries(self.fields)), int).reshape(-1, 3).T

    def read(self, games: NDArray[np.void]) -> NDArray[np.float32]:
        """[games, fields]."""
        raw = np.frombuffer(games, np.uint8).reshape(len(games), -1)
        states = np.empty((len(games), len(self.fields)), np.float32)
        for dtype, (places, sources) in self._by_type.items():
            states[:, places] = raw.view(dtype)[:, sources]
        places, entries, counts = self._listed
        states[:, places] = np.where(entries < states[:, counts], states[:, places], 0)
        return states


def _leaves(world: type[World], agents: Sequence[str], setup: Setup) -> Iterator[Leaf]:
    """A world's numbers, for the seats and squares that a scenario uses."""
    squares = {square_at(x, y): f"{x}.{y}" for y in range(setup.height) for x in range(setup.width)}
    for name, field in world.fields.items():
        if name in _LEFT_OUT:
            continue
        parts = field.record.leaves() if field.record else [Leaf("", 0, field.element, field.low, field.high)]
        every = {index: str(index) for index in range(field.count)} if field.count else {0: ""}
        used = dict(enumerate(agents)) if name == "fighters" else squares if field.count == SQUARES else every
        for index, label in used.items():
            start = world.offsets[name] + index * field.element.itemsize
            for part in parts:
                yield part._replace(name=".".join(filter(None, (name, label, part.name))), offset=start + part.offset)


def _list_entries(fields: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Entries of a list such as `grenades` beyond its `grenade_count` are litter, perhaps from an earlier game.

    For each number in such a list: its place, its entry, and the place of the count.
    """
    places = {name: place for place, name in enumerate(fields)}
    for name, place in places.items():
        plural, *rest = name.split(".")
        if rest and (count := places.get(f"{plural.removesuffix('s')}_count")) is not None:
            yield place, int(rest[0]), count


truth_of = functools.lru_cache(maxsize=16)(Truth)

"""The attributes that every interface shows."""

import copy
import functools
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from kq_env.api.engine import Engine, whole_number
from kq_env.api.games import Games
from kq_env.api.global_state import global_state_of
from kq_env.api.names import Names
from kq_env.api.rewards import TOTALS
from kq_env.api.snapshots import Snapshot, take_snapshot
from kq_env.arena.state import ONGOING, TALLIES
from kq_env.scenarios import Scenario


class Interface:
    """A mixin over `core`. Arrays have a first axis for games, except in an interface to a single game."""

    core: Games
    _games: int | slice = slice(None)  # what is shown of that axis

    @property
    def scenario(self) -> Scenario:
        """The scenario being played."""
        return self.core.scenario

    @property
    def names(self) -> Names:
        """Looks up actions and observation fields by name."""
        return self.core.names

    @property
    def engine(self) -> Engine:
        return self.core.engine

    @property
    def max_cycles(self) -> int | None:
        """The steps after which an episode is truncated, or None. It can be assigned."""
        return self.engine.max_cycles

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self.engine.max_cycles = limit

    @property
    def episode_limit(self) -> int:
        """The most steps that an episode can last: to the end of the scenario's last round, or `max_cycles`."""
        setup = self.core.ruleset.setup.at(self.scenario.setup, 0)
        steps: int = setup.rounds.high * setup.steps
        return min(steps, self.max_cycles or steps)

    @property
    def outcome(self) -> Any:
        """How the last step ended each game: the winning team, or -1 for a draw, -2 if truncated, -3 if it did not."""
        outcomes = self.core.frame.outcomes if self.engine.seeded else np.full(len(self.engine.games), ONGOING)
        return outcomes.item(self._games) if isinstance(self._games, int) else outcomes

    @property
    def tallies(self) -> dict[str, NDArray[np.int32]]:
        """What each fighter did in the last step, by the names that `reward` takes. An auto-reset leaves them."""
        self.engine.require_reset()
        return dict(zip(TALLIES, np.moveaxis(self.core.frame.tallies[self._games], -1, 0).copy(), strict=True))

    @property
    def totals(self) -> dict[str, NDArray[np.float64]]:
        """The tallies, `return` and `length` of each episode that the last step ended, and zeros for other games."""
        self.engine.require_reset()
        frame = self.core.frame
        totals = np.where((frame.outcomes != ONGOING)[:, None, None], frame.totals, 0)
        return dict(zip(TOTALS, np.moveaxis(totals[self._games], -1, 0), strict=True))

    @functools.cached_property
    def state_space(self) -> Box:
        """The bounds of one game's `state()`."""
        return copy.deepcopy(global_state_of(self.scenario).space)

    @property
    def state_fields(self) -> list[str]:
        """The name of each number in `state()`, in order."""
        return list(global_state_of(self.scenario).fields)

    def state(self) -> NDArray[np.float32]:
        """The global state for a centralised critic, with nothing hidden: a vector for each game, from -1 to 1."""
        self.engine.require_reset()
        return global_state_of(self.scenario).read(self.engine)[self._games]

    def snapshot(self, game: int | None = None) -> Snapshot:
        """A copy of every game as it stands, dice and all, or of the one numbered `game`. See `restore`."""
        if game is None:
            return take_snapshot(self.engine)
        index = whole_number("game", game, 0, len(self.engine.games) - 1)
        return take_snapshot(self.engine, slice(index, index + 1))

"""An array of games, and the compiled kernels that step them. Every interface is a thin layer over this."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kq_env.api.buffers import Observations, blank_observations, kernel_buffers
from kq_env.api.capacity import bytes_per_game, require_memory, shortage
from kq_env.api.rewards import TOTALS, terms_of
from kq_env.api.team import TeamView
from kq_env.arena import kernels
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED
from kq_env.arena.kernels import PLAY, RESTART_AT_ONCE, RESTART_ENDED, SKIP_ONGOING
from kq_env.arena.own_vision import SPARES, observe_alone
from kq_env.arena.rewards import KINDS, STEP_LIMIT
from kq_env.arena.state import ONGOING, UNDECIDED, Game
from kq_env.errors import KillQuestError, quoted
from kq_env.native.threads import MAX_THREADS, share_out
from kq_env.scenarios import Scenario

__all__ = [
    "MAX_CYCLES",
    "MAX_GAMES",
    "PLAY",
    "RESTART_AT_ONCE",
    "RESTART_ENDED",
    "Engine",
    "Frame",
    "Seed",
    "blank_frame",
    "checked_actions",
    "game_seeds",
    "whole_number",
]

MAX_GAMES = 65_536  # in one batch
MAX_CYCLES = 2**63 - 1
_WORTH_SHARING = 1024  # games: fewer are sampled sooner than a thread wakes

Seed = int | Sequence[int] | None


class Frame(NamedTuple):
    """The result of one `Engine.advance`. The arrays are new each time."""

    observations: Observations  # each [games, fighters, ...]; empty if not asked for
    rewards: NDArray[np.float32]  # [games, fighters]
    flags: NDArray[np.bool_]  # [4, games, fighters]: alive, masked, terminated, truncated
    outcomes: NDArray[np.int8]  # [games]: how each game that ended in this call did so, else ONGOING
    potentials: NDArray[np.float32]  # [games, fighters]: the shaping paid so far in each game, and owed back at its end
    tallies: NDArray[np.int32]  # [games, fighters, TALLIES]: of this step
    totals: NDArray[np.float64]  # [games, fighters, TOTALS]: of the games that ended; other rows hold litter


def blank_frame(observations: Observations, games: int, seats: int) -> Frame:
    return Frame(
        observations,
        np.empty((games, seats), np.float32),
        np.empty((4, games, seats), np.bool_),
        np.empty(games, np.int8),
        np.empty((games, seats), np.float32),
        np.empty((games, seats, KINDS), np.int32),
        np.empty((games, seats, len(TOTALS)), np.float64),
    )


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`. Otherwise raise a KillQuestError about the option called `name`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise KillQuestError(f"{name} must be a whole number, not {quoted(value)}") from None
    if not low <= number <= high:
        raise KillQuestError(f"{name} must be from {low} to {high}, not {quoted(number)}")
    return number


def game_seeds(seed: Seed, count: int) -> NDArray[np.int64]:
    """A seed for each game. The first game gets `seed` itself, and the rest unrelated ones, so runs never overlap."""
    if isinstance(seed, list | tuple | range) or np.ndim(seed) == 1:  # type: ignore[arg-type]
        seeds = [whole_number("seed", each, 0, MAX_SEED) for each in seed]  # type: ignore[union-attr]
        if len(seeds) != count:
            raise KillQuestError(f"{len(seeds)} seeds for {count} games")
        return np.array(seeds, np.int64)
    first = None if seed is None else whole_number("seed", seed, 0, MAX_SEED)
    if first is not None and count == 1:  # a generator takes longer to make than a game
        return np.array([first], np.int64)
    drawn = np.random.default_rng(first).integers(HELD_OUT_SEEDS, size=count)
    if first is not None:
        drawn[0] = first
    return drawn


def checked_actions(actions: Any, shape: tuple[int, int], count: int) -> NDArray[np.int64]:
    """A copy of `actions` as int64. Raise KillQuestError unless it has `shape` and holds 0 to `count` - 1."""
    try:
        array = np.asarray(actions)
    except ValueError:
        raise KillQuestError(f"actions must have shape {shape}, but their rows differ in length") from None
    if array.shape != shape:
        raise KillQuestError(f"actions must have shape {shape}, not {array.shape}")
    if array.dtype.kind not in "iu":
        raise KillQuestError(f"actions must be whole numbers, not {array.dtype}")
    checked = np.array(array, np.int64, order="C")
    unsigned = checked.view(np.uint64)
    if unsigned.size and unsigned.item(unsigned.argmax()) >= count:  # `max` takes a microsecond longer
        game, seat = np.argwhere(unsigned >= count)[0]
        raise KillQuestError(f"action {array[game, seat]} (game {game}, fighter {seat}) is not from 0 to {count - 1}")
    return checked


class Engine:
    """`count` games of one scenario. Its callers must have checked their input: see `checked_actions`.

    `terms` is from `terms_of`, and `own_vision` lists the teams whose fighters know only of the enemies that they see.
    """

    def __init__(
        self,
        scenario: Scenario,
        count: int,
        *,
        terms: NDArray[np.float64] | None = None,
        own_vision: tuple[int, ...] = (),
        compiled: bool = True,
        threads: int = 1,
    ) -> None:
        self.scenario, self.own_vision, self.compiled = scenario, own_vision, compiled
        self.terms = terms_of() if terms is None else terms.copy()
        self._max_cycles: int | None = None
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        each = bytes_per_game(scenario)
        require_memory(count, each)
        try:
            self.games: NDArray[np.void] = scenario.game.array(count)
        except MemoryError:  # under a limit such as `ulimit -v`
            raise KillQuestError(f"{shortage(count, each)}, which is more than this process may have") from None
        self._advance = scenario.ruleset.kernel(kernels.advance, compiled)
        self._sample = scenario.ruleset.kernel(kernels.sample, compiled)
        self._no_actions = np.zeros((0, 0), np.int64)
        self.unobserved = blank_observations(scenario.ruleset, 0, 0)[1]
        self._spares = scenario.ruleset.fighter.array(SPARES * self.threads if own_vision else 0)
        self.games["outcome"] = UNDECIDED
        self.seeded = False

    def __getstate__(self) -> dict[str, Any]:
        options = {name: getattr(self, name) for name in ("scenario", "terms", "own_vision", "compiled", "threads")}
        return {"options": options, "progress": (self.max_cycles, self.seeded), "games": self.games.tobytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Engine.__init__(self, count=0, **state["options"])
        self.max_cycles, self.seeded = state["progress"]
        self.games = np.frombuffer(bytearray(state["games"]), self.games.dtype)

    @property
    def max_cycles(self) -> int | None:
        """The steps after which a game is truncated, or None."""
        return self._max_cycles

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self._max_cycles = None if limit is None else whole_number("max_cycles", limit, 1, MAX_CYCLES)
        self.terms[STEP_LIMIT] = self._max_cycles or np.inf

    def game(self, index: int = 0) -> Game:
        """The record of one game, with nothing hidden, whose fields Python can read by name."""
        return self.scenario.ruleset.game.at(self.games, index)

    def team(self, team: int) -> TeamView:
        """What one team knows in each game. It follows the games as they are played."""
        return TeamView(self.scenario.ruleset, self.games["views"][:, team], self.scenario.sizes[team], self.compiled)

    def seed(self, seeds: NDArray[np.int64], which: Any = slice(None)) -> None:
        """End the games that `which` selects, so that the next RESTART_ENDED starts them from `seeds`."""
        self.games["next_seed"][which] = seeds
        self.games["outcome"][which] = UNDECIDED
        self.seeded = True

    def abandon(self, seed: Seed = None) -> None:
        """End every game, so that the next RESTART_ENDED starts new ones from `seed`.

        Without a seed, each uses its own `next_seed`, or a random one if the engine has never been seeded.
        """
        if seed is None and self.seeded:
            self.games["outcome"] = UNDECIDED
        else:
            self.seed(game_seeds(seed, len(self.games)))

    def reset(self, seed: Seed = None, *, team: int | None = None) -> Frame:
        """Start a new episode in every game, and report on the fighters of `team`, or on everyone."""
        self.abandon(seed)
        return self.advance(RESTART_ENDED, team=team)

    def require_reset(self) -> None:
        if not self.seeded:
            raise KillQuestError("there is no game yet: call reset() first")

    def checked_actions(self, actions: Any, seats: int) -> NDArray[np.int64]:
        """Validate actions for `seats` fighters in each game, and return them as the kernel takes them."""
        self.require_reset()
        return checked_actions(actions, (len(self.games), seats), len(self.scenario.ruleset.actions))

    def advance(
        self, orders: int, actions: NDArray[np.int64] | None = None, *, team: int | None = None, observe: bool = True
    ) -> Frame:
        """Step or reset every game, in one call of the kernel.

        Args:
            orders: Flags. RESTART_ENDED resets the games that are over, PLAY plays a step in the others, and
                RESTART_AT_ONCE resets those that end in that step.
            actions: `[games, every seat]`, already validated. PLAY needs them.
            team: Report only on this team's fighters. None reports on everyone.
            observe: False skips the observations.
        """
        scenario, count = self.scenario, len(self.games)
        seats = scenario.first[-1] if team is None else scenario.sizes[team]
        observations, buffers = blank_observations(scenario.ruleset, count, seats) if observe else ({}, self.unobserved)
        frame = blank_frame(observations, count, seats)
        self._run(self.threads, orders, self._no_actions if actions is None else actions, team, buffers, frame)
        if self.own_vision and observe:
            self.observe_alone(np.arange(count), team, buffers)
        return frame

    def _run(self, threads: int, orders: int, actions: Any, team: int | None, buffers: Any, frame: Frame) -> None:
        scenario = self.scenario
        job = (self.games, scenario.setup, scenario.pool, orders, actions, self.terms, scenario.first[team or 0])
        share_out(self._advance.run, threads, *job, *(self.unobserved if self.own_vision else buffers), *frame[1:])

    def observe_alone(self, games: NDArray[np.int64], team: int | None, buffers: Any) -> None:
        """Under `own_vision`, narrow the choices in some games and write their observations, for `team` or for all."""
        kernel = self.scenario.ruleset.kernel(observe_alone, self.compiled)
        for job in self.alone_jobs(games, team, buffers):
            share_out(kernel.run, self.threads, *job)

    def alone_jobs(self, games: NDArray[np.int64], team: int | None, buffers: Any) -> list[tuple[Any, ...]]:
        """The arguments of that kernel, for each team."""
        columns = {each: self.scenario.first[each] for each in self.own_vision} if team is None else {team: 0}
        return [(self.games["views"][:, each], games, self._spares, at, *buffers) for each, at in columns.items()]

    def restart_ended(self, frame: Frame, *, team: int | None = None) -> Observations:
        """Reset the games that ended in `frame`, and write their first observations into it.

        Call it after PLAY alone: `frame` becomes what PLAY | RESTART_AT_ONCE would have given.

        Returns:
            The terminal observations of those games, in order: each `[ended, fighters, ...]`.
        """
        scenario, ended = self.scenario, np.flatnonzero(frame.outcomes != ONGOING)
        last = {key: array[ended] for key, array in frame.observations.items()}
        if len(ended):
            buffers = kernel_buffers(scenario.ruleset, frame.observations)
            fresh = blank_frame({}, *frame.rewards.shape)
            self._run(1, RESTART_ENDED | SKIP_ONGOING, self._no_actions, team, buffers, fresh)
            frame.flags[0, ended] = fresh.flags[0, ended]
            if self.own_vision:
                self.observe_alone(ended, team, buffers)
        return last

    def sample(self, seed: int) -> NDArray[np.int64]:
        """A legal action for every seat, chosen at random."""
        actions = np.empty((len(self.games), self.scenario.first[-1]), np.int64)
        threads = self.threads if len(actions) >= _WORTH_SHARING else 1
        share_out(self._sample.run, threads, self.games, seed, actions)
        return actions

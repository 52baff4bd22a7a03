"""An array of games, and the compiled kernels that step them. Every interface is a thin layer over this."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kq_env.api.capacity import bytes_per_game, require_memory, shortage
from kq_env.api.team import Observations, TeamView, blank_observations, kernel_buffers
from kq_env.arena import kernels
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED
from kq_env.arena.kernels import PLAY, RESTART_AT_ONCE, RESTART_ENDED, SKIP_ONGOING, TRUNCATED
from kq_env.arena.shaping import MAX_WEIGHT
from kq_env.arena.state import ONGOING, UNDECIDED, Game
from kq_env.errors import KillQuestError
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


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`. Otherwise raise a KillQuestError about the option called `name`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise KillQuestError(f"{name} must be a whole number, not {value!r}") from None
    if not low <= number <= high:
        raise KillQuestError(f"{name} must be from {low} to {high}, not {number}")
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
    if checked.view(np.uint64).max(initial=0) >= count:
        game, seat = np.argwhere(checked.view(np.uint64) >= count)[0]
        raise KillQuestError(f"action {array[game, seat]} (game {game}, fighter {seat}) is not from 0 to {count - 1}")
    return checked


class Engine:
    """`count` games of one scenario. Its callers must have checked their input: see `checked_actions`."""

    def __init__(
        self, scenario: Scenario, count: int, *, shaping: float = 0.0, compiled: bool = True, threads: int = 1
    ) -> None:
        if not isinstance(shaping, int | float | np.floating) or not abs(shaping) <= MAX_WEIGHT:
            raise KillQuestError(f"shaping must be a finite number within ±{MAX_WEIGHT:,}, not {shaping!r}")
        self.scenario, self.shaping, self.compiled = scenario, float(shaping), compiled
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        each = bytes_per_game(scenario)
        require_memory(count, each)
        try:
            self.games: NDArray[np.void] = scenario.ruleset.game.array(count)
        except MemoryError:  # under a limit such as `ulimit -v`
            raise KillQuestError(f"{shortage(count, each)}, which is more than this process may have") from None
        self._advance = scenario.ruleset.kernel(kernels.advance, compiled)
        self._sample = scenario.ruleset.kernel(kernels.sample, compiled)
        self._no_actions = np.zeros((0, 0), np.int64)
        self._unobserved = blank_observations(scenario.ruleset, 0, 0)
        self.games["outcome"] = UNDECIDED
        self.seeded = False

    def __getstate__(self) -> dict[str, Any]:
        return {
            "recipe": (self.scenario, self.shaping, self.compiled, self.threads, self.seeded),
            "games": self.games.tobytes(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        scenario, shaping, compiled, threads, seeded = state["recipe"]
        Engine.__init__(self, scenario, 0, shaping=shaping, compiled=compiled, threads=threads)
        self.games, self.seeded = np.frombuffer(bytearray(state["games"]), self.games.dtype), seeded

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
        first, seats = (0, scenario.first[-1]) if team is None else (scenario.first[team], scenario.sizes[team])
        observations, buffers = blank_observations(scenario.ruleset, count, seats) if observe else self._unobserved
        frame = Frame(
            observations,
            np.empty((count, seats), np.float32),
            np.empty((4, count, seats), np.bool_),
            np.empty(count, np.int8),
            np.empty((count, seats), np.float32),
        )
        declared = self._no_actions if actions is None else actions
        job = (self.games, scenario.setup, scenario.pool, orders, declared, self.shaping, first)
        share_out(self._advance.run, self.threads, *job, *buffers, *frame[1:])
        return frame

    def cut_short(self, frame: Frame, steps: int) -> None:
        """After PLAY, truncate each game that has lasted `steps`, and take back its shaping. It changes `frame`."""
        world = self.games["world"]
        played = (world["round"].astype(np.int64) - 1) * world["steps"] + world["step"]
        cut = (self.games["outcome"] == ONGOING) & (played >= steps)
        self.games["outcome"][cut] = frame.outcomes[cut] = UNDECIDED
        frame.flags[TRUNCATED, cut] = True
        frame.rewards[cut] -= frame.potentials[cut]
        frame.potentials[cut] = 0

    def restart_ended(self, frame: Frame, *, team: int | None = None) -> Observations:
        """Reset the games that ended in `frame`, and write their first observations into it.

        Call it after PLAY alone: `frame` becomes what PLAY | RESTART_AT_ONCE would have given.

        Returns:
            The terminal observations of those games, in order: each `[ended, fighters, ...]`.
        """
        scenario, ended = self.scenario, np.flatnonzero(frame.outcomes != ONGOING)
        last = {key: array[ended] for key, array in frame.observations.items()}
        if len(ended):
            rewards, flags, outcomes, potentials = map(np.empty_like, frame[1:])
            buffers = kernel_buffers(scenario.ruleset, frame.observations)
            job = (RESTART_ENDED | SKIP_ONGOING, self._no_actions, 0.0, scenario.first[team or 0])
            terms = (self.games, scenario.setup, scenario.pool)
            share_out(self._advance.run, 1, *terms, *job, *buffers, rewards, flags, outcomes, potentials)
            frame.flags[0, ended] = flags[0, ended]
        return last

    def sample(self, seed: int) -> NDArray[np.int64]:
        """A legal action for every seat, chosen at random."""
        actions = np.empty((len(self.games), self.scenario.first[-1]), np.int64)
        threads = self.threads if len(actions) >= _WORTH_SHARING else 1
        share_out(self._sample.run, threads, self.games, seed, actions)
        return actions

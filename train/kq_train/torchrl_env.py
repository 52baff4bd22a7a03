"""A `Batch` as a vectorised TorchRL environment. It needs torchrl, and not the `train` extra."""

from typing import Any, Unpack

import numpy as np
import torch
from gymnasium.spaces import Box
from numpy.typing import NDArray
from tensordict import TensorDict
from torchrl.data import Bounded, Categorical, Composite, Unbounded
from torchrl.envs import EnvBase

from kq_env.api.batch import Batch, Step
from kq_env.api.bots import Opponents
from kq_env.api.engine import PLAY, RESTART_ENDED, whole_number
from kq_env.api.one_team import OneTeam
from kq_env.api.options import Options, known_options
from kq_env.api.tasks import Playable, find_task
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED
from kq_env.arena.rewards import LENGTH
from kq_env.errors import match_name


class _ManualBatch(Batch):
    """TorchRL reads an episode's last observations and state, and only then asks for a reset."""

    def step(self, actions: Any) -> Step:
        return self._take(self.core.step(actions, PLAY))

    def restart(self, which: NDArray[np.bool_], seeds: NDArray[np.int64]) -> Any:
        self.engine.seed(seeds, which)
        self.core.frame = self.engine.advance(RESTART_ENDED, team=self.core.side)
        return self._take(self.core.frame)[0]


class BatchEnv(EnvBase):  # type: ignore[misc]
    """One team against bots in many games, as a TorchRL environment with `batch_size=[games]`.

    The team is one group, named by its colour, which holds `observation`, `action_mask`, `action` and `reward`. Beside
    it are `state`, the flags, and `("info", "battle_won")`, which is true in the last step of a win. An episode that
    runs out of rounds is terminated, and only `max_cycles` truncates.

    Args:
        scenario: A task's or a scenario's name, the path of a TOML file, or a `Scenario`.
        games: How many games run at once.
        seed: Chooses the episodes. None is a random seed.
        opponent: The bot that plays the other teams. The default is the task's, or else `hunter`.
        held_out: Play evaluation seeds, which training never meets. It can be assigned.
        threads: How many threads share the games.
        device: Where the tensors go. The games run on the CPU.
        **options: Those of every interface: see `Options`. `form` is "compact", the default here, or "floats",
            which adds `grid` with its channels last.

    Attributes:
        batch: The games, for `names`, `tallies` and the like.
        group: The team's colour.
    """

    @known_options
    def __init__(
        self,
        scenario: Playable = "skirmish",
        games: int = 64,
        seed: int | None = None,
        *,
        opponent: Opponents | None = None,
        held_out: bool = False,
        threads: int = 1,
        device: Any = "cpu",
        **options: Unpack[Options],
    ) -> None:
        task = find_task(scenario)
        options["form"] = match_name("form", str(options.get("form", "compact")), ("compact", "floats"))
        if opponent is None and task.opponent is None:
            opponent = OneTeam.usual_opponent
        batch = _ManualBatch(task, games, None, threads, opponent=opponent, **options)
        super().__init__(device=device, batch_size=[batch.games])
        self.batch, self.held_out = batch, held_out
        self.group = batch.scenario.teams[batch.core.side or 0]
        self.group_map = {self.group: list(batch.agents)}
        self._seats = (batch.games, len(batch.agents))
        self._declare_specs()
        self._set_seed(seed)

    def _declare_specs(self) -> None:
        batch, games, seats = self.batch, self.batch_size, self._seats
        actions = len(batch.names.actions)
        observed = {key: _bounded(box, seats) for key, box in batch.observation_space.items() if key != "action_mask"}
        observed["action_mask"] = _flags(*seats, actions)

        def grouped(**specs: Any) -> Composite:
            return Composite({self.group: Composite(specs, shape=seats)}, shape=games)

        observation_spec = grouped(**observed)
        observation_spec["state"] = _bounded(batch.state_space, games)
        observation_spec["info"] = Composite(battle_won=_flags(*games, 1), shape=games)
        self.observation_spec = observation_spec
        self.action_spec = grouped(action=Categorical(actions, seats))
        self.reward_spec = grouped(reward=Unbounded((*seats, 1)))
        self.done_spec = Composite({key: _flags(*games, 1) for key in ("done", "terminated", "truncated")}, shape=games)

    def _set_seed(self, seed: int | None) -> None:
        self._seeds = np.random.default_rng(None if seed is None else whole_number("seed", seed, 0, MAX_SEED))

    def _reset(self, tensordict: TensorDict | None = None, **_: Any) -> TensorDict:
        asked = None if tensordict is None else tensordict.get("_reset", None)
        which = np.ones(self.batch.games, np.bool_) if asked is None else asked.cpu().numpy().reshape(-1)
        low, high = (HELD_OUT_SEEDS, MAX_SEED) if self.held_out else (0, HELD_OUT_SEEDS)
        observations = self.batch.restart(which, self._seeds.integers(low, high, np.count_nonzero(which)))
        never = np.zeros(self._seats, np.bool_)
        return self._report(observations, never, never.copy())

    def _step(self, tensordict: TensorDict) -> TensorDict:
        actions = tensordict.get((self.group, "action")).cpu().numpy()
        observations, rewards, terminated, truncated = self.batch.step(actions)
        # No reward lies beyond the last round, and the clock is observed. Bootstrapping there would pay for stalling.
        cut_short = truncated & (self.batch.core.frame.totals[..., LENGTH] == self.batch.max_cycles)
        ended = (terminated | truncated) & ~cut_short
        return self._report(observations | {"reward": rewards[..., None]}, ended, cut_short)

    def _report(self, team: dict[str, Any], terminated: NDArray[np.bool_], truncated: NDArray[np.bool_]) -> TensorDict:
        team = team | {"action_mask": team["action_mask"].view(np.bool_)}
        terminated, truncated = terminated[:, :1].copy(), truncated[:, :1].copy()
        won = self.batch.outcomes[:, None] == self.batch.core.side
        shared = {"done": terminated | truncated, "terminated": terminated, "truncated": truncated}
        report = self._tensors(shared | {"state": self.batch.state()}, self.batch_size)
        report.set(self.group, self._tensors(team, self._seats))
        return report.set("info", self._tensors({"battle_won": won}, self.batch_size))

    def _tensors(self, arrays: dict[str, Any], shape: Any) -> TensorDict:
        return TensorDict({key: torch.from_numpy(array) for key, array in arrays.items()}, shape, self.device)

    def render(self, mode: str | None = None) -> Any:
        """Draw the first game, as `Batch.render` does."""
        return self.batch.render(0, mode)


def _flags(*shape: int) -> Categorical:
    return Categorical(2, shape, dtype=torch.bool)


def _bounded(box: Box, leading: Any) -> Bounded:
    shape = (*leading, *box.shape)
    return Bounded(torch.tensor(box.low).expand(shape), torch.tensor(box.high).expand(shape), shape)

"""Take one network through a recipe's stages, by the clock, with a checkpoint every few seconds."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from kq_env.api.one_team import OneTeam
from kq_env.errors import KillQuestError
from kq_train.event_log import EventLog
from kq_train.imitation import imitate
from kq_train.network import Network, deciders, tensors
from kq_train.ppo import OverlappedPPO, TeamBuffer, TeamPolicy
from kq_train.recipes import Plan, Stage
from kq_train.runs import CHECKPOINT, Arrays, Point, load_checkpoint, save_checkpoint, win_rates
from kq_train.self_play import PastVersion, SelfPlayVecEnv

CHECKPOINT_SECONDS = 15.0
POINTS = 150  # in a run's history
PAST_VERSIONS, SNAPSHOTS = 10, 25  # kept at once; taken in a stage
WARMUP, DECAY = 0.01, 2 / 3  # of a stage: over these the learning rate rises from nothing, and falls back to it
_NEVER = 2**62  # steps: the clock ends a stage

Watcher = Callable[[list[Point]], None]


def checked_device(name: str) -> torch.device:
    """Stable-Baselines3 would quietly use the CPU in place of a missing GPU."""
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise KillQuestError(f"device {name!r} cannot be used: {str(error).splitlines()[0]}") from None
    return torch.device(name)


class Trainer(BaseCallback):
    model: OverlappedPPO

    def __init__(self, plan: Plan, seed: int, folder: Path, device: torch.device, watch: Watcher) -> None:
        super().__init__()
        self.plan, self.folder, self.device, self.watch = plan, folder, device, watch
        self.history, self.past = [Point(0.0, 0, {}, {})], list[PastVersion]()
        self._overlap = torch.get_num_threads() > 1  # torch has counted the cores that this process may use
        self._optimiser_state: dict[Any, Any] = {}
        torch.manual_seed(int(np.random.default_rng(seed).integers(2**63)))
        self.network = Network(plan.ruleset, plan.recipe.width, plan.recipe.blind)
        if (folder / CHECKPOINT).exists():
            self._restore(*load_checkpoint(folder))
        else:
            self.network.calibrate(_sample_observations(plan, seed))
        self.network.to(device)
        self._seconds = self.history[-1].seconds
        # A resumed run goes on to games that it has not played.
        self._rng = np.random.default_rng([seed, self.history[-1].samples])

    def run(self) -> None:
        with _one_thread_each(), contextlib.closing(Logger(None, [EventLog(self.folder)])) as log:
            ends = 0.0
            for stage in self.plan.recipe.stages:
                begins, ends = ends, ends + 60 * stage.minutes
                if self._seconds < ends:
                    self._stage, self._span = stage, (begins, ends)
                    self._learn(log)

    def _learn(self, log: Logger) -> None:
        if self._stage.self_play:
            self._take_snapshot()
        self._env = env = SelfPlayVecEnv(self.plan, self._stage, self.past, self._rng)
        self.model = self._make_model(self._stage)
        self.model.set_logger(log)
        teacher = self.plan.opponents[self._stage.opponents[0]]
        env.reset()
        observations: Any = env.step(np.zeros(env.num_envs, np.int64))[0]  # compiles, before the clock starts
        self._before, self._began, self._saved = self.history[-1], monotonic(), self._seconds
        while self._progress < self._stage.imitation:
            observations = imitate(self.model.policy, env, observations, teacher)
            self._tick()
        self.model.policy.refresh_actor()
        try:
            # Masks reach the policy inside its observations, which saves stacking them again slot by slot.
            self.model.learn(_NEVER, self, log_interval=_NEVER, use_masking=False)
        finally:
            self.model.settle()

    def _make_model(self, stage: Stage) -> OverlappedPPO:
        model = OverlappedPPO(
            TeamPolicy,
            self._env,
            learning_rate=lambda _: stage.learning_rate * self._learning_rate_share(),
            n_steps=stage.steps,
            n_epochs=1,
            gamma=stage.gamma,
            gae_lambda=stage.gae_lambda,
            clip_range=stage.clip,
            ent_coef=stage.entropy,
            policy_kwargs={"network": self.network},
            rollout_buffer_class=TeamBuffer,
            rollout_buffer_kwargs={"team_sizes": self._env.team_sizes},
            seed=int(self._rng.integers(2**32)),
            device=self.device,
        )
        model.overlap, optimiser = self._overlap, model.policy.optimizer
        optimiser.load_state_dict(optimiser.state_dict() | {"state": self._optimiser_state})
        return model

    @property
    def _progress(self) -> float:
        """Through this stage, from 0 to 1."""
        begins, ends = self._span
        return (self._seconds - begins) / (ends - begins)

    def _learning_rate_share(self) -> float:
        """The share of the learning rate in use. It starts gently, while the critic is untrained."""
        rising, falling = (self._progress - self._stage.imitation) / WARMUP, (1 - self._progress) / DECAY
        return max(0.0, min(1.0, rising, falling))

    def _on_step(self) -> bool:
        return self._progress < 1

    def _on_rollout_end(self) -> None:
        self.model.settle()
        self._tick()

    def _tick(self) -> None:
        """Update the elapsed time, then snapshot, log and checkpoint if they are due."""
        self._seconds = self._before.seconds + monotonic() - self._began
        if self._stage.self_play and self._progress - self._snapped >= 1 / SNAPSHOTS:
            self._take_snapshot()
        due = self._progress >= 1 or self._seconds - self._saved >= CHECKPOINT_SECONDS
        if due or self._seconds - self.history[-1].seconds >= self.plan.recipe.seconds / POINTS:
            self._log_progress()
        if due:
            self._optimiser_state, self._saved = self.model.policy.optimizer.state_dict()["state"], self._seconds
            save_checkpoint(self.folder, self._arrays(), self.history)

    def _log_progress(self) -> None:
        env, seconds, before, last = self._env, self._seconds, self._before, self.history[-1]
        wins, games = Counter(before.wins) + env.wins, Counter(before.games) + env.games
        point = Point(seconds, before.samples + env.samples, {name: wins[name] for name in games}, dict(games))
        self.history.append(point)
        for name, rate in win_rates(last, point).items():
            self.logger.record(f"win_rate/{name}", rate)
        self.logger.record("time/samples_per_second", (point.samples - last.samples) / (seconds - last.seconds))
        self.logger.dump(point.samples)
        self.watch(self.history)

    def _take_snapshot(self) -> None:
        """Add the learner to its past versions, in place of the one that it beats most easily."""
        if len(self.past) == PAST_VERSIONS:
            self.past.remove(max(self.past, key=lambda opponent: opponent.win_rate))
        self.past.append(PastVersion(self.network))
        self._snapped = self._progress

    def _arrays(self) -> Arrays:
        groups = {"network": self.network.state_dict()}
        groups |= {f"adam{index}": state for index, state in self._optimiser_state.items()}
        groups |= {f"past{index}": opponent.network.state_dict() for index, opponent in enumerate(self.past)}
        return {f"{name}/{key}": each.cpu().numpy() for name, group in groups.items() for key, each in group.items()}

    def _restore(self, arrays: Arrays, history: list[Point]) -> None:
        groups: dict[str, dict[str, torch.Tensor]] = {}
        for path, array in arrays.items():
            name, _, key = path.partition("/")
            groups.setdefault(name, {})[key] = torch.tensor(array)
        try:
            for name, group in groups.items():
                if name.startswith("adam"):
                    self._optimiser_state[int(name.removeprefix("adam"))] = group
                elif name.startswith("past"):
                    self.network.load_state_dict(group)
                    self.past.append(PastVersion(self.network.to(self.device)))
            self.network.load_state_dict(groups["network"])
        except (KeyError, RuntimeError, ValueError):
            raise KillQuestError(f"{self.folder / CHECKPOINT}: cannot be resumed: it is not this network's") from None
        self.history = history


def _sample_observations(plan: Plan, seed: int) -> dict[str, torch.Tensor]:
    """Observations under random play in each scenario of the first stage."""
    samples = []
    for name in dict.fromkeys(plan.recipe.scenarios):
        group = OneTeam(plan.scenarios[name], 64, opponent=plan.opponents[plan.recipe.opponents[0]])
        frame = group.reset(seed % 2**32)
        for step in range(60):
            samples.append(deciders({key: each.flatten(0, 1) for key, each in tensors(frame.observations).items()})[1])
            frame = group.step(group.engine.sample(step)[:, : group.size])
    return {key: torch.cat([sample[key] for sample in samples]) for key in samples[0]}


@contextlib.contextmanager
def _one_thread_each() -> Iterator[None]:
    """Playing and updating have a core each. Splitting their small operations further only makes them wait."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)

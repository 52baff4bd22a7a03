"""Take one network through a recipe's stages, with a checkpoint every few seconds.

A run that is counted in samples is repeatable. Nothing that it learns depends on the clock or on the threads' timing,
its random numbers are seeded afresh from the sample count for each rollout, and its checkpoints hold the games in play.
"""

import contextlib
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.logger import Logger

from kq_env.api.forms import Form
from kq_env.api.one_team import OneTeam
from kq_env.api.spaces import action_space
from kq_env.errors import KillQuestError
from kq_env.native import digest
from kq_train.checkpoints import CHECKPOINT, Arrays, Checkpoint, Point, load_checkpoint, save_checkpoint, win_rates
from kq_train.custom import CustomNetwork
from kq_train.evaluation import CURVE_SEED, Greedy, evaluate
from kq_train.event_log import EventLog
from kq_train.imitation import imitate
from kq_train.migration import Weights, weights_of_checkpoint
from kq_train.network import ActorCritic, Network, deciders, fighter_rows
from kq_train.ppo import OverlappedPPO, TeamPolicy
from kq_train.recipes import Plan, Stage
from kq_train.rollouts import TeamBuffer
from kq_train.self_play import PastVersion, SelfPlayVecEnv

notices = logging.getLogger("killquest")

CHECKPOINT_SECONDS = 15.0
POINTS = 150  # in a run's history
PAST_VERSIONS, SNAPSHOTS = 10, 25  # kept at once; taken in a stage
WARMUP, DECAY = 0.01, 2 / 3  # of a stage: over these the learning rate rises from nothing, and falls back to it

Watcher = Callable[[list[Point]], None]


def checked_device(name: str) -> torch.device:
    """Stable-Baselines3 would quietly use the CPU in place of a missing GPU."""
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise KillQuestError(f"device {name!r} cannot be used: {str(error).splitlines()[0]}") from None
    return torch.device(name)


def new_network(plan: Plan, seed: int) -> ActorCritic:
    """The network that a run starts with, before calibration: the plan's own kind, with any weights from `init`."""
    torch.manual_seed(int(np.random.default_rng(seed).integers(2**63)))
    if plan.network is None:
        network: ActorCritic = Network(plan.ruleset, plan.recipe.width, plan.recipe.blind)
    else:
        module = plan.network(Form(plan.ruleset, plan.form).space, action_space(plan.ruleset))
        network = CustomNetwork(module, plan.ruleset, plan.form)
    if plan.weights is not None:
        try:
            _load(network, plan.weights)
        except (KeyError, ValueError) as error:
            raise KillQuestError(f"init: {plan.recipe.init} does not fit this network: {error}") from None
    return network


class Trainer:
    def __init__(self, plan: Plan, seed: int, folder: Path, device: torch.device, watch: Watcher) -> None:
        self.plan, self.seed, self.folder, self.device, self.watch = plan, seed, folder, device, watch
        self.history, self.past = [Point(0.0, 0, {}, {})], list[PastVersion]()
        self.evaluations: list[dict[str, Any]] = []
        self._cores = torch.get_num_threads()  # torch has counted the cores that this process may use
        self._optimiser_state: dict[Any, Any] = {}
        self._interrupted: Checkpoint | None = None  # one with games in play, until its stage takes them up
        self._began, self._snapped, self._evaluated = 0.0, 0.0, -1  # a time, a stage's progress and a sample count
        self._engine_version = digest(plan.ruleset.sources)
        with _one_thread_each():
            self.network = new_network(plan, seed)
            if (folder / CHECKPOINT).exists():
                self._restore(load_checkpoint(folder))
            elif isinstance(self.network, Network) and plan.weights is None:
                self.network.calibrate(_sample_observations(plan, seed))
        self.network.to(device)
        self._now = self.history[-1]

    def run(self) -> None:
        with _one_thread_each(), contextlib.closing(Logger(None, [EventLog(self.folder)])) as self._log:
            self._evaluate()
            ends = 0.0
            for stage in self.plan.recipe.stages:
                begins, ends = ends, ends + stage.length
                self._stage, self._span = stage, (begins, ends)
                if self._progress < 1:
                    self._start_stage()
                    try:
                        self._learn()
                    finally:
                        self.model.settle()

    def _start_stage(self) -> None:
        stage, interrupted, self._interrupted = self._stage, self._interrupted, None
        if stage.self_play and interrupted is None:
            self._take_snapshot()
        sharded = self.device.type == "cpu"  # a GPU is quickest on one large batch
        self._env = env = SelfPlayVecEnv(self.plan, stage, self.past, self._reseeded(), self._cores, sharded)
        self.model = self._make_model(stage)
        env.reset()
        if interrupted is None:
            env.step(np.zeros(env.num_envs, np.int64))  # compiles, before the clock starts
        else:
            env.load_state(interrupted.groups["games"], interrupted.state["games"])
            self.model.policy.actor.load_state_dict(_tensors(interrupted.groups["actor"]))
        self._before, self._began, self._saved = self._now, monotonic(), self._now.seconds
        self._count()

    def _learn(self) -> None:
        model, env, stage = self.model, self._env, self._stage
        while True:
            env.rng, collected = self._reseeded(), False
            if self._progress < stage.imitation:
                imitate(model.policy, env)
            elif self._progress < 1:
                collected = model.collect(env, stop=lambda: self._count() >= 1)
            model.settle()
            over = self._count() >= 1
            due = over or self._now.seconds - self._saved >= CHECKPOINT_SECONDS
            if stage.self_play and self._progress - self._snapped >= 1 / SNAPSHOTS:
                self._take_snapshot()
                env.replace_dropped_opponents()
            recipe = self.plan.recipe
            if due or recipe.share_done(self._now) - recipe.share_done(self.history[-1]) >= 1 / POINTS:
                self._log_progress()
            self._evaluate()
            if collected:
                model.update(stage.learning_rate * self._learning_rate_share(), env.rng)
            if due:
                self._save()
            if over:
                return

    def _make_model(self, stage: Stage) -> OverlappedPPO:
        model = OverlappedPPO(
            TeamPolicy,
            self._env,
            learning_rate=stage.learning_rate,
            n_steps=stage.steps,
            n_epochs=1,
            gamma=stage.gamma,
            gae_lambda=stage.gae_lambda,
            clip_range=stage.clip,
            ent_coef=stage.entropy,
            policy_kwargs={"network": self.network, "cores": self._cores},
            rollout_buffer_class=TeamBuffer,
            rollout_buffer_kwargs={"team_sizes": self._env.team_sizes},
            device=self.device,
        )
        model.set_logger(self._log)
        optimiser = model.policy.optimizer
        optimiser.load_state_dict(optimiser.state_dict() | {"state": self._optimiser_state})
        return model

    def _reseeded(self) -> np.random.Generator:
        """Seed torch, and return a generator, from the run's seed and the sample count."""
        rng = np.random.default_rng([self.seed, self._now.samples, 1])
        torch.manual_seed(int(rng.integers(2**63)))
        return rng

    def _count(self) -> float:
        """Bring the totals up to date, and return the stage's progress."""
        env, before = self._env, self._before
        wins, games = Counter(before.wins) + env.wins, Counter(before.games) + env.games
        seconds = before.seconds + monotonic() - self._began
        self._now = Point(seconds, before.samples + env.samples, {name: wins[name] for name in games}, dict(games))
        return self._progress

    @property
    def _progress(self) -> float:
        """Through this stage, from 0 to 1."""
        begins, ends = self._span
        return (self.plan.recipe.spent(self._now) - begins) / (ends - begins)

    def _learning_rate_share(self) -> float:
        """The share of the learning rate in use. It starts gently, while the critic is untrained."""
        rising, falling = (self._progress - self._stage.imitation) / WARMUP, (1 - self._progress) / DECAY
        return max(0.0, min(1.0, rising, falling))

    def _log_progress(self) -> None:
        now, last = self._now, self.history[-1]
        self.history.append(now)
        for name, rate in win_rates(last, now).items():
            self._log.record(f"win_rate/{name}", rate)
        if now.seconds > last.seconds:
            self._log.record("time/samples_per_second", (now.samples - last.samples) / (now.seconds - last.seconds))
        self._log.dump(now.samples)
        self.watch(self.history)

    def _evaluate(self) -> None:
        """Score the network at each of the curve's sample counts that play has passed. It has learnt from no more."""
        recipe, began = self.plan.recipe, monotonic()
        counts = recipe.evaluation_counts(self._evaluated, self._now.samples)
        self._evaluated = self._now.samples
        if counts:
            games = min(recipe.curve_games, recipe.evaluation_games)
            scores = evaluate(self.plan, Greedy(self.network, self.plan.vision), games, CURVE_SEED)
            for count in counts:
                self.evaluations.append({"samples": count, "scores": scores})
                for name, score in scores.items():
                    self._log.record(f"held_out_win_rate/{name}", score["rate"])
                self._log.dump(count)
            self._began += monotonic() - began  # evaluation is off the clock

    def _take_snapshot(self) -> None:
        """Add the learner to its past versions, in place of the one that it beats most easily."""
        if len(self.past) == PAST_VERSIONS:
            self.past.remove(max(self.past, key=lambda opponent: opponent.win_rate))
        self.past.append(PastVersion(self.network, self.plan.vision))
        self._snapped = self._progress

    def _save(self) -> None:
        """Note the state of play now, and write it beside the weights once the update in progress has made them."""
        self._saved, history, policy = self._now.seconds, self.history.copy(), self.model.policy
        groups = {f"past{index}": _arrays(each.network.state_dict()) for index, each in enumerate(self.past)}
        state: dict[str, Any] = {
            "labels": self.network.labels,
            "evaluations": self.evaluations.copy(),
            "past_win_rates": [each.win_rate for each in self.past],
        }
        if self.plan.recipe.samples and self._progress < 1:
            groups["games"], games = self._env.state_to_save()
            groups["actor"] = _arrays(policy.actor.state_dict())
            state |= {"games": games, "engine": self._engine_version, "snapped": self._snapped}

        def write() -> None:
            self._optimiser_state = policy.optimizer.state_dict()["state"]
            groups["network"] = _arrays(self.network.state_dict())
            groups.update({f"adam{index}": _arrays(each) for index, each in self._optimiser_state.items()})
            save_checkpoint(self.folder, Checkpoint(groups, history, state))

        self.model.submit(write)

    def _restore(self, checkpoint: Checkpoint) -> None:
        groups, self.history, state = checkpoint
        place, fresh = self.folder / CHECKPOINT, _arrays(self.network.state_dict())
        try:
            stored = weights_of_checkpoint(checkpoint, self.plan.ruleset)
            while past := groups.get(f"past{len(self.past)}"):
                _load(self.network, stored._replace(arrays=past), fresh)
                self.past.append(PastVersion(self.network.to(self.device), self.plan.vision))
            _load(self.network, stored, fresh)
            self._optimiser_state = _fitted_adam(self.network, stored, groups)
        except (KeyError, RuntimeError, ValueError):
            raise KillQuestError(f"{place}: cannot be resumed: it is not this network's") from None
        for opponent, rate in zip(self.past, state.get("past_win_rates", ()), strict=False):
            opponent.win_rate = rate
        self.evaluations, self._evaluated = state.get("evaluations", []), self.history[-1].samples
        if stored.labels != self.network.labels:
            notices.warning(
                "%s was trained under an earlier version of the rules. It goes on under today's, with its weights "
                "matched by name. New inputs and actions start untrained.",
                place,
            )
        elif state.get("engine") == self._engine_version:
            self._interrupted, self._snapped = checkpoint, state["snapped"]
        elif "games" in state:
            notices.warning("The engine has changed since %s was written, so the run goes on with new games.", place)


def _arrays(state: Mapping[str, torch.Tensor]) -> Arrays:
    return {key: each.cpu().numpy().copy() for key, each in state.items()}


def _tensors(arrays: Arrays) -> dict[str, torch.Tensor]:
    return {key: torch.tensor(each) for key, each in arrays.items()}


def _load(network: ActorCritic, weights: Weights, fresh: Arrays | None = None) -> None:
    network.load_state_dict(_tensors(weights.fitted(fresh or _arrays(network.state_dict()), network.labels)))


def _fitted_adam(network: ActorCritic, stored: Weights, groups: Mapping[str, Arrays]) -> dict[int, Any]:
    """Adam's moments, fitted as the weights are. A new weight's are zero."""
    shapes = {name: each.shape for name, each in network.named_parameters()}
    state = {}
    for index, name in enumerate(name for name in stored.arrays if name in shapes):
        if saved := groups.get(f"adam{index}"):
            zeros = {name: np.zeros(shapes[name], np.float32)}
            moments = {
                key: stored._replace(arrays={name: saved[key]}).fitted(zeros, network.labels)[name]
                for key in saved.keys() & {"exp_avg", "exp_avg_sq"}
            }
            state[list(shapes).index(name)] = _tensors(saved | moments)
    return state


def _sample_observations(plan: Plan, seed: int) -> dict[str, torch.Tensor]:
    """Observations under random play in each of the recipe's scenarios."""
    samples = []
    for name, team in dict.fromkeys((name, stage.team) for stage in plan.recipe.stages for name in stage.scenarios):
        opponent = plan.opponents[plan.recipe.opponents[0]]
        group = OneTeam(plan.scenarios[name], 64, opponent=opponent, team=team or 0, vision=plan.vision)
        frame, first = group.reset(seed % 2**32), group.scenario.first[group.team]
        for step in range(60):
            samples.append(deciders(fighter_rows(frame.observations))[1])
            frame = group.step(group.engine.sample(step)[:, first : first + group.size])
    return {key: torch.cat([sample[key] for sample in samples]) for key in samples[0]}


@contextlib.contextmanager
def _one_thread_each() -> Iterator[None]:
    """The cores are shared out by shard. Splitting each small operation as well only makes them wait."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)

"""Any task or scenario as a BenchMARL task. It needs benchmarl, and not the `train` extra."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from benchmarl.environments import TaskClass
from benchmarl.experiment import Callback
from tensordict import TensorDictBase
from torchrl.data import Composite
from torchrl.envs import EnvBase, Transform

from kq_env.api.tasks import Playable, find_task
from kq_train.torchrl_env import BatchEnv

_WON = ("next", "info", "battle_won")


class KillQuestTask(TaskClass):  # type: ignore[misc]
    """One team against bots, with action masks and the global state. Pass it to BenchMARL's `Experiment`.

    Evaluation plays held-out seeds. The win rate in training is logged as `collection/info/win_rate`; for that in
    evaluation, add the `WinRate` callback.

    Args:
        scenario: A task's or a scenario's name, the path of a TOML file, or a `Scenario`.
        **config: `opponent`, `threads` and the options of `BatchEnv`.
    """

    def __init__(self, scenario: Playable = "skirmish", **config: Any) -> None:
        super().__init__(Path(find_task(scenario).scenario.name).stem, config)  # the name goes into a folder's
        self.scenario = scenario

    def get_env_fun(
        self, num_envs: int, continuous_actions: bool, seed: int | None, device: Any
    ) -> Callable[[], EnvBase]:
        return functools.partial(BatchEnv, self.scenario, num_envs, seed, device=device, **self.config)

    def get_env_transforms(self, env: EnvBase) -> list[Transform]:
        # BenchMARL makes its two environments alike, from one seed, and passes only that for evaluation here.
        env.held_out = True
        return []

    @staticmethod
    def env_name() -> str:
        return "killquest"

    def supports_continuous_actions(self) -> bool:
        return False

    def supports_discrete_actions(self) -> bool:
        return True

    def has_render(self, env: EnvBase) -> bool:
        return True

    def max_steps(self, env: EnvBase) -> int:
        return int(env.batch.episode_limit)

    def group_map(self, env: EnvBase) -> dict[str, list[str]]:
        return dict(env.group_map)

    def observation_spec(self, env: EnvBase) -> Composite:
        return _all_but(env, "state", "info", (env.group, "action_mask"))

    def action_mask_spec(self, env: EnvBase) -> Composite:
        return _all_but(env, "state", "info", *self.observation_spec(env).keys(True, True))

    def state_spec(self, env: EnvBase) -> Composite:
        return _all_but(env, env.group, "info")

    def info_spec(self, env: EnvBase) -> Composite:
        return _all_but(env, env.group, "state")

    def action_spec(self, env: EnvBase) -> Composite:
        return env.full_action_spec_unbatched

    @staticmethod
    def log_info(batch: TensorDictBase) -> dict[str, float]:
        results = batch.get(_WON)[batch.get(("next", "done"))]
        return {"collection/info/win_rate": results.float().mean().item()} if len(results) else {}


def _all_but(env: EnvBase, *keys: Any) -> Composite:
    """Part of one game's observation spec."""
    spec = env.full_observation_spec_unbatched.clone()
    for key in keys:
        del spec[key]
    return spec


class WinRate(Callback):  # type: ignore[misc]
    """Logs each evaluation's win rate as `eval/info/win_rate`, and as `win_rate` in marl-eval's JSON file.

    Attributes:
        history: The win rate of each evaluation so far, by the number of frames collected before it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.history: dict[int, float] = {}

    def on_evaluation_end(self, rollouts: list[TensorDictBase]) -> None:
        experiment, logger = self.experiment, self.experiment.logger
        ends = [int(rollout.get(("next", "done")).byte().argmax()) for rollout in rollouts]  # of the first episodes
        wins = [rollout.get(_WON)[end].item() for rollout, end in zip(rollouts, ends, strict=True)]
        frames = experiment.total_frames
        self.history[frames] = rate = sum(wins) / len(wins)
        logger.log({"eval/info/win_rate": rate}, step=experiment.n_iters_performed)
        if logger.json_writer:  # one number, as marl-eval has it for SMAC
            step = frames // experiment.config.evaluation_interval
            logger.json_writer.write(frames, {"win_rate": torch.tensor([rate], dtype=torch.float64)}, step)

"""How fast BenchMARL collects from `KillQuestTask`, and from the same games through TorchRL's PettingZoo wrapper.

Both use BenchMARL's own collector and its default MAPPO policy, with masks and the global state, on one thread.

.venv-ecosystem/bin/python benchmarks/benchmarl_collection.py [--task pistols_2v2] [--games 10 100]
"""

import argparse
import tempfile
from collections.abc import Callable
from typing import Any

import torch
from benchmarl.algorithms import MappoConfig
from benchmarl.environments.pettingzoo.common import PettingZooClass
from benchmarl.experiment import Experiment, ExperimentConfig
from benchmarl.models import MlpConfig
from torchrl.envs import PettingZooWrapper

import kq_env
from kq_train.benchmarl_task import KillQuestTask
from timing import rate

STEPS_PER_BATCH = 20


class Wrapped(PettingZooClass):
    """BenchMARL's task for PettingZoo environments, given ours."""

    def get_env_fun(self, num_envs: int, continuous_actions: bool, seed: int, device: str) -> Callable[[], Any]:
        def make() -> PettingZooWrapper:
            env = kq_env.parallel_env(self.name, form="compact")
            return PettingZooWrapper(env, categorical_actions=True, use_mask=True, return_state=True, device=device)

        return make

    def supports_continuous_actions(self) -> bool:
        return False

    def supports_discrete_actions(self) -> bool:
        return True

    def max_steps(self, env: Any) -> int:
        return 1  # nothing is evaluated


def frames_a_second(task: Any, games: int, seconds: float) -> float:
    config = ExperimentConfig.get_from_yaml()
    config.loggers, config.create_json, config.evaluation, config.evaluation_episodes = [], False, False, 1
    config.on_policy_n_envs_per_worker, config.on_policy_collected_frames_per_batch = games, games * STEPS_PER_BATCH
    config.max_n_frames = games * STEPS_PER_BATCH * 10**6
    with tempfile.TemporaryDirectory() as config.save_folder:
        experiment = Experiment(task, MappoConfig.get_from_yaml(), MlpConfig.get_from_yaml(), 0, config)
        batches = iter(experiment.collector)
        measured = rate(lambda: next(batches).numel(), seconds)
        experiment.close()
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="pistols_2v2", help="one of the suite, which brings its opponent")
    parser.add_argument("--games", type=int, nargs="+", default=[10, 100], help="BenchMARL's default is 10")
    parser.add_argument("--seconds", type=float, default=1, help="of each timed run")
    options = parser.parse_args()
    torch.set_num_threads(1)
    for games in options.games:
        ours = frames_a_second(KillQuestTask(options.task), games, options.seconds)
        wrapped = frames_a_second(Wrapped(options.task, {}), games, options.seconds)
        print(f"{games} games: {ours:,.0f} frames a second, and {wrapped:,.0f} wrapped: {ours / wrapped:.1f} times")


if __name__ == "__main__":
    main()

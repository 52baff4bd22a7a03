"""Train one of BenchMARL's own algorithms, and report its win rate on held-out games as it goes.

    python examples/benchmarl_train.py mappo
    python examples/benchmarl_train.py qmix

The logs are CSV files and marl-eval's JSON, in a new folder under --out. Nothing is sent anywhere.
"""

import argparse
import time
from pathlib import Path

from benchmarl.algorithms import algorithm_config_registry
from benchmarl.experiment import Experiment, ExperimentConfig
from benchmarl.models import MlpConfig

from kq_train.benchmarl_task import KillQuestTask, WinRate

GAMES, FRAMES_PER_BATCH, EVALUATIONS = 100, 2000, 5


class Report(WinRate):
    def on_evaluation_end(self, rollouts):
        super().on_evaluation_end(rollouts)
        frames = self.experiment.total_frames
        print(f"{frames} frames, {time.process_time():.0f} s of processor time: won {self.history[frames]:.1%}")


def settings(options):
    """BenchMARL's defaults, with fewer and larger updates, which suit a CPU and an environment this cheap."""
    config = ExperimentConfig.get_from_yaml()
    config.loggers = ["csv"]  # the default also reports to Weights & Biases
    config.render = False  # writing videos needs torchvision
    config.save_folder = str(options.out)
    config.max_n_frames = options.frames
    config.evaluation_episodes = options.episodes
    config.evaluation_interval = FRAMES_PER_BATCH * max(1, options.frames // FRAMES_PER_BATCH // EVALUATIONS)
    config.lr = 5e-4

    config.on_policy_n_envs_per_worker = config.off_policy_n_envs_per_worker = GAMES
    config.on_policy_collected_frames_per_batch = config.off_policy_collected_frames_per_batch = FRAMES_PER_BATCH
    config.on_policy_n_minibatch_iters, config.on_policy_minibatch_size = 4, 500
    config.off_policy_n_optimizer_steps, config.off_policy_memory_size = 50, 50_000
    config.polyak_tau = 0.02
    return config


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("algorithm", choices=["mappo", "ippo", "qmix", "vdn", "iql"])
    parser.add_argument("--task", default="pistols_2v2", help="a task, a scenario or a TOML file")
    parser.add_argument("--frames", type=int, default=30_000, help="steps of a whole team to train on")
    parser.add_argument("--episodes", type=int, default=400, help="in each evaluation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/benchmarl"))
    options = parser.parse_args()

    options.out.mkdir(parents=True, exist_ok=True)
    algorithm = algorithm_config_registry[options.algorithm].get_from_yaml()
    task, model = KillQuestTask(options.task), MlpConfig.get_from_yaml()
    experiment = Experiment(task, algorithm, model, options.seed, settings(options), callbacks=[Report()])
    experiment.evaluate()  # untrained
    experiment.run()


if __name__ == "__main__":
    main()

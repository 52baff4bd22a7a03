"""RLlib's PPO with action masks: every fighter shares one policy, and two env runners play the games.

It starts a Ray cluster on this machine. To train on many, install KillQuest on each and pass --address.
"""

import argparse
import os
import tempfile
from pathlib import Path

import kq_env
from kq_env.native import cache_folder


def train(scenario, iterations):
    from ray.rllib.algorithms.ppo import PPOConfig
    from ray.rllib.core.rl_module.multi_rl_module import MultiRLModuleSpec
    from ray.rllib.core.rl_module.rl_module import RLModuleSpec
    from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv
    from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
    from ray.tune.registry import register_env

    def count_masked(*, episode, metrics_logger, **_):
        masked = sum(info["masked"] for info in episode.get_infos(-1).values())
        metrics_logger.log_value("masked_actions", masked, reduce="sum")

    register_env("killquest", lambda options: ParallelPettingZooEnv(kq_env.parallel_env(**options)))
    module = RLModuleSpec(ActionMaskingTorchRLModule, model_config={"fcnet_hiddens": [64], "vf_share_layers": True})
    algorithm = (
        PPOConfig()
        .environment("killquest", env_config={"scenario": scenario, "form": "rllib", "shaping": 0.5})
        .env_runners(num_env_runners=2, sample_timeout_s=300)
        .multi_agent(policies={"fighter"}, policy_mapping_fn=lambda *_, **__: "fighter")
        .rl_module(rl_module_spec=MultiRLModuleSpec(rl_module_specs={"fighter": module}))
        .training(train_batch_size_per_learner=400, minibatch_size=400, num_epochs=1)
        .callbacks(on_episode_step=count_masked)
        .build_algo()
    )
    for _ in range(iterations):
        result = algorithm.train()
        played, runners = result["env_runners"], result["fault_tolerance"]["num_healthy_workers"]
        print(
            f"{runners} env runners, {played['num_env_steps_sampled_lifetime']:.0f} steps,"
            f" {played['masked_actions']:.0f} masked actions, loss {result['learners']['fighter']['total_loss']:.3f}"
        )
    algorithm.stop()


def keep_local(home):
    """Left alone, Ray listens on the network, and asks cloud providers' metadata services where it is running."""
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    os.environ["KQ_CACHE_DIR"] = str(cache_folder())
    os.environ.update(HOME=home, USERPROFILE=home, RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="skirmish")
    parser.add_argument("--iterations", type=int, default=2)
    parser.add_argument("--address", help="of a Ray cluster that is already running")
    options = parser.parse_args()
    kq_env.parallel_env(options.scenario).reset()  # compile once, not in each runner
    with tempfile.TemporaryDirectory() as home:
        if not options.address:
            keep_local(home)
        import ray  # it reads the environment as it is imported

        # On finding a TPU, Ray would ask the metadata service about that too.
        local = {"address": "local", "num_cpus": 3, "include_dashboard": False, "resources": {"TPU": 0}}
        with ray.init(options.address) if options.address else ray.init(**local):
            train(options.scenario, options.iterations)


if __name__ == "__main__":
    main()

"""TorchRL's PettingZoo wrapper: a masked policy for each team plays a game, and one gradient step is taken."""

import sys

import torch
from tensordict.nn import TensorDictModule, TensorDictSequential
from torchrl.envs import PettingZooWrapper, check_env_specs
from torchrl.modules import MaskedCategorical, ProbabilisticActor

import kq_env


def actor(team, network):
    return ProbabilisticActor(
        TensorDictModule(network, [(team, "observation", "observation")], [(team, "logits")]),
        in_keys={"logits": (team, "logits"), "mask": (team, "action_mask")},
        out_keys=[(team, "action")],
        distribution_class=MaskedCategorical,
    )


def main(scenario="skirmish"):
    game = kq_env.parallel_env(scenario, form="floats")
    env = PettingZooWrapper(game, categorical_actions=True, use_mask=True, return_state=True, seed=0)
    check_env_specs(env)
    network = torch.nn.Linear(len(game.names.fields), len(game.names.actions))
    actors = {team: actor(team, network) for team in env.group_map}
    with torch.no_grad():
        rollout = env.rollout(1000, TensorDictSequential(*actors.values()))

    loss = 0
    for team, policy in actors.items():  # REINFORCE
        log_chances = policy.get_dist(rollout).log_prob(rollout[team, "action"])
        loss -= log_chances.mean() * rollout["next", team, "reward"][-1].mean()
    loss.backward()
    torch.optim.SGD(network.parameters(), lr=0.01).step()
    masked = sum(rollout["next", team, "info", "masked"].sum() for team in actors)
    print(f"teams {' and '.join(actors)}, {len(rollout)} steps, {masked:.0f} masked actions, loss {loss:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

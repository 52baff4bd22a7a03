"""A stock Stable-Baselines3 model as a plain module, and the ruleset and form that its spaces show it was made for."""

import copy
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from sb3_contrib.qrdqn.policies import QRDQNPolicy
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor, nn

from kq_env.api.forms import FORMS, Form
from kq_env.api.spaces import action_space
from kq_env.errors import KillQuestError
from kq_env.rulesets.base import AnyRuleset


def matching_forms(model: BaseAlgorithm, ruleset: AnyRuleset) -> list[str]:
    """The forms of a ruleset whose spaces are the model's."""
    if not isinstance(model.action_space, spaces.Discrete):
        raise KillQuestError(
            f"a policy file plays one fighter at a time, but this model's actions are {model.action_space}: "
            "train on TeamVecEnv, or on any environment with an agent for each fighter"
        )
    if model.action_space != action_space(ruleset):
        return []
    return [name for name in FORMS if Form(ruleset, name).space == model.observation_space]


class SB3Module(nn.Module):
    """Gives an actor-critic's logits and value, or a Q-network's values as logits. `VecNormalize` is applied first."""

    def __init__(self, model: BaseAlgorithm) -> None:
        super().__init__()
        policy = model.policy
        known = ActorCriticPolicy | MaskableActorCriticPolicy | DQNPolicy | QRDQNPolicy
        if isinstance(policy, RecurrentActorCriticPolicy) or not isinstance(policy, known):
            raise KillQuestError(f"{type(policy).__name__} cannot be exported: a policy file has logits and no memory")
        # A distribution keeps the last batch's tensors, which cannot be copied. Neither it nor the optimiser is needed.
        unwanted = (getattr(policy, name, None) for name in ("action_dist", "optimizer"))
        self.policy: Any = copy.deepcopy(policy, {id(each): None for each in unwanted}).cpu()
        self.statistics: dict[str | None, tuple[Tensor, Tensor]] = {}
        if (wrapper := model.get_vec_normalize_env()) is not None and wrapper.norm_obs:
            running: Any = wrapper.obs_rms if isinstance(wrapper.obs_rms, dict) else {None: wrapper.obs_rms}
            for key, each in running.items():
                spread = (each.var + wrapper.epsilon) ** 0.5
                self.statistics[key] = torch.tensor(each.mean).float(), torch.tensor(spread).float()
            self.limit = wrapper.clip_obs

    def _normalised(self, key: str | None, values: Tensor) -> Tensor:
        if key not in self.statistics:
            return values
        mean, spread = self.statistics[key]
        return ((values.float() - mean) / spread).clamp(-self.limit, self.limit)

    def forward(self, observations: Any) -> Any:
        if isinstance(observations, dict):
            observations = {key: self._normalised(key, each) for key, each in observations.items()}
        else:
            observations = self._normalised(None, observations)
        policy: Any = self.policy
        if isinstance(policy, DQNPolicy):
            return policy.q_net(observations)
        if isinstance(policy, QRDQNPolicy):
            return policy.quantile_net(observations).mean(1)
        features = policy.extract_features(observations)
        for_actor, for_critic = (features, features) if policy.share_features_extractor else features
        return (
            policy.action_net(policy.mlp_extractor.forward_actor(for_actor)),
            policy.value_net(policy.mlp_extractor.forward_critic(for_critic)),
        )

"""Stable-Baselines3 environments with one slot for each of a team's fighters in each game."""

import itertools
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from kq_env.api.bots import BotSpec
from kq_env.api.engine import Frame, game_seeds, whole_number
from kq_env.api.one_team import OneTeam
from kq_env.api.spaces import action_space, observation_space
from kq_env.api.team import Observations
from kq_env.arena.dice import MAX_SEED
from kq_env.arena.kernels import IS_ALIVE, TERMINATED, TRUNCATED, WAS_MASKED
from kq_env.arena.state import ONGOING
from kq_env.errors import KillQuestError
from kq_env.scenarios import Scenario
from kq_env.scenarios.files import Source


class OneTeamVecEnv(VecEnv):
    """Groups of games of one ruleset, side by side. Slots run by group, then game, then seat."""

    def __init__(self, groups: Sequence[OneTeam]) -> None:
        self.groups, self.ruleset, self.render_mode = groups, groups[0].ruleset, None
        self.team_sizes = np.concatenate([np.full(len(group.engine.games), group.size) for group in groups])
        self._seed: int | None = None
        self.observations: Observations = {}  # the latest, as bytes
        super().__init__(int(self.team_sizes.sum()), observation_space(self.ruleset), action_space(self.ruleset))

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next reset. Games get unrelated seeds, so runs with neighbouring seeds share none."""
        self._seed = None if seed is None else whole_number("seed", seed, 0, MAX_SEED)
        return [self._seed] * self.num_envs

    def reset(self) -> Observations:
        seeds: list[Any] = [None] * len(self.groups)
        if self._seed is not None:
            ends = np.cumsum([len(group.engine.games) for group in self.groups])
            seeds, self._seed = np.split(game_seeds(self._seed, ends[-1]), ends[:-1]), None
        return self._observed([group.reset(seed) for group, seed in zip(self.groups, seeds, strict=True)])

    def step_async(self, actions: NDArray[Any]) -> None:
        if np.shape(actions) != (self.num_envs,):
            raise KillQuestError(f"actions must have shape {(self.num_envs,)}, not {np.shape(actions)}")
        ends = np.cumsum([len(group.engine.games) * group.size for group in self.groups])
        parts = zip(self.groups, np.split(np.asarray(actions), ends[:-1]), strict=True)
        self._actions = [part.reshape(-1, group.size) for group, part in parts]

    def _observed(self, frames: Sequence[Frame]) -> Observations:
        keys = frames[0].observations
        self.observations = {key: _by_slot([frame.observations[key] for frame in frames]) for key in keys}
        return self.observations

    def _transition(self, frames: Sequence[Frame], infos: list[dict[str, Any]]) -> VecEnvStepReturn:
        dones = _by_slot([frame.flags[TERMINATED] | frame.flags[TRUNCATED] for frame in frames])
        return self._observed(frames), _by_slot([frame.rewards for frame in frames]), dones, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """[slots, actions], as of the last reset or step."""
        if not self.observations:
            raise KillQuestError("call reset() before action_masks()")
        return self.observations["action_mask"].astype(np.bool_)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"a slot's only method is action_masks, not {method_name}")
        masks = self.action_masks()
        return list(masks if indices is None else masks[list(self._get_indices(indices))])

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Slots share their attributes, so this sets it for all."""
        setattr(self, attr_name, value)

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """There is nothing to release."""


def _by_slot(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    flat = [array.reshape(-1, *array.shape[2:]) for array in arrays]
    return flat[0] if len(flat) == 1 else np.concatenate(flat)


_INFOS = np.array([{"alive": alive, "masked": masked} for masked, alive in itertools.product((False, True), repeat=2)])


class TeamVecEnv(OneTeamVecEnv):
    """One team in each of `games` games, against `opponent`: slot `game * size + seat` is one fighter.

    The fallen keep their slots, may only wait, and share the team's reward, so a game's slots all end together.
    """

    def __init__(
        self,
        scenario: Source | Scenario = "skirmish",
        games: int = 64,
        opponent: BotSpec | Sequence[BotSpec] = "hunter",
        *,
        team: int | str = 0,
        shaping: float = 0.0,
        compiled: bool = True,
    ) -> None:
        super().__init__([OneTeam(scenario, games, opponent=opponent, team=team, shaping=shaping, compiled=compiled)])

    def step_wait(self) -> VecEnvStepReturn:
        (group,), (actions,) = self.groups, self._actions
        frame, last = group.step_keeping_last(actions)
        kinds = (frame.flags[IS_ALIVE] + 2 * frame.flags[WAS_MASKED]).ravel()
        infos: list[dict[str, Any]] = list(map(dict.copy, _INFOS[kinds].tolist()))
        for place, game in enumerate(np.flatnonzero(frame.outcomes != ONGOING).tolist()):
            ending = {
                "TimeLimit.truncated": bool(frame.flags[TRUNCATED, game, 0]),
                "is_success": bool(frame.outcomes[game] == group.team),
            }
            for seat in range(group.size):
                final = {key: array[place, seat] for key, array in last.items()}
                infos[game * group.size + seat].update(ending, terminal_observation=final)
        return self._transition([frame], infos)

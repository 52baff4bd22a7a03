"""Stable-Baselines3 environments with one slot for each of a team's fighters in each game."""

import itertools
from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from kq_env.api.bots import Opponents
from kq_env.api.engine import Frame, Seed, game_seeds, whole_number
from kq_env.api.forms import rows_of
from kq_env.api.games import episodes_of
from kq_env.api.interface import Interface
from kq_env.api.one_team import OneTeam
from kq_env.api.options import Options, known_options
from kq_env.api.snapshots import Snapshot
from kq_env.api.spaces import action_space
from kq_env.api.tasks import Playable
from kq_env.api.team import Observations
from kq_env.api.viewer import Viewer
from kq_env.arena.dice import MAX_SEED
from kq_env.arena.kernels import IS_ALIVE, TERMINATED, TRUNCATED, WAS_MASKED
from kq_env.arena.state import ONGOING
from kq_env.errors import KillQuestError


class OneTeamVecEnv(VecEnv):
    """Groups of games of one ruleset, side by side. Slots run by group, then game, then seat."""

    def __init__(self, groups: Sequence[OneTeam]) -> None:
        self.groups, self.ruleset, self.render_mode = groups, groups[0].ruleset, groups[0].viewer.mode
        self.team_sizes = np.concatenate([np.full(len(group.engine.games), group.size) for group in groups])
        self._seed: int | None = None
        self.observations: Observations = {}  # the latest, as bytes
        super().__init__(int(self.team_sizes.sum()), groups[0].form.space, action_space(self.ruleset))

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next reset. Games get unrelated seeds, so runs with neighbouring seeds share none."""
        self._seed = None if seed is None else whole_number("seed", seed, 0, MAX_SEED)
        return [self._seed] * self.num_envs

    def reset(self) -> Any:
        seeds: list[Any] = [None] * len(self.groups)
        if self._seed is not None:
            ends = np.cumsum([len(group.engine.games) for group in self.groups])
            seeds, self._seed = np.split(game_seeds(self._seed, ends[-1]), ends[:-1]), None
        return self._observed([group.reset(seed) for group, seed in zip(self.groups, seeds, strict=True)])

    def step_async(self, actions: NDArray[Any]) -> None:
        if np.shape(actions) != (self.num_envs,):
            raise KillQuestError(f"actions must have shape {(self.num_envs,)}, not {np.shape(actions)}")
        actions, self._actions = np.asarray(actions), []
        for group in self.groups:
            slots = len(group.engine.games) * group.size
            self._actions.append(actions[:slots].reshape(-1, group.size))
            actions = actions[slots:]

    def _observed(self, frames: Sequence[Frame]) -> Any:
        keys = frames[0].observations
        self.observations = {key: _by_slot([frame.observations[key] for frame in frames]) for key in keys}
        return self.groups[0].form(self.observations)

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


class TeamVecEnv(Interface, OneTeamVecEnv):
    """A Stable-Baselines3 `VecEnv` for one team in many games: slot `game * size + seat` is one fighter.

    Dead fighters keep their slots and may only wait, so a game's slots all end together. Each info has `alive` and
    `masked`. An episode's last also has `episode`, `outcome`, `is_success`, `terminal_observation`,
    `TimeLimit.truncated` and the fighter's totals, such as `episode_kills`. `state()`, `outcome`, `tallies` and
    `totals` have a row for each game.

    Args:
        scenario: A built-in scenario's or task's name, the path of a TOML file, or a `Scenario`.
        games: How many games run at once.
        opponent: The bot that plays every other team, a weighted mix, or a list with one for each. By default it is
            the task's, or `hunter`.
        threads: How many threads share the games. It changes no result.
        **options: Any of `Options`. Stable-Baselines3 does not scale inputs, so choose a `form` such as "compact".
    """

    core: OneTeam

    @known_options
    def __init__(
        self,
        scenario: Playable = "skirmish",
        games: int = 64,
        opponent: Opponents | None = None,
        *,
        threads: int = 1,
        **options: Unpack[Options],
    ) -> None:
        self.core = OneTeam(scenario, games, opponent=opponent, threads=threads, **options)
        super().__init__([self.core])
        self.agents = list(self.core.agents)

    def step_wait(self) -> VecEnvStepReturn:
        core, (actions,) = self.core, self._actions
        frame, last = core.step_keeping_last(actions)
        kinds = (frame.flags[IS_ALIVE] + 2 * frame.flags[WAS_MASKED]).ravel()
        infos: list[dict[str, Any]] = list(map(dict.copy, _INFOS[kinds].tolist()))
        if len(last["grid"]):
            self._close_episodes(frame, last, infos)
        return self._transition([frame], infos)

    def _close_episodes(self, frame: Frame, last: Observations, infos: list[dict[str, Any]]) -> None:
        core, ended = self.core, np.flatnonzero(frame.outcomes != ONGOING)
        finals = rows_of(core.form({key: _by_slot([array]) for key, array in last.items()}))
        fighters = zip(episodes_of(_by_slot([frame.totals[ended]])), finals, strict=True)
        for game in ended.tolist():
            outcome, truncated = frame.outcomes.item(game), frame.flags.item(TRUNCATED, game, 0)
            ending = {"TimeLimit.truncated": truncated, "is_success": outcome == core.team, "outcome": outcome}
            for info in infos[game * core.size : (game + 1) * core.size]:
                totals, final = next(fighters)
                episode = {"r": totals["episode_return"], "l": totals["episode_length"]}
                info.update(ending | totals, episode=episode, terminal_observation=final)

    def restore(self, snapshot: Snapshot, seed: Seed = None, *, redraw: int | str | None = None) -> Any:
        """Go back to a `snapshot()`, and return the observations. The arguments are those of `Batch.restore`."""
        return self._observed([self.core.restore(snapshot, seed, redraw)])

    def render(self, mode: str | None = None) -> Any:
        """Draw the first game, in `render_mode` unless `mode` is given."""
        return Viewer(self.engine, mode or self.render_mode, self.core.render_team).render(0)

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        """A picture of each game."""
        viewer = Viewer(self.engine, "rgb_array", self.core.render_team)
        return [viewer.render(game) for game in range(len(self.engine.games))]

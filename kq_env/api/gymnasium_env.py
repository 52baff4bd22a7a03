"""The Gymnasium interfaces: one agent controls a whole team, and bots play the others."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from kq_env.api.bots import Opponents
from kq_env.api.engine import MAX_CYCLES, PLAY, RESTART_ENDED, Frame, Seed, whole_number
from kq_env.api.forms import rows_of
from kq_env.api.games import EPISODE_KEYS
from kq_env.api.interface import Interface
from kq_env.api.one_team import OneTeam
from kq_env.api.options import Options, known_options
from kq_env.api.single_game import Page, SingleGame
from kq_env.api.snapshots import Snapshot, restore_snapshot
from kq_env.api.spaces import action_space
from kq_env.api.tasks import Playable
from kq_env.api.viewer import RENDER_FPS, RENDER_MODES
from kq_env.arena.rewards import RETURN, SHARING
from kq_env.arena.state import ONGOING
from kq_env.errors import KillQuestError, match_name

Info = dict[str, Any]
Array = NDArray[Any]
_AUTORESET_MODES = {mode.value: mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)}


class _Learner(OneTeam):
    """The agent is the whole team, so its reward is the team's at any `reward_sharing`."""

    spare_observations = 3  # a batched space's bounds, and their flags

    def __init__(self, scenario: Playable, games: int, **options: Any) -> None:
        super().__init__(scenario, games, **options)
        self.engine.terms[SHARING] = 1


def _team_spaces(one_team: OneTeam) -> tuple[Any, Any]:
    return batch_space(one_team.form.space, one_team.size), batch_space(action_space(one_team.ruleset), one_team.size)


def _info(one_team: OneTeam) -> dict[str, Array]:
    frame = one_team.frame
    info = {"alive": frame.flags[0].copy(), "masked": frame.flags[1].copy(), "outcome": frame.outcomes.astype(np.int64)}
    return {**info, "action_mask": frame.observations["action_mask"].copy()} if one_team.form.mask_in_info else info


class GymnasiumEnv(Interface, gymnasium.Env[Any, Any]):
    """A single-agent environment in which the agent controls one team: `gymnasium.make("kq_env:KillQuest-v0")`.

    Observations have a row for each of the team's fighters, and the action space is `MultiDiscrete`, with an action
    for each. The info holds `alive` and `masked`, a flag for each fighter, and `outcome`. The last also holds
    `is_success` and the team's totals, such as `episode_return` and `episode_kills`.

    Args:
        scenario: A built-in scenario's name, the path of a TOML file, or a `Scenario`.
        opponent: The bot that plays every team but `team`, or a list with one for each. See `load_bot`. The default
            is "hunter".
        mask_in_info: Move `action_mask` from the observation to the info.
        **options: Those of every interface: see `Options`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012
    _games = 0

    @known_options
    def __init__(
        self,
        scenario: Playable = "skirmish",
        opponent: Opponents | None = None,
        *,
        mask_in_info: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self.core = self.one_team = _Learner(scenario, 1, opponent=opponent, mask_in_info=mask_in_info, **options)
        self.observation_space, self.action_space = _team_spaces(self.one_team)
        self.render_mode = self.core.viewer.mode
        self._single, self._over = SingleGame(self.core), False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start an episode, and return the observation and the info. `options` is ignored."""
        self.engine.abandon(seed)
        super().reset(seed=None if seed is None else int(seed))
        return self._report(self._single.advance(RESTART_ENDED))

    def restore(
        self, snapshot: Snapshot, seed: int | None = None, *, redraw: int | str | None = None
    ) -> tuple[Any, Info]:
        """Go back to a `snapshot()`, and return the observation and the info. The arguments are as for `Batch`."""
        restore_snapshot(self.engine, snapshot, seed, redraw)
        report = self._report(self._single.advance(0))
        self._over = bool(self.engine.games["outcome"][0] != ONGOING)
        return report

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Play an action for each of the team's fighters, together with the opponents' actions.

        Returns:
            The observation, the team's reward, terminated, truncated and the info.
        """
        if self._over:
            raise KillQuestError("the game is over: call reset()")
        core, single = self.core, self._single
        single.actions[:, core.seats] = core.engine.checked_actions([action], core.size)
        observation, info = self._report(single.advance(PLAY))
        terminated = truncated = False
        if self._over:
            info |= core.episode(0) | {"is_success": self.outcome == self.one_team.team}
            terminated, truncated = core.frame.flags[2:, 0, 0].tolist()
        return observation, core.frame.rewards.item(0), terminated, truncated, info

    def _report(self, page: Page) -> tuple[Any, Info]:
        form, frame = self.core.form, self.core.frame
        self._masks, self._over = page.masks.copy(), frame.outcomes.item() != ONGOING
        if self.render_mode == "human":
            self.render()
        info = {"alive": frame.flags[0, 0].copy(), "masked": frame.flags[1, 0].copy()}
        info["outcome"] = np.int64(frame.outcomes.item())
        if form.mask_in_info:
            info["action_mask"] = page.masks.copy()
        return page.observations if form.name == "flat" else page.observations.copy(), info

    def action_masks(self) -> NDArray[np.bool_]:
        """The fighters' action masks joined into one vector, as sb3-contrib's MaskablePPO reads them."""
        self.one_team.engine.require_reset()
        return np.array(self._masks, np.bool_).ravel()

    def render(self) -> Any:
        """The game as text or pixels, according to `render_mode`."""
        return self.core.viewer.render()


class GymnasiumVectorEnv(Interface, VectorEnv[Any, Any, Array]):
    """Many `GymnasiumEnv` games in one native batch: `gymnasium.make_vec("kq_env:KillQuest-v0", num_envs)`.

    It takes the arguments of `GymnasiumEnv`, and these.

    Args:
        num_envs: How many games run at once, up to 65,536.
        autoreset_mode: `NEXT_STEP`, or `SAME_STEP`, which puts `final_obs` and `final_info` in the info.
        max_episode_steps: Gymnasium's name for `max_cycles`. If both are given, the lower applies.
        threads: How many threads share the games. It changes no result.
    """

    metadata = {**GymnasiumEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    @known_options
    def __init__(
        self,
        num_envs: int = 1,
        scenario: Playable = "skirmish",
        opponent: Opponents | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        threads: int = 1,
        mask_in_info: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self.core = self.one_team = core = _Learner(
            scenario, num_envs, opponent=opponent, threads=threads, mask_in_info=mask_in_info, **options
        )
        if max_episode_steps not in (None, -1):  # to Gymnasium, -1 is no limit
            limit = whole_number("max_episode_steps", max_episode_steps, 1, MAX_CYCLES)
            self.max_cycles = min(limit, self.max_cycles or limit)
        self.num_envs = len(core.engine.games)
        self.single_observation_space, self.single_action_space = _team_spaces(core)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        mode = match_name("autoreset_mode", str(getattr(autoreset_mode, "value", autoreset_mode)), _AUTORESET_MODES)
        self.metadata = {**self.metadata, "autoreset_mode": _AUTORESET_MODES[mode]}
        self.render_mode = self.core.viewer.mode

    def reset(self, *, seed: Seed = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start an episode in every game, from one seed or a list with one each. Return observations and infos."""
        if options and "reset_mask" in options:
            raise KillQuestError("reset_mask: games restart by themselves; for this, use vectorization_mode='sync'")
        frame = self.one_team.reset(seed)
        super().reset(seed=None if seed is None else int(self.one_team.engine.games["seed"][0]))
        return self._report(frame)

    def restore(self, snapshot: Snapshot, seed: Seed = None, *, redraw: int | str | None = None) -> tuple[Any, Info]:
        """Go back to a `snapshot()`, and return observations and infos. The arguments are as for `Batch`."""
        return self._report(self.core.restore(snapshot, seed, redraw))

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, Info]:
        """Play actions `[num_envs, fighters]`. Return observations, rewards, terminated, truncated and infos."""
        frame = self.core.step(actions, RESTART_ENDED | PLAY)
        ended, endings = frame.outcomes != ONGOING, {}
        if ended.any():
            endings = self._episodes(frame, ended)
            if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP:
                endings = self._restart(frame, ended, endings)
        observations, info = self._report(frame)
        if "final_obs" in endings:  # the rest of the info is the new games'
            info["masked"][ended], info["outcome"][ended] = False, ONGOING
        info |= endings
        return observations, frame.rewards[:, 0].copy(), *frame.flags[2:, :, 0].copy(), info  # type: ignore[return-value]

    def _episodes(self, frame: Frame, ended: Array) -> Info:
        totals = np.zeros((len(EPISODE_KEYS), self.num_envs))
        totals[:, ended] = self.core.team_totals(ended).T
        info = dict(zip(EPISODE_KEYS, totals.astype(np.int64), strict=True))
        info |= {"episode_return": totals[RETURN], "is_success": frame.outcomes == self.one_team.team}
        return self._marked(info, ended)

    def _restart(self, frame: Frame, ended: Array, episodes: Info) -> Info:
        """Restart the games that ended, and describe their ends as Gymnasium's own vector environments do."""
        final_info = self._marked(_info(self.one_team), ended) | episodes
        last = self.engine.restart_ended(frame, team=self.one_team.team)
        final_obs = np.full(self.num_envs, None, object)
        for game, observation in zip(np.flatnonzero(ended), rows_of(self.core.form(last)), strict=True):
            final_obs[game] = observation
        return self._marked({"final_obs": final_obs, "final_info": final_info}, ended)

    def _report(self, frame: Frame) -> tuple[Any, Info]:
        if self.render_mode == "human":
            self.core.viewer.render()
        return self.core.form(frame.observations), self._marked(_info(self.one_team), np.ones(self.num_envs, np.bool_))

    @staticmethod
    def _marked(info: Info, present: Array) -> Info:
        return info | {f"_{key}": present.copy() for key in info}

    def render(self) -> Any:
        """A tuple with each game as text or pixels, or None if there is no `render_mode`."""
        if self.render_mode is None:
            return None
        return tuple(self.core.viewer.render(game) for game in range(self.num_envs))

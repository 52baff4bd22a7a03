"""The Gymnasium interfaces: one agent controls a whole team, and bots play the others."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from kq_env.api.bots import BotSpec
from kq_env.api.capacity import bytes_per_game, require_memory
from kq_env.api.engine import MAX_CYCLES, MAX_GAMES, PLAY, RESTART_ENDED, Frame, Seed, whole_number
from kq_env.api.forms import Form
from kq_env.api.names import Names
from kq_env.api.one_team import OneTeam
from kq_env.api.options import known_options
from kq_env.api.spaces import action_space
from kq_env.api.team import team_number
from kq_env.api.viewer import RENDER_FPS, RENDER_MODES, Viewer
from kq_env.arena.state import ONGOING
from kq_env.errors import KillQuestError, match_name
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source

Info = dict[str, Any]
Array = NDArray[Any]
_AUTORESET_MODES = {mode.value: mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)}


def _team_spaces(one_team: OneTeam, form: Form) -> tuple[Any, Any]:
    return batch_space(form.space, one_team.size), batch_space(action_space(one_team.ruleset), one_team.size)


def _require_memory(scenario: Scenario, games: int, team: int | str, form: Form) -> None:
    """Beside the games, a vector environment holds two steps' observations in its form, and its space's bounds."""
    parts = form.space.values() if isinstance(form.space, gymnasium.spaces.Dict) else [form.space]
    fighter = sum(4 * part.low.nbytes + 2 * part.low.size for part in parts)  # type: ignore[union-attr]
    size = scenario.sizes[team_number(scenario.teams, team)]
    require_memory(whole_number("games", games, 1, MAX_GAMES), bytes_per_game(scenario) + size * fighter)


def _step_limit(max_cycles: int | None) -> int | None:
    return None if max_cycles is None else whole_number("max_cycles", max_cycles, 1, MAX_CYCLES)


def _play(one_team: OneTeam, actions: Any, orders: int, max_cycles: int | None) -> Frame:
    frame = one_team.step(actions, orders)
    if max_cycles is not None:
        one_team.engine.cut_short(frame, max_cycles)
    return frame


def _info(frame: Frame, form: Form) -> dict[str, Array]:
    info = {"alive": frame.flags[0].copy(), "masked": frame.flags[1].copy(), "outcome": frame.outcomes.astype(np.int64)}
    return {**info, "action_mask": frame.observations["action_mask"].copy()} if form.name == "flat" else info


def _row(arrays: dict[str, Array], index: int) -> dict[str, Any]:
    return {key: array[index] for key, array in arrays.items()}


class GymnasiumEnv(gymnasium.Env[Any, Any]):
    """A single-agent environment in which the agent controls one team: `gymnasium.make("kq_env:KillQuest-v0")`.

    Observations have a row for each of the team's fighters, and the action space is `MultiDiscrete`, with an action
    for each. The info holds `alive` and `masked`, a flag for each fighter, and `outcome`.

    Args:
        scenario: A built-in scenario's name, the path of a TOML file, or a `Scenario`.
        opponent: The bot that plays every other team, or a list with one for each. See `load_bot`.
        team: The learner's team, by colour or number.
        max_cycles: Truncate an episode after this many steps, if the scenario's last round has not come first.
        shaping: The weight of a potential-based shaping reward, which cancels over each episode. 0 turns it off.
        form: The observation format: "bytes", "floats", "flat" or "rllib".
        render_mode: "ansi", "rgb_array", "human" or None.
        render_team: Draw only what this team knows. None draws everything.
        compiled: False runs the same rules as plain Python, hundreds of times slower, for a debugger.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    @known_options
    def __init__(
        self,
        scenario: Source | Scenario = "skirmish",
        opponent: BotSpec | Sequence[BotSpec] = "hunter",
        *,
        team: int | str = "red",
        max_cycles: int | None = None,
        shaping: float = 0.0,
        form: str = "bytes",
        render_mode: str | None = None,
        render_team: int | str | None = None,
        compiled: bool = True,
    ) -> None:
        self._max_cycles = _step_limit(max_cycles)
        self.one_team = OneTeam(scenario, 1, opponent=opponent, team=team, shaping=shaping, compiled=compiled)
        self.names, self._form = Names(self.one_team.ruleset), Form(self.one_team.ruleset, form)
        self.observation_space, self.action_space = _team_spaces(self.one_team, self._form)
        self._viewer = Viewer(self.one_team.engine, render_mode, render_team)
        self.render_mode = self._viewer.mode
        self._over = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start an episode, and return the observation and the info. `options` is ignored."""
        frame = self.one_team.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        return self._report(frame)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Play an action for each of the team's fighters, together with the opponents' actions.

        Returns:
            The observation, the team's reward, terminated, truncated and the info.
        """
        if self._over:
            raise KillQuestError("the game is over: call reset()")
        frame = _play(self.one_team, [action], PLAY, self._max_cycles)
        observation, info = self._report(frame)
        terminated, truncated = frame.flags[2:, 0, 0].tolist()
        return observation, float(frame.rewards[0, 0]), terminated, truncated, info

    def _report(self, frame: Frame) -> tuple[Any, Info]:
        self._masks = frame.observations["action_mask"].astype(np.bool_)
        self._over = bool(frame.outcomes[0] != ONGOING)
        if self.render_mode == "human":
            self.render()
        return self._form(_row(frame.observations, 0)), _row(_info(frame, self._form), 0)

    def action_masks(self) -> NDArray[np.bool_]:
        """The fighters' action masks joined into one vector, as sb3-contrib's MaskablePPO reads them."""
        self.one_team.engine.require_reset()
        return self._masks.flatten()

    def render(self) -> Any:
        """The game as text or pixels, according to `render_mode`."""
        return self._viewer.render()


class GymnasiumVectorEnv(VectorEnv[Any, Any, Array]):
    """Many `GymnasiumEnv` games in one native batch: `gymnasium.make_vec("kq_env:KillQuest-v0", num_envs)`.

    It takes the arguments of `GymnasiumEnv`, and these.

    Args:
        num_envs: How many games run at once, up to 65,536.
        autoreset_mode: `NEXT_STEP`, or `SAME_STEP`, which puts `final_obs` and `final_info` in the info.
    """

    metadata = {**GymnasiumEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    @known_options
    def __init__(
        self,
        num_envs: int = 1,
        scenario: Source | Scenario = "skirmish",
        opponent: BotSpec | Sequence[BotSpec] = "hunter",
        *,
        team: int | str = "red",
        max_cycles: int | None = None,
        shaping: float = 0.0,
        form: str = "bytes",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        render_team: int | str | None = None,
        compiled: bool = True,
    ) -> None:
        scenario, self._max_cycles = load_scenario(scenario), _step_limit(max_cycles)
        self.names, self._form = Names(scenario.ruleset), Form(scenario.ruleset, form)
        _require_memory(scenario, num_envs, team, self._form)
        self.one_team = OneTeam(scenario, num_envs, opponent=opponent, team=team, shaping=shaping, compiled=compiled)
        self.num_envs = len(self.one_team.engine.games)
        self.single_observation_space, self.single_action_space = _team_spaces(self.one_team, self._form)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        mode = match_name("autoreset_mode", str(getattr(autoreset_mode, "value", autoreset_mode)), _AUTORESET_MODES)
        self.metadata = {**self.metadata, "autoreset_mode": _AUTORESET_MODES[mode]}
        self._viewer = Viewer(self.one_team.engine, render_mode, render_team)
        self.render_mode = self._viewer.mode

    def reset(self, *, seed: Seed = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start an episode in every game, from one seed or a list with one each. Return observations and infos."""
        if options and "reset_mask" in options:
            raise KillQuestError("reset_mask: games restart by themselves; for this, use vectorization_mode='sync'")
        frame = self.one_team.reset(seed)
        super().reset(seed=None if seed is None else int(self.one_team.engine.games["seed"][0]))
        return self._report(frame)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, Info]:
        """Play actions `[num_envs, fighters]`. Return observations, rewards, terminated, truncated and infos."""
        if self.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP:
            frame = _play(self.one_team, actions, RESTART_ENDED | PLAY, self._max_cycles)
            observations, info = self._report(frame)
        else:
            frame = _play(self.one_team, actions, PLAY, self._max_cycles)
            endings = self._restart(frame)
            observations, info = self._report(frame)
            info |= endings
        return observations, frame.rewards[:, 0].copy(), *frame.flags[2:, :, 0].copy(), info  # type: ignore[return-value]

    def _restart(self, frame: Frame) -> Info:
        """Restart the games that ended, and describe their ends as Gymnasium's own vector environments do."""
        ended = frame.outcomes != ONGOING
        if not ended.any():
            return {}
        final_info = self._marked(_info(frame, self._form), ended)
        last = self.one_team.engine.restart_ended(frame, team=self.one_team.team)
        frame.flags[1, ended], frame.outcomes[ended] = False, ONGOING
        final_obs = np.full(self.num_envs, None, object)
        for row, game in enumerate(np.flatnonzero(ended)):
            final_obs[game] = self._form(_row(last, row))
        return self._marked({"final_obs": final_obs, "final_info": final_info}, ended)

    def _report(self, frame: Frame) -> tuple[Any, Info]:
        if self.render_mode == "human":
            self._viewer.render()
        info = _info(frame, self._form)
        return self._form(frame.observations), self._marked(info, np.ones(self.num_envs, np.bool_))

    @staticmethod
    def _marked(info: Info, present: Array) -> Info:
        return info | {f"_{key}": present.copy() for key in info}

    def render(self) -> Any:
        """A tuple with each game as text or pixels, or None if there is no `render_mode`."""
        if self.render_mode is None:
            return None
        return tuple(self._viewer.render(game) for game in range(self.num_envs))

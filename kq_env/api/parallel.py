"""PettingZoo's parallel interface: one game, in which every fighter is an agent."""

import copy
import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from kq_env.api.engine import MAX_CYCLES, PLAY, RESTART_ENDED, Engine, whole_number
from kq_env.api.forms import Form
from kq_env.api.global_state import global_state_of
from kq_env.api.names import Names
from kq_env.api.options import known_options
from kq_env.api.single_game import ByAgent, Report, SingleGame
from kq_env.api.spaces import action_space
from kq_env.api.viewer import RENDER_FPS, RENDER_MODES, Viewer
from kq_env.arena.actions import WAIT
from kq_env.arena.state import ABSENT, ONGOING, UNDECIDED
from kq_env.errors import KillQuestError, unknown
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source


class KillQuestEnv(ParallelEnv):  # type: ignore[misc]
    """A PettingZoo `ParallelEnv`, also named `kq_env.parallel_env`. Every fighter of every team is an agent.

    Agents are named `red_0`, `red_1`, `blue_0` and so on. A dead fighter stays in `agents` until the episode ends,
    observes zeros, may only wait, and shares its team's reward.

    Args:
        scenario: A built-in scenario's name, the path of a TOML file, or a `Scenario`.
        max_cycles: Truncate an episode after this many steps, if the scenario's last round has not come first.
        shaping: The weight of a potential-based shaping reward, which cancels over each episode. 0 turns it off.
        form: The observation format: "bytes", "floats", "flat" or "rllib".
        remove_fallen: Terminate each agent as it dies or leaves the map. If the episode goes on, its return is -1.
        mask_in_info: Put `action_mask` in each agent's info too.
        render_mode: "ansi", "rgb_array", "human" or None.
        render_team: Draw only what this team knows. None draws everything.
        compiled: False runs the same rules as plain Python, hundreds of times slower, for a debugger.

    Attributes:
        names: Looks up actions and observation fields by name.
        outcome: The winning team's number, or -1 for a draw, -2 if truncated and -3 while the episode goes on.
    """

    metadata = {"name": "killquest_v0", "render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    @known_options
    def __init__(
        self,
        scenario: Source | Scenario = "skirmish",
        *,
        max_cycles: int | None = None,
        shaping: float = 0.0,
        form: str = "bytes",
        remove_fallen: bool = False,
        mask_in_info: bool = False,
        render_mode: str | None = None,
        render_team: int | str | None = None,
        compiled: bool = True,
    ) -> None:
        self.scenario = load_scenario(scenario)
        self.engine = Engine(self.scenario, 1, shaping=shaping, compiled=compiled)
        self.names, self._form = Names(self.scenario.ruleset), Form(self.scenario.ruleset, form)
        self.possible_agents = list(self.scenario.agents)
        self.agents: list[str] = []
        self.observation_spaces = dict.fromkeys(self.possible_agents, self._form.space)
        self.action_spaces = {agent: action_space(self.scenario.ruleset) for agent in self.possible_agents}
        self.max_cycles, self.outcome = max_cycles, ONGOING
        self._viewer = Viewer(self.engine, render_mode, render_team)
        self.render_mode = self._viewer.mode
        self._remove_fallen = remove_fallen
        self._mask_in_info = mask_in_info or self._form.name == "flat"
        self._plain = not (remove_fallen or mask_in_info or self._form.name != "bytes" or self.render_mode == "human")
        self._single = SingleGame(self.engine)
        self._cycles = 0

    @property
    def max_cycles(self) -> int | None:
        """Steps after which a game is truncated, if its scenario's last round has not come first."""
        return None if self._last_cycle == MAX_CYCLES else self._last_cycle

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self._last_cycle = MAX_CYCLES if limit is None else whole_number("max_cycles", limit, 1, MAX_CYCLES)

    def observation_space(self, agent: str) -> Any:
        """The agent's observation space. It is the same for every agent and scenario of a ruleset."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """The agent's `Discrete` action space. It is the same for every agent and scenario of a ruleset."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        """Start an episode, with a new map and new teams unless the scenario fixes them.

        Args:
            seed: From 0 to 2^63 - 1. Without one, the next seed follows from the last, or is random the first time.
            options: Ignored.

        Returns:
            Observations and infos, each a dict by agent.
        """
        self.engine.abandon(seed)
        observations, _, _, _, infos = self._single.advance(RESTART_ENDED)
        self.agents, self.outcome, self._cycles = self.possible_agents[:], ONGOING, 0
        if not self._plain:
            self._dress(observations, infos)
        return observations, infos

    def step(self, actions: Mapping[str, Any]) -> Report:
        """Play every agent's action at once.

        Args:
            actions: An action for each living agent. One that the action mask forbids counts as waiting.

        Returns:
            Observations, rewards, terminations, truncations and infos, each a dict by agent. An info holds `alive`,
                and `masked`, which says whether the action was forbidden.

        Raises:
            KillQuestError: If an action is missing or outside the action space. The game does not change.
        """
        if not self.agents:
            self.engine.require_reset()
            return {}, {}, {}, {}, {}
        single = self._single
        if not single.declare(actions):
            single.declare(self._checked(actions))
        report = single.advance(PLAY)
        self._cycles += 1
        if self._plain and single.outcome == ONGOING and self._cycles < self._last_cycle:
            return report
        return self._finish_step(*report)

    def checked_action(self, agent: str, action: Any) -> int:
        """Validate an agent's action and return it as an int. Any action of a dead agent becomes waiting."""
        if not self._single.is_alive(agent):
            return WAIT
        return whole_number(f"the action of {agent}", action, 0, len(self.names.actions) - 1)

    def _checked(self, actions: Any) -> dict[str, int]:
        if not isinstance(actions, Mapping):
            raise KillQuestError(f"actions must be a dict from agent to action, not {type(actions).__name__}")
        for agent in actions.keys() - self.action_spaces.keys():
            raise KillQuestError(unknown("agent", str(agent), self.possible_agents))
        for agent in self.agents:
            if agent not in actions and self._single.is_alive(agent):
                raise KillQuestError(f"no action for {agent}, who is alive; action {WAIT} waits")
        return {agent: self.checked_action(agent, actions.get(agent, WAIT)) for agent in self.possible_agents}

    def _finish_step(
        self, observations: ByAgent, rewards: ByAgent, terminations: ByAgent, truncations: ByAgent, infos: ByAgent
    ) -> Report:
        listed, self.outcome = self.agents, self._single.outcome
        if self.outcome == ONGOING and self._cycles >= self._last_cycle:
            self.outcome, truncations = UNDECIDED, dict.fromkeys(truncations, True)
            self._settle(rewards, listed, 0)
        if self.outcome != ONGOING:  # all finish alike, as RLlib needs
            self.agents = []
        elif self._remove_fallen:
            terminations = {agent: not info["alive"] for agent, info in infos.items()}
            self.agents = [agent for agent in listed if not terminations[agent]]
            # They leave before the result is known. Anything better than a loss would pay the losers to fall.
            self._settle(rewards, [agent for agent in listed if terminations[agent]], -1)
        report = observations, rewards, terminations, truncations, infos
        if self._remove_fallen:
            for part in report:
                for agent in part.keys() - listed:
                    del part[agent]
        if not self._plain:
            self._dress(observations, infos)
        return report

    def _settle(self, rewards: ByAgent, leaving: list[str], result: int) -> None:
        """Take back the shaping of agents who leave a game in mid-play, so that their rewards add up to `result`."""
        for agent in leaving:
            seat = self.possible_agents.index(agent)
            seated = self.engine.game().world.fighters[seat].status != ABSENT
            rewards[agent] += result * seated - self._single.potentials.item(seat)

    def _dress(self, observations: ByAgent, infos: ByAgent) -> None:
        """Convert observations to the chosen form, add masks to the infos, and render for a human."""
        for agent, observation in observations.items():
            if self._mask_in_info:
                infos[agent]["action_mask"] = observation["action_mask"]
            observations[agent] = self._form(observation)
        if self.render_mode == "human":
            self.render()

    @functools.cached_property
    def state_space(self) -> Any:
        """The bounds of `state()`."""
        return copy.deepcopy(global_state_of(self.scenario).space)

    def state(self) -> NDArray[np.float32]:
        """The global state for a centralised critic, with nothing hidden: one vector, from -1 to 1."""
        self.engine.require_reset()
        state: NDArray[np.float32] = global_state_of(self.scenario).read(self.engine)[0]
        return state

    @property
    def state_fields(self) -> list[str]:
        """The name of each number in `state()`, in order."""
        return list(global_state_of(self.scenario).fields)

    def render(self) -> Any:
        """The game as text or pixels, according to `render_mode`."""
        return self._viewer.render()


parallel_env = KillQuestEnv

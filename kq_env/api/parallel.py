"""PettingZoo's parallel interface: one game, in which every fighter is an agent."""

from collections.abc import Mapping
from typing import Any, Unpack

from pettingzoo import ParallelEnv

from kq_env.api.bots import Opponents
from kq_env.api.by_agent import ByAgent, GameByAgent, Report
from kq_env.api.engine import PLAY, RESTART_ENDED, whole_number
from kq_env.api.games import EPISODE_KEYS, Games, episodes_of
from kq_env.api.interface import Interface
from kq_env.api.options import Options, known_options
from kq_env.api.snapshots import Snapshot, restore_snapshot
from kq_env.api.spaces import action_space
from kq_env.api.tasks import Playable
from kq_env.api.viewer import RENDER_FPS, RENDER_MODES
from kq_env.arena.actions import WAIT
from kq_env.arena.rewards import RETURN, steps_played, write_totals
from kq_env.arena.state import ABSENT, ONGOING
from kq_env.arena.tallies import LOSS
from kq_env.errors import KillQuestError, unknown

_NO_EPISODE = dict.fromkeys(EPISODE_KEYS, 0) | {"episode_return": 0.0}


class KillQuestEnv(Interface, ParallelEnv):  # type: ignore[misc]
    """A PettingZoo `ParallelEnv`, also named `kq_env.parallel_env`. Each fighter that no bot plays is an agent.

    Agents are named `red_0`, `red_1`, `blue_0` and so on. A dead fighter stays in `agents` until the episode ends,
    observes zeros, may only wait, and shares its team's reward.

    Args:
        scenario: A built-in scenario's name, the path of a TOML file, or a `Scenario`.
        opponent: The bot that plays every team but `team`, or a list with one for each. See `load_bot`. Without one,
            the fighters of every team are agents.
        remove_fallen: Terminate each agent as it dies or leaves the map. If the episode goes on, it counts as a loss.
        mask_in_info: Move `action_mask` from each agent's observation to its info, as AgileRL needs.
        **options: Those of every interface: see `Options`.
    """

    metadata = {"name": "killquest_v0", "render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012
    _games = 0

    @known_options
    def __init__(
        self,
        scenario: Playable = "skirmish",
        opponent: Opponents | None = None,
        *,
        remove_fallen: bool = False,
        mask_in_info: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self.core = core = Games(scenario, 1, opponent=opponent, mask_in_info=mask_in_info, **options)
        self.possible_agents = list(core.agents)
        self.agents: list[str] = []
        self.observation_spaces = dict.fromkeys(self.possible_agents, core.form.space)
        self.action_spaces = {agent: action_space(core.ruleset) for agent in self.possible_agents}
        self.render_mode = core.viewer.mode
        self._remove_fallen = remove_fallen
        self._plain = not (remove_fallen or self.render_mode == "human")
        self._single = GameByAgent(core)
        self._episodes: ByAgent = {}  # the statistics of the agents who have finished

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
            Observations and infos, each a dict by agent. The infos already hold the keys of an episode's last info, as
                TorchRL needs. They are zeros, except that an unseeded reset repeats those of an episode that has just
                ended, for the wrappers that reset by themselves and keep only this info.
        """
        self.engine.abandon(seed)
        observations, _, _, _, infos = self._single.report(RESTART_ENDED)
        last = self._episodes if seed is None and not self.agents else {}
        for agent, info in infos.items():
            info |= last.get(agent, _NO_EPISODE)
        self.agents, self._episodes = self.possible_agents[:], {}
        self._show()
        return observations, infos

    def restore(
        self, snapshot: Snapshot, seed: int | None = None, *, redraw: int | str | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Go back to a `snapshot()`. The same actions then play out the same way, unless there is a seed or a redraw.

        Args:
            snapshot: One game, from any interface to this scenario.
            seed: Gives the game fresh dice.
            redraw: A team. What it has not perceived is drawn afresh, as `planner` does, and so are the dice.

        Returns:
            Observations and infos, each a dict by agent.
        """
        restore_snapshot(self.engine, snapshot, seed, redraw)
        observations, _, _, _, infos = self._single.report(0)
        self.core.frame.outcomes[0] = outcome = self.engine.games["outcome"][0]
        self.core.frame.totals[:] = 0
        listed = [agent for agent, info in infos.items() if info["alive"] or not self._remove_fallen]
        self.agents, self._episodes = listed if outcome == ONGOING else [], {}
        self._show()
        return {agent: observations[agent] for agent in listed}, {agent: infos[agent] for agent in listed}

    def step(self, actions: Mapping[str, Any]) -> Report:
        """Play every agent's action at once.

        Args:
            actions: An action for each living agent. One that the action mask forbids counts as waiting.

        Returns:
            Observations, rewards, terminations, truncations and infos, each a dict by agent. An info holds `alive`,
                and `masked`, which says whether the action was forbidden. An agent's last info also holds its totals,
                such as `episode_return` and `episode_kills`.

        Raises:
            KillQuestError: If an action is missing or outside the action space. The game does not change.
        """
        if not self.agents:
            self.engine.require_reset()
            return {}, {}, {}, {}, {}
        single = self._single
        if not single.declare(actions):
            single.declare(self._checked(actions))
        report = single.report(PLAY)
        if self._plain and single.outcome == ONGOING:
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
        listed, leaving = self.agents, []
        if self._single.outcome != ONGOING:  # all finish alike, as RLlib needs
            leaving = listed
        elif self._remove_fallen:
            terminations = {agent: not info["alive"] for agent, info in infos.items()}
            leaving = [agent for agent in listed if terminations[agent]]
            for agent in leaving:
                rewards[agent] += self._settle(self.possible_agents.index(agent))
        if leaving:
            self.agents = [] if leaving is listed else [agent for agent in listed if agent not in leaving]
            totals = self.core.frame.totals[0]
            if len(leaving) < len(totals):  # the other rows may hold litter
                totals = totals[[self.possible_agents.index(agent) for agent in leaving]]
            for agent, episode in zip(leaving, episodes_of(totals), strict=True):
                self._episodes[agent] = episode
                infos[agent] |= episode
        report = observations, rewards, terminations, truncations, infos
        if self._remove_fallen:
            for part in report:
                for agent in part.keys() - listed:
                    del part[agent]
        self._show()
        return report

    def _settle(self, column: int) -> float:
        """End the episode of an agent who leaves in mid-play: write its totals, and return what it is still owed.

        It leaves before the result is known. Anything better than a loss would pay the losers to fall.
        """
        game, frame, terms = self.engine.game(), self.core.frame, self.engine.terms
        seat, totals = self.core.seats.start + column, frame.totals[0, column]
        write_totals(game, seat, steps_played(game.world), terms, totals)
        totals[LOSS] = game.world.fighters[seat].status != ABSENT
        totals[RETURN] += terms[LOSS] * totals[LOSS]
        return float(terms[LOSS] * totals[LOSS] - frame.potentials[0, column])

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        """The game as text or pixels, according to `render_mode`."""
        return self.core.viewer.render()


parallel_env = KillQuestEnv

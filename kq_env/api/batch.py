"""Many games at once, as arrays. This is the fastest way in."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from kq_env.api import spaces
from kq_env.api.engine import MAX_GAMES, PLAY, RESTART_AT_ONCE, Engine, Frame, Seed, game_seeds, whole_number
from kq_env.api.global_state import global_state_of
from kq_env.api.names import Names
from kq_env.api.options import known_options
from kq_env.api.team import Observations, TeamView, team_number
from kq_env.api.viewer import Viewer
from kq_env.arena.dice import MAX_SEED
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source


class Batch:
    """Arrays are [games, fighters, ...], with fighters in the order of `agents`, and are never overwritten.

    A game that ends restarts in the same step: the rewards and flags are the old game's, and the observations and
    `alive` are the new one's.
    """

    alive: NDArray[np.bool_]  # [games, fighters]
    masked: NDArray[np.bool_]  # [games, fighters]: the last action was not legal, and counted as waiting
    outcomes: NDArray[np.int8]  # [games]: the winning team's number, or DRAW, UNDECIDED or ONGOING
    potentials: NDArray[np.float32]  # [games, fighters]: the shaping paid so far in each game
    final_observations: Observations  # if kept: of the games that ended in the last step, in order

    @known_options
    def __init__(
        self,
        scenario: Source | Scenario = "skirmish",
        games: int = 256,
        seed: Seed = 0,
        threads: int = 1,
        *,
        shaping: float = 0.0,
        keep_final: bool = False,
        compiled: bool = True,
    ) -> None:
        self.scenario = load_scenario(scenario)
        self.games = whole_number("games", games, 1, MAX_GAMES)
        self.agents = list(self.scenario.agents)
        self.names = Names(self.scenario.ruleset)
        self.observation_space = spaces.observation_space(self.scenario.ruleset)
        self.action_space = spaces.action_space(self.scenario.ruleset)
        self.keep_final = keep_final
        self.engine = Engine(self.scenario, self.games, shaping=shaping, compiled=compiled, threads=threads)
        self._first_seeds = None if seed is None else game_seeds(seed, self.games).tolist()

    def reset(self, seed: Seed = None) -> Observations:
        """Begin every game anew. Without a seed, the first call uses the batch's, and later ones go on from there."""
        frame = self.engine.reset(self._first_seeds if seed is None and not self.engine.seeded else seed)
        self._sampling_seed = int(self.seeds[0])
        self.final_observations = {key: array[:0].copy() for key, array in frame.observations.items()}
        return self._take(frame)[0]

    def step(self, actions: Any) -> tuple[Observations, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_]]:
        """Play one action for each fighter, and return observations, rewards, terminated and truncated."""
        declared = self.engine.checked_actions(actions, len(self.agents))
        frame = self.engine.advance(PLAY if self.keep_final else PLAY | RESTART_AT_ONCE, declared)
        if self.keep_final:
            self.final_observations = self.engine.restart_ended(frame)
        return self._take(frame)

    def _take(self, frame: Frame) -> tuple[Observations, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_]]:
        self.alive, self.masked, terminated, truncated = frame.flags
        self.outcomes, self.potentials = frame.outcomes, frame.potentials
        return frame.observations, frame.rewards, terminated, truncated

    def sample_actions(self) -> NDArray[np.int64]:
        """A legal action for every fighter, at random. It follows from the seed, and spares the games' dice."""
        self.engine.require_reset()
        self._sampling_seed = (self._sampling_seed * 6364136223846793005 + 1) & MAX_SEED
        return self.engine.sample(self._sampling_seed)

    @property
    def seeds(self) -> NDArray[np.int64]:
        """The seed of each game now in play. With the same actions, it replays that game through any interface."""
        self.engine.require_reset()
        return self.engine.games["seed"].copy()

    def seats(self, team: int | str) -> slice:
        """A team's part of the fighters axis."""
        number = team_number(self.scenario.teams, team)
        return slice(*self.scenario.first[number : number + 2])

    def team(self, team: int | str) -> TeamView:
        """What a team knows, for a bot's `act`."""
        self.engine.require_reset()
        return self.engine.team(team_number(self.scenario.teams, team))

    @property
    def state_space(self) -> Box:
        return global_state_of(self.scenario).space

    @property
    def state_fields(self) -> list[str]:
        return list(global_state_of(self.scenario).fields)

    def state(self) -> NDArray[np.float32]:
        """The truth of each game, with no fog, scaled to within -1 to 1. `state_fields` names each number."""
        self.engine.require_reset()
        return global_state_of(self.scenario).read(self.engine)

    def render(self, game: int = 0, mode: str = "rgb_array", team: int | str | None = None) -> Any:
        """One game as pixels or text: the whole truth, or what one team knows."""
        return Viewer(self.engine, mode, team).render(whole_number("game", game, 0, self.games - 1))

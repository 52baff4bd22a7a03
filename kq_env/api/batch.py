"""A vectorised environment over NumPy arrays: the fastest interface."""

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
    """Many games of one scenario, stepped together. You supply the actions of every fighter on every team.

    Arrays are `[games, fighters, ...]`, with fighters in the order of `agents`, and are never overwritten. A game that
    ends is reset in the same step: the rewards and flags are the old episode's, and the observations and `alive` are
    the new one's.

    Args:
        scenario: A built-in scenario's name, the path of a TOML file, or a `Scenario`.
        games: How many games run at once, up to 65,536.
        seed: Game 0 gets this seed and the others unrelated ones. Or a list with one for each game, or None for a
            random seed.
        threads: How many threads share the games. It changes no result.
        shaping: The weight of a potential-based shaping reward, which cancels over each episode. 0 turns it off.
        keep_final: Keep the terminal observations of each step in `final_observations`.
        compiled: False runs the same rules as plain Python, hundreds of times slower, for a debugger.

    Attributes:
        agents: The fighters' names, such as `red_0`.
        names: Looks up actions and observation fields by name.
        observation_space: One fighter's observation space.
        action_space: One fighter's action space.
        alive: `[games, fighters]`: whether each fighter is still in play.
        masked: `[games, fighters]`: whether the last action was illegal, and so counted as waiting.
        outcomes: `[games]`: the team that won in the last step, or -1 for a draw, -2 if truncated, -3 if not over.
        potentials: `[games, fighters]`: the shaping reward paid so far in each episode.
        final_observations: With `keep_final`, the last observations of the games that have just ended, in order.
    """

    alive: NDArray[np.bool_]
    masked: NDArray[np.bool_]
    outcomes: NDArray[np.int8]
    potentials: NDArray[np.float32]
    final_observations: Observations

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
        """Start a new episode in every game.

        Args:
            seed: As for the constructor. Without one, the first call uses the constructor's, and later calls continue
                each game's sequence of seeds.

        Returns:
            A dict of `action_mask`, `grid` and `observation`, each `[games, fighters, ...]`.
        """
        frame = self.engine.reset(self._first_seeds if seed is None and not self.engine.seeded else seed)
        self._sampling_seed = int(self.seeds[0])
        self.final_observations = {key: array[:0].copy() for key, array in frame.observations.items()}
        return self._take(frame)[0]

    def step(self, actions: Any) -> tuple[Observations, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_]]:
        """Play one step in every game, and reset those that end.

        Args:
            actions: Whole numbers, `[games, fighters]`. One that the action mask forbids counts as waiting.

        Returns:
            Observations, rewards, terminated and truncated, each `[games, fighters, ...]`.

        Raises:
            KillQuestError: If the shape is wrong, or a number is outside the action space. No game changes.
        """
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
        """A random legal action for every fighter, `[games, fighters]`. It is seeded apart from the games' dice."""
        self.engine.require_reset()
        self._sampling_seed = (self._sampling_seed * 6364136223846793005 + 1) & MAX_SEED
        return self.engine.sample(self._sampling_seed)

    @property
    def seeds(self) -> NDArray[np.int64]:
        """The seed of each game now in play. With the same actions, it replays that game through any interface."""
        self.engine.require_reset()
        return self.engine.games["seed"].copy()

    def seats(self, team: int | str) -> slice:
        """The slice of the fighters axis that holds `team`, given by colour or number."""
        number = team_number(self.scenario.teams, team)
        return slice(*self.scenario.first[number : number + 2])

    def team(self, team: int | str) -> TeamView:
        """What `team`, given by colour or number, knows in each game. Pass it to a bot's `act`."""
        self.engine.require_reset()
        return self.engine.team(team_number(self.scenario.teams, team))

    @property
    def state_space(self) -> Box:
        """The bounds of one game's `state()`."""
        return global_state_of(self.scenario).space

    @property
    def state_fields(self) -> list[str]:
        """The name of each number in `state()`, in order."""
        return list(global_state_of(self.scenario).fields)

    def state(self) -> NDArray[np.float32]:
        """The global state for a centralised critic, with nothing hidden: `[games, fields]`, from -1 to 1."""
        self.engine.require_reset()
        return global_state_of(self.scenario).read(self.engine)

    def render(self, game: int = 0, mode: str = "rgb_array", team: int | str | None = None) -> Any:
        """Draw one game.

        Args:
            game: Its index in the batch.
            mode: "rgb_array" returns pixels, "ansi" returns text, and "human" prints the text.
            team: Draw only what this team knows. None draws everything.
        """
        return Viewer(self.engine, mode, team).render(whole_number("game", game, 0, self.games - 1))

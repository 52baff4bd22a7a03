"""A vectorised environment over NumPy arrays: the fastest interface."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from kq_env.api import spaces
from kq_env.api.bots import Opponents
from kq_env.api.engine import Frame, Seed, game_seeds, whole_number
from kq_env.api.games import Games
from kq_env.api.interface import Interface
from kq_env.api.options import Options, known_options
from kq_env.api.snapshots import Snapshot
from kq_env.api.tasks import Playable
from kq_env.api.team import TeamView, team_number
from kq_env.api.viewer import Viewer
from kq_env.arena.dice import MAX_SEED
from kq_env.errors import KillQuestError

Step = tuple[Any, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_]]


class Batch(Interface):
    """Many games of one scenario, stepped together. You supply the actions of every fighter that no bot plays.

    Arrays are `[games, fighters, ...]`, with fighters in the order of `agents`, and are never overwritten. A game that
    ends is reset in the same step: the rewards and flags are the old episode's, and the observations and `alive` are
    the new one's.

    Args:
        scenario: A built-in scenario's name, the path of a TOML file, or a `Scenario`.
        games: How many games run at once, up to 65,536.
        seed: Game 0 gets this seed and the others unrelated ones. Or a list with one for each game, or None for a
            random seed.
        threads: How many threads share the games. It changes no result.
        opponent: The bot that plays every team but `team`, or a list with one for each. See `load_bot`. Without one,
            you play every team.
        keep_final: Keep the terminal observations of each step in `final_observations`.
        **options: Those of every interface: see `Options`.

    Attributes:
        agents: The fighters' names, such as `red_0`.
        observation_space: One fighter's observation space.
        action_space: One fighter's action space.
        alive: `[games, fighters]`: whether each fighter is still in play.
        action_masks: `[games, fighters, actions]`, in every form.
        masked: `[games, fighters]`: whether the last action was illegal, and so counted as waiting.
        outcomes: `[games]`: the team that won in the last step, or -1 for a draw, -2 if truncated, -3 if not over.
        potentials: `[games, fighters]`: the shaping reward paid so far in each episode.
        final_observations: With `keep_final`, the last observations of the games that have just ended, in order.
    """

    alive: NDArray[np.bool_]
    action_masks: NDArray[np.int8]
    masked: NDArray[np.bool_]
    outcomes: NDArray[np.int8]
    potentials: NDArray[np.float32]
    final_observations: Any

    @known_options
    def __init__(
        self,
        scenario: Playable = "skirmish",
        games: int = 256,
        seed: Seed = 0,
        threads: int = 1,
        *,
        opponent: Opponents | None = None,
        keep_final: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self.core = core = Games(scenario, games, opponent=opponent, threads=threads, **options)
        self.games, self.agents, self.render_mode = len(core.engine.games), list(core.agents), core.viewer.mode
        self.observation_space, self.action_space = core.form.space, spaces.action_space(core.ruleset)
        self.keep_final = keep_final
        self._first_seeds = None if seed is None else game_seeds(seed, self.games).tolist()

    def reset(self, seed: Seed = None) -> Any:
        """Start a new episode in every game.

        Args:
            seed: As for the constructor. Without one, the first call uses the constructor's, and later calls continue
                each game's sequence of seeds.

        Returns:
            The observations: by default a dict of `action_mask`, `grid` and `observation`.
        """
        frame = self.core.reset(self._first_seeds if seed is None and not self.engine.seeded else seed)
        self._sampling_seed = int(self.seeds[0])
        return self._begin(frame)

    def restore(self, snapshot: Snapshot, seed: Seed = None, *, redraw: int | str | None = None) -> Any:
        """Go back to a `snapshot()`. The same actions then play out the same way, unless there is a seed or a redraw.

        Args:
            snapshot: From any interface to this scenario. One game is forked into every game of the batch, and several
                fill equal runs of it. A game that was over restarts at the next step.
            seed: Gives each game fresh dice of its own. One seed, or a list with one for each game.
            redraw: A team. What it has not perceived is drawn afresh in each game, as `planner` does, and so are the
                dice.

        Returns:
            The observations.
        """
        frame = self.core.restore(snapshot, seed, redraw)
        self._sampling_seed = int(self.engine.games["next_seed"][0])
        return self._begin(frame)

    def _begin(self, frame: Frame) -> Any:
        self.final_observations = self.core.form({key: array[:0].copy() for key, array in frame.observations.items()})
        return self._take(frame)[0]

    def step(self, actions: Any) -> Step:
        """Play one step in every game, and reset those that end.

        Args:
            actions: Whole numbers, `[games, fighters]`. One that the action mask forbids counts as waiting.

        Returns:
            Observations, rewards, terminated and truncated, each `[games, fighters, ...]`.

        Raises:
            KillQuestError: If the shape is wrong, or a number is outside the action space. No game changes.
        """
        if not self.keep_final:
            return self._take(self.core.step(actions))
        frame, last = self.core.step_keeping_last(actions)
        self.final_observations = self.core.form(last)
        return self._take(frame)

    def _take(self, frame: Frame) -> Step:
        self.alive, self.masked, terminated, truncated = frame.flags
        self.outcomes, self.potentials = frame.outcomes, frame.potentials
        self.action_masks = frame.observations["action_mask"]
        if self.render_mode == "human":
            self.render()
        return self.core.form(frame.observations), frame.rewards, terminated, truncated

    def sample_actions(self) -> NDArray[np.int64]:
        """A random legal action for every fighter, `[games, fighters]`. It is seeded apart from the games' dice."""
        self.engine.require_reset()
        self._sampling_seed = (self._sampling_seed * 6364136223846793005 + 1) & MAX_SEED
        return np.ascontiguousarray(self.engine.sample(self._sampling_seed)[:, self.core.seats])

    @property
    def seeds(self) -> NDArray[np.int64]:
        """The seed of each game now in play. With the same actions, it replays that game through any interface."""
        self.engine.require_reset()
        return self.engine.games["seed"].copy()

    def seats(self, team: int | str) -> slice:
        """The slice of the fighters axis that holds `team`, given by colour or number."""
        number = team_number(self.scenario.teams, team)
        if self.core.side is None:
            return slice(*self.scenario.first[number : number + 2])
        if number != self.core.side:
            raise KillQuestError(f"the opponent plays {self.scenario.teams[number]}, which has no seats in the arrays")
        return slice(0, self.core.size)

    def team(self, team: int | str) -> TeamView:
        """What `team`, given by colour or number, knows in each game. Pass it to a bot's `act`."""
        self.engine.require_reset()
        return self.engine.team(team_number(self.scenario.teams, team))

    def render(self, game: int = 0, mode: str | None = None, team: int | str | None = None) -> Any:
        """Draw one game.

        Args:
            game: Its index in the batch.
            mode: "rgb_array" returns pixels, "ansi" returns text, and "human" prints the text. The default is
                `render_mode`, or else "rgb_array".
            team: Draw only what this team knows. The default is `render_team`, or else everything.
        """
        viewer = Viewer(
            self.engine, mode or self.render_mode or "rgb_array", self.core.render_team if team is None else team
        )
        return viewer.render(whole_number("game", game, 0, self.games - 1))

"""SMAC's interface, for PyMARL, EPyMARL and the code that descends from them."""

import multiprocessing
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from kq_env.api.bots import Opponents
from kq_env.api.engine import PLAY, Frame, whole_number
from kq_env.api.interface import Interface
from kq_env.api.one_team import OneTeam
from kq_env.api.options import Options, known_options
from kq_env.api.tasks import Playable
from kq_env.api.viewer import Viewer
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED
from kq_env.arena.state import DRAW, ONGOING, UNDECIDED
from kq_env.errors import KillQuestError, match_name
from kq_env.replay import record, save_replay
from kq_env.scenarios.files import file_errors

Vector = NDArray[np.float32]


class _Recorded(OneTeam):
    """Keeps every seat's actions, from which a replay can be made."""

    declarations: list[NDArray[np.int64]]

    def ask_opponents(self, declared: NDArray[np.int64]) -> None:
        super().ask_opponents(declared)
        self.declarations.append(declared[0])


def _own_seed(seed: int | None) -> int | None:
    """PyMARL gives all its workers one seed, so they would play the same games. Their names differ, and repeat."""
    if seed is None or multiprocessing.parent_process() is None:
        return seed
    name = zlib.crc32(multiprocessing.current_process().name.encode())
    return int(np.random.default_rng([whole_number("seed", seed, 0, MAX_SEED), name]).integers(HELD_OUT_SEEDS))


class _Smac(Interface):
    """All but `reset` and `step`, in which PyMARL and EPyMARL differ."""

    core: _Recorded
    _games = 0

    @known_options
    def __init__(
        self,
        map_name: Playable = "skirmish",
        seed: int | None = None,
        *,
        opponent: Opponents | None = None,
        continuing_episode: bool = False,
        replay_dir: str | Path = "replays",
        **options: Unpack[Options],
    ) -> None:
        options["form"] = match_name("form", str(options.get("form", "compact")), ("compact", "flat"))
        self.core = _Recorded(map_name, opponent=opponent, mask_in_info=True, **options)
        self.map_name, self.n_agents, self.n_actions = self.scenario.name, self.core.size, len(self.names.actions)
        self.continuing_episode, self.replay_dir = continuing_episode, Path(replay_dir)
        self.battles_won = self.battles_game = self.battles_draw = self.timeouts = 0
        self._next_seed: int | None = None
        self.seed(_own_seed(seed))

    def seed(self, seed: int | None = None) -> None:
        """Make the next `reset` start from this seed. Later ones follow from it."""
        if seed is not None:
            self._next_seed = whole_number("seed", seed, 0, MAX_SEED)

    def _begin(self) -> None:
        self.core.declarations = []
        self._take(self.core.reset(self._next_seed))
        self._next_seed = None

    def _take(self, frame: Frame) -> None:
        observed = self.core.form(frame.observations)
        self._observations: Vector = (observed if self.core.form.name == "flat" else observed["observation"])[0]
        if self.core.viewer.mode == "human":
            self.render()

    def _play(self, actions: Iterable[Any]) -> tuple[Vector, int, dict[str, Any]]:
        """Each agent's reward, the outcome and the info."""
        if self.outcome != ONGOING:
            raise KillQuestError("the episode is over: call reset()")
        chosen = [whole_number("an action", action, 0, self.n_actions - 1) for action in actions]  # of any device
        self._take(frame := self.core.step([chosen], PLAY))
        outcome = self.outcome
        info: dict[str, Any] = {"battle_won": outcome == self.core.team}
        if outcome != ONGOING:
            self.battles_game += 1
            self.battles_won += info["battle_won"]
            self.battles_draw += outcome in (DRAW, UNDECIDED)
            self.timeouts += outcome == UNDECIDED
            info |= self.core.episode(0)
        if outcome == UNDECIDED and self.continuing_episode:
            info["episode_limit"] = True
        return frame.rewards[0], outcome, info

    def get_obs(self) -> list[Vector]:
        """Each agent's observation. A dead fighter's is all zeros."""
        self.engine.require_reset()
        return list(self._observations)

    def get_obs_agent(self, agent_id: int) -> Vector:
        return self.get_obs()[agent_id]

    def get_obs_size(self) -> int:
        space = self.core.form.space
        return int((space if self.core.form.name == "flat" else space["observation"]).shape[0])

    def get_state(self) -> Vector:
        """The global state, for a mixer or a centralised critic."""
        return self.state()

    def get_state_size(self) -> int:
        return int(self.state_space.shape[0])

    def get_avail_actions(self) -> list[list[int]]:
        """Each agent's action mask. Action 0 waits, and is all that a dead fighter may do."""
        self.engine.require_reset()
        return self.core.frame.observations["action_mask"][0].tolist()  # type: ignore[no-any-return]

    def get_avail_agent_actions(self, agent_id: int) -> list[int]:
        self.engine.require_reset()
        return self.core.frame.observations["action_mask"][0, agent_id].tolist()  # type: ignore[no-any-return]

    def get_total_actions(self) -> int:
        return self.n_actions

    def get_env_info(self) -> dict[str, int]:
        """The sizes from which PyMARL builds its networks and buffers."""
        return {
            "state_shape": self.get_state_size(),
            "obs_shape": self.get_obs_size(),
            "n_actions": self.n_actions,
            "n_agents": self.n_agents,
            "episode_limit": self.episode_limit,
        }

    def get_stats(self) -> dict[str, float]:
        """Counts of all the episodes so far. Draws include time-outs."""
        counts = {name: getattr(self, name) for name in ("battles_won", "battles_game", "battles_draw", "timeouts")}
        return counts | {"win_rate": self.battles_won / max(self.battles_game, 1), "restarts": 0}

    def render(self, mode: str | None = None) -> Any:
        """Draw the game in `mode`, or else in `render_mode`. With neither, print it."""
        return Viewer(self.engine, mode or self.core.viewer.mode or "human", self.core.render_team).render()

    def save_replay(self) -> Path:
        """Write the latest episode to `replay_dir`, for `kq view`, and return the file's path."""
        self.engine.require_reset()
        if self.engine.own_vision:
            raise KillQuestError("save_replay: a replay plays its actions under team vision, not vision='own'")
        seed, digest = self.engine.game().seed, zlib.crc32(np.array(self.core.declarations).tobytes())
        path = self.replay_dir / f"{Path(self.map_name).stem}-{seed}-{digest:08x}.json"
        with file_errors(self.replay_dir):
            self.replay_dir.mkdir(parents=True, exist_ok=True)
        # The name covers the seed and the actions, so only a record of this same episode can be replaced.
        save_replay(record(self.scenario, seed, self.core.declarations, compiled=self.engine.compiled), path, True)
        return path

    def close(self) -> None:
        """There is nothing to release."""


class SmacEnv(_Smac):
    """One team against bots, with the methods of SMAC's `StarCraft2Env`, as PyMARL calls them.

    Args:
        map_name: A task's or a scenario's name, the path of a TOML file, or a `Scenario`.
        seed: Of the first episode. In a worker process it is mixed with the process's name, so workers differ.
        opponent: The bot that plays the other teams. The default is the task's, or else `hunter`.
        continuing_episode: As in SMAC: set `episode_limit` in the info of a time-out, so that PyMARL bootstraps.
        replay_dir: Where `save_replay` writes.
        **options: Those of every interface: see `Options`. `form` is "compact", the default here, or "flat".
    """

    def reset(self) -> tuple[list[Vector], Vector]:
        """Start an episode, and return the observations and the state."""
        self._begin()
        return self.get_obs(), self.get_state()

    def step(self, actions: Iterable[Any]) -> tuple[float, bool, dict[str, Any]]:
        """Play an action for each agent.

        Returns:
            The mean of the agents' rewards, whether the episode is over for any reason, and an info. That has
                `battle_won` and, at the end, the team's totals, such as `episode_kills`.
        """
        rewards, outcome, info = self._play(actions)
        return float(rewards.mean()), outcome != ONGOING, info


class EpymarlEnv(_Smac):
    """`SmacEnv` as EPyMARL 2 calls it, with Gymnasium's results from `reset` and `step`.

    Args:
        common_reward: False gives each agent a reward of its own. They differ if `reward_sharing` is below 1.
        reward_scalarisation: Ignored, as it is for SMAC: the common reward is the mean, which is the team's reward.
        **arguments: Those of `SmacEnv`.
    """

    def __init__(self, *, common_reward: bool = True, reward_scalarisation: str = "mean", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.common_reward = common_reward

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[list[Vector], dict[str, Any]]:
        """Start an episode, and return the observations and an empty info."""
        self.seed(seed)
        self._begin()
        return self.get_obs(), {}

    def step(self, actions: Iterable[Any]) -> tuple[list[Vector], float | list[float], bool, bool, dict[str, Any]]:
        """Play an action for each agent. Return the observations, reward, terminated, truncated and info."""
        rewards, outcome, info = self._play(actions)
        reward = float(rewards.mean()) if self.common_reward else rewards.tolist()
        return self.get_obs(), reward, outcome >= DRAW, outcome == UNDECIDED, info

"""The training environment: every seat of a stage's scenarios, against opponents that change as it goes."""

import copy
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from kq_env.api.bots import Bot, ask
from kq_env.api.capacity import bytes_per_game, require_memory
from kq_env.api.engine import Frame
from kq_env.api.games import is_stateless
from kq_env.api.one_team import OneTeam
from kq_env.api.rewards import weights_of
from kq_env.api.team import TeamView
from kq_env.arena.dice import HELD_OUT_SEEDS
from kq_env.arena.kernels import IS_ALIVE
from kq_env.arena.rewards import KINDS
from kq_env.arena.state import ONGOING
from kq_env.arena.tallies import DAMAGE_DEALT, LOSS
from kq_train.checkpoints import Arrays
from kq_train.network import ActorCritic, deciders, fighter_rows
from kq_train.recipes import Plan, Stage
from kq_train.rollouts import UNGUIDED, Earnings, by_slot, decide
from kq_train.shards import shard_count, share
from kq_train.vec_env import OneTeamVecEnv

PAST = "past versions"
MIN_GROUPS = 4  # at least, when there is more than one opponent, so that every update mixes them
OPPONENT_STEPS = 192  # steps for which a group of games keeps its opponent
WIN_RATE_WINDOW = 300  # games: roughly how many an opponent's win rate is taken over


class Opponent:
    def __init__(self, name: str, bot: Bot) -> None:
        self.name, self.bot = name, bot
        self.win_rate = 0.5  # the learner's recent win rate

    def record(self, wins: int, games: int) -> None:
        self.win_rate += (wins - self.win_rate * games) / (WIN_RATE_WINDOW + games)


class PastVersion(Opponent):
    """A frozen copy of the learner."""

    stateless = True

    def __init__(self, network: ActorCritic, vision: str) -> None:
        super().__init__(PAST, self)
        self.vision = vision
        self.network = copy.deepcopy(network).requires_grad_(False)

    def act(self, team: TeamView) -> NDArray[np.int64]:
        slots, observed = deciders(fighter_rows(team.observe(vision=self.vision), self.network.device))
        seed = hash(tuple(int(team.records[name].sum()) for name in ("luck", "round", "step"))) % 2**63
        actions = decide(self.network, slots, observed, seed).actions
        return by_slot(slots, actions, len(team.records) * team.size).reshape(-1, team.size)


def pick(opponents: Sequence[Opponent], rng: np.random.Generator) -> Opponent:
    """Prioritised fictitious self-play: favour those that the learner still loses to, but forget nobody."""
    weights = np.array([(1 - opponent.win_rate) ** 2 + 0.01 for opponent in opponents])
    return opponents[rng.choice(len(opponents), p=weights / weights.sum())]


def own_weights(reward: Mapping[str, float] | None, sharing: float) -> NDArray[np.float32]:
    """What each of its tallies earns a fighter beyond what it earns the whole team."""
    weights = (1 - sharing) * np.array(list(weights_of(reward).values()), np.float32)
    weights[: LOSS + 1] = 0
    return weights


def _words(group: OneTeam) -> NDArray[np.uint64]:
    return group.engine.games.view(np.uint64)


class SelfPlayVecEnv(OneTeamVecEnv):
    """An undecided game ends like a draw, since the clock is observed. `past` is the trainer's to add to.

    Shaping is discounted as the learner discounts, `gamma * after - before`. Otherwise a lead would earn interest for
    as long as it was sat on. The critic thus learns only what the potential gets wrong about the result.
    """

    def __init__(
        self,
        plan: Plan,
        stage: Stage,
        past: Sequence[Opponent],
        rng: np.random.Generator,
        cores: int = 1,
        sharded: bool = True,
    ) -> None:
        self.opponents = [Opponent(name, plan.opponents[name]) for name in stage.opponents]
        self.past, self._self_play, self.rng = past, stage.self_play, rng
        self._gamma, self.cores = stage.gamma, cores
        self._own_weights = own_weights(stage.reward, stage.reward_sharing)
        places = [plan.scenarios[name] for name in stage.scenarios]
        seats = [(place, team) for place in places for team in ([stage.team] if stage.team else place.teams)]
        if stage.self_play or len(self.opponents) > 1:
            seats *= -(-MIN_GROUPS // len(seats))
        shards = shard_count(stage.games) if sharded else 1
        seats *= -(-shards // len(seats))
        games, first = -(-stage.games // len(seats)), self.opponents[0].bot
        require_memory(games * len(seats), max(bytes_per_game(place) for place, _ in seats))
        super().__init__([OneTeam(place, games, opponent=first, team=team, **stage.options) for place, team in seats])
        self._shards = [part.tolist() for part in np.array_split(np.arange(len(seats)), shards)]
        self._first_slot = np.cumsum([0, *(games * group.size for group in self.groups)]).tolist()
        self._playing = [self.opponents[0]] * len(seats)
        self._inherited = np.zeros((len(seats), games), np.bool_)  # games begun against an earlier opponent
        self._quiet = np.zeros((len(seats), games), np.int64)  # steps since a game began, or the team harmed an enemy
        self._patience = stage.patience and stage.patience * len(self.ruleset.steps)
        self.teacher = plan.teacher if stage is plan.recipe and plan.teacher else first
        for index in range(len(seats)):
            self._change_opponent(index)
        self._inherited[:] = False
        self.seed(int(rng.integers(HELD_OUT_SEEDS)))
        self._clock, self._no_infos = 0, [dict[str, Any]()] * self.num_envs
        self.samples, self.wins, self.games = 0, Counter[str](), Counter[str]()

    def _observed(self, frames: Sequence[Frame]) -> None:
        """Most slots are empty, so the groups' arrays are not joined whole. `deciders` reads them."""
        self._frames = frames

    def deciders(self, shard: int, device: torch.device) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
        """The slots in a shard that have a choice, and their observations."""
        groups = self._shards[shard]
        rows, observed = zip(*(deciders(fighter_rows(self._frames[at].observations)) for at in groups), strict=True)
        slots = torch.cat([each + self._first_slot[at] for at, each in zip(groups, rows, strict=True)])
        parts = {key: [each[key] for each in observed] for key in observed[0]}
        whole = {key: torch.cat(each) if len(each) > 1 else each[0] for key, each in parts.items()}
        return slots.to(device), {key: each.to(device) for key, each in whole.items()}

    def shard_seeds(self) -> list[int]:
        seeds: list[int] = self.rng.integers(2**63, size=len(self._shards)).tolist()
        return seeds

    def advice(self, wanted: NDArray[np.bool_] | None = None) -> NDArray[np.int64]:
        """What the teacher would do in each slot; or only in the `wanted` games of each group."""

        def for_group(at: int) -> NDArray[np.int64]:
            team = self.groups[at].engine.team(self.groups[at].team)
            if wanted is None:
                return ask(self.teacher, team).ravel()
            actions = np.full((len(team.records), team.size), UNGUIDED)
            if wanted[at].any():
                actions[wanted[at]] = ask(self.teacher, team.select(np.flatnonzero(wanted[at])))
            return actions.ravel()

        return np.concatenate(self._each_group([self.teacher], for_group))

    def guidance(self, device: torch.device) -> torch.Tensor | None:
        """The teacher's actions for half of the games that have stalled.

        Against those who come to it, a team gains by lying in wait. Rewards alone are far too sparse to teach it to
        go and look for those who do not.
        """
        if not self._patience:
            return None
        stalled = (self._quiet >= self._patience) & (self.rng.random(self._quiet.shape) < 0.5)
        return torch.from_numpy(self.advice(stalled)).to(device)

    def _each_group(self, bots: Sequence[Bot], work: Callable[[int], Any]) -> list[Any]:
        """A bot that may keep state is asked on this thread alone."""
        cores = self.cores if all(map(is_stateless, bots)) else 1
        return [done for shard in share(cores, lambda groups: list(map(work, groups)), self._shards) for done in shard]

    def replace_dropped_opponents(self) -> None:
        """Give a new opponent to each group whose own is no longer in `past`."""
        for index, opponent in enumerate(self._playing):
            if opponent not in (*self.opponents, *self.past):
                self._change_opponent(index)

    def state_to_save(self) -> tuple[Arrays, dict[str, Any]]:
        """The games in play and their opponents, as arrays and JSON. Zeros, which fill most of a game, are left out."""
        arrays: Arrays = {"inherited": self._inherited.copy(), "quiet": self._quiet.copy()}
        for index, group in enumerate(self.groups):
            words = _words(group)
            used = words != 0
            arrays |= {f"used{index}": np.packbits(used), f"words{index}": words[used]}
        everyone = [*self.opponents, *self.past]
        return arrays, {
            "clock": self._clock,
            "playing": [everyone.index(opponent) for opponent in self._playing],
            "win_rates": [opponent.win_rate for opponent in self.opponents],
        }

    def load_state(self, arrays: Arrays, state: dict[str, Any]) -> None:
        """After `reset`, go on from what `state_to_save` gave."""
        for index, (group, playing) in enumerate(zip(self.groups, state["playing"], strict=True)):
            words = _words(group)
            words[words != 0] = 0  # untouched pages stay unallocated
            words[np.unpackbits(arrays[f"used{index}"], count=len(words)).view(np.bool_)] = arrays[f"words{index}"]
            self._set_opponent(index, [*self.opponents, *self.past][playing])
        for opponent, rate in zip(self.opponents, state["win_rates"], strict=True):
            opponent.win_rate = rate
        self._inherited[:], self._quiet[:], self._clock = arrays["inherited"], arrays["quiet"], state["clock"]
        self._observed([group.engine.advance(0, team=group.team) for group in self.groups])

    def _change_opponent(self, index: int) -> None:
        self._set_opponent(index, pick(self.past if self.rng.random() < self._self_play else self.opponents, self.rng))

    def _set_opponent(self, index: int, opponent: Opponent) -> None:
        if opponent is not self._playing[index]:
            self._playing[index], self._inherited[index] = opponent, True
            self.groups[index].opponents = dict.fromkeys(self.groups[index].opponents, opponent.bot)

    def step_wait(self) -> VecEnvStepReturn:
        bots = [opponent.bot for opponent in self._playing]
        frames = self._each_group(bots, lambda at: self.groups[at].step(self._actions[at]))
        self._clock += 1
        for index, (group, opponent, frame) in enumerate(zip(self.groups, self._playing, frames, strict=True)):
            frame.rewards[:] -= (1 - self._gamma) * frame.potentials
            ended = frame.outcomes != ONGOING
            outcomes = frame.outcomes[ended & ~self._inherited[index]]
            self._inherited[index] &= ~ended
            self._quiet[index] = (self._quiet[index] + 1) * ~(ended | frame.tallies[..., DAMAGE_DEALT].any(axis=1))
            wins = int(np.count_nonzero(outcomes == group.team))
            opponent.record(wins, len(outcomes))
            self.wins[opponent.name] += wins
            self.games[opponent.name] += len(outcomes)
            self.samples += int(np.count_nonzero(frame.flags[IS_ALIVE]))
            if (self._clock + index * OPPONENT_STEPS // len(self.groups)) % OPPONENT_STEPS == 0:
                self._change_opponent(index)
        transition = _, rewards, over, _ = self._transition(frames, self._no_infos)
        own = np.concatenate([frame.tallies.reshape(-1, KINDS) @ self._own_weights for frame in frames])
        fell = ~np.concatenate([frame.flags[IS_ALIVE].ravel() for frame in frames])
        self.earnings = Earnings(rewards - own, own, over, fell)
        return transition

"""What every interface is a thin layer over: the engine, with the options checked and bots in any other seats."""

from collections.abc import Iterator
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from kq_env.api.bots import Bot, Mix, Opponents, ask, load_bot
from kq_env.api.buffers import Observations
from kq_env.api.capacity import bytes_per_fighter, bytes_per_game, require_memory
from kq_env.api.engine import MAX_GAMES, PLAY, RESTART_AT_ONCE, RESTART_ENDED, Engine, Frame, Seed, whole_number
from kq_env.api.forms import Form
from kq_env.api.names import Names
from kq_env.api.options import Options, known_options
from kq_env.api.rewards import TOTALS, terms_of
from kq_env.api.snapshots import Snapshot, restore_snapshot
from kq_env.api.tasks import Playable, find_task
from kq_env.api.team import TeamView, is_own_vision, team_number
from kq_env.api.viewer import Viewer
from kq_env.arena.rewards import KINDS, RETURN
from kq_env.arena.tallies import DAMAGE_DEALT
from kq_env.errors import KillQuestError
from kq_env.native.threads import MAX_THREADS, share_out

EPISODE_KEYS = tuple(f"episode_{name}" for name in TOTALS)
_LEAST_SHARE = 32  # games: a bot decides fewer sooner than a thread wakes


def episodes_of(totals: NDArray[np.float64]) -> list[dict[str, Any]]:
    """Each row of totals, as infos hold them."""
    episodes = [dict(zip(EPISODE_KEYS, row)) for row in totals.astype(np.int64).tolist()]  # noqa: B905 - it is slow
    for episode, earned in zip(episodes, totals[:, RETURN].tolist(), strict=True):
        episode["episode_return"] = earned
    return episodes


class Games:
    """Many games, in which the caller plays every seat, or else one team against `opponent`.

    Each `Frame` covers the caller's seats, so arrays are `[games, size, ...]`. Its observations are in bytes, and
    `form` converts them.

    Attributes:
        side: The caller's team, or None if it plays them all.
        agents: The names of its fighters.
        opponents: Each other team's number and its bot. It may be changed between steps.
        frame: The last one.
    """

    usual_opponent: Opponents | None = None
    spare_observations = 0  # how many more copies of a step's observations the interface needs memory for
    frame: Frame

    @known_options
    def __init__(
        self,
        scenario: Playable = "skirmish",
        games: int = 1,
        *,
        opponent: Opponents | None = None,
        threads: int = 1,
        mask_in_info: bool = False,
        **options: Unpack[Options],
    ) -> None:
        task = find_task(scenario)
        options = task.options | options
        opponent = next((each for each in (opponent, task.opponent, self.usual_opponent) if each is not None), None)
        self.scenario, self.ruleset = task.scenario, task.scenario.ruleset
        teams, first = self.scenario.teams, self.scenario.first
        if opponent is None and "team" in options:
            raise KillQuestError("team: without an opponent you play every team; give one, such as opponent='hunter'")
        self.side = None if opponent is None else team_number(teams, options.get("team", 0))
        ours = range(len(teams)) if self.side is None else range(self.side, self.side + 1)
        self.seats = slice(first[ours.start], first[ours.stop])
        self.agents = self.scenario.agents[self.seats]
        self.size = len(self.agents)
        self.opponents = self._load(opponent, [team for team in range(len(teams)) if team not in ours])
        count, threads = whole_number("games", games, 1, MAX_GAMES), whole_number("threads", threads, 1, MAX_THREADS)
        form, compiled = options.get("form", "bytes"), options.get("compiled", True)
        self.form = Form(self.ruleset, form, mask_in_info=mask_in_info, compiled=compiled, threads=threads)
        copies = self.spare_observations + (0 if self.form.name == "bytes" else 2)  # the last step's, and the next's
        require_memory(count, bytes_per_game(self.scenario) + copies * self.size * bytes_per_fighter(self.form))
        self.engine = Engine(
            self.scenario,
            count,
            terms=terms_of(options.get("reward"), options.get("reward_sharing", 1), options.get("shaping", 0)),
            own_vision=tuple(ours) if is_own_vision(options.get("vision", "team")) else (),
            compiled=compiled,
            threads=threads,
        )
        self.engine.max_cycles = options.get("max_cycles")
        self.names = Names(self.ruleset)
        self.render_team = options.get("render_team")
        self.viewer = Viewer(self.engine, options.get("render_mode"), self.render_team)

    def _load(self, opponent: Any, others: list[int]) -> dict[int, Bot]:
        specs = opponent if isinstance(opponent, list | tuple) else [opponent] * len(others)
        if len(specs) != len(others):
            raise KillQuestError(f"opponent: {len(specs)} bots for {len(others)} other teams")
        return {other: load_bot(spec, self.ruleset) for other, spec in zip(others, specs, strict=True)}

    def reset(self, seed: Seed = None) -> Frame:
        self.frame = self.engine.reset(seed, team=self.side)
        return self.frame

    def restore(self, snapshot: Snapshot, seed: Seed = None, redraw: int | str | None = None) -> Frame:
        restore_snapshot(self.engine, snapshot, seed, redraw)
        self.frame = self.engine.advance(0, team=self.side)
        return self.frame

    def step(self, actions: Any, orders: int = RESTART_ENDED | PLAY | RESTART_AT_ONCE) -> Frame:
        """Play the caller's actions, [games, size], and the opponents'. A game that ends restarts by default."""
        declared = chosen = self.engine.checked_actions(actions, self.size)
        if self.side is not None:
            declared = np.empty((len(chosen), len(self.scenario.agents)), np.int64)
            declared[:, self.seats] = chosen
            self.ask_opponents(declared)
        self.frame = self.engine.advance(orders, declared, team=self.side)
        return self.frame

    def step_keeping_last(self, actions: Any) -> tuple[Frame, Observations]:
        """As `step`, and also the last observations of the games that ended, in order: each [ended, size, ...]."""
        frame = self.step(actions, RESTART_ENDED | PLAY)
        return frame, self.engine.restart_ended(frame, team=self.side)

    def ask_opponents(self, declared: NDArray[np.int64]) -> None:
        """Write the bots' actions into their columns of [games, every seat]."""
        engine, first = self.engine, self.scenario.first
        parts = min(engine.threads, len(declared) // _LEAST_SHARE)
        for team, bot in self.opponents.items():
            if parts > 1 and is_stateless(bot):
                shares = [slice(len(declared) * at // parts, len(declared) * (at + 1) // parts) for at in range(parts)]
                job = iter(shares), bot, engine.team(team), declared[:, first[team] : first[team + 1]]
                share_out(_ask_shares, parts, *job)
            else:
                declared[:, first[team] : first[team + 1]] = ask(bot, engine.team(team))

    def team_totals(self, games: Any) -> NDArray[np.float64]:
        """[..., totals] for a whole team, in games that have just ended. The result and the length count once."""
        totals = self.frame.totals[games]
        summed: NDArray[np.float64] = totals[..., 0, :].copy()
        summed[..., DAMAGE_DEALT:KINDS] = totals[..., DAMAGE_DEALT:KINDS].sum(axis=-2)
        return summed

    def episode(self, game: int) -> dict[str, Any]:
        """The team's statistics for a game that has just ended, as infos hold them."""
        return episodes_of(self.team_totals([game]))[0]


def is_stateless(bot: Bot) -> bool:
    """Whether it says that its actions follow from the view alone, so that its games may be shared out in any way.

    A subclass with an `act` of its own must say so itself.
    """
    if isinstance(bot, Mix):
        return all(map(is_stateless, bot.bots))
    owners = (getattr(each, "__dict__", {}) for each in (bot, *type(bot).__mro__))
    return next((own.get("stateless") is True for own in owners if "stateless" in own or "act" in own), False)


def _ask_shares(taken: Any, thread: int, shares: Iterator[slice], bot: Bot, team: TeamView, actions: Any) -> None:
    for games in shares:
        actions[games] = ask(bot, team._replace(records=team.records[games]))

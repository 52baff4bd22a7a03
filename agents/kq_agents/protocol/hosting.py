"""Matches that we host: one game each, with a client declaring for one team and a bot for the rest."""

import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.protocol.messages import PROTOCOL, MatchState, Turn
from kq_agents.protocol.notes import note_on, unavailable_to
from kq_agents.protocol.options import actions_from, options_of
from kq_agents.protocol.views import view_of
from kq_env.api.engine import PLAY, RESTART_ENDED, Engine, game_seeds
from kq_env.api.team import TeamView
from kq_env.arena.state import ONGOING
from kq_env.interchange.scene import outcome_of, scene_of
from kq_env.interchange.shapes import FieldError
from kq_env.replay import Replay, record
from kq_env.replay.recording import sheets_of
from kq_env.scenarios import Scenario


class Refusal(FieldError):
    """A request that is well formed, but cannot be met. `status` is as in HTTP."""

    def __init__(self, status: int, field: str, cause: str) -> None:
        super().__init__(field, cause)
        self.status = status


class HostedMatch:
    """Hold `lock` to use it. `labels` are the names by which the client knows the scenario and the bot."""

    def __init__(
        self,
        scenario: Scenario,
        team: int,
        opponent: Callable[[TeamView], NDArray[np.int64]],
        labels: tuple[str, str],
        seed: int,
        compiled: bool,
        explain: bool = False,
    ) -> None:
        self.id, self.lock, self.used = secrets.token_hex(16), threading.Lock(), time.monotonic()
        self._scenario, self._team, self._opponent, self._labels = scenario, team, opponent, labels
        self._engine, self._compiled = Engine(scenario, 1, compiled=compiled), compiled
        self._engine.seed(game_seeds(seed, 1))
        self._engine.advance(RESTART_ENDED, observe=False)
        self._game = self._engine.game()
        self._names = scenario.names(self._game)
        self._sheets: list[dict[str, Any]] = [{} for _ in self._names]
        self._sheets[scenario.first[team] : scenario.first[team + 1]] = sheets_of(scenario, self._game, team)
        self._declared: list[NDArray[np.int16]] = []
        self._explain = explain

    @property
    def over(self) -> bool:
        return self._game.outcome != ONGOING

    def state(self) -> MatchState:
        ruleset, game, team = self._scenario.ruleset, self._game, self._team
        state: MatchState = {
            "protocol": PROTOCOL,
            "match": self.id,
            "scenario": self._labels[0],
            "bot": self._labels[1],
            "turn": len(self._declared),
            "outcome": outcome_of(game),
            "view": view_of(self._engine.team(team)),
            "options": [] if self.over else options_of(ruleset, game.views[team]),
            "scene": scene_of(ruleset, game, self._names, team, self._compiled),
            "sheets": self._sheets,
        }
        if self._explain:
            state["notes"] = [note_on(ruleset, game.views[team], each, self._names) for each in state["options"]]
            state["unavailable"] = [] if self.over else unavailable_to(ruleset, game.views[team])
        return state

    def play(self, turn: Turn) -> None:
        """Play one step. If the turn is refused, nothing changes."""
        if self.over:
            raise Refusal(409, "match", "it is over")
        if turn.get("turn", len(self._declared)) != len(self._declared):
            raise Refusal(409, "turn", f"the match is at turn {len(self._declared)}")
        own = actions_from(self._scenario.ruleset, self._game.views[self._team], turn["declarations"])
        teams = range(len(self._scenario.teams))
        actions = np.hstack(
            [own if team == self._team else self._opponent(self._engine.team(team))[0] for team in teams]
        )
        self._engine.advance(PLAY, actions[np.newaxis], observe=False)
        self._declared.append(actions.astype(np.int16))

    def replay(self, *, whole: bool) -> Replay:
        """A whole one holds the seed and every team's knowledge, so it is never for the client."""
        eyes = None if whole else self._scenario.teams[self._team]
        players = ["player" if team == self._team else self._labels[1] for team in range(len(self._scenario.teams))]
        return record(self._scenario, self._game.seed, self._declared, players, self._compiled, eyes)


class Lobby:
    """The open matches, of which there are at most `room`. One that lies idle for `patience` seconds is forgotten."""

    def __init__(self, room: int, patience: float) -> None:
        self._room, self._patience = room, patience
        self._matches: dict[str, HostedMatch] = {}
        self._lock = threading.Lock()

    def admit(self, match: HostedMatch) -> None:
        """A finished match gives way to a new one, but one in play never does."""
        with self._lock:
            matches = self._matches = {key: each for key, each in self._matches.items() if not self._is_stale(each)}
            if len(matches) >= self._room:
                finished = [each for each in matches.values() if each.over]
                if not finished:
                    raise Refusal(429, "", f"the limit of {self._room} open matches is reached; end one, or try later")
                del matches[min(finished, key=lambda each: each.used).id]
            matches[match.id] = match

    def find(self, key: str, remove: bool = False) -> HostedMatch:
        with self._lock:
            match = self._matches.get(key)
            if match is None or self._is_stale(match):
                raise Refusal(404, "match", f"no such match; one is forgotten after {self._patience:g} idle seconds")
            if remove:
                del self._matches[key]
            match.used = time.monotonic()
            return match

    def _is_stale(self, match: HostedMatch) -> bool:
        return time.monotonic() - match.used > self._patience

"""One team in many games, with bots in the other seats. The single-learner environments are built on this."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kq_env.api.bots import BotSpec, ask, load_bot
from kq_env.api.engine import MAX_GAMES, PLAY, RESTART_AT_ONCE, Engine, Frame, Seed, whole_number
from kq_env.api.team import Observations, team_number
from kq_env.errors import KillQuestError
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source


class OneTeam:
    """Many games in which the caller plays one team and bots play the rest.

    Each `Frame` covers only the caller's team, so arrays are `[games, size, ...]`. `opponents` maps each other team's
    number to its bot, and may be changed between steps.
    """

    def __init__(
        self,
        scenario: Source | Scenario = "skirmish",
        games: int = 1,
        *,
        opponent: BotSpec | Sequence[BotSpec] = "hunter",
        team: int | str = 0,
        shaping: float = 0.0,
        compiled: bool = True,
    ) -> None:
        self.scenario = load_scenario(scenario)
        self.ruleset = self.scenario.ruleset
        self.team = team_number(self.scenario.teams, team)
        self.size = self.scenario.sizes[self.team]
        others = [other for other in range(len(self.scenario.teams)) if other != self.team]
        specs: Any = opponent if isinstance(opponent, list | tuple) else [opponent] * len(others)
        if len(specs) != len(others):
            raise KillQuestError(f"opponent: {len(specs)} bots for {len(others)} other teams")
        self.opponents = {other: load_bot(spec, self.ruleset) for other, spec in zip(others, specs, strict=True)}
        count = whole_number("games", games, 1, MAX_GAMES)
        self.engine = Engine(self.scenario, count, shaping=shaping, compiled=compiled)

    def reset(self, seed: Seed = None) -> Frame:
        return self.engine.reset(seed, team=self.team)

    def step(self, actions: Any, orders: int = PLAY | RESTART_AT_ONCE) -> Frame:
        """Play the team's actions, [games, size], and the opponents' answers. A game that ends restarts by default."""
        engine, first = self.engine, self.scenario.first
        declared = np.empty((len(engine.games), first[-1]), np.int64)
        declared[:, first[self.team] : first[self.team + 1]] = engine.checked_actions(actions, self.size)
        for team, bot in self.opponents.items():
            declared[:, first[team] : first[team + 1]] = ask(bot, engine.team(team))
        return engine.advance(orders, declared, team=self.team)

    def step_keeping_last(self, actions: Any) -> tuple[Frame, Observations]:
        """As `step`, and also the last observations of the games that ended, in order: each [ended, size, ...]."""
        frame = self.step(actions, PLAY)
        return frame, self.engine.restart_ended(frame, team=self.team)

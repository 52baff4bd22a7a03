"""Tell one game of a match, round by round."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from kq_agents.match import Result
from kq_env.api.engine import Engine
from kq_env.arena.state import ALIVE, DRAW, UNDECIDED
from kq_env.interchange.narration import events_of, narrate
from kq_env.render.labels import listed
from kq_env.scenarios import Scenario


class Commentary:
    """`players` names the bot of each team, and `tell` is given each line. It keeps the declarations, for a replay."""

    def __init__(self, scenario: Scenario, players: Sequence[str], tell: Callable[[str], None]) -> None:
        self._scenario, self._players, self._tell = scenario, players, tell
        self.declarations: list[NDArray[np.int64]] = []
        self._round, self._told_round = 1, 0

    def watch(self, engine: Engine, actions: NDArray[np.int64]) -> None:
        """For `Match.play`, with a single game."""
        if not self.declarations:
            self._introduce(engine)
        self.declarations.append(actions[0])
        ruleset = self._scenario.ruleset
        for line in narrate(ruleset, events_of(ruleset, self._game), self._names):
            if self._told_round != self._round:
                self._told_round = self._round
                self._tell(f"\nRound {self._round}")
            self._tell(f"  {line}")
        self._round = self._game.world.round

    def _introduce(self, engine: Engine) -> None:
        scenario, self._game = self._scenario, engine.game()
        self._names = scenario.names(self._game)
        self._tell(f"{scenario.ruleset.title}: {scenario.name}")
        for team, player in enumerate(self._players):
            fighters = filter(None, self._names[scenario.first[team] : scenario.first[team + 1]])
            self._tell(f"{scenario.teams[team].capitalize()} ({player}): {', '.join(fighters)}")

    def close(self, result: Result) -> None:
        outcome, scenario = self._game.outcome, self._scenario
        if result.ending == "forfeit":
            self._tell(f"\nThe game is forfeited: {'; '.join(filter(None, result.forfeits))}")
        elif outcome == DRAW or outcome == UNDECIDED:
            self._tell(f"\nThe game is {'drawn' if outcome == DRAW else 'undecided'} after round {result.rounds}.")
        else:
            self._tell(
                f"\n{scenario.teams[outcome].capitalize()} ({self._players[outcome]}) wins in round {result.rounds}."
            )
            for name, fighter in zip(self._names, self._game.world.fighters, strict=False):
                if fighter.status == ALIVE:
                    caption, facts = scenario.ruleset.caption(fighter), scenario.ruleset.facts(fighter)
                    self._tell(f"  {name}: {'; '.join([caption or 'standing', *listed(facts)])}")

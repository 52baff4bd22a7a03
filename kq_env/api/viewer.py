"""The render modes that every interface offers."""

import functools
import sys
from typing import Any

from kq_env.api.engine import Engine
from kq_env.api.team import team_number
from kq_env.errors import match_name
from kq_env.interchange.scene import outcome_of, scene_of
from kq_env.render.labels import heading_of
from kq_env.render.picture import picture
from kq_env.render.text import text
from kq_env.scenarios import Scenario

RENDER_MODES = ["human", "ansi", "rgb_array"]
RENDER_FPS = 2


class Viewer:
    """Shows the whole truth, or only what `team` knows. `human` prints to the terminal, so it needs no display."""

    def __init__(self, engine: Engine, mode: str | None, team: int | str | None) -> None:
        self._engine = engine
        self.mode = None if mode is None else match_name("render_mode", str(mode), RENDER_MODES)
        self._team = None if team is None else team_number(engine.scenario.teams, team)

    def render(self, index: int = 0) -> Any:
        if self.mode is None:
            return None
        self._engine.require_reset()
        scenario, game, team = self._engine.scenario, self._engine.game(index), self._team
        names = _names(scenario, tuple(game.rosters))
        scene = scene_of(scenario.ruleset, game, names, team, self._engine.compiled, facts=self.mode != "rgb_array")
        heading = heading_of(scene, outcome_of(game), None if team is None else scenario.teams[team])
        if self.mode == "rgb_array":
            return picture(scene, heading, (scenario.setup["width"].item(), scenario.setup["height"].item()))
        if self.mode == "ansi":
            return text(scene, heading)
        print(text(scene, heading, coloured=sys.stdout.isatty()), end="\n\n")
        return None


@functools.lru_cache(256)
def _names(scenario: Scenario, rosters: tuple[int, ...]) -> list[str]:
    """Of any game that drew these rosters. Working them out means outfitting its random teams again."""
    game = scenario.ruleset.game()
    for team, roster in enumerate(rosters):
        game.rosters[team] = roster
    return scenario.names(game)

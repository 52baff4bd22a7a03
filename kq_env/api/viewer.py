"""The render modes that every interface offers."""

import sys
from typing import Any

from kq_env.api.engine import Engine
from kq_env.api.team import team_number
from kq_env.errors import match_name
from kq_env.render.picture import picture
from kq_env.render.scene import scene_of
from kq_env.render.text import text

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
        scene = scene_of(self._engine.scenario, self._engine.game(index), self._team, self._engine.compiled)
        if self.mode == "human":
            print(text(scene, coloured=sys.stdout.isatty()), end="\n\n")
            return None
        return text(scene) if self.mode == "ansi" else picture(scene)

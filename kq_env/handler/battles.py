"""Set the terms of a KILLQUEST battle, and have bots fight it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kq_env.api.bots import Bot, ask
from kq_env.api.engine import PLAY, RESTART_ENDED, Engine
from kq_env.arena.state import ONGOING
from kq_env.errors import KillQuestError
from kq_env.rulesets.killquest.roster import ScenarioFile
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source, checked


def spec_of(scenario: Scenario) -> ScenarioFile:
    if not isinstance(scenario.spec, ScenarioFile):
        raise KillQuestError(f"{scenario.name}: teams are bought only in KILLQUEST, not in {scenario.ruleset.title}")
    return scenario.spec


def on_terms(source: Source | Scenario, **keys: Any) -> Scenario:
    """A KILLQUEST scenario with some of its keys changed. A key given as None is left as it is."""
    scenario = load_scenario(source)
    table = spec_of(scenario).model_dump(exclude_defaults=True)
    table |= {key: value for key, value in keys.items() if value is not None}
    changed = Scenario(scenario.name, checked(ScenarioFile, table, scenario.name), scenario.drawing, scenario.rosters)
    return changed.with_rosters(dict(enumerate(scenario.rosters)))  # which checks them against the new funds


def fight(scenario: Scenario, bots: Sequence[Bot], seeds: Sequence[int], compiled: bool = True) -> Engine:
    """Play a game from each seed, with a bot for each team, and return the games as they ended."""
    engine = Engine(scenario, len(seeds), compiled=compiled)
    engine.seed(np.array(seeds, np.int64))
    engine.advance(RESTART_ENDED, observe=False)
    while (engine.games["outcome"] == ONGOING).any():
        actions = [ask(bot, engine.team(team)) for team, bot in enumerate(bots)]
        engine.advance(PLAY, np.concatenate(actions, axis=1), observe=False)
    return engine

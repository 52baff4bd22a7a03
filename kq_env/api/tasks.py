"""A task is a scenario that brings defaults of its own. Every interface finds its scenario through here."""

import functools
from dataclasses import dataclass, field

from kq_env.api.bots import Opponents
from kq_env.api.options import Options
from kq_env.errors import match_name
from kq_env.scenarios import Scenario, load_scenario, scenario_from, shipped
from kq_env.scenarios.files import Source
from kq_env.scenarios.suite import file_of, opponent_in, scenario_keys, task_names


@dataclass(frozen=True)
class Task:
    """A scenario, with the `opponent` and `options` that apply unless the caller gives others.

    Only the suite's tasks have a `version`. Each is named by its `scenario.name`.
    """

    scenario: Scenario
    opponent: Opponents | None = None
    options: Options = field(default_factory=lambda: Options())
    version: int | None = None


Playable = Source | Scenario | Task


def find_task(source: Playable) -> Task:
    """What an interface's `scenario` argument names. A plain scenario is a task with no defaults."""
    if isinstance(source, Task):
        return source
    if isinstance(source, str) and not any(mark in source for mark in "./\\"):
        tasks = task_names()
        source = match_name("scenario", source, [*shipped("scenario"), *tasks])
        if source in tasks:
            return _suite_task(source)
    return Task(load_scenario(source))


def _suite_task(name: str) -> Task:
    file = file_of(name)
    return Task(_scenario_of(name), opponent_in(name), Options(team=file.team, reward=dict(file.reward)), file.version)


@functools.cache
def _scenario_of(name: str) -> Scenario:
    return scenario_from(scenario_keys(name), name)

"""A task is a scenario that brings defaults of its own. Every interface finds its scenario through here."""

from dataclasses import dataclass, field

from kq_env.api.bots import Opponents
from kq_env.api.options import Options
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source, is_name
from kq_env.scenarios.suite import file_of, opponent_in, task_names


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
    scenario = load_scenario(source)
    if not is_name(source) or scenario.name not in task_names():
        return Task(scenario)
    file = file_of(scenario.name)
    return Task(scenario, opponent_in(scenario.name), Options(team=file.team, reward=dict(file.reward)), file.version)

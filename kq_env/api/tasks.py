"""A task is a scenario that brings defaults of its own. Every interface finds its scenario through here."""

from dataclasses import dataclass, field

from kq_env.api.bots import Opponents
from kq_env.api.options import Options
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source


@dataclass(frozen=True)
class Task:
    """A scenario, with the `opponent` and `options` that apply unless the caller gives others."""

    scenario: Scenario
    opponent: Opponents | None = None
    options: Options = field(default_factory=lambda: Options())


Playable = Source | Scenario | Task


def find_task(source: Playable) -> Task:
    """What an interface's `scenario` argument names. A plain scenario is a task with no defaults."""
    return source if isinstance(source, Task) else Task(load_scenario(source))

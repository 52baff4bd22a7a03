"""A task is a scenario that brings defaults of its own. Every interface finds its scenario through here.

The benchmark suite's tasks are the files in `suite/`.
"""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel

from kq_env.api.bots import Opponents
from kq_env.api.options import Options
from kq_env.errors import match_name
from kq_env.scenarios import Scenario, load_scenario, scenario_from, shipped
from kq_env.scenarios.files import Source, locate, read_toml

SUITE = Path(__file__).parent / "suite"
TEST = "_test"  # ends the name of a task's test split

Tier = Literal["easy", "standard", "hard"]
TIERS: tuple[Tier, ...] = get_args(Tier)


@dataclass(frozen=True)
class Task:
    """A scenario, with the `opponent` and `options` that apply unless the caller gives others.

    Only the suite's tasks have a `version`. Each is named by its `scenario.name`.
    """

    scenario: Scenario
    opponent: Opponents | None = None
    options: Options = field(default_factory=lambda: Options())
    version: int | None = None


class TestSplit(BaseModel, extra="forbid", frozen=True):
    """What differs from the training split: the opponent, or some of the scenario's keys."""

    opponent: str | None = None
    scenario: dict[str, Any] = {}


class TaskFile(BaseModel, extra="forbid", frozen=True):
    """A task of the suite, as it is stored. `scenario` is a shipped one's name, or the keys of a scenario file."""

    version: int
    tier: Tier
    kind: Literal["battle", "uneven", "mission", "ruleset", "generalisation"]
    about: str
    opponent: str | dict[str, int]
    team: str
    reward: dict[str, float]
    scenario: str | dict[str, Any]
    test: TestSplit | None = None


Playable = Source | Scenario | Task


@functools.cache
def suite() -> dict[str, TaskFile]:
    """The suite's tasks by name, the easy tier first."""
    files = {path.stem: TaskFile(**read_toml(path)) for path in sorted(SUITE.glob("*.toml"))}
    return dict(sorted(files.items(), key=lambda each: TIERS.index(each[1].tier)))


def scored_split(name: str) -> str:
    """The name under which a task of the suite is evaluated: its test split's, if it has one."""
    return name + TEST if suite()[name].test else name


def task_names() -> list[str]:
    """Every task of the suite, and every test split."""
    return list(dict.fromkeys(split for name in suite() for split in (name, scored_split(name))))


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
    file = suite()[name.removesuffix(TEST)]
    opponent = file.test.opponent if name.endswith(TEST) and file.test else None
    options = Options(team=file.team, reward=dict(file.reward))
    return Task(_scenario_of(name), opponent or file.model_dump()["opponent"], options, file.version)


@functools.cache
def _scenario_of(name: str) -> Scenario:
    file = suite()[name.removesuffix(TEST)]
    changes = file.test.scenario if name.endswith(TEST) and file.test else {}
    table = read_toml(locate("scenario", file.scenario)) if isinstance(file.scenario, str) else file.scenario
    return scenario_from(table | changes | {"about": file.about}, name)

"""The benchmark suite as data: one file in `tasks/` for each task. `kq_env.api.tasks` makes them playable."""

import copy
import functools
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel

from kq_env.scenarios.files import locate, read_toml

FOLDER = Path(__file__).parent / "tasks"
TEST = "_test"  # ends the name of a task's test split

Tier = Literal["easy", "standard", "hard"]
TIERS: tuple[Tier, ...] = get_args(Tier)


class Differences(BaseModel, extra="forbid", frozen=True):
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
    test: Differences | None = None


@functools.cache
def suite() -> dict[str, TaskFile]:
    """The suite's tasks by name, the easy tier first."""
    files = {path.stem: TaskFile(**read_toml(path)) for path in sorted(FOLDER.glob("*.toml"))}
    return dict(sorted(files.items(), key=lambda each: TIERS.index(each[1].tier)))


def scored_split(name: str) -> str:
    """The name under which a task of the suite is evaluated: its test split's, if it has one."""
    return name + TEST if suite()[name].test else name


def task_names() -> list[str]:
    """Every task of the suite, and every test split."""
    return list(dict.fromkeys(split for name in suite() for split in (name, scored_split(name))))


def _differences(name: str) -> Differences:
    return (name.endswith(TEST) and file_of(name).test) or Differences()


def file_of(name: str) -> TaskFile:
    """The file of a task or of its test split, by one of `task_names`."""
    return suite()[name.removesuffix(TEST)]


def opponent_in(name: str) -> str | dict[str, int]:
    return copy.copy(_differences(name).opponent or file_of(name).opponent)


def scenario_keys(name: str) -> dict[str, Any]:
    file = file_of(name)
    table = read_toml(locate("scenario", file.scenario)) if isinstance(file.scenario, str) else file.scenario
    return table | _differences(name).scenario | {"about": file.about}

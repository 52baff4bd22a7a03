"""Load a roster from a file, or make a random one."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from kq_env.errors import KillQuestError, as_text
from kq_env.rulesets import get_ruleset
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.schema import FighterEntry, Roster, ScenarioFile
from kq_env.scenarios.faults import checked, notify
from kq_env.scenarios.files import Source, locate, peek, read_toml


def ruleset_of(table: dict[str, object], path: object, default: str = "killquest") -> AnyRuleset:
    try:
        return get_ruleset(as_text(peek(table, "ruleset", default)))
    except KillQuestError as error:
        raise KillQuestError(f"{path}: ruleset: {error}") from None


def load_roster(source: Source, scenario: ScenarioFile | None = None, beside: Path = Path()) -> Roster:
    """Read a shipped roster by name, or a file, and check it: against a scenario's limits too, if one is given."""
    path = locate("roster", source, beside)
    return roster_from(read_toml(path), path, scenario)


def roster_from(table: dict[str, Any], path: object, scenario: ScenarioFile | None = None) -> Roster:
    """A roster from its keys. `path` says where they are, in messages."""
    ruleset = ruleset_of(table, path, scenario.ruleset if scenario else "killquest")
    if scenario and ruleset.name != scenario.ruleset:
        raise KillQuestError(f"{path}: ruleset: this team is for {ruleset.name}, not {scenario.ruleset}")

    def legality(roster: Roster) -> list[str]:
        notify(path, namesakes(roster.fighters))
        return ruleset.faults(roster.model_copy(update={"ruleset": ruleset.name}), scenario)

    roster: Roster = checked(ruleset.roster_file, table, path, legality)
    return roster.model_copy(update={"ruleset": ruleset.name})


def namesakes(fighters: Sequence[FighterEntry]) -> Iterator[str]:
    """Fighters that neither a narration nor a campaign could tell from an earlier one."""
    names = [entry.name for entry in fighters]
    for index, name in enumerate(names):
        if (first := names.index(name)) < index:
            yield f"fighters[{index + 1}].name: {name!r} is also the name of fighters[{first + 1}]; give each its own"


def random_roster(ruleset: AnyRuleset, scenario: ScenarioFile, size: int, index: int) -> Roster:
    """The same arguments always give the same team, so a game need only note the index."""
    roster: Roster = ruleset.random_roster(random.Random(index), scenario, size)
    return roster

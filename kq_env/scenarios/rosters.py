"""Load a roster from a file, or make a random one."""

import random
from pathlib import Path

from kq_env.errors import KillQuestError
from kq_env.rulesets import get_ruleset
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.schema import Roster, ScenarioFile
from kq_env.scenarios.files import Source, checked, locate, peek, read_toml, refuse


def ruleset_of(table: dict[str, object], path: object, default: str = "killquest") -> AnyRuleset:
    try:
        return get_ruleset(str(peek(table, "ruleset", default)))
    except KillQuestError as error:
        raise KillQuestError(f"{path}: ruleset: {error}") from None


def load_roster(source: Source, scenario: ScenarioFile | None = None, beside: Path = Path()) -> Roster:
    """Read a shipped roster by name, or a file, and check it: against a scenario's limits too, if one is given."""
    path = locate("roster", source, beside)
    table = read_toml(path)
    ruleset = ruleset_of(table, path, scenario.ruleset if scenario else "killquest")
    if scenario and ruleset.name != scenario.ruleset:
        raise KillQuestError(f"{path}: ruleset: this team is for {ruleset.name}, not {scenario.ruleset}")
    roster: Roster = checked(ruleset.roster_file, table, path).model_copy(update={"ruleset": ruleset.name})
    refuse(path, ruleset.faults(roster, scenario))
    return roster


def random_roster(ruleset: AnyRuleset, scenario: ScenarioFile, size: int, index: int) -> Roster:
    """The same arguments always give the same team, so a game need only note the index."""
    roster: Roster = ruleset.random_roster(random.Random(index), scenario, size)
    return roster

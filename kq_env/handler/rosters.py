"""Name new fighters, and write a team as a person would type it."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

import tomli_w

from kq_env.replay.files import write_new
from kq_env.rulesets.killquest.random_teams import NAMES
from kq_env.rulesets.killquest.roster import FighterEntry, Gear, Roster, ScenarioFile
from kq_env.rulesets.killquest.state import STAT_NAMES
from kq_env.scenarios import load_roster
from kq_env.scenarios.files import Source


def recruits(count: int, rng: random.Random, taken: Iterable[str] = ()) -> list[FighterEntry]:
    """WIN-4: basic bodies, which cost nothing."""
    free = sorted(set(NAMES).difference(taken))
    return [FighterEntry(name=name) for name in rng.sample(free, count)]


def roster_text(roster: Roster) -> str:
    """TOML, without the keys that have their default values."""
    head = {"version": roster.version, **roster.model_dump(exclude_defaults=True, exclude={"fighters"})}
    fighters = (f"\n[[fighters]]\n{_fighter_text(entry)}" for entry in roster.fighters)
    return tomli_w.dumps(head) + "".join(fighters)


def _fighter_text(entry: FighterEntry) -> str:
    lines = [tomli_w.dumps(entry.model_dump(include={"name", "veteran"}, exclude_defaults=True))]
    stats = {name: entry.stats[name] for name in STAT_NAMES if name in entry.stats}
    lines += [f"{key} = {_inline(table)}\n" for key, table in (("stats", stats), ("skills", entry.skills)) if table]
    if entry.gear:
        lines += ["gear = [\n", *(f"    {_gear_line(gear)},\n" for gear in entry.gear), "]\n"]
    return "".join(lines)


def _inline(table: dict[str, Any]) -> str:
    """tomli-w would give each small table a heading of its own."""
    return f"{{ {', '.join(tomli_w.dumps(table).splitlines())} }}"


def _gear_line(gear: Gear) -> str:
    keys = gear.model_dump(exclude_defaults=True)
    return _inline(keys) if len(keys) > 1 else f'"{gear.item}"'


def save_roster(roster: Roster, path: Source, overwrite: bool = False) -> None:
    """Write a KILLQUEST roster to `path` as TOML. An existing file is refused, unless `overwrite` is set."""
    write_new(Path(path), roster_text(roster).encode(), overwrite)


def load_team(source: Source, scenario: ScenarioFile) -> Roster:
    """A KILLQUEST roster that is within a scenario's funds."""
    return cast(Roster, load_roster(source, scenario))

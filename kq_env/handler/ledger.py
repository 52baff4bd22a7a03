"""The campaign file. Money in it is in cents."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import Field, model_validator

from kq_env.arena.dice import MAX_SEED
from kq_env.arena.state import MAX_FIGHTERS
from kq_env.errors import KillQuestError, quoted
from kq_env.replay.files import write_new
from kq_env.rulesets.killquest.gear.prices import fighter_price
from kq_env.rulesets.killquest.muster import fighter_faults
from kq_env.rulesets.killquest.roster import FighterEntry, Roster, ScenarioFile
from kq_env.rulesets.schema import Typed, Whole, one_of
from kq_env.scenarios import Scenario
from kq_env.scenarios.files import checked, file_errors, read_json
from kq_env.scenarios.rosters import namesakes

FORMAT, VERSION = "killquest-campaign", 1
MAX_BYTES = 100_000_000
SHOPPING = ("quick", "search")

Cents = Annotated[Whole, Field(ge=0)]


class Page(Typed):
    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Team(Page):
    size: Whole = Field(ge=1, le=MAX_FIGHTERS - 1)
    bot: str
    shopping: Annotated[str, one_of("way of shopping", SHOPPING)]
    purse: Cents
    spent: Cents  # since the last battle
    ready: bool  # it has done its shopping for the next battle
    fighters: Sequence[FighterEntry]
    store: Mapping[str, Cents]  # see `accounts.Goods`

    @model_validator(mode="after")
    def _check_fighters(self) -> Self:
        faults = [f"{entry.name}: {fault}" for entry in self.fighters for fault in fighter_faults(entry)]
        if not self.ready <= len(self.fighters) <= self.size:
            faults.append(f"there must be from {int(self.ready)} to {self.size} fighters")
        faults += namesakes(self.fighters)
        if faults:
            raise ValueError("\n".join(faults))
        return self

    @property
    def worth(self) -> int:
        return sum(map(fighter_price, self.fighters))


class Account(Page):
    """One team's part in one battle. The last purse - spent - bribe + bounty + treasure + backing = purse."""

    bot: str
    spent: Cents
    bribe: Cents
    worth: Cents  # on entry
    dead: Sequence[str]
    bounty: Cents
    treasure: Cents
    backing: Whole  # what starting again adds, or takes away
    purse: Cents


class Report(Page):
    seed: Whole = Field(ge=0, le=MAX_SEED)
    rules: Whole  # their version
    result: Literal["red", "blue", "green", "gold", "draw", "undecided"]
    rounds: Whole
    accounts: Sequence[Account]


class Campaign(Page):
    """It refers to no other file."""

    format: Literal["killquest-campaign"]
    version: Literal[1]
    scenario: str
    keys: ScenarioFile
    drawing: str | None
    seed: Whole = Field(ge=0, le=MAX_SEED)
    teams: Sequence[Team]
    battles: Sequence[Report]

    @model_validator(mode="after")
    def _check_teams(self) -> Self:
        counts = {len(self.teams), *(len(report.accounts) for report in self.battles)}
        if counts != {len(self.keys.teams)}:
            raise ValueError(f"teams: the scenario has {len(self.keys.teams)}, here and in every battle")
        return self

    def with_team(self, seat: int, team: Team) -> Self:
        return self.but(teams=[team if index == seat else other for index, other in enumerate(self.teams)])

    def with_terms(self, seat: int, **keys: Any) -> Self:
        """With some of one team's scenario keys changed, such as `bribe`."""
        table = self.keys.model_dump(exclude_defaults=True)
        table["teams"] = [
            entry.model_dump() | (keys if each == seat else {}) for each, entry in enumerate(self.keys.teams)
        ]
        changed = self.but(keys=checked(ScenarioFile, table, self.scenario))
        changed.setting()  # the ruleset may yet refuse them, and then they must not be saved
        return changed

    def setting(self) -> Scenario:
        """The scenario, with teams of the campaign's sizes outfitted at random."""
        entries = [
            entry.model_copy(update={"size": team.size})
            for entry, team in zip(self.keys.teams, self.teams, strict=True)
        ]
        return Scenario(
            self.scenario, self.keys.model_copy(update={"teams": entries}), self.drawing, [[]] * len(entries)
        )

    def battlefield(self) -> Scenario:
        """The scenario, with the teams as they stand."""
        return Scenario(
            self.scenario, self.keys, self.drawing, [[Roster(fighters=team.fighters)] for team in self.teams]
        )


def _real(path: Path) -> Path:
    """The file that a link leads to."""
    with file_errors(path):
        return Path(os.path.realpath(path))


def load_campaign(path: Path) -> Campaign:
    """Read and check a campaign file. Raises `KillQuestError` if it is not one."""
    table = read_json(path, MAX_BYTES)
    if not isinstance(table, dict) or table.get("format") != FORMAT:
        raise KillQuestError(f"{path}: not a KillQuest campaign")
    if (version := table.get("version")) != VERSION:
        raise KillQuestError(f"{path}: version: this release reads format {VERSION}, not {quoted(version)}")
    return checked(Campaign, table, path)


def save_campaign(campaign: Campaign, path: Path, overwrite: bool = False) -> None:
    """Write a campaign as JSON, atomically. An existing file is refused, unless `overwrite` is set."""
    write_new(_real(path), f"{campaign.model_dump_json(indent=1, exclude_defaults=True)}\n".encode(), overwrite)


@contextlib.contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Keep other processes from changing a campaign. The system drops the lock if this one is killed."""
    with contextlib.ExitStack() as held:
        with file_errors(path):
            try:
                held.enter_context(FileLock(f"{_real(path)}.lock", blocking=False))
            except Timeout:
                raise KillQuestError(f"{path}: in use by another `kq campaign`") from None
        yield

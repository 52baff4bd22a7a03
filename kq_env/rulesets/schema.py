"""The parts of roster and scenario files that every ruleset shares. A ruleset subclasses them to add its own keys."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from kq_env.arena.grid import MAX_SIDE
from kq_env.arena.state import MAX_FIGHTERS, MAX_HOLD, MAX_ROUNDS, MAX_TEAMS, TASK_NAMES, TEAM_NAMES
from kq_env.errors import MAX_DIGITS, MAX_FAULTS, TOO_LONG, as_text, is_too_long, match_name, nearest, plain, unknown
from kq_env.rulesets.ranges import OrRange, in_line_up

FORMAT_VERSION = 1
MAX_ROSTERS = 1000  # that one team may list


class UnknownKeysError(ValueError):
    """`guesses` has each unknown key of a table, and the known one that was probably meant, if any."""

    def __init__(self, keys: Sequence[Any], known: Collection[str]) -> None:
        super().__init__("\n".join(unknown("key", as_text(key), known) for key in keys))
        self.guesses = {key: nearest(as_text(key), known) for key in keys}


def _printable(text: str) -> str:
    unjoined = text.replace("\N{ZERO WIDTH JOINER}", "").replace("\N{ZERO WIDTH NON-JOINER}", "")  # emoji, Persian
    if {unicodedata.category(letter) for letter in unjoined} & {"Cc", "Cf", "Cs", "Zl", "Zp"}:
        raise ValueError("must not hold line breaks or control characters")
    return text


def _fit_for_a_number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {str(value).lower()}")
    quoted_digits = len(re.sub(r"\D", "", value).lstrip("0")) if isinstance(value, str) else 0
    if quoted_digits > MAX_DIGITS or is_too_long(value):
        raise ValueError(TOO_LONG)
    return value


Name = Annotated[str, Field(min_length=1, max_length=60), AfterValidator(_printable)]
Whole = Annotated[int, BeforeValidator(_fit_for_a_number)]


def one_of(what: str, names: Collection[str]) -> BeforeValidator:
    """For `Annotated[str, ...]`: accept one of `names` in any letter case or spacing, and suggest one for a slip."""
    return BeforeValidator(lambda value: match_name(what, as_text(value), names))


class Typed(BaseModel):
    """A table that a person typed. Keys match in any letter case or spacing, and an unknown key is an error."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        known = {plain(key): key for key in cls.model_fields}
        matched = {known.get(plain(as_text(key))): value for key, value in table.items()}
        if None in matched:
            strays = [key for key in table if plain(as_text(key)) not in known]
            raise UnknownKeysError(strays[:MAX_FAULTS], cls.model_fields)
        if len(matched) < len(table):
            raise ValueError("a key is given twice, spelt differently")
        return matched


class Versioned(Typed):
    version: Whole = FORMAT_VERSION
    ruleset: str = "killquest"

    @model_validator(mode="after")
    def _check_version(self) -> Self:
        if self.version != FORMAT_VERSION:
            raise ValueError(f"version: this release reads format {FORMAT_VERSION}, not {self.version}")
        return self


class FighterEntry(Typed):
    name: Name


class Roster(Versioned):
    name: Name = "Unnamed team"
    fighters: Sequence[FighterEntry] = Field(min_length=1, max_length=MAX_FIGHTERS - 1)


class MapEntry(Typed):
    """A map is drawn here, drawn in a file, or else generated afresh for each game."""

    drawing: str | None = None
    file: str | None = None
    width: Annotated[Whole, Field(ge=4, le=MAX_SIDE), OrRange] = 12
    height: Annotated[Whole, Field(ge=4, le=MAX_SIDE), OrRange] = 12
    room_side: Annotated[Whole, Field(ge=2, le=MAX_SIDE), OrRange] = 4
    doorways: Annotated[Whole, Field(ge=1, le=16), OrRange] = 2
    doors: Annotated[Whole, Field(ge=0, le=200), OrRange] = 0
    openness: Annotated[Whole, Field(ge=0, le=100), OrRange] = 0  # percent
    water: Annotated[Whole, Field(ge=0, le=200), OrRange] = 0  # squares
    set_piece: str | None = None  # a drawing

    @model_validator(mode="after")
    def _check_one_source(self) -> Self:
        if self.model_fields_set & {"drawing", "file"} and len(self.model_fields_set) > 1:
            raise ValueError(
                f"a drawn map takes one key, drawing or file, not {', '.join(sorted(self.model_fields_set))}"
            )
        return self


class ObjectiveEntry(Typed):
    defender: Annotated[str, one_of("team", TEAM_NAMES)] | None = None
    task: Annotated[str, one_of("task", TASK_NAMES)] = "none"
    rounds: Whole = Field(3, ge=1, le=MAX_HOLD)

    @model_validator(mode="after")
    def _check_rounds_apply(self) -> Self:
        if self.task != "hold" and self.model_dump(exclude_defaults=True).get("rounds"):
            raise ValueError(f"rounds applies only to the task hold, not {self.task}")
        return self


def _roster_source(source: Any) -> Any:
    sources = source if isinstance(source, list | tuple) else [source or ""]
    if not 0 < len(sources) <= MAX_ROSTERS or not all(isinstance(each, str | dict) for each in sources):
        raise ValueError(f"must be a name or a path in quotes, a roster's own table, or a list of up to {MAX_ROSTERS}")
    return source.strip() if isinstance(source, str) else source


TeamSize = Annotated[Whole, Field(ge=1, le=MAX_FIGHTERS - 1), OrRange]
Rounds = Annotated[Whole, Field(ge=1, le=MAX_ROUNDS), OrRange]


class TeamEntry(Typed):
    roster: Annotated[Any, AfterValidator(_roster_source)] = None  # without one, each game draws a random team
    size: TeamSize | None = None

    @property
    def roster_sources(self) -> list[str | dict[str, Any]]:
        return list(self.roster) if isinstance(self.roster, list | tuple) else [self.roster] if self.roster else []


class ScenarioFile(Versioned):
    # The keys that shape a team, each with the key by which one team can have its own.
    team_keys: ClassVar[dict[str, str]] = {"team_size": "size"}

    about: Annotated[str, AfterValidator(_printable)] = ""
    team_size: TeamSize = 4
    rounds: Rounds = 100
    fire: Annotated[bool, OrRange] = True
    fire_round: Rounds = 20
    map: MapEntry = Field(default_factory=MapEntry)
    objective: ObjectiveEntry = Field(default_factory=ObjectiveEntry)
    teams: Sequence[TeamEntry] = Field(default_factory=lambda: [TeamEntry()] * 2, min_length=2, max_length=MAX_TEAMS)

    def for_team(self, team: int, line_up: int | None = None) -> Self:
        """The scenario with one team's own size and funds in place of the usual. A line-up settles their ranges."""
        terms = {}
        for key, own_key in self.team_keys.items():
            own = getattr(self.teams[team], own_key)
            value, label = (getattr(self, key), key) if own is None else (own, f"{key} {team}")
            terms[key] = value if line_up is None else in_line_up(value, label, line_up)
        return self.model_copy(update=terms)

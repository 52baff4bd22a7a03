"""The parts of roster and scenario files that every ruleset shares. A ruleset subclasses them to add its own keys."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from kq_env.arena.grid import MAX_SIDE
from kq_env.arena.state import MAX_FIGHTERS, MAX_ROUNDS, MAX_TEAMS
from kq_env.errors import MAX_DIGITS, MAX_FAULTS, TOO_LONG, as_text, is_too_long, match_name, nearest, plain, unknown

FORMAT_VERSION = 1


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
    width: Whole = Field(12, ge=4, le=MAX_SIDE)
    height: Whole = Field(12, ge=4, le=MAX_SIDE)
    room_side: Whole = Field(4, ge=2, le=MAX_SIDE)
    doorways: Whole = Field(2, ge=1, le=16)
    doors: Whole = Field(0, ge=0, le=200)

    @model_validator(mode="after")
    def _check_one_source(self) -> Self:
        if self.model_fields_set & {"drawing", "file"} and len(self.model_fields_set) > 1:
            raise ValueError(
                f"a drawn map takes one key, drawing or file, not {', '.join(sorted(self.model_fields_set))}"
            )
        return self


class TeamEntry(Typed):
    roster: str | None = None  # a shipped roster's name, or a path; without one, each game draws a random team
    size: Whole | None = Field(None, ge=1, le=MAX_FIGHTERS - 1)


class ScenarioFile(Versioned):
    about: Annotated[str, AfterValidator(_printable)] = ""
    team_size: Whole = Field(4, ge=1, le=MAX_FIGHTERS - 1)
    rounds: Whole = Field(100, ge=1, le=MAX_ROUNDS)
    fire: bool = True
    fire_round: Whole = Field(20, ge=1, le=MAX_ROUNDS)
    map: MapEntry = Field(default_factory=MapEntry)
    teams: Sequence[TeamEntry] = Field(default_factory=lambda: [TeamEntry()] * 2, min_length=2, max_length=MAX_TEAMS)

"""What replays and the protocol share: the plain JSON types, and checking data against a shape."""

import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import ConfigDict, Field, StrictInt, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, from_json
from typing_extensions import TypeAliasType

from kq_env.arena.grid import MAX_SIDE
from kq_env.arena.state import MAX_FIGHTERS, MAX_ROUNDS
from kq_env.errors import KillQuestError, unknown
from kq_env.scenarios.wording import LISTS, lines_of

T = TypeVar("T")

CLOSED = ConfigDict(extra="forbid", use_attribute_docstrings=True)
OPEN_ENDED = ConfigDict(extra="ignore", use_attribute_docstrings=True)

Coordinate = Annotated[StrictInt, Field(ge=0, lt=MAX_SIDE)]
Seat = Annotated[StrictInt, Field(ge=0, lt=MAX_FIGHTERS)]
Round = Annotated[StrictInt, Field(ge=0, le=MAX_ROUNDS + 1)]
Team = Literal["red", "blue", "green", "gold"]
Status = Literal["absent", "alive", "dead", "gone", "unseen"]
Outcome = Literal["red", "blue", "green", "gold", "draw", "undecided"]
At = TypeAliasType(
    "At",
    Annotated[
        list[Coordinate], Field(min_length=2, max_length=2, description="[x, y]: east and south of the top left")
    ],
)

_JSON_CAUSES = {
    **dict.fromkeys(LISTS, "must be a list"),
    **dict.fromkeys(("dict_type", "model_type"), "must be an object"),
    "missing": "is required",
    "extra_forbidden": "this key is not permitted",
    "string_pattern_mismatch": "must match {pattern}",
}
_LONGEST_MESSAGE = 600  # a message may quote what was sent


class FieldError(KillQuestError):
    """Something is wrong at one place in a JSON document, such as `view.fighters[2].at`."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(field[:_LONGEST_MESSAGE], cause[:_LONGEST_MESSAGE])
        self.field, self.cause = self.args

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.field else self.cause

    def within(self, parent: str) -> "FieldError":
        return FieldError(parent + ("" if self.field[:1] in "[" else ".") + self.field, self.cause)


def parse(data: bytes) -> Any:
    try:
        return from_json(data.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        raise FieldError("", f"not valid JSON: {error}") from None


def conform(shape: TypeAdapter[T], value: Any) -> T:
    """`value`, once it is known to have this shape. The error names the first field that does not."""
    try:
        return shape.validate_python(value)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"] if part != "[key]")
    raise FieldError(path.removeprefix("."), _cause(fault))


def _cause(fault: ErrorDetails) -> str:
    """In the words used for typed files, but for the things that JSON names differently."""
    if fault["type"] in _JSON_CAUSES:
        return _JSON_CAUSES[fault["type"]].format(**fault.get("ctx", {}))
    if fault["type"] == "literal_error" and (words := re.findall("'(.*?)'", fault["msg"])):
        return unknown("value", str(fault["input"])[:60], words)
    cause = "\n".join(lines_of({**fault, "loc": ()})).replace("must be a whole number", "must be an integer", 1)
    if fault["input"] is None:
        return cause.replace(", not None", ", not null")
    return cause.replace(", not a table", ", not an object")

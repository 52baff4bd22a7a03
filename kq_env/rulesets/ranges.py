"""Scenario keys that may be `[low, high]`, for a value that is drawn afresh for each game."""

import random
from collections.abc import Callable
from typing import Any, Self

from pydantic_core import CoreSchema, core_schema

from kq_env.arena.state import Range

LINE_UPS = 120  # sets of team sizes and funds that a scenario with ranges draws from


class Between(int):
    """A range. As a number it is its highest value, which is what seats, spaces and budgets must allow for."""

    low: int

    @classmethod
    def of(cls, low: int, high: int) -> Self:
        between = cls(high)
        between.low = low
        return between

    def __repr__(self) -> str:
        return f"{self.low} to {int(self)}"

    __str__ = __repr__


def lowest(value: int) -> int:
    return value.low if isinstance(value, Between) else int(value)


def set_range(numbers: Range, value: int) -> None:
    numbers.low, numbers.high = lowest(value), int(value)


def in_line_up(value: int, key: str, line_up: int) -> int:
    """A range's value in one line-up. Over all line-ups each key covers its range evenly, and unrelated to others."""
    if not isinstance(value, Between):
        return value
    rank = random.Random(key).sample(range(LINE_UPS), LINE_UPS)[line_up]
    return value.low + (2 * rank + 1) * (value - value.low + 1) // (2 * LINE_UPS)


class OrRange:
    """The last part of an `Annotated` whole number or truth value: a list of two such is accepted as well."""

    @classmethod
    def __get_pydantic_core_schema__(cls, kind: Any, inner: Callable[[Any], CoreSchema]) -> CoreSchema:
        written = core_schema.plain_serializer_function_ser_schema(
            lambda value: [kind(value.low), kind(value)] if isinstance(value, Between) else value
        )
        return core_schema.no_info_wrap_validator_function(_read, inner(kind), serialization=written)


def _read(value: Any, one_value: Callable[[Any], int]) -> int:
    if isinstance(value, Between):
        value = [value.low, int(value)]
    if not isinstance(value, list | tuple):
        return one_value(value)
    if len(value) != 2:
        raise ValueError(f"a range is [low, high], so it needs 2 values, not {len(value)}")
    low, high = map(one_value, value)
    if low > high:
        raise ValueError("a range is [low, high], with the lower value first")
    return low if low == high else Between.of(int(low), high)

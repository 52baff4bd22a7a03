"""Pydantic's findings, in the words of someone who typed a TOML file."""

import json

from pydantic_core import ErrorDetails

from kq_env.errors import TOO_LONG, is_too_long, quoted

Location = tuple[int | str, ...]

LISTS = ("is_instance_of", "sequence_str", "list_type", "tuple_type")
_TABLES = ("model_type", "model_attributes_type", "dict_type", "mapping_type")
_NEEDS = {
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float", "int_parsing_size"), "a whole number"),
    "finite_number": "a finite number",
    "float_parsing": "a number",
    "float_type": "a number without quotes",
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
    **dict.fromkeys(("string_type", "string_unicode"), "text in quotes"),
    "greater_than": "greater than {gt:,}",
    "greater_than_equal": "greater than or equal to {ge:,}",
    "less_than": "less than {lt:,}",
    "less_than_equal": "less than or equal to {le:,}",
    "multiple_of": "a multiple of {multiple_of}",
    "literal_error": "{expected}",
}
_SAYINGS = {
    "missing": "must be given",
    "string_too_short": "must not be empty",
    "string_too_long": "too long; the limit is {max_length} characters",
    "too_short": "must have at least {min_length}, not {actual_length}",
    "too_long": "must have at most {max_length}, not {actual_length}",
}


def lines_of(fault: ErrorDetails) -> list[str]:
    """`field: cause`. Entries are counted from 1, as a person reading the file counts them."""
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part:.60}" for part in fault["loc"] if part != "[key]")
    field = "".join(parts).removeprefix(".")
    return [f"{field}: {cause}" if field else cause for cause in _cause(fault).splitlines()]


def _cause(fault: ErrorDetails) -> str:
    kind, given, terms = fault["type"], fault["input"], fault.get("ctx", {})
    key = fault["loc"][-1] if fault["loc"] else 0
    if is_too_long(given):
        return TOO_LONG
    if kind in _SAYINGS:
        return _SAYINGS[kind].format(**terms)
    if kind in _NEEDS:
        return f"must be {_NEEDS[kind].format(**terms)}, not {_described(given)}"
    if kind in LISTS:
        if isinstance(given, dict):
            heading = ".".join(part for part in fault["loc"] if isinstance(part, str))
            return f"must be a list; head each entry [[{heading}]], with two brackets, or write {key} = [{{ ... }}]"
        return f"must be a list; write {key} = [{_as_typed(given)}]"
    if kind in _TABLES:
        return f"must be a table, not {_described(given)}{_table_hint(fault['loc'], given)}"
    return fault["msg"].removeprefix("Value error, ")


def _table_hint(location: Location, given: object) -> str:
    """The key that a bare name most likely stands for, or else the form of a table."""
    keys = [part for part in location if isinstance(part, str)]
    if not keys:
        return ""
    meant = {"map": "drawing" if "+-" in quoted(given) else "file", "teams": "roster", "fighters": "name"}.get(keys[-1])
    table = f"{{ {meant} = {_as_typed(given)} }}" if meant and isinstance(given, str) else "{ key = value }"
    return f"; write {table}" if isinstance(location[-1], int) else f"; write {keys[-1]} = {table}"


def _as_typed(value: object) -> str:
    if isinstance(value, str):
        return json.dumps(value if len(value) <= 60 and value.isprintable() else "...", ensure_ascii=False)
    return str(value).lower() if isinstance(value, bool) else quoted(value)


def _described(value: object) -> str:
    if isinstance(value, dict):
        return "a table"
    return "a list" if isinstance(value, list | tuple) else _as_typed(value)

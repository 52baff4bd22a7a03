"""Printing. What users typed stays text here: it is never read as markup, and never reaches a terminal as a code."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any


def inert(text: str) -> str:
    """`text` with its control characters spelt out, line breaks aside."""
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)


def say(text: str = "") -> None:
    """Print a line. A letter that the terminal's encoding lacks is spelt out."""
    encoding = sys.stdout.encoding or "utf-8"
    print(inert(text).encode(encoding, "backslashreplace").decode(encoding))


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def say_table(heads: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print columns, with numbers to the right. Nothing is cut short or wrapped to fit."""
    from rich.cells import cell_len

    table = [heads, *rows]
    columns = []
    for column in zip(*table, strict=True):
        cells = [inert(_cell(value)).replace("\n", " ") for value in column]
        numeric = all(isinstance(value, int | float | None) for value in column[1:])
        width = max(map(cell_len, cells))
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        columns.append([gap + cell if numeric else cell + gap for cell, gap in zip(cells, gaps, strict=True)])
    for line in zip(*columns, strict=True):
        say("  ".join(line).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_cell(each)}" for key, each in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return "" if value is None else str(value)


@contextlib.contextmanager
def progress_bar(label: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """A bar on stderr, if that is a terminal. Yields a function of each amount done, and of any new total."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(inert(label), total=total)
        yield lambda amount, total=None: bar.update(task, advance=amount, total=total)

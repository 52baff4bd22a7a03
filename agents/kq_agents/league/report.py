"""Write a league's results as JSON, CSV and one self-contained page."""

import csv
import io
import itertools
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kq_agents.league.page import page
from kq_agents.league.standings import Games, Standings
from kq_env.scenarios.files import write_atomically


def write_reports(folder: Path, table: Standings, games: Games) -> None:
    every_game = (
        {
            "a": a,
            "b": b,
            "number": result.number,
            "seed": f"{result.seed:_}",  # as text: a spreadsheet would round so long a number
            "winner": "" if result.winner is None else (a, b)[result.winner],
            "ending": result.ending,
            "rounds": result.rounds,
            "a_forfeit": result.forfeits[0],
            "b_forfeit": result.forfeits[1],
        }
        for (a, b), results in games.items()
        for result in results
    )
    stamp = {"scenario": table["scenario"], "rules": table["rules"]["name"], "rules_version": table["rules"]["version"]}
    files = {
        "results.json": json.dumps(table, indent=2) + "\n",
        "ratings.csv": _csv({**row, **stamp} for row in table["bots"]),
        "pairings.csv": _csv(table["pairings"]),
        "games.csv": _csv(every_game),
        "report.html": page(table),
    }
    reports = {name: text.encode(errors="backslashreplace") for name, text in files.items()}
    if _tells_of_other_games(folder / "games.csv", reports["games.csv"]):
        _keep_earlier(folder, reports)
    for name, data in reports.items():
        write_atomically(folder / name, data)


def _tells_of_other_games(old: Path, new: bytes) -> bool:
    if not old.exists():
        return False
    return old.stat().st_size > len(new) or not set(old.read_bytes().splitlines()) <= set(new.splitlines())


def _keep_earlier(folder: Path, names: Iterable[str]) -> None:
    """The bots or rules behind those reports may be gone for good, so they could not be made again."""
    shelves = (folder / "earlier" / str(number) for number in itertools.count(1))
    shelf = next(each for each in shelves if not each.exists())
    shelf.mkdir(parents=True)
    for name in names:
        if (folder / name).exists():
            (folder / name).rename(shelf / name)


def _csv(rows: Iterable[Mapping[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(row)
        writer.writerow(map(_as_text, row.values()))
    return text.getvalue()


def _as_text(value: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value

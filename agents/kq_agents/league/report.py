"""Write a league's results as JSON, CSV and one self-contained page."""

import csv
import io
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
    for name, text in files.items():
        write_atomically(folder / name, text.encode(errors="backslashreplace"))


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

"""`kq evaluate`: score a bot on the benchmark suite."""

import itertools
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from kq_cli.options import ANY_BOT, CoresOption, JsonOption
from kq_cli.terminal import progress_bar, say, say_json, say_table

RESULTS, PICTURE = "evaluation.json", "evaluation.png"


def command(
    bot: Annotated[str, typer.Argument(help=f"A bot: {ANY_BOT}.")],
    tasks: Annotated[
        list[str] | None, typer.Argument(help="Tasks (see `kq list tasks`), or easy, standard or hard. [default: all]")
    ] = None,
    games: Annotated[int, typer.Option(help="Of each task.")] = 1000,
    seed: Annotated[int | None, typer.Option(help="Chooses the games. [default: 0, but secret with a URL]")] = None,
    cores: CoresOption = None,
    out: Annotated[Path | None, typer.Option(help="For the JSON and picture. [default: new, under runs/]")] = None,
    as_json: JsonOption = False,
) -> None:
    """Score a bot on the benchmark suite, as a table, a picture and JSON."""
    from kq_agents.evaluation import evaluate
    from kq_agents.evaluation.picture import picture
    from kq_env.errors import KillQuestError
    from kq_env.scenarios.files import check_writable, write_atomically

    for name in RESULTS, PICTURE:
        if out and (out / name).exists():
            raise KillQuestError(f"{out / name}: already exists, and is left as it is")
        check_writable((out or Path("runs", "evaluation")) / name)
    with redirect_stdout(sys.stderr), progress_bar("Playing") as advance:  # what a bot prints is not a result
        evaluation = evaluate(bot, tasks or (), games, seed, cores=cores, progress=advance)
    folder = out or _new_folder()
    write_atomically(folder / RESULTS, json.dumps(evaluation, indent=2).encode() + b"\n")
    write_atomically(folder / PICTURE, picture(evaluation))
    if as_json:
        return say_json(evaluation)
    _say_tables(evaluation)
    say(f"\nSeed {evaluation['seed']}. Saved as {folder / RESULTS} and {folder / PICTURE}")
    return None


def _new_folder() -> Path:
    """Making it claims it, so evaluations that end together do not share one."""
    Path("runs").mkdir(exist_ok=True)
    for number in itertools.count(1):
        try:
            (folder := Path("runs", f"evaluation-{number}")).mkdir()
        except FileExistsError:
            continue
        break
    return folder


def _say_tables(evaluation: dict[str, Any]) -> None:
    tasks = evaluation["tasks"]
    say_table(
        ["task", "version", "tier", "opponent", "won", "lost", "drawn", "win rate", "95% interval"],
        (
            [
                row["name"] + " (test)" * bool(row["split"]),
                *(row[key] for key in ("version", "tier", "opponent", "wins", "losses", "draws")),
                *_rate(row),
            ]
            for row in tasks
        ),
    )
    say()
    say_table(
        ["tier", "tasks played", "mean", "95% interval"],
        ([row["name"], f"{row['played']} of {row['tasks']}", *_rate(row)] for row in evaluation["tiers"]),
    )
    if unplayed := [row for row in tasks if row["unplayed"]]:
        say("\nNot played, and left out of the means:")
        for row in unplayed:
            say(f"  {row['name']}: {row['unplayed']}")


def _rate(row: dict[str, Any]) -> list[str]:
    if row["rate"] is None:
        return ["not played", ""]
    return [f"{row['rate']:6.1%}", "{:.1%} to {:.1%}".format(*row["interval"])]

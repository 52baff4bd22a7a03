"""Options that several subcommands share."""

from typing import Annotated

import typer

ANY_BOT = (
    "a name (see `kq list bots`), an .onnx file, a URL, or Python as FILE.py:NAME or MODULE:NAME,"
    " with #easy or #normal after it for an easier level"
)

ScenarioOption = Annotated[str, typer.Option("--scenario", help="A name (see `kq list`) or a TOML file.")]
SeedOption = Annotated[int, typer.Option("--seed", help="Chooses the games, from seeds that training never draws.")]
CoresOption = Annotated[
    int | None, typer.Option("--cores", help="It changes no result. [default: all that it may use]")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]

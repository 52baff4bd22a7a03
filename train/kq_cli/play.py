"""`kq play`: narrate one game, or score many."""

from typing import Annotated

import typer

from kq_cli.terminal import say_json


def command(
    a: str, b: str, scenario: str = "skirmish", games: Annotated[int, typer.Option()] = 1, seed: int = 0
) -> None:
    """Score one bot against another."""
    from kq_agents.match import score

    say_json(score(a, b, scenario, games, seed)._asdict())

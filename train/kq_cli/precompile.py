"""`kq compile`: fill the cache ahead of time."""

from typing import Annotated

import typer

from kq_cli.options import CoresOption
from kq_cli.terminal import progress_bar, say


def command(
    rulesets: Annotated[list[str] | None, typer.Argument(help="See `kq list rulesets`. [default: all]")] = None,
    scenario: Annotated[
        list[str] | None, typer.Option(help="A TOML file whose random teams to build too; repeat for several.")
    ] = None,
    cores: CoresOption = None,
) -> None:
    """Compile the rules and bots now, for an image or a cluster, so that nothing waits later."""
    from kq_agents.precompile import precompile
    from kq_env.native import cache_folder

    with progress_bar("Building") as advance:
        precompile(rulesets or (), scenario or (), cores, advance)
    say(f"Built in {cache_folder()}")

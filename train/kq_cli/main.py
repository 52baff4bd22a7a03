"""The `kq` command. Each subcommand is a module with a function `command`, which imports what it needs when it runs."""

import importlib
import logging
import sys

import typer

from kq_cli.terminal import inert

COMMANDS = {
    "play": "kq_cli.play",
    "sheet": "kq_cli.sheet",
    "list": "kq_cli.listing",
    "league": "kq_cli.league",
    "draft": "kq_cli.draft",
    "campaign": "kq_cli.campaign",
    "train": "kq_cli.train",
    "serve": "kq_cli.serve",
    "view": "kq_cli.view",
}

# No markup: help and error messages quote what users typed.
app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False, no_args_is_help=True)


@app.callback()
def _about() -> None:
    """Five tabletop combat games as one multi-agent environment: play, train, rank and serve their bots."""


for name, module in COMMANDS.items():
    app.command(name)(importlib.import_module(module).command)


class _Notices(logging.Handler):
    """Writes to whatever stderr is now, so that a notice lands above a live progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        print(inert(record.getMessage()), file=sys.stderr, flush=True)


def main(arguments: list[str] | None = None) -> None:
    log, notices = logging.getLogger("killquest"), _Notices(logging.WARNING)
    log.addHandler(notices)
    try:
        app(arguments, prog_name="kq")
    except ValueError as error:
        from kq_env.errors import KillQuestError  # not at the top: `kq --help` must not wait for kq_env

        if not isinstance(error, KillQuestError):
            raise
        print(inert(f"Error: {error}"), file=sys.stderr)
        sys.exit(2)
    finally:
        log.removeHandler(notices)

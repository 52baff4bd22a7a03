"""The `kq` command. Each subcommand is a module with a function `command`, which imports what it needs when it runs."""

import importlib
import logging
import os
import re
import sys
from typing import NoReturn

import typer

from kq_cli.terminal import inert

COMMANDS = {
    "play": "kq_cli.play",
    "sheet": "kq_cli.sheet",
    "list": "kq_cli.listing",
    "league": "kq_cli.league",
    "evaluate": "kq_cli.evaluate",
    "draft": "kq_cli.draft",
    "campaign": "kq_cli.campaign",
    "train": "kq_cli.train",
    "serve": "kq_cli.serve",
    "view": "kq_cli.view",
    "compile": "kq_cli.precompile",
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


def _fail(message: str) -> NoReturn:
    print(inert(f"Error: {message}"), file=sys.stderr)
    sys.exit(2)


def _check_arguments(arguments: list[str]) -> None:
    """Refuse what no option takes, and what would otherwise be quoted at length or trip up `pathlib`."""
    for before, argument in zip(["kq", *arguments], arguments, strict=False):
        if "\0" in argument:
            _fail(f"{argument!r}: an argument cannot hold a NUL character")
        if number := re.fullmatch(r"(?:(--[\w-]+)=)?[+-]?(\d{100,})", argument):
            _fail(f"{number[1] or before}: a number of {len(number[2]):,} digits is beyond the limit of any option")


def _flush() -> None:
    """A full disk may show only now. What cannot be written is dropped, or Python would try again as it exits."""
    try:
        print(end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # as under `kq list | head`
            raise OSError(error.errno, error.strerror, "standard output") from None


def main(arguments: list[str] | None = None) -> None:
    _check_arguments(sys.argv[1:] if arguments is None else arguments)
    log, notices = logging.getLogger("killquest"), _Notices(logging.WARNING)
    log.addHandler(notices)
    try:
        try:
            app(arguments, prog_name="kq")
        finally:
            _flush()
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except MemoryError:
        _fail("out of memory")
    except ValueError as error:
        from kq_env.errors import KillQuestError  # not at the top: `kq --help` must not wait for kq_env

        if not isinstance(error, KillQuestError):
            raise
        _fail(str(error))
    finally:
        log.removeHandler(notices)

"""`kq serve`: the protocol over HTTP or JSON lines, and the page to play on."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from kq_cli.options import ANY_BOT
from kq_cli.terminal import say, say_json

Many = list[str] | None


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token in KQ_TOKEN.")] = "127.0.0.1",
    stdio: Annotated[bool, typer.Option("--stdio", help="Speak JSON lines on stdin and stdout, not HTTP.")] = False,
    schema: Annotated[bool, typer.Option("--schema", help="Print the protocol's JSON Schema, and stop.")] = False,
    bot: Annotated[Many, typer.Option(metavar="NAME=BOT", help=f"Offer a bot too: {ANY_BOT}. Repeatable.")] = None,
    scenario: Annotated[Many, typer.Option(metavar="NAME=FILE", help="Offer a scenario file too. Repeatable.")] = None,
    replays: Annotated[Path | None, typer.Option(help="Save each finished match in this folder.")] = None,
    seed: Annotated[int | None, typer.Option(help="Make the series of matches repeatable, for tests.")] = None,
    allow_host: Annotated[Many, typer.Option(metavar="NAME", help="Another name of this server. Repeatable.")] = None,
    allow_origin: Annotated[
        Many, typer.Option(metavar="URL", help="A site whose pages may call it. Repeatable.")
    ] = None,
    max_matches: Annotated[int, typer.Option(min=1, help="Open at once.")] = 1000,
    idle_minutes: Annotated[int, typer.Option(min=1, help="Before a match is forgotten.")] = 30,
) -> None:
    """Lend the bots to any frontend, host matches, and serve a page to play on."""
    from kq_agents.protocol import Limits, Service
    from kq_agents.protocol.operations import serve_lines
    from kq_agents.protocol.remote import TOKEN_VARIABLE
    from kq_agents.protocol.schema import json_schema
    from kq_agents.typed import load_typed
    from kq_env.errors import KillQuestError

    if schema:
        return say_json(json_schema())
    limits = Limits(max_matches, idle_minutes * 60)
    with contextlib.redirect_stdout(sys.stderr):  # a bot's file may print as it is run
        bots = {name: load_typed(spec) for name, spec in _named("--bot", bot).items()}
    service = Service(bots, _named("--scenario", scenario), limits=limits, seed=seed, replays=replays)
    if stdio:
        sink = sys.stdout.buffer
        with contextlib.redirect_stdout(sys.stderr):  # a bot that prints must not spoil the replies
            return serve_lines(service, sys.stdin.buffer, sink)
    try:
        from kq_agents.server.app import create_app, listen, server_for
        from kq_agents.server.guards import Guard
    except ModuleNotFoundError as error:
        advice = 'run pip install ".[serve]" in your clone of KillQuest, or use --stdio'
        raise KillQuestError(f"HTTP needs {error.name}: {advice}") from None
    app = create_app(service, Guard(host, os.environ.get(TOKEN_VARIABLE) or None, allow_host or (), allow_origin or ()))
    with listen(host, port) as listener, contextlib.suppress(KeyboardInterrupt):
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        say(f"Play at {url}/ and read the API at {url}/docs. Ctrl-C stops.")
        sys.stdout.flush()
        server_for(app).run([listener])
    return None


def _named(option: str, pairs: Many) -> dict[str, str]:
    from kq_env.errors import KillQuestError

    named: dict[str, str] = {}
    for pair in pairs or ():
        name, _, source = pair.partition("=")
        if not source or not name.replace("-", "_").isidentifier() or name in named:
            raise KillQuestError(f"{option} {pair}: write NAME=WHAT, with a new name of letters, digits, - or _")
        named[name] = source
    return named

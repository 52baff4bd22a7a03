"""`kq view`: turn a replay into a page or a GIF."""

from pathlib import Path
from typing import Annotated

import typer

from kq_cli.terminal import say


def command(
    replay: Annotated[Path, typer.Argument(help="A file from `kq play --replay` or `kq serve --replays`.")],
    out: Annotated[
        Path | None, typer.Option(help="An .html or .gif file. By default, the replay's name with .html.")
    ] = None,
    eyes: Annotated[str, typer.Option(help="For a GIF: truth, or the colour of the team whose fog to show.")] = "truth",
    check: Annotated[
        bool, typer.Option("--check", help="First play it again, and fail if the rules disagree.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")] = False,
) -> None:
    """Make one self-contained page, or a GIF, from a replay."""
    from kq_agents.web import replay_page
    from kq_env.errors import KillQuestError
    from kq_env.replay import check_replay, load_replay
    from kq_env.replay.files import write_new
    from kq_env.replay.film import film
    from kq_env.scenarios.files import check_writable

    loaded = load_replay(replay)
    out = out or replay.with_suffix(".html")
    kind = out.suffix.lower()
    if kind not in (".html", ".htm", ".gif"):
        raise KillQuestError(f"--out {out}: the name must end in .html or .gif")
    if out.exists() and (not force or out.samefile(replay)):
        raise KillQuestError(f"{out}: already exists; choose another --out{'' if force else ', or add --force'}")
    check_writable(out)
    try:
        if check:
            check_replay(loaded)
            say("The rules give the same game.")
        data = film(loaded, eyes) if kind == ".gif" else replay_page(loaded).encode()
    except KillQuestError as error:
        raise KillQuestError(f"{replay}: {error}") from None
    write_new(out, data, force)
    say(f"Wrote {out}")

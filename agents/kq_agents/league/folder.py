"""A league's folder: what marks it as one league's, and the games saved in it."""

import contextlib
import json
import secrets
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from kq_agents.league.fixtures import Fixture, Played, Terms
from kq_agents.league.standings import FORMAT, VERSION
from kq_agents.match import A, B
from kq_env.errors import KillQuestError
from kq_env.scenarios.files import checked, read_text, write_atomically

GAMES, _SITTINGS = "games", "sittings.json"


class Sittings(BaseModel):
    """A sitting is one run of a league that has a remote bot in it."""

    version: Literal[1] = 1
    begun: int = Field(0, ge=0, lt=2**31)
    unfinished: str = ""  # names the attempt at the league, from its first sitting until its reports are written


def claim(folder: Path, terms: Terms) -> None:
    """Use a folder only if it is new, or holds this league: anything else in it is somebody's work."""
    marker = folder / "league.json"
    ours = {"format": FORMAT, "version": VERSION, "scenario": terms.scenario.name, "seed": terms.seed}
    if "\0" in str(folder):
        raise KillQuestError(f"{str(folder)!r}: a path cannot hold a NUL character")
    if marker.exists():
        if _read_json(marker) != ours:
            raise KillQuestError(f"{folder} holds a league of another scenario, seed or format; choose another folder")
    elif folder.exists() and any(folder.iterdir()):
        raise KillQuestError(f"{folder} is not empty and holds no league; choose another folder")
    else:
        write_atomically(marker, json.dumps(ours).encode())


def _read_json(path: Path) -> Any:
    text = read_text(path)
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise KillQuestError(f"{path}: damaged, and no longer JSON; restore it, or choose another folder") from None


def begin_sitting(folder: Path) -> Sittings:
    path = folder / _SITTINGS
    last = checked(Sittings, _read_json(path), path) if path.exists() else Sittings()
    sittings = Sittings.model_construct(begun=last.begun + 1, unfinished=last.unfinished or secrets.token_hex(8))
    write_atomically(path, sittings.model_dump_json().encode())
    return sittings


def finish_sitting(folder: Path, sittings: Sittings) -> None:
    write_atomically(folder / _SITTINGS, sittings.model_copy(update={"unfinished": ""}).model_dump_json().encode())


def save_played(folder: Path, played: Played) -> None:
    write_atomically(folder / GAMES / f"{played.key}.json", played.model_dump_json().encode())


def load_played(folder: Path, fixture: Fixture) -> Played | None:
    """None if the fixture has yet to be played, or its file is damaged and it must be played again."""
    with contextlib.suppress(KillQuestError, ValueError):
        played = Played.model_validate_json(read_text(folder / GAMES / f"{fixture.key}.json"))
        numbers = [result.number for result in played.results if result.winner in (A, B, None)]
        if (played.key, played.bots, numbers) == (fixture.key, (fixture.a.name, fixture.b.name), [*fixture.numbers]):
            return played
    return None

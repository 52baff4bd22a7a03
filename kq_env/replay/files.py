"""The replay file. Reading one needs no ruleset, so it stays watchable whatever becomes of the rules."""

import functools
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired, Required

from pydantic import Field, StrictInt, TypeAdapter, with_config
from pydantic_core import to_json
from typing_extensions import TypedDict

from kq_env.arena.state import MAX_FIGHTERS, MAX_TEAMS
from kq_env.errors import KillQuestError
from kq_env.interchange.scene import Scene
from kq_env.interchange.shapes import CLOSED, FieldError, Outcome, Team, conform, parse
from kq_env.scenarios.files import Source, file_errors, read_bytes, write_atomically

FORMAT, VERSION, TRUTH = "killquest-replay", 2, "truth"
MAX_BYTES = 1_000_000_000  # 50 KB for each step of the longest game; 24 fighters on the largest map take about 30


@with_config(CLOSED)
class Rules(TypedDict):
    name: str
    title: str
    version: StrictInt


@with_config(CLOSED)
class ReplaySetup(TypedDict, total=False):
    """All that the engine needs to start the game again. It refers to no file. With `eyes`, it is `scenario` alone."""

    scenario: Required[str]
    keys: dict[str, Any]
    """As in the scenario's file."""
    drawing: str | None
    rosters: Annotated[list[list[dict[str, Any]]], Field(min_length=2, max_length=MAX_TEAMS)]
    """For each team, the rosters that it drew from; none if it was outfitted at random."""
    seed: Annotated[str, Field(pattern="^[0-9]{1,19}$")]
    """In digits, as JavaScript would round so large a number."""


@with_config(CLOSED)
class Frame(TypedDict):
    declarations: Annotated[list[str], Field(max_length=MAX_FIGHTERS)]
    """The action of each seat that led here. The first frame has none. With `eyes`, other teams' are empty."""
    scenes: dict[Team | Literal["truth"], Scene]


@with_config(CLOSED)
class Replay(TypedDict):
    format: Literal["killquest-replay"]
    version: Literal[1, 2]
    eyes: NotRequired[Team]
    """If given, the replay holds only what this team knew."""
    rules: Rules
    setup: ReplaySetup
    players: Annotated[dict[Team, str], Field(min_length=2)]
    sheets: Annotated[list[dict[str, Any]], Field(max_length=MAX_FIGHTERS)]
    """By seat: each fighter as `kq sheet` gives it."""
    outcome: Outcome | None
    """Null if the game was left unfinished."""
    frames: Annotated[list[Frame], Field(min_length=1)]


@functools.cache
def _shape() -> TypeAdapter[Replay]:
    return TypeAdapter(Replay)


def write_new(path: Path, data: bytes, overwrite: bool) -> None:
    with file_errors(path):
        if path.exists() and not (overwrite and path.is_file()):
            raise KillQuestError(f"{path}: already exists, and is left as it is")
        write_atomically(path, data)


def save_replay(replay: Replay, path: Source, overwrite: bool = False) -> None:
    write_new(Path(path), to_json(replay) + b"\n", overwrite)


def load_replay(path: Source) -> Replay:
    """Read a replay and check its shape."""
    try:
        return replay_from(parse(read_bytes(Path(path), MAX_BYTES)))
    except FieldError as error:
        raise KillQuestError(f"{path}: {error}") from None


def views_in(replay: Replay) -> list[str]:
    """Whose scenes a replay holds, the fullest first."""
    return [replay["eyes"]] if "eyes" in replay else [TRUTH, *replay["players"]]


def replay_from(data: Any) -> Replay:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise FieldError("format", "this is not a KillQuest replay")
    if data.get("version") not in range(1, VERSION + 1):
        raise FieldError("version", f"this release reads formats 1 to {VERSION}, not {data.get('version')!r}")
    replay = conform(_shape(), data)
    if "eyes" not in replay and (missing := ReplaySetup.__optional_keys__ - replay["setup"].keys()):
        raise FieldError(f"setup.{min(missing)}", "is required")
    for number, frame in enumerate(replay["frames"]):
        if set(frame["scenes"]) != set(views_in(replay)):
            raise FieldError(f"frames[{number}].scenes", f"there must be one for each of {', '.join(views_in(replay))}")
        for name, scene in frame["scenes"].items():
            _check_scene(scene, number == 0, len(replay["sheets"]), f"frames[{number}].scenes.{name}")
    return replay


def _check_scene(scene: Scene, first: bool, seats: int, field: str) -> None:
    if first and "map" not in scene:
        raise FieldError(f"{field}.map", "the first frame must have one")
    if len(scene["fighters"]) != seats:
        raise FieldError(f"{field}.fighters", f"there must be {seats}, one for each of `sheets`")
    for number, event in enumerate(scene["events"]):
        if max(event["actor"] or 0, event["target"] or 0) >= seats:
            raise FieldError(f"{field}.events[{number}]", f"it names a seat beyond the {seats} in the game")

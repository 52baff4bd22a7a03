"""A replay as an animated GIF. Like the page, it is drawn from the file alone."""

import io
from collections.abc import Iterator

from PIL import Image

from kq_env.arena.grid import square_at
from kq_env.arena.state import TEAM_NAMES, World
from kq_env.errors import match_name
from kq_env.interchange.map_from_json import map_from_json
from kq_env.interchange.map_to_json import GameMap
from kq_env.interchange.scene import Card, Scene
from kq_env.render import scene as drawn
from kq_env.render.picture import picture
from kq_env.replay.files import TRUTH, Replay

MOVE_MS, FIGHT_MS, END_MS = 350, 800, 2500


def film(replay: Replay, eyes: str = TRUTH) -> bytes:
    """`eyes` is a team's colour, for only what it knew. Steps in which nothing was perceived are left out."""
    images, durations = zip(*_stills(replay, match_name("view", eyes, [TRUTH, *replay["players"]])), strict=True)
    file = io.BytesIO()
    images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=list(durations), loop=0)
    return file.getvalue()


def _stills(replay: Replay, eyes: str) -> Iterator[tuple[Image.Image, int]]:
    scenes: list[Scene] = [frame["scenes"][eyes] for frame in replay["frames"]]  # type: ignore[index]
    game_map, outcome = scenes[0]["map"], replay["outcome"]
    for scene in scenes:
        game_map, last = scene.get("map", game_map), scene is scenes[-1]
        if scene["events"] or last or scene is scenes[0]:
            state = (
                scene["step"] if not last or not outcome else f"{outcome} wins" if outcome in TEAM_NAMES else outcome
            )
            heading = f"Round {scene['round']}: {state}" + ("" if eyes == TRUTH else f" (as {eyes} knows it)")
            fight = any(event["kind"] != "moved" for event in scene["events"])
            image = Image.fromarray(picture(_drawable(scene, game_map, heading))).quantize(dither=Image.Dither.NONE)
            yield image, END_MS if last else FIGHT_MS if fight else MOVE_MS


def _drawable(scene: Scene, game_map: GameMap, heading: str) -> drawn.Scene:
    world, floors, cards = World(), ["", *game_map.get("floors", ())], scene["fighters"]
    map_from_json(floors, world, game_map)
    places = [(x, y) for y in range(world.height) for x in range(world.width)]
    figures = [
        _figure(card, [each["team"] for each in cards[:seat]].count(card["team"])) for seat, card in enumerate(cards)
    ]
    pairs = dict.fromkeys((event["actor"], event["target"]) for event in scene["events"])
    return drawn.Scene(
        heading=heading,
        width=world.width,
        height=world.height,
        seats=len(cards),
        squares={place: world.squares[square_at(*place)] for place in places},
        floors=floors,
        fogged={(x, y) for y, row in enumerate(scene.get("sight", ())) for x, digit in enumerate(row) if digit == "0"},
        figures=[figure for figure in figures if figure.status != "absent"],
        strikes=[
            (figures[actor], figures[target]) for actor, target in pairs if actor is not None and target is not None
        ],
        story=[],
    )


def _figure(card: Card, number: int) -> drawn.Figure:
    x, y = card.get("at", (0, 0))
    return drawn.Figure(
        team=TEAM_NAMES.index(card["team"]),
        number=number,
        name=card.get("name", "?")[:80],
        status="remembered" if "last_seen" in card else card["status"],
        place=(x, y),
        vigour=card.get("vigour", 0.0),
        caption=card.get("caption", "")[:80],
    )

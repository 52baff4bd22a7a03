"""A replay as an animated GIF. Like the page, it is drawn from the file alone."""

import io
from collections.abc import Iterator

from PIL import Image

from kq_env.errors import match_name
from kq_env.interchange.scene import Scene
from kq_env.render.labels import heading_of
from kq_env.render.picture import picture
from kq_env.replay.files import TRUTH, Replay, views_in

MOVE_MS, FIGHT_MS, END_MS = 350, 800, 2500


def film(replay: Replay, eyes: str = TRUTH) -> bytes:
    """`eyes` is a team's colour, for only what it knew. Steps in which nothing was perceived are left out."""
    views = views_in(replay)
    eyes = views[0] if eyes == TRUTH else match_name("view", eyes, views)
    images, durations = zip(*_stills(replay, eyes), strict=True)
    file = io.BytesIO()
    images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=list(durations), loop=0)
    return file.getvalue()


def _stills(replay: Replay, eyes: str) -> Iterator[tuple[Image.Image, int]]:
    scenes: list[Scene] = [frame["scenes"][eyes] for frame in replay["frames"]]  # type: ignore[index]
    game_map = scenes[0]["map"]
    for scene in scenes:
        game_map, last = scene.get("map", game_map), scene is scenes[-1]
        if scene["events"] or last or scene is scenes[0]:
            heading = heading_of(scene, replay["outcome"] if last else None, None if eyes == TRUTH else eyes)
            fight = any(event["kind"] != "moved" for event in scene["events"])
            image = Image.fromarray(picture({**scene, "map": game_map}, heading)).quantize(dither=Image.Dither.NONE)
            yield image, END_MS if last else FIGHT_MS if fight else MOVE_MS

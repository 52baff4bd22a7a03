"""A scene's map square by square, which is how text and pictures are drawn."""

import numpy as np

from kq_env.arena.state import World
from kq_env.interchange.map_from_json import map_from_json
from kq_env.interchange.map_to_json import framed, standing_edges, water_in
from kq_env.interchange.scene import Scene


class Terrain:
    """Planes of [y, x]. `edges` holds only what stands on an edge, so a bare shore is open."""

    def __init__(self, scene: Scene) -> None:
        world, game_map = World(), scene["map"]
        self.width, self.height = game_map["width"], game_map["height"]
        self.floor_names = ["", *game_map.get("floors", ())]
        map_from_json(self.floor_names, world, game_map)
        frame = framed(world)
        squares = frame[1:-1, 1:-1]
        self.floors, self.marks, self.contents = squares["floor"], squares["marks"], squares["contents"]
        self.edges, self.water = standing_edges(frame), water_in(frame)[1:-1, 1:-1]
        self.fogged, self.goal = np.zeros((2, self.height, self.width), np.bool_)
        for y, row in enumerate(scene.get("sight", [])[: self.height]):
            self.fogged[y, : len(row)] = np.frombuffer(row[: self.width].encode(), np.uint8) == ord("0")
        if "objective" in scene and (goal := scene["objective"].get("square")) and self.holds(goal):
            self.goal[goal[1], goal[0]] = True

    def holds(self, at: list[int]) -> bool:
        return at[0] < self.width and at[1] < self.height

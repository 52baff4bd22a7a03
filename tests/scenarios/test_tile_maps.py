"""Plain grids and Tiled's maps, in scenarios and in views."""

import base64
import json
import struct
import zlib

import pytest

from kq_agents.protocol import view_of
from kq_agents.protocol.views import team_from
from kq_env import Batch, KillQuestError, load_scenario
from kq_env.interchange.shapes import FieldError
from kq_env.replay import check_replay, load_replay, save_replay
from support.serving import recorded
from support.suite import snowballs

GRID = ["1..#.", ".~.##", "...2#"]  # [4, 0] is sealed
SQUARES = {"width": 5, "height": 3, "rock": [[3, 0], [4, 0], [3, 1], [4, 1], [4, 2]], "water": [[1, 1]]}
FLIPPED = 0x80000000
GROUND = [1] * 6 + [2 | FLIPPED] + [1] * 8
WALLS = [3 * (sign == "#") for row in GRID for sign in row]


def tiled(**changes):
    """Walls by a layer's name, water by a tile's class, and starts by a point and a tile object."""
    common = {"opacity": 1, "visible": True, "x": 0, "y": 0}
    tiles = common | {"type": "tilelayer", "width": 5, "height": 3}
    thing = {"rotation": 0, "visible": True, "name": "", "type": ""}
    starts = [
        thing | {"id": 1, "name": "Red", "point": True, "x": 7, "y": 9, "width": 0, "height": 0},
        thing | {"id": 2, "type": "blue", "gid": 1, "x": 48, "y": 48, "width": 16, "height": 16},
    ]
    size = {"tilewidth": 16, "tileheight": 16}
    tileset = size | {"firstgid": 1, "name": "art", "tilecount": 3, "columns": 3, "margin": 0, "spacing": 0}
    layers = [
        tiles | {"id": 1, "name": "Ground", "data": GROUND},
        common | {"id": 2, "type": "group", "name": "Walls", "layers": [tiles | {"id": 3, "name": "a", "data": WALLS}]},
        common | {"id": 4, "type": "objectgroup", "name": "Spawns", "draworder": "topdown", "objects": starts},
    ]
    chart = {"type": "map", "version": "1.10", "orientation": "orthogonal", "renderorder": "right-down"}
    chart |= size | {"width": 5, "height": 3, "infinite": False, "nextlayerid": 5, "nextobjectid": 3, "layers": layers}
    return chart | {"tilesets": [tileset | {"tiles": [{"id": 1, "type": "water"}]}]} | changes


TMX = f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" tiledversion="1.11.0" orientation="orthogonal" renderorder="right-down" width="5" height="3"
 tilewidth="16" tileheight="16" infinite="0" nextlayerid="4" nextobjectid="3">
 <tileset firstgid="1" source="art.tsx"/>
 <layer id="1" name="Ground" width="5" height="3"><data encoding="csv">{",".join(map(str, GROUND))}</data></layer>
 <layer id="2" name="Top" width="5" height="3"><data encoding="base64" compression="zlib">
  {base64.b64encode(zlib.compress(struct.pack("<15I", *WALLS))).decode()}</data></layer>
 <objectgroup id="3" name="Spawns">
  <object id="1" name="start 1" x="7" y="9"><point/></object>
  <object id="2" type="blue" x="48" y="32" width="16" height="16"/>
 </objectgroup>
</map>"""
TSX = """<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="art" tilewidth="16" tileheight="16" tilecount="3" columns="3">
 <tile id="1" type="water"/>
 <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
</tileset>"""


def played_on(scenario):
    """The map, and where each team's one fighter starts."""
    batch = Batch(scenario, 1, compiled=False)
    batch.reset()
    views = [view_of(batch.team(team)) for team in range(2)]
    views[0]["map"].pop("marks")
    return views[0]["map"], [view["fighters"][team]["at"] for team, view in enumerate(views)]


def drawn(drawing):
    return snowballs(team_size=1, map={"drawing": drawing})


def from_file(folder, name, text):
    (folder / name).write_text(text.replace("\n", "\r\n"), "utf-8-sig")
    (folder / "art.tsx").write_text(TSX)
    (folder / "game.toml").write_text(f'ruleset = "snowballs"\nteam_size = 1\nmap.file = "{name}"')
    return load_scenario(folder / "game.toml")


def viewed(chart, at=(0, 0)):
    fighters = [{"team": "red", "at": list(at), "roster": {"name": "Ann"}}, {"team": "blue"}]
    return view_of(team_from({"ruleset": "snowballs", "team": "red", "map": chart, "fighters": fighters}, False))["map"]


@pytest.mark.parametrize("text", ["\n" + "\n  ".join(GRID) + "\n\n", json.dumps(tiled())], ids=["grid", "tiled"])
def test_a_drawing_may_be_tiles(text):
    assert played_on(drawn(text)) == (SQUARES, [[0, 0], [3, 2]])


@pytest.mark.parametrize(
    ("name", "text"), [("a.txt", "\n".join(GRID)), ("a.tmj", json.dumps(tiled())), ("a.tmx", TMX)], ids=lambda x: x[:5]
)
def test_a_file_may_be_tiles_and_its_replay_needs_no_file(tmp_path, name, text):
    scenario = from_file(tmp_path, name, text)
    assert played_on(scenario) == (SQUARES, [[0, 0], [3, 2]])
    save_replay(recorded(scenario), tmp_path / "replay.json")
    (tmp_path / name).unlink()
    check_replay(load_replay(tmp_path / "replay.json"))


def test_with_no_starts_play_is_in_the_largest_part():
    assert played_on(drawn("..#...\n###..."))[0]["rock"] == [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1.#.2", "line 1: the start in column [15] is walled off"),
        ("1.2#!", "line 1: the objective in column 5 is walled off"),
        ("1..\n\n.2", "line 3: 2 squares, where the first row has 3"),
        ("1 . 2", "no spaces"),
        ("1.?2", r"line 1: '\?' means nothing in a square"),
        ("." * 33, "33 x 1 squares; the limit is 32 x 32"),
        ("###", "all rock"),
        (json.dumps(tiled(infinite=True)), "Infinite must be off"),
        (json.dumps(tiled(width=6)), "'Ground' does not have 6 x 3 tiles"),
        (json.dumps(tiled(layers=tiled()["layers"][:1])), "nothing says where its walls are"),
        (json.dumps(tiled(tilesets=[{"firstgid": 1, "source": "art.tsx"}])), "Embed Tilesets"),
        (json.dumps(tiled(layers=[tiled()["layers"][0] | {"compression": "zlib"}])), "CSV"),
        ("{}", "it lacks 'orientation'"),
        (TMX, "name a .tmx file in map.file"),
    ],
    ids=lambda each: each[:12],
)
def test_a_bad_map_is_refused_with_its_cause(text, words):
    with pytest.raises(KillQuestError, match=words):
        drawn(text)


def test_a_missing_tileset_is_named(tmp_path):
    with pytest.raises(KillQuestError, match=r"map.file: .*a.tmx: .*other.tsx: No such file"):
        from_file(tmp_path, "a.tmx", TMX.replace("art.tsx", "other.tsx"))


@pytest.mark.parametrize("chart", [{"grid": GRID}, {"tiled": tiled()}], ids=["grid", "tiled"])
def test_a_view_takes_tiles(chart):
    snowballs()
    assert viewed(chart) == SQUARES
    assert viewed(chart | {"doors": [[0, 0, "east"]]}) == SQUARES | {"doors": [[0, 0, "east"]]}
    assert [4, 0] not in viewed(chart, at=(4, 0))["rock"]


@pytest.mark.parametrize(
    ("chart", "field"),
    [
        ({"grid": GRID, "width": 5}, "map.width"),
        ({"grid": GRID, "tiled": {}}, "map.tiled"),
        ({"grid": ["..", 5]}, "map.grid[1]"),
        ({"grid": []}, "map.grid"),
        ({"grid": [".x"]}, "map.grid"),
        ({"grid": GRID, "doors": [[9, 9, "east"]]}, "map.doors[0]"),
        ({"tiled": tiled(layers=7)}, "map.tiled"),
        ({"grid": ["#."]}, "fighters[0].at"),
    ],
)
def test_a_views_bad_tiles_are_laid_at_their_field(chart, field):
    snowballs()
    with pytest.raises(FieldError) as refusal:
        viewed(chart)
    assert refusal.value.field == field

import pytest

import kq_env
from kq_env import KillQuestError
from kq_env.arena.board import edge, marked
from kq_env.arena.grid import DOOR, EAST, INSIDE, NORTH, OPEN, SOUTH, WALL, WEST, square_at
from support.suite import snowballs

HOUSE = """
+---+---+---+
| 1     D 2 |
+   +---+   +
|     #     |
+---+---+---+
"""


def drawn(drawing):
    return snowballs(team_size=2, map={"drawing": drawing})


def test_a_drawing_becomes_walls_doors_rock_and_starting_squares():
    batch = kq_env.Batch(drawn(HOUSE), 1)
    batch.reset()
    world = batch.engine.game().world
    assert (world.width, world.height) == (3, 2)
    assert [edge(world, square_at(1, 0), side) for side in (NORTH, EAST, SOUTH, WEST)] == [WALL, DOOR, WALL, OPEN]
    assert not marked(world, square_at(1, 1), INSIDE)
    assert edge(world, square_at(0, 1), EAST) == WALL, "rock is walled in even where no wall is drawn"
    assert [world.fighters[seat].square for seat in range(4)] == [square_at(0, 0)] * 2 + [square_at(2, 0)] * 2


@pytest.mark.parametrize(
    "variant",
    [
        HOUSE.lower(),
        HOUSE.replace("\n", "  \r\n\r\n\t"),
        HOUSE.replace("|     #     |", "| .   #   . |"),
        "+-+-+-+\n|1  D2|\n+ +-+ +\n|  #  |\n+-+-+-+",
    ],
    ids=["letter case", "spacing", "dots", "narrow"],
)
def test_the_same_map_drawn_otherwise_is_the_same(variant):
    assert drawn(variant).setup.tobytes() == drawn(HOUSE).setup.tobytes()


@pytest.mark.parametrize(
    ("drawing", "message"),
    [
        ("", "a map is rows of squares"),
        (HOUSE.replace("| 1 ", "| 1"), "line 2: 12 characters, where each needs 13"),
        (HOUSE.replace("+   +---+", "+   ----+"), r"line 3: expected a \+ every 4"),
        (HOUSE.replace("#", "?"), r"line 4: '\?' means nothing in a square"),
        (HOUSE.replace("D", "?"), r"line 2: '\?' means nothing on an edge"),
        (HOUSE.replace("D", "|"), "row 1, column 3 is walled off"),
        ("+-+\n|#|\n+-+", "all rock"),
        (f"{'+-' * 33}+\n|{' ' * 65}|\n{'+-' * 33}+", "33 x 1 squares; the limit is 32 x 32"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_a_faulty_drawing_is_told_where(drawing, message):
    with pytest.raises(KillQuestError, match=message):
        drawn(drawing)

import pytest

import kq_env
from kq_env import KillQuestError
from kq_env.arena.board import edge, marked
from kq_env.arena.grid import DOOR, EAST, INSIDE, NORTH, OPEN, SOUTH, WALL, WEST, square_at
from kq_env.handler.campaign import new_campaign
from kq_env.handler.ledger import load_campaign, save_campaign
from kq_env.replay import check_replay, load_replay, record, save_replay
from kq_env.scenarios import shipped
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


YARD = """\
+---+---+---+
| 1       2 |
+   +   +   +
|     #     |
+---+---+---+
"""


@pytest.mark.parametrize(
    ("old", "new", "notice"),
    [
        ("| 1    ", "| 1   3", "line 2: 3 is a start for green, so it is not used: only 2 teams play"),
        ("# ", "#2", "line 4: blue's start is on rock"),
        ("# ", "#$", "line 4: '$' is on rock"),
        ("| 1", "i 1", "line 2: 'i' (illusion wall) is on an outer wall"),
        ("2 |", "2 f", "line 2: 'f' (fire wall) is on an outer wall"),
        ("+---+", "+ f +", "line 1: 'f' (fire wall) is on an outer wall"),
        ("  #", "i #", "line 4: 'i' (illusion wall) is beside rock"),
        ("#     |\n+---+---", "#     |\n+---+ D ", "line 5: a door has no floor on either side"),
        ("+   +", "+i f+", "line 3: an edge takes one sign, so 'f' is not used beside 'i'"),
    ],
)
def test_a_sign_that_can_have_no_effect_is_pointed_out_and_the_map_still_opens(old, new, notice, caplog):
    setting = kq_env.scenario_from({"map": {"drawing": YARD.replace(old, new, 1)}}, "mine.toml")
    (message,) = caplog.messages
    assert message.startswith(f"mine.toml: map drawing: {notice}")
    assert setting.setup["width"][0] == 3


@pytest.mark.parametrize("entry", [{"drawing": YARD}, *({"file": name} for name in shipped("map"))])
def test_a_sound_map_gets_no_notice(entry, caplog):
    kq_env.scenario_from({"map": entry})
    assert caplog.messages == []


def test_a_campaign_and_a_replay_that_hold_such_signs_open(tmp_path):
    drawing = YARD.replace("| 1    ", "| 1   3").replace("# ", "#2")
    campaign = new_campaign(kq_env.scenario_from({"map": {"drawing": drawing.replace("| 1", "i 1")}}))
    save_campaign(campaign, tmp_path / "war.json")
    assert load_campaign(tmp_path / "war.json").setting().setup.tobytes() == campaign.setting().setup.tobytes()
    save_replay(record(drawn(drawing), 1, [[0] * 4], compiled=False), tmp_path / "game.json")
    replay = load_replay(tmp_path / "game.json")
    check_replay(replay, compiled=False)
    assert replay["setup"]["drawing"] == drawing.strip()

"""What `memory` keeps for a host that sends only what its team sees now."""

import base64
import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kq_agents.protocol import Service, view_of
from kq_agents.protocol.situation import Situation
from kq_env.interchange.shapes import FieldError
from kq_env.rulesets import get_ruleset
from support.mangling import mangled, seeded

NAMES = get_ruleset("killquest").actions.names
GUNMAN = {"name": "Watson", "stats": {"dex": 20}, "gear": [{"item": ".38 revolver", "rounds": 10}]}


class Puppet:
    action = "wait"

    def act(self, team):
        return [[NAMES.index(self.action)]]


class Host:
    """One blue fighter, whose declarations the test dictates, and one red."""

    def __init__(self, roster=GUNMAN, grid=("." * 12,) * 3, **keys):
        self.puppet, self.roster, self.keys, self.memory = Puppet(), roster, keys, None
        self.service, self.grid = Service({"puppet": self.puppet}), list(grid)

    def request(self, step, blue, red=None, hp=11):
        enemy = {"team": "red", "at": red, "roster": GUNMAN, "state": {"hp": hp}} if red else {"team": "red"}
        fighters = [enemy, {"team": "blue", "at": blue, "roster": self.roster}]
        view = {"ruleset": "killquest", "team": "blue", "step": step, "map": {"grid": self.grid}}
        return {"view": view | {"fighters": fighters}, "memory": self.memory, **self.keys}

    def declare(self, action, *where, **more):
        self.puppet.action = action
        reply = self.service.decide("puppet", self.request(*where, **more))
        self.memory = reply["memory"]
        return reply["declarations"][0]["action"]

    def shown(self, *where, **more):
        return view_of(Situation(self.request(*where, **more), True).team)

    def gun(self, *where, **more):
        return self.shown(*where, **more)["fighters"][1]["state"]["kit"]["items"][0]


def test_it_keeps_the_round_the_squares_visited_and_how_far_each_moved():
    host = Host()
    host.declare("move_e2", "move", [0, 0], [9, 0])
    view = host.shown("combat move", [2, 0], [8, 0])
    assert (view["round"], view["map"]["marks"]["visited"]) == (1, [[0, 0], [1, 0], [2, 0]])
    assert [each["state"]["moved"] for each in view["fighters"]] == [1, 2]
    host.declare("wait", "combat move", [2, 0], [8, 0])
    view = host.shown("move", [2, 0], [8, 0])
    assert view["round"] == 2 and not any("moved" in each["state"] for each in view["fighters"])


def test_a_move_that_the_host_cut_short_counts_as_far_as_it_went():
    host = Host()
    host.declare("move_e2", "move", [0, 0])
    view = host.shown("combat move", [1, 0])
    assert view["map"]["marks"]["visited"] == [[0, 0], [1, 0]] and view["fighters"][1]["state"]["moved"] == 1


def test_an_enemy_out_of_sight_is_remembered_but_is_no_target():
    host = Host()
    host.declare("wait", "move", [0, 0], [3, 0], hp=5)
    for step in ("combat move", "move", "combat move"):
        red, blue = host.shown(step, [0, 0])["fighters"]
        assert (red["at"], red["last_seen"], red["state"]["hp"], blue["sees"]) == ([3, 0], 1, 5, [])
        assert host.declare("fire_1_enemy_0", step, [0, 0]) == "wait"


def test_a_newcomer_has_run_unless_it_may_have_lain_in_wait():
    """Red was at [3, 0] a round ago. From [0, 0], blue could see the top row, and not behind the wall."""

    def moved(red):
        host = Host(grid=["......", ".####.", "......"])
        for step, seen in (("move", [3, 0]), ("combat move", None), ("move", None)):
            host.declare("wait", step, [0, 0], seen)
        return host.shown("combat move", [0, 2], red)["fighters"][0]["state"].get("moved", 0)

    assert moved([3, 2]) == 0 < moved([0, 1]) == moved([3, 0])


def test_the_teams_own_grenade_is_live_for_one_more_round():
    host = Host(GUNMAN | {"gear": ["explosive grenade"]})
    assert host.declare("throw_explosive_e3", "combat move", [0, 0]) == "throw_explosive_e3"
    for step in ("move", "combat move"):
        view = host.shown(step, [0, 0])
        assert (view["state"]["grenade_count"], view["map"]["marks"]["danger"]) == (1, [[3, 0]])
        host.declare("wait", step, [0, 0])
    assert "grenade_count" not in host.shown("move", [0, 0])["state"]


def test_it_counts_ammunition():
    """GUN-11: the revolver holds six of the ten rounds."""
    host, fight = Host(), ("combat move", [0, 0], [1, 0])
    host.declare("fire_4_enemy_0", *fight)
    assert host.gun(*fight)["amount"] == 2
    assert host.declare("fire_4_enemy_0", *fight) == "wait"
    host.declare("fire_2_enemy_0", *fight)
    assert "amount" not in host.gun(*fight)
    host.declare("reload", *fight)
    assert host.gun(*fight)["amount"] == 4


def test_a_host_that_lists_options_has_no_ammunition_counted():
    host, fight = Host(options=[{"verb": "attack"}]), ("combat move", [0, 0], [1, 0])
    assert [host.declare("fire_4_enemy_0", *fight) for _ in range(5)] == ["fire_4_enemy_0"] * 5


def test_a_sure_shot_that_does_no_harm_is_taken_for_a_jam():
    host, fight = (
        Host(GUNMAN | {"gear": [{"item": "m-16"}], "stats": {"dex": 20, "str": 10}}),
        ("combat move", [0, 0], [1, 0]),
    )
    host.declare("fire_2_enemy_0", *fight)
    assert not host.gun(*fight, hp=3).get("jammed")
    for _ in range(2):
        host.declare("fire_2_enemy_0", *fight)
    assert host.gun(*fight)["jammed"]
    host.declare("clear_jam", *fight)
    assert not host.gun(*fight).get("jammed")


@pytest.mark.parametrize(
    ("keys", "stirs"), [({}, 11), ({"patience": 2}, 3), ({"patience": 0}, None), ({"fire_round": 30}, None)]
)
def test_an_idle_team_is_sent_to_search(keys, stirs):
    host, moved = Host(), []
    for now in range(1, 14):
        request = host.request("move", [0, 0])
        reply = host.service.decide("puppet", request | {"view": request["view"] | keys})
        host.memory = reply["memory"]
        moved += [now] * (reply["declarations"][0]["verb"] == "move")
    assert moved == (list(range(stirs, 14)) if stirs else [])


def played():
    host = Host()
    host.declare("move_e2", "move", [0, 0], [3, 0])
    host.declare("fire_1_enemy_0", "combat move", [2, 0], [3, 0])
    return host


def test_the_same_request_gets_the_same_reply_from_any_server():
    request = played().request("move", [2, 0])
    assert Service().decide("champion", request) == Service().decide("champion", request)


def test_a_damaged_memory_or_one_from_another_game_is_refused():
    host = played()
    host.declare("wait", "move", [2, 0])
    request = host.request("move", [2, 0])
    bomb = base64.b64encode(zlib.compress(b" " * 50_000_000)).decode()
    changes = [{"memory": text} for text in ("x", "\u00e9", host.memory[:-8], host.memory[4:], bomb)]
    changes += [{"view": request["view"] | keys} for keys in ({"round": 1}, {"map": {"grid": ["...."]}})]
    for change in changes:
        with pytest.raises(FieldError, match="leave it out") as refusal:
            Service().decide("hunter", request | change)
        assert refusal.value.field == "memory"


def test_a_forged_memory_is_refused_or_harmless():
    host = played()
    kept = json.loads(zlib.decompress(base64.b64decode(host.memory)))
    kept["round"], kept["step"], kept["notes"][1]["thrown"] = 2, 0, [[5, 0], 1]

    @seeded(300)
    @given(mangled(kept), st.sampled_from([None, [3, 0]]))
    def send(forged, red):
        host.memory = base64.b64encode(zlib.compress(json.dumps(forged).encode())).decode()
        try:
            assert len(host.service.decide("hunter", host.request("combat move", [2, 0], red))["declarations"]) == 1
        except FieldError as error:
            assert error.field == "memory"

    send()

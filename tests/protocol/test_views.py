"""A view goes to JSON and back without loss, and one that could not be is refused by name."""

import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kq_agents.protocol import Service, view_of
from kq_agents.protocol.options import options_of
from kq_agents.protocol.views import team_from
from kq_agents.testing import fuzz_views, real_views
from kq_env.arena.grid import NOWHERE
from kq_env.interchange.shapes import FieldError
from support.mangling import mangled, seeded
from support.suite import assert_same, every_ruleset, every_scenario, scenario


def small_view():
    """Ann and Bob are two squares apart, and a wall hides Cy from her."""
    return {
        "ruleset": "snowballs",
        "team": "red",
        "map": {"width": 4, "height": 2, "walls": [[0, 0, "south"]], "rock": [[3, 1]]},
        "fighters": [
            {"team": "red", "at": [0, 0], "roster": {"name": "Ann", "arm": 1}},
            {"team": "blue", "at": [2, 0], "roster": {"name": "Bob"}, "state": {"warmth": 1}},
            {"team": "blue", "at": [0, 1], "roster": {"name": "Cy"}},
            {"team": "blue"},
        ],
    }


@every_scenario
def test_a_view_comes_back_whole(name):
    for team in itertools.islice(real_views(scenario(name)), 0, 400, 3):
        again = team_from(json.loads(json.dumps(view_of(team))))
        assert_same(again.observe(), team.observe())
        sent, received = (each.ruleset.world.at(each.records, 0) for each in (team, again))
        for field in sent.fields.keys() - {"choices", "fighters", "squares"}:
            assert np.array_equal(received.as_array()[field], sent.as_array()[field]), field
        assert bytes(received.squares.raw).rstrip(b"\0") == bytes(sent.squares.raw).rstrip(b"\0")
        fighters, kept = (each.as_array()["fighters"][0, : len(sent.fighters)] for each in (sent, received))
        assert np.array_equal(kept["status"], fighters["status"])
        assert np.array_equal(*(each[fighters["square"] != NOWHERE] for each in (kept, fighters)))
        assert options_of(team.ruleset, received) == options_of(team.ruleset, sent)


def test_a_small_view_is_filled_in():
    team = team_from(small_view())
    ann, bob, cy, unseen = view_of(team)["fighters"]
    assert (ann["state"], ann["sees"]) == ({"warmth": 3, "arm": 1}, [1])
    assert (bob["state"], cy["state"]) == ({"warmth": 1}, {"warmth": 3})  # an enemy's arm is private
    assert unseen == {"team": "blue", "status": "unseen"}
    options = {each["action"]: each for each in options_of(team.ruleset, team.ruleset.world.at(team.records, 0))}
    assert set(options) == {"wait", "move_e1", "move_e2", "move_s1_e1", "throw_enemy_0"}
    assert options["move_s1_e1"]["path"] == [[1, 0], [1, 1]]
    assert options["throw_enemy_0"]["chance"] == pytest.approx((5 + 1 - 2) / 6, abs=1e-4)
    throw = {"seat": 0, "action": "throw_enemy_0", "verb": "throw", "target": 1}
    assert Service().decide("hunter", {"view": small_view()})["declarations"] == [throw]


def test_the_fire_follows_from_the_clock():
    view = small_view() | {"round": 5, "fire_round": 5}
    assert len(view_of(team_from(view))["map"]["marks"]["burning"]) == 8
    assert "marks" not in view_of(team_from(view | {"round": 4}))["map"]


@pytest.mark.parametrize(
    ("path", "value", "field", "words"),
    [
        ("ruleset", "snowball", "ruleset", "did you mean 'snowballs'"),
        ("ruleset", "os:system", "ruleset", "unknown"),
        ("rules_version", 7, "rules_version", "version 1"),
        ("team", "bleu", "team", "did you mean 'blue'"),
        ("team", "gold", "team", "no fighter"),
        ("round", 0, "round", "greater"),
        ("round", "3", "round", "integer"),
        ("seed", 1, "seed", "not permitted"),
        ("map.width", 33, "map.width", "32"),
        ("map.walls", [[4, 0, "east"]], "map.walls[0]", "outside the map"),
        ("map.doors", [[0, 1, "north"]], "map.doors[0]", "already listed"),
        ("map.hazards", [[0, 0, "north"]], "map.hazards[0]", "floor on both sides"),
        ("map.floors", {"lava": [[0, 0]]}, "map.floors", "unknown floor"),
        ("map.marks", {"dark": [[0, 2]]}, "map.marks.dark[0]", "outside the map"),
        ("fighters.0.at", [0, 2], "fighters[0].at", "outside the map"),
        ("fighters.0.at", [3, 1], "fighters[0].at", "rock"),
        ("fighters.0.at", [-1, 0], "fighters[0].at[0]", "greater"),
        ("fighters.0.status", "unseen", "fighters[0].status", "its own"),
        ("fighters.0.sees", [0], "fighters[0].sees", "not a living enemy"),
        ("fighters.0.sees", [3], "fighters[0].sees", "not a living enemy"),
        ("fighters.0.sees", [20], "fighters[0].sees", "not a living enemy"),
        ("fighters.1.sees", [0], "fighters[1].sees", "own living"),
        ("fighters.0.roster.arm", 9, "fighters[0].roster.arm", "4"),
        ("fighters.1.state.warmth", 4, "fighters[1].state.warmth", "3"),
        ("fighters.1.state.action", "fly", "fighters[1].state.action", "unknown"),
        ("fighters.1.last_seen", 2, "fighters[1].last_seen", "not come"),
        ("fighters.2.team", "red", "fighters[2].team", "by team"),
        ("fighters.3.status", "dead", "fighters[3].at", "somewhere"),
        ("fighters.3.status", "gone", "fighters[3].at", "somewhere"),
        ("fighters.3.state", {"warmth": 1}, "fighters[3].state", "has none"),
        ("fighters.1.status", "absent", "fighters[1].status", "first seat"),
        ("fighters.3.at", [1, 1], "fighters[3].roster", "needs"),
    ],
)
def test_an_impossible_view_is_refused_before_any_kernel_runs(path, value, field, words, monkeypatch):
    holder = view = small_view()
    *parents, key = [int(part) if part.isdigit() else part for part in path.split(".")]
    for parent in parents:
        holder = holder[parent]
    holder[key] = value
    monkeypatch.setattr(type(scenario("snowballs").ruleset), "kernel", lambda *_: pytest.fail("a kernel was reached"))
    with pytest.raises(FieldError, match=words) as refusal:
        Service().decide("hunter", {"view": view})
    assert refusal.value.field == f"view.{field}"


@every_ruleset
def test_a_damaged_view_is_answered_or_refused(name):
    service = Service()
    good = view_of(next(itertools.islice(real_views(scenario(name)), 20, None)))

    @seeded(120)
    @given(mangled(good) | mangled(good["map"]).map(lambda chart: good | {"map": chart}))
    def ask(view):
        try:
            answer = service.decide("hunter", {"view": view})
        except FieldError as error:
            assert error.field.startswith("view")
        else:
            assert all(view["fighters"][each["seat"]]["team"] == view["team"] for each in answer["declarations"])

    ask()


_AT = st.tuples(st.integers(0, 3), st.integers(0, 1)).map(list)
_EDGES = st.lists(st.builds(lambda at, side: [*at, side], _AT, st.sampled_from(["north", "east", "south", "west"])))


@seeded(150)
@given(st.fixed_dictionaries({}, optional={"walls": _EDGES, "doors": _EDGES, "hazards": _EDGES, "rock": st.lists(_AT)}))
def test_no_map_lets_a_fighter_off_the_floor(parts):
    try:
        team = team_from(small_view() | {"map": {"width": 4, "height": 2, **parts}}, compiled=False)
    except FieldError as error:
        assert error.field.startswith(("map.", "fighters["))
        return
    for option in options_of(team.ruleset, team.ruleset.world.at(team.records, 0)):
        for x, y in option.get("path", ()):
            assert 0 <= x < 4 and 0 <= y < 2 and [x, y] not in parts.get("rock", ())


@every_ruleset
def test_strange_views_that_are_admitted_are_safe(name):
    """Uncompiled, an index outside any array raises."""
    tally = fuzz_views(scenario(name), 40)
    assert tally["answered"] >= 8


@pytest.mark.covers("STAT-7", "ACT-3")
def test_killquest_shows_the_books_odds_and_sums_up_a_changed_kit():
    shooter = {"team": "red", "at": [0, 0], "roster": {"name": "Ann", "stats": {"dex": 10}, "gear": [".38 revolver"]}}
    target = {"team": "blue", "at": [4, 0], "roster": {"name": "Bob"}}
    view = {"ruleset": "killquest", "team": "red", "step": "combat move", "map": {"width": 6, "height": 1}}

    def chances():
        team = team_from(view | {"fighters": [shooter, target]}, compiled=False)
        options = options_of(team.ruleset, team.ruleset.world.at(team.records, 0))
        return {option["verb"]: option["chance"] for option in options if "chance" in option}

    # DEX 10 and two dice must beat 8 + 2 x 4 squares, and 2 more for a second shot.
    assert [chances()["fire_1"], chances()["fire_2"]] == pytest.approx([21 / 36, 10 / 36], abs=1e-4)
    shooter["state"] = {"kit": {"items": [{"scope": 1}]}}
    assert chances()["fire_1"] == pytest.approx(26 / 36, abs=1e-4)

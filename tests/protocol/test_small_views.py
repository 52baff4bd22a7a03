"""Whatever a view leaves out means: as in an ordinary game in progress."""

import itertools

import numpy as np
import pytest

from kq_agents.protocol import Service, view_of
from kq_agents.protocol.fields import RecordCodec
from kq_agents.protocol.views import team_from
from kq_agents.testing import real_views
from kq_env import load_bot
from kq_env.api.bots import bot_names
from kq_env.arena.state import NOBODY
from kq_env.errors import KillQuestError
from kq_env.native import Record, one, span
from kq_env.rulesets import get_ruleset
from support.suite import scenario

# For each ruleset: the step in which one attacks, an armed fighter, and how far off its enemy stands.
DUELS = {
    "killquest": ("combat move", {"stats": {"dex": 18, "iq": 14}, "gear": [".38 revolver"]}, 3),
    "killsplosion": ("action", {}, 3),
    "vgq": ("action", {"stats": {"atk": 7, "dfn": 6, "rfx": 1, "str": 11, "agi": 3}, "primary": "broadsword"}, 1),
    "sskiller": ("action", {"skills": {"swords": 10}}, 1),
    "quest": ("action", {}, 1),
}


def small(ruleset="killquest", **keys):
    """Like the manual's question: blue faces one enemy, and has not seen the other."""
    step, entry, gap = DUELS[ruleset]
    fighters = [
        {"team": "red", "at": [4 - gap, 0], "roster": {"name": "Moriarty", **entry}},
        {"team": "red"},
        {"team": "blue", "at": [4, 0], "roster": {"name": "Watson", **entry}},
    ]
    if ruleset == "killquest":
        fighters[0] |= {"roster": {"name": "Moriarty", "gear": [".45 auto"]}, "state": {"hp": 4}}
    if ruleset == "killsplosion":  # wounded too: `planner` keeps away from a sound enemy who has a friend about
        fighters[0]["state"] = {"hp": [1, 1], "kevlar": 0}
    chart = {"width": 6, "height": 4, "walls": [[2, 1, "east"], [2, 2, "east"]]}
    return {"ruleset": ruleset, "team": "blue", "step": step, "map": chart, "fighters": fighters} | keys


def filled(view):
    return view_of(team_from(view, compiled=False))


def orders(bot, view, service=Service()):  # noqa: B008
    return service.decide(bot, {"view": view})["declarations"]


FIGHTING = [name for name in bot_names() if name not in ("camper", "coward")]


@pytest.mark.parametrize(
    ("ruleset", "bot"),
    [pair for pair in itertools.product(DUELS, FIGHTING) if pair[1] != "tactician" or pair[0] == "killquest"],
)
def test_every_bot_fights_from_the_smallest_view(ruleset, bot):
    """It may take up a better place first, as the frontend lets it. `random` only has to do something."""
    view = small(ruleset)
    for _ in range(6):
        (order,) = orders(bot, view)
        assert order["verb"] != "wait"
        if order.get("target") == 0 or bot == "random":
            return
        view["fighters"][2]["at"] = order.get("square", view["fighters"][2]["at"])
    pytest.fail(f"it never attacked: {order}")


def test_tactician_does_not_wait_in_the_manuals_question():
    """There Watson is no quicker than Moriarty's pistol, so it may dodge."""
    view = small()
    view["fighters"][2]["roster"]["stats"] = {"dex": 18}
    (order,) = orders("tactician", view)
    assert order["verb"] != "wait"
    assert [order] == orders("tactician", view | {"round": 1, "state": {"victor": NOBODY}})


def test_tactician_refuses_another_ruleset():
    with pytest.raises(KillQuestError, match="tactician plays only KILLQUEST, not Video Game Quest"):
        load_bot("tactician").act(team_from(small("vgq"), compiled=False))


def test_nobody_has_won_unless_the_view_says_so_or_no_enemy_is_left():
    assert filled(small())["state"] == filled(small(state={}))["state"] == {"victor": NOBODY}
    assert filled(small(state={"victor": 0}))["state"] == {"victor": 0}
    view = small()
    view["fighters"][:2] = [view["fighters"][0] | {"status": "dead"}]
    assert filled(view)["state"] == {"victor": 1}
    assert filled(view | {"state": {"victor": NOBODY}})["state"] == {"victor": NOBODY}
    assert filled(view | {"state": {"grenades": [{"square": [0, 0]}]}})["state"]["victor"] == NOBODY


def test_a_real_view_without_its_state_is_still_in_progress():
    for team in itertools.islice(real_views(scenario("duel")), 12):
        view = view_of(team) | {"fire_round": 0}
        del view["state"]
        assert filled(view)["state"]["victor"] == NOBODY


def test_a_whole_view_that_leaves_out_reds_victory_as_a_zero_keeps_it():
    """Red salvages, and has not found the body."""
    ann = small()["fighters"][0]
    view = filled(small(team="red", round=9, fighters=[ann, {"team": "blue"}])) | {"state": {}}
    assert filled(view)["state"] == {"victor": 0}
    assert filled(view | {"fire_round": 30})["state"] == {"victor": NOBODY}  # a victory puts the fire out


def test_time_has_not_run_out():
    assert [filled(small(round=now))["last_round"] for now in (1, 100, 101, 9950)] == [100, 100, 201, 10_000]


def test_a_listed_grenade_is_live_and_a_known_pit_is_a_hazard():
    chart = {"width": 6, "height": 4, "floors": {"pit": [[3, 1]], "base": [[0, 3]]}}
    view = filled(small(round=7, map=chart, state={"grenades": [{"square": [5, 0]}]}))
    assert view["state"] == {"victor": NOBODY, "grenade_count": 1, "grenades": [{"square": [5, 0], "due": 7}]}
    assert view["map"]["marks"] == {"hazard": [[3, 1]], "danger": [[5, 0]]}
    told = small(map=chart | {"marks": {"hazard": []}}, state={"grenade_count": 0, "grenades": [{"square": [5, 0]}]})
    assert "marks" not in filled(told)["map"]


def test_a_gun_on_a_killsplosion_map_is_a_known_prize():
    gun = get_ruleset("killsplosion").floors[1]
    view = filled(small("killsplosion", map={"width": 6, "height": 4, "floors": {gun: [[3, 2]]}}))
    assert view["state"]["gun_squares"] == view["map"]["marks"]["prize"] == [[3, 2]]


def test_vgq_combat_has_started_once_an_enemy_is_seen():
    view = small("vgq")
    assert filled(view)["fighters"][2]["state"]["fighting"]
    assert "fighting" not in filled(view | {"fighters": view["fighters"][1:]})["fighters"][1]["state"]
    view["fighters"][2]["state"] = {"fighting": False}
    assert "fighting" not in filled(view)["fighters"][2]["state"]


def test_a_default_that_no_view_could_be_given_is_refused():
    class Inner(Record):
        level = span(0, 3, default=1)

    class Outer(Record):
        inner = one(Inner)

    with pytest.raises(TypeError, match="Inner"):
        RecordCodec("Outer", Outer)
    with pytest.raises(ValueError, match="default"):
        span(0, 3, default=4)


def test_with_no_round_an_easy_bot_repeats_itself_and_still_makes_mistakes():
    watson, mistakes = small()["fighters"][2], []
    watson["roster"]["stats"] = {"dex": 18}
    for hp, y in itertools.product(range(1, 9), range(4)):
        moriarty = small()["fighters"][0] | {"at": [3, y], "state": {"hp": hp}}
        view = small(map={"width": 6, "height": 4}, fighters=[moriarty, watson])
        (order,) = orders("hunter#normal", view)
        assert [order] == orders("hunter#normal", view) and order["target"] == 0
        mistakes.append([order] != orders("hunter", view))
    assert 0.1 < np.mean(mistakes) < 0.7


def test_with_no_round_hunter_does_not_stop_at_its_first_waypoint():
    for square in itertools.product(range(6), range(4)):
        fighters = [{"team": "red"}, small()["fighters"][2] | {"at": list(square)}]
        assert orders("hunter", small(step="move", fighters=fighters))[0]["verb"] == "move"

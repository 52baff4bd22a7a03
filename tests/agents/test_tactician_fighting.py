"""`tactician` in small drawn positions, uncompiled."""

import itertools

import numpy as np
import pytest

from kq_agents.killquest import harm
from kq_agents.killquest.tactician import Tactician
from kq_env.arena.state import ALIVE, ONGOING
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items
from support.killquest import CORNER, RULES, Zone, ann, bob, gear, row, who

PISTOL = ".38 revolver"
HALL_AND_ROOM = """
+---+---+---+---+---+---+
| 1                     |
+   +---+---+---+---+   +
|   | #   # | 2     |   |
+   +---+---+   +   +   +
|   | #   # |           |
+---+---+---+---+---+---+
"""


def gunner(name, *more, **keys):
    return who(name, gear(PISTOL, rounds=30), *more, **{"dex": 20} | keys)


def orders(zone):
    """Red's declarations, by name."""
    declared = Tactician().act(zone.engine.team(0))[0]
    return {name: RULES.actions.names[action] for name, action in zip(zone.names, declared, strict=False)}


def play(zone, rounds):
    """Blue only waits. Returns all that red declared; `Zone.play` refuses whatever is not legal."""
    declared = []
    while zone.game.outcome == ONGOING and zone.world.round <= rounds:
        chosen = {name: action for name, action in orders(zone).items() if zone[name].status == ALIVE}
        declared += chosen.values()
        zone.play(**chosen)
    return declared


def test_the_harm_of_a_shot_is_its_chance_of_killing_and_some_credit_for_a_wound():
    target = Zone("12", ann(), who("Bob"))["Bob"]
    damages = np.array([die * times for die, times in itertools.product(range(1, 7), range(1, 5))])  # d6 x d4
    expected = 21 / 36 * np.where(damages >= 11, 1, harm.WOUND * damages / 11).mean()  # it needs 7 or more
    volley = harm.volley_row(tables.NAMES.index(PISTOL), items.PLAIN, False, 1, target)
    assert harm.best_way(volley, -6) == 1
    assert harm.volley_harm(volley, -6) / harm.MOST == pytest.approx(expected, abs=1 / harm.MOST)


def test_a_full_gun_fires_more_shots_the_easier_they_are():
    volley = harm.volley_row(tables.NAMES.index(PISTOL), items.PLAIN, False, 6, Zone("12")["Bob"])
    assert [harm.best_way(volley, margin) for margin in (-10, 6)] == [1, 4]


def test_sure_shots_are_shared_out():
    zone = Zone(["1", "1", "2", "2"], [gunner("Ann"), gunner("Cat")], [who("Bob"), who("Dan")]).until(1)
    targets = {zone.view(name).choices[zone.seat(name)].foes[int(action[-1])] for name, action in orders(zone).items()}
    assert targets == {2, 3}


def test_whoever_is_in_the_line_of_fire_dodges_while_a_teammate_shoots():
    rifleman = who("Cat", gear("m-1", rounds=30), dex=20, str=10)
    zone = Zone("1.1...2", [rifleman, gunner("Ann")], gunner("Bob", dex=15, iq=20)).until(1)
    assert orders(zone)["Ann"] == "dodge"
    assert orders(zone)["Cat"].startswith("fire")


def test_the_quicker_draw_shoots_instead():
    assert orders(Zone("1...2", gunner("Ann", iq=20), gunner("Bob", dex=15)).until(1))["Ann"].startswith("fire")


def test_a_rifle_kills_from_beyond_a_pistols_range():
    zone = Zone("1.........2", who("Ann", gear("m-1", rounds=30), dex=20, str=10), gunner("Bob", iq=20))
    distances = []
    for number in range(1, 13):
        play(zone, number)
        distances.append(zone.where("Bob")[0] - zone.where("Ann")[0])
    assert zone.game.outcome == 0
    assert min(distances) > 4


def test_brawlers_gang_up():
    zone = Zone("11.2", [who("Ann", str=18), who("Cat", str=18)], bob())
    play(zone, 4)
    assert set(zone.actors("struck")) == {"Ann", "Cat"}


def test_a_grenade_goes_to_a_stack_of_campers_and_not_to_a_lone_runner():
    thrower = ann("explosive grenade", dex=20)
    stack = Zone("1...222", thrower, [who("Bob"), who("Dan"), who("Eve")]).until(1)
    assert orders(stack)["Ann"].startswith("throw_explosive")
    assert not orders(Zone("1......2", thrower, who("Bob")).move(Bob="move_w3"))["Ann"].startswith("throw")


def test_it_runs_from_a_live_grenade():
    zone = Zone("2.1....", who("Ann"), bob("explosive grenade", dex=20, luck=13))
    zone.act(then=3, Bob="throw_explosive_enemy_0")
    play(zone, 2)
    assert zone.happened("exploded") and zone.lost("Ann") == 0


@pytest.mark.parametrize(("drawing", "fires"), [("1....2", True), ("1...12", False)])
def test_a_rocket_is_launched_unless_it_would_kill_a_teammate(drawing, fires):
    team = [ann("law", str=10, dex=20), gunner("Cat")][: drawing.count("1")]
    assert orders(Zone(drawing, team, who("Bob")).until(1))["Ann"].startswith("launch") == fires


@pytest.mark.parametrize(
    ("lines", "action"),
    [
        ((gear(PISTOL, rounds=2), gear("rounds", gun=PISTOL, rounds=9)), "reload"),
        ((gear(PISTOL, rounds=0), "knife", ".22 pistol"), "draw_22_pistol"),
        ((PISTOL, "law"), "draw_law"),
    ],
)
def test_it_stands_still_to_see_to_its_weapons_while_nobody_is_about(lines, action):
    assert play(Zone(CORNER, ann(*lines, str=10, dex=20), bob()), 1) == ["wait", action]


def test_it_heals_before_it_goes_on():
    zone = Zone(CORNER, gunner("Ann", "first aid kit"), bob()).wound("Ann", 5)
    assert play(zone, 1) == ["wait", "treat_self"]


@pytest.mark.parametrize(("held", "takes"), [((), True), ((".44 magnum",), False)])
def test_it_takes_a_fallen_gun_only_if_that_is_better(held, takes):
    zone = Zone(["12", ".", ".", ".", ".", ".", ".", "2"], ann(*held, dex=20, str=13), [gunner("Dan"), bob()])
    assert (orders(zone.slay("Dan").until(1))["Ann"] == "take_38_revolver") == takes


@pytest.mark.parametrize(("lines", "action"), [((), "attack_lock_east"), (("lockpicks",), "unlock_east")])
def test_it_opens_a_door_in_its_way(lines, action):
    zone = Zone(row("| 1 D     2 |"), gunner("Ann", *lines), who("Bob"))
    assert action in play(zone, 8)
    assert zone.game.outcome == 0


def test_it_finds_an_enemy_who_hides():
    zone = Zone(HALL_AND_ROOM, gunner("Ann"), who("Bob"))
    play(zone, 25)
    assert zone.game.outcome == 0


def test_it_takes_a_long_way_round_slime():
    drawing = """
+---+---+---+
| 1   s   2 |
+   +---+   +
|   | # |   |
+   +---+   +
|           |
+---+---+---+
"""
    zone = Zone(drawing, who("Ann", "knife", str=18, iq=20), who("Bob"))
    for number in range(1, 12):
        play(zone, number)
        assert not zone["Ann"].slimed
    assert zone.game.outcome == 0


def test_a_move_out_of_a_whirlpool_takes_no_route():
    zone = Zone("1.s...2", gunner("Ann", iq=20), bob())
    zone["Ann"].warp = True
    zone.refresh()
    play(zone, 1)
    assert zone.where("Ann")[0] > 2


def test_it_climbs_out_of_a_pit():
    zone = Zone("1.....2", gunner("Ann", str=18), bob())
    zone["Ann"].height = -10
    zone.refresh()
    assert play(zone, 1)[0] == "climb_10_out"


def test_it_goes_in_after_an_enemy_whom_no_bullet_can_reach():
    zone = Zone(["1", ".", ".", "2b"], gunner("Ann", str=18), who("Bob"))
    play(zone, 15)
    assert zone.happened("struck") and zone.game.outcome == 0


@pytest.mark.parametrize(("size", "takes"), [(3, True), (2, False)])
def test_treasure_is_fetched_only_by_a_team_that_can_spare_someone(size, takes):
    drawing = """
+---+---+---+---+---+---+---+---+---+
D 1$  1   1                         |
+---+---+---+---+---+---+---+---+   +
| 2                                 |
+---+---+---+---+---+---+---+---+---+
"""
    team = [gunner(name, str=10) for name in ("Ann", "Cat", "Fay")[:size]]
    assert ("take_treasure" in play(Zone(drawing, team, bob()), 1)) == takes

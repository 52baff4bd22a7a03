"""Throws, launches and shots that are aimed at a square."""

import numpy as np
import pytest

from kq_agents.protocol.options import options_of
from kq_env import Batch, scenario_from
from kq_env.arena.actions import is_legal, next_legal, next_rated
from kq_env.arena.board import marked
from kq_env.arena.grid import INSIDE, NOWHERE, distance, square_at
from kq_env.arena.paths import MOVE_OFFSETS, Flood, flood_from, move_square
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, NOBODY
from kq_env.native import scratch
from kq_env.rulesets.killquest import actions, state, tables
from kq_env.rulesets.killquest.fighting.aiming import goal_of, missile_of
from kq_env.rulesets.killquest.fighting.defence import is_sheltered
from kq_env.rulesets.killquest.heuristics import worth
from support.killquest import CORNER, RULES, WALLED, Zone, ann, bob, gear, roster, row, who

covers = pytest.mark.covers
NAMES = RULES.actions.names
SMOKE, EXPLOSIVE, REVOLVER = "smoke grenade", "explosive grenade", ".45 revolver"
SIDE_DOORS = """
+---+---+---+---+
| 1             |
+---+-D-+---+-D-+
| 2             |
+---+---+---+---+
"""


def squares(zone, verb):
    """The offsets that Ann may name in one block."""
    named = (name for name in zone.acts("Ann") if RULES.actions.offsets[NAMES.index(name)] != NOBODY)
    return {name.removeprefix(f"{verb}_") for name in named if name.startswith(verb)}


def test_a_block_at_squares_is_named_and_ordered_as_the_moves_are():
    assert (NAMES.index("teleport_out"), len(set(NAMES))) == (335, len(NAMES))
    action = NAMES.index("throw_cs_n2_e1")
    assert MOVE_OFFSETS[RULES.actions.offsets[action]] == (1, -2)
    assert RULES.actions.offsets[action] == NAMES.index("move_n2_e1") == action - actions.VERB[action] + 1
    assert RULES.actions.offsets[NAMES.index("dodge")] == NOBODY


@covers("GREN-15", "GREN-4")
@pytest.mark.parametrize(("strength", "reach"), [(6, 3), (9, 4), (12, 6), (20, 6)])
def test_a_throw_names_any_square_out_to_half_str(strength, reach):
    zone = Zone("1.......2", ann(SMOKE, str=strength), bob())
    assert squares(zone, "throw_smoke") == {f"e{far}" for far in range(1, reach + 1)}
    assert squares(zone, "throw_explosive") == set()


@covers("GREN-15", "GREN-3")
@pytest.mark.parametrize(
    ("sky", "beyond"), [("ceiling", {"s1_e3"}), ("open", {"s1", "s1_e1", "s1_e2", "s1_e3"})], ids=["round", "over"]
)
def test_a_wall_is_thrown_round_or_under_open_sky_over(sky, beyond):
    assert squares(Zone(WALLED, ann(SMOKE), bob(), sky=sky), "throw_smoke") == {"e1", "e2", "e3"} | beyond


@covers("GREN-15", "MAP-6", "HOUSE-7")
def test_nothing_is_aimed_at_a_base_or_water_but_both_are_thrown_across():
    zone = Zone("1b.~.2", ann(SMOKE, "law", str=10), bob())
    assert squares(zone, "throw_smoke") == squares(zone, "launch") == {"e2", "e4", "e5"}
    assert zone.act(then=6, Ann="throw_smoke_e4").last("threw", "squares") == 4
    assert squares(Zone(["1b", *"..2"], ann(SMOKE), bob()), "throw_smoke") == set()


@covers("GREN-15", "GREN-2", "GREN-3", "GREN-5")
@pytest.mark.parametrize(("dice", "landing"), [((5, 5), (2, 1)), ((4, 5), (2, 0))])
def test_a_square_round_the_corner_has_three_times_the_defence(dice, landing):
    """Three squares off, it defends with 18, which DEX 9 beats on a 10."""
    zone = Zone(CORNER, ann(EXPLOSIVE), bob()).act(1, 1, *dice, Ann="throw_explosive_s1_e2")
    assert zone.world.grenades[0].square == square_at(*landing)


@covers("GREN-15", "GREN-10", "GREN-1")
def test_smoke_thrown_between_two_fighters_parts_them():
    zone = Zone("1...2", ann(SMOKE), bob()).act(then=3, Ann="throw_smoke_e2")
    assert (zone.sees("Bob", "Ann"), zone["Ann"].initiative, zone.kit("Ann")) == (False, 20 - 2, [])


@covers("GREN-15", "GREN-13")
def test_a_rocket_needs_sight_of_its_square_even_under_open_sky():
    zone = Zone(WALLED, ann("law", str=10), bob(), sky="open")
    assert squares(zone, "launch") == {"e1", "e2", "e3"}
    zone = Zone("1...2", ann("law", str=10), bob()).act(then=2, Ann="launch_e3")
    assert (zone.lost("Ann"), zone.lost("Bob")) == (0, 4 * 4 // 2)


@covers("GREN-15", "GREN-8")
def test_a_live_grenade_is_thrown_back_at_any_square():
    zone = Zone("1..2", ann(dex=20), bob(EXPLOSIVE))
    assert squares(zone, "throw_back") == set()
    assert squares(zone.act(then=3, Bob="throw_explosive_w3"), "throw_back") == {"e1", "e2", "e3"}
    assert zone.act(then=2, Ann="throw_back_e3").lost("Bob") == 4 * 2


@covers("GREN-15")
@pytest.mark.parametrize("sky", ["ceiling", "open"])
def test_the_mask_agrees_with_a_search_of_each_square_on_random_maps(sky):
    table = {
        "sky": sky,
        "fire": False,
        "funds": 20_000,
        "arrival": "scattered",
        "features": {"bases": 4, "dust_clouds": 3},
    }
    scenario = scenario_from(table | {"map": {"width": 9, "height": 9, "doors": 3, "water": [0, 8]}})
    team = roster(*(who(f"Thrower {strength}", "law", SMOKE, str=strength) for strength in (10, 11, 12, 16)))
    batch, flood, offered = Batch(scenario.with_rosters({0: [team], 1: [team]}), games=12), scratch(Flood), 0
    batch.reset(seed=3)
    batch.step(np.zeros((12, 8), np.int64))
    for view in (batch.engine.game(index).views[0] for index in range(12)):
        for me in (seat for seat in range(4) if view.fighters[seat].status == ALIVE):
            origin, reach = view.fighters[me].square, view.fighters[me].strength // 2
            flood_from(view, flood, origin, reach)
            for move in range(1, len(MOVE_OFFSETS)):
                square = move_square(origin, move)
                fit = marked(view, square, INSIDE) and not (is_sheltered(view, square) or is_sheltered(view, origin))
                seen = fit and clear_line(view, origin, square)
                thrown = (
                    fit
                    and distance(origin, square) <= reach
                    and (seen or sky == "open" or flood.steps[square] <= min(reach, 6))
                )
                legal = [
                    is_legal(view.choices[me], NAMES.index(f"{verb}_{NAMES[move][5:]}"))
                    for verb in ("throw_smoke", "launch")
                ]
                assert legal == [thrown, seen]
                offered += thrown
    assert offered > 200


@pytest.mark.parametrize(
    ("action", "kind", "goal"),
    [
        ("throw_smoke_e2", SMOKE, 2),
        ("throw_smoke_enemy_0", SMOKE, 3),
        ("throw_smoke_east", SMOKE, 5),
        ("throw_smoke_here", SMOKE, 0),
        ("launch_e1", "law", 1),
        ("launch_east", "law", 7),
        ("dodge", "nothing", None),
    ],
)
def test_bots_and_frontends_are_told_what_goes_where(action, kind, goal):
    zone = Zone("1..2....", ann("law", SMOKE, str=10), bob()).until(1)
    view, number = zone.view("Ann"), NAMES.index(action)
    assert tables.NAMES[missile_of(view.fighters[0], number)] == kind
    assert goal_of(view, 0, number) == (NOWHERE if goal is None else square_at(goal, 0))
    option = next(option for option in options_of(RULES, view) if option["action"] == action)
    assert option.get("square") == (None if goal is None else [goal, 0])
    assert "path" not in option


def test_hunter_may_skip_the_unrated_actions_as_they_are_worth_nothing():
    zone = Zone(row("| 1       v D 2 |"), ann(REVOLVER, "knife", SMOKE, str=10), bob())
    for step in (0, 1):
        view = zone.until(step).view("Ann")
        skipped = [action for action in range(actions.UNRATED, len(NAMES)) if is_legal(view.choices[0], action)]
        assert {worth(view, 0, action) for action in skipped} == {0}
        assert next_legal(view.choices[0], actions.UNRATED - 1) == skipped[0]
        assert next_rated(view.choices[0], actions.UNRATED - 1) == 0


@covers("MAP-20", "MAP-3")
@pytest.mark.parametrize(("damage", "opened"), [((3, 3), False), ((2, 5), True)])
def test_a_lock_is_shot_from_afar_against_twice_the_distance(damage, opened):
    zone = Zone(row("| 1             D 2 |"), ann(gear(REVOLVER, rounds=1), str=10), bob())
    zone.act(1, 2, *damage, Ann="shoot_distant_lock_east")
    assert (zone.last("rolled", "defence"), zone.sees("Ann", "Bob")) == (6, opened)
    assert (zone.square(3, 0).floor == state.BROKEN_LOCK) == opened


@covers("MAP-20")
def test_the_nearest_door_on_the_side_named_is_the_one_shot():
    zone = Zone(SIDE_DOORS, ann(REVOLVER, str=10), bob())
    assert {name for name in zone.acts("Ann") if "distant" in name} == {"shoot_distant_lock_south"}
    zone.act(then=6, Ann="shoot_distant_lock_south")
    assert [zone.square(x, 0).floor for x in (1, 3)] == [state.BROKEN_LOCK, state.BARE]


@covers("MAP-20", "WIN-3")
def test_an_exit_can_be_shot_open_from_afar():
    zone = Zone(row("D     1   2 |"), ann(REVOLVER, str=10), bob()).act(then=6, Ann="shoot_distant_lock_west")
    assert zone.square(0, 0).floor == state.OPEN_EXIT
    assert not any("distant" in name for name in zone.act(Ann="wait").acts("Ann"))


@covers("MAP-20")
@pytest.mark.parametrize(
    ("drawing", "weapon", "offered"),
    [
        ("1...v2", REVOLVER, True),
        ("1....v2", REVOLVER, False),
        ("1.....v2", "m-1", True),
        ("1......v2", "m-1", False),
        ("1cv2", REVOLVER, False),
        ("1v2", "knife", False),
        (["1b", "v", "2"], REVOLVER, False),
    ],
)
def test_a_distant_safe_needs_a_gun_range_and_sight(drawing, weapon, offered):
    assert ("shoot_distant_safe" in Zone(drawing, ann(weapon, str=10), bob()).acts("Ann")) == offered


@covers("MAP-20", "MAP-15", "GUN-5")
def test_sixty_damage_from_afar_opens_the_safe():
    zone = Zone("1.v2", ann("m-1", str=10), bob())
    for _ in range(3):
        assert zone.act(2, 3, 6, 3, Ann="shoot_distant_safe_once").lying(2, 0) == []
    zone.act(2, 3, 6, 1, Ann="shoot_distant_safe_once")
    assert (zone.lying(2, 0), zone.last("rolled", "defence"), zone["Ann"].initiative) == (["treasure"], 4, 20 - 3)


@covers("MAP-20", "RND-4")
def test_shots_at_a_safe_that_smoke_has_just_hidden_are_wasted():
    zone = Zone("1.v2", ann(REVOLVER, str=10, iq=6), bob(SMOKE, luck=13))
    zone.act(then=6, Ann="shoot_distant_safe", Bob="throw_smoke_w2")
    assert (len(zone.happened("wasted")), zone.amounts("Ann", REVOLVER), zone.square(2, 0).floor) == (
        4,
        [2],
        state.SAFE,
    )

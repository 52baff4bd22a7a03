"""What observations, bots and people are told to expect."""

import pytest

from kq_env.arena.dice import Dice
from kq_env.native import copy_record
from kq_env.rulesets.killquest import heuristics
from kq_env.rulesets.killquest.state import Fighter
from support.killquest import CORNER, RULES, SPOTTED, Zone, ann, blind, bob, gear, row, who

PISTOL = ".22 pistol"


def worth(zone, name):
    return heuristics.worth(zone.view("Ann"), 0, RULES.actions.names.index(name))


def best(zone, step):
    return max(sorted(zone.until(step).legal("Ann")), key=lambda name: worth(zone, name))


def test_the_observation_has_the_odds_both_ways():
    seen = Zone("1...2", ann(".38 revolver"), bob(PISTOL, dex=20)).observe("Ann")
    enemy = {key.removeprefix("enemies.0."): value for key, value in seen.items()}
    # She needs 8+ for one shot of mean 8.75. He does best with four of mean 7, each needing 3+.
    assert (enemy["my_margin"], enemy["my_chance"], enemy["my_damage"]) == (-7, 41, 3)
    assert (enemy["their_margin"], enemy["their_chance"], enemy["their_damage"], enemy["lead"]) == (4, 100, 27, 11)


@pytest.mark.parametrize(
    ("action", "chance"),
    [
        ("fire_1", 35 / 36),
        ("fire_3", 21 / 36),
        ("aim", 310 / 1296),
        ("strike", 1),
        ("aimed_strike", 575 / 1296),
        ("charge", None),
    ],
)
def test_the_chance_shown_to_a_person(action, chance):
    zone = Zone(["12"], ann(PISTOL), bob(dex=6, dodge=3)).until(1)
    assert RULES.chance(zone.view("Ann"), 0, RULES.actions.names.index(f"{action}_enemy_0")) == pytest.approx(chance)


@pytest.mark.parametrize(
    ("drawing", "fighter", "action"),
    [
        ("12", ann(".45 auto", dex=20), "fire_6_enemy_0"),
        ("1...2", ann(".45 auto"), "fire_1_enemy_0"),
        ("12", ann("m-16", str=10), "burst_enemy_0"),
        ("12", ann(gear(PISTOL, rounds=1), dex=20), "aim_enemy_0"),
        (["12"], ann("knife"), "strike_enemy_0"),
        (["12"], ann("taser", str=20), "punch_enemy_0"),
        (["12"], ann(str=20), "aimed_strike_enemy_0"),
        ("12", ann(gear(PISTOL, rounds=0), ".38 revolver"), "switch_and_attack_enemy_0"),
        (CORNER, ann(gear(PISTOL, rounds=0), ".38 revolver"), "switch_weapons"),
        (CORNER, ann(gear(PISTOL, rounds=2), gear("rounds", gun=PISTOL, rounds=9)), "reload"),
        ("12", ann(), "dodge"),
    ],
)
def test_the_combat_move_of_most_worth(drawing, fighter, action):
    assert best(Zone(drawing, fighter, bob()), 1) == action


def test_a_trick_shot_a_jam_and_a_fallen_gun_are_each_worth_something():
    assert best(Zone(SPOTTED, [ann(PISTOL, dex=20, trick_shooting=1), who("Cat")], bob()), 1) == "trick_shot_enemy_0"
    assert best(Zone("12", ann(".45 auto"), bob()).act(1, 1, Ann="fire_1_enemy_0"), 1) == "clear_jam"
    assert best(Zone(["12", "2"], ann(), [who("Dan", "tape", PISTOL), bob()]).slay("Dan"), 1) == "take_22_pistol"


def test_the_move_of_most_worth():
    assert best(Zone("1.....2", ann(".38 revolver", dex=14), bob()), 0) == "move_e3"
    assert best(Zone("1.2", ann("knife"), bob()), 0) == "charge_enemy_0"
    assert best(blind("1p.2", ann(iq=1), bob(iq=1)).move(then=1, Ann="move_e1"), 0) == "climb_5_out"
    assert best(Zone("1....2", ann("explosive grenade"), bob()).act(then=1, Ann="throw_explosive_here"), 0) == "move_e3"


def test_an_empty_gun_is_reloaded_out_of_sight():
    empty = ann(gear(PISTOL, rounds=0), gear("rounds", gun=PISTOL, rounds=9))
    assert best(Zone(CORNER, empty, bob()), 0) == "wait"
    exposed = Zone(CORNER, empty, bob()).move(Ann="move_e2").until(0)
    assert worth(exposed, "move_w2") > worth(exposed, "wait") == worth(exposed, "move_s1")


@pytest.mark.parametrize(("lines", "action"), [((), "attack_lock_east"), (("lockpicks",), "unlock_east")])
def test_the_way_through_a_door(lines, action):
    zone = Zone(row("| 1 D 2 |"), ann(*lines), bob()).until(1)
    assert RULES.actions.names[heuristics.breach(zone.view("Ann"), 0, 1)] == action


@pytest.mark.parametrize(
    "lines",
    [
        (gear(PISTOL, count=2, scope=2), "body armour", "gas mask"),
        ("knife", "riot shield", "miner's helmet", "gas mask"),
    ],
)
@pytest.mark.parametrize("deed", ["toggle_mask", "take_treasure"])
def test_a_guess_at_an_enemys_kit_looks_the_same_from_outside(lines, deed):
    zone = Zone(["1", "2$"], ann(), bob(*lines, two_weapons=1, str=20)).act(Bob=deed)
    seen, guessed = zone.view("Ann").fighters[1], Fighter()
    copy_record(guessed, seen)
    heuristics.guess(zone.game, guessed, zone["Ann"], Dice())
    assert guessed.kit.count > 1 and not seen.kit.count
    assert guessed.raw[: Fighter.public_size] == seen.raw[: Fighter.public_size]


def test_a_view_from_outside_that_makes_no_sense_is_told_why():
    view = Zone("12", ann(PISTOL), bob()).view("Ann")
    assert RULES.flaws(view) == []
    view.fighters[0].kit.count, view.fighters[1].hp, view.grenade_count, view.victor = 2, 0, 1, 3
    fields = [flaw.partition(":")[0] for flaw in RULES.flaws(view)]
    assert fields == [
        "fighters[0].state.kit.items[1].kind",
        "fighters[1].state.hp",
        "state.grenades[0].square",
        "state.victor",
    ]


def test_a_caption_says_what_shows():
    zone = Zone("12", ann(PISTOL, "riot shield", "flare"), bob()).wound("Ann", 4)
    assert RULES.caption(zone["Ann"]) == "7/11 HP, .22 pistol, shield"

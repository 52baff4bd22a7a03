"""Winning, treasure, money and arrival."""

import pytest

from kq_env import load_scenario, scenario_from
from kq_env.arena.state import ALIVE, DEAD, DRAW, GONE, ONGOING, UNDECIDED
from kq_env.errors import KillQuestError
from kq_env.rulesets.killquest.state import SAFE
from kq_env.rulesets.killquest.victory import bounty
from kq_env.rulesets.killquest.zone.furnishing import arrives_grouped
from support.dice import odds
from support.killquest import RULES, Zone, ann, bob, gear, roster, row, who

covers = pytest.mark.covers
RED, BLUE = 0, 1
TWO_EXITS = row("D1$   1   2  2$ D")


def leave(zone, name="Ann", side="west"):
    """Shoot the lock off, take the treasure and go."""
    zone.act(then=6, **{name: f"attack_lock_{side}"}).act(**{name: "take_treasure"})
    return zone.act(3, 4, 5, then=6, **{name: "exit"})


def thief(name):
    return who(name, ".22 pistol", str=10)


@covers("WIN-1")
def test_the_last_team_inside_wins_as_the_round_ends():
    zone = Zone("123", ann(), bob(), who("Cat")).slay("Bob")
    assert zone.rounds(1).game.outcome == ONGOING
    assert zone.slay("Cat").move().game.outcome == ONGOING
    assert zone.act().game.outcome == RED
    assert zone.frame.rewards.tolist() == [[1, -1, -1]]


@covers("WIN-1", "WIN-2")
def test_a_live_grenade_delays_the_verdict_and_can_make_it_a_draw():
    zone = Zone("12", ann("explosive grenade"), bob()).until(1).slay("Bob").act(then=1, Ann="throw_explosive_here")
    assert zone.game.outcome == ONGOING
    assert zone.rounds(1, then=6).game.outcome == DRAW


@covers("WIN-2")
@pytest.mark.parametrize(("both", "outcome"), [(False, RED), (True, DRAW)])
def test_if_all_inside_die_the_one_team_that_got_treasure_out_wins(both, outcome):
    zone = leave(Zone(TWO_EXITS, [thief("Ann"), who("Cat")], [bob(), thief("Dan")]))
    (leave(zone, "Dan", "east") if both else zone.slay("Dan")).slay("Cat").slay("Bob")
    assert (zone.rounds(1).game.outcome, zone["Ann"].status) == (outcome, GONE)


@covers("WIN-3", "WIN-8")
def test_treasure_is_rolled_at_the_door_and_kept_even_in_defeat():
    zone = leave(Zone(row("D1$   2 |"), thief("Ann"), bob()))
    assert (zone["Ann"].status, zone.game.cash[RED], zone.game.outcome) == (GONE, 7 * 5 * 100, BLUE)


@covers("WIN-3")
def test_leaving_needs_treasure_and_an_open_door_and_only_one_of_a_team_may():
    zone = Zone(row("D1$$  2 |"), [thief("Ann"), thief("Cat"), thief("Eve")], bob())
    assert "exit" not in zone.act(Ann="take_treasure", Cat="take_treasure").acts("Ann")
    assert "exit" not in zone.act(then=6, Eve="attack_lock_west").acts("Eve")
    zone.act(then=1, Ann="exit", Cat="exit")
    assert sorted(zone[name].status for name in ("Ann", "Cat")) == [ALIVE, GONE]
    assert "exit" not in zone.acts("Ann") | zone.acts("Cat")


@covers("WIN-4")
def test_a_team_may_cost_its_funds_and_no_more():
    team = roster(who("Ann", dex=20), who("Cat", con=12))
    assert not RULES.faults(team, RULES.scenario_file(funds=500))
    assert RULES.faults(team, RULES.scenario_file(funds=499)) == [
        "over budget: the team costs $500, and the funds are $499"
    ]


@covers("WIN-5")
def test_the_winner_collects_each_dead_enemys_price_on_entry_whatever_killed_it():
    armed = who("Bob", gear(".22 pistol", rounds=10), dex=10, dodge=1)
    zone = (
        Zone("112", [ann(), who("Cat", con=10)], armed)
        .act(then=1, Bob="fire_4_enemy_0")
        .slay("Cat")
        .slay("Bob")
        .rounds(1)
    )
    assert [bounty(zone.game, team) for team in (RED, BLUE)] == [(300 + 1 + 40 + 40) * 100, 0]


@covers("WIN-6")
def test_winners_walk_to_salvage_through_live_hazards_and_leave_when_they_like():
    zone = Zone(row("| 1 f 2 |"), ann(), bob("knife"), salvage_rounds=5)
    assert "teleport_out" not in zone.acts("Ann")
    assert zone.slay("Bob").rounds(1).game.outcome == ONGOING
    zone.move(1, 1, 1, Ann="move_e1").act(Ann="take_knife").act(Ann="teleport_out")
    assert (zone.lost("Ann"), zone.at("Ann", "hand"), zone["Ann"].status, zone.game.outcome) == (
        3,
        ["knife"],
        GONE,
        RED,
    )


@covers("WIN-6")
def test_salvage_has_its_own_cap_and_cannot_lose_the_battle():
    capped, fatal = (Zone("12", salvage_rounds=3, rounds=2).slay("Bob").rounds(1) for _ in range(2))
    assert [capped.rounds(1).game.outcome for _ in range(3)] == [ONGOING, ONGOING, RED]
    assert fatal.slay("Ann").rounds(1).game.outcome == RED


@covers("WIN-6")
def test_a_winner_caught_in_slime_can_still_be_teleported_out():
    zone = Zone("1s2", salvage_rounds=5).slay("Bob").rounds(1).move(Ann="move_e1")
    assert zone.acts("Ann") == {"wait", "teleport_out"}
    assert zone.act(Ann="teleport_out")["Ann"].status == GONE


@covers("WIN-7")
def test_after_victory_any_number_carry_treasure_out_but_only_by_a_door():
    zone = Zone(row("D1$$  2 |"), [thief("Ann"), thief("Cat")], bob(), salvage_rounds=9)
    leave(zone).slay("Bob").rounds(1).act(Cat="take_treasure")
    restore = zone.save()
    assert (zone.act(Cat="teleport_out").game.cash[RED], zone.lying(0, 0)) == (3500, ["treasure"])
    restore()
    assert (zone.act(1, 1, 1, Cat="exit").game.cash[RED], zone.game.loot_count) == (3700, 1)


def treasures(zone):
    """Lying about, in a shut safe or carried."""
    squares = [(x, 0) for x in range(zone.world.width)]
    lying = sum(zone.lying(*at).count("treasure") + (zone.square(*at).floor == SAFE) for at in squares)
    return lying + sum(zone[name].laden for name in zone.names)


@covers("WIN-14")
def test_treasure_carried_out_is_replaced_on_the_floor_unknown_to_those_who_cannot_see_it():
    zone = Zone(row("D1$   1   v D 2 D   |"), [thief("Ann"), thief("Cat")], bob())
    assert treasures(zone) == 2 == treasures(leave(zone))
    assert (zone.last("restocked", "where"), zone.lying(4, 0)) == ("on the floor", ["treasure"])
    assert ("restocked" in zone.told("Cat") + zone.told("Bob"), zone.known("Cat", 4, 0).contents) == (False, 0)


@covers("WIN-14", "MAP-15")
def test_a_wrecked_safe_is_restocked_and_needs_its_sixty_damage_again():
    zone = Zone(["1v", "2"], ann(".45 revolver", str=10), bob()).act(then=6, Ann="attack_floor_here")
    assert (zone.last("broke", "thing"), zone.last("restocked", "where")) == ("treasure", "in the safe")
    assert zone.act(then=6, Ann="shoot_safe_once").square(0, 0).floor == SAFE
    assert zone.act(then=6, Ann="shoot_safe_once").lying(0, 0) == ["treasure"]


@covers("WIN-14", "WIN-7")
def test_nothing_is_replaced_after_victory_so_salvage_cannot_mint_money():
    zone = Zone(row("D1$   1   2 |"), [thief("Ann"), thief("Cat")], bob(), salvage_rounds=9).slay("Bob").rounds(1)
    assert (treasures(leave(zone).rounds(2)), zone.game.outcome) == (0, ONGOING)


@covers("WIN-14", "HOUSE-6")
def test_when_a_defender_takes_the_treasure_away_the_task_points_to_the_new_one():
    objective = {"task": "carry", "defender": "blue"}
    zone = Zone(row("D2$   2 D 1 D   |"), ann(), [thief("Bob"), thief("Dan")], objective=objective)
    assert (leave(zone, "Bob").game.outcome, zone.lying(3, 0)) == (ONGOING, ["treasure"])
    assert zone.observe("Ann")["objective.dx"] == 1


@covers("WIN-6")
def test_the_winners_of_by_the_book_may_salvage():
    assert load_scenario("by_the_book").spec.salvage_rounds == 40


def arrivals(arrival, seed):
    rooms = (
        "+---" * 8
        + "+\n"
        + ("|" + " " * 31 + "|\n+---+---+---+   +---+---+---+---+\n") * 3
        + "|p   s   x   w   t"
        + " " * 14
        + "|\n"
        + "+---" * 8
        + "+"
    )
    zone = Zone(rooms, [ann(), who("Cat"), who("Eve")], bob(), arrival=arrival, seed=seed)
    squares = [zone.where(name) for name in ("Ann", "Cat", "Eve")]
    assert not zone.view("Bob").visible
    assert not any(zone.square(*zone.where(name)).floor for name in zone.names)
    return max(abs(x - squares[0][0]) + abs(y - squares[0][1]) for x, y in squares)


@covers("WIN-10")
def test_teams_arrive_together_or_apart_on_bare_floor_and_out_of_sight():
    assert max(arrivals("grouped", seed) for seed in range(6)) <= 2
    assert max(arrivals("scattered", seed) for seed in range(6)) > 4


@covers("WIN-10", "WIN-11")
@pytest.mark.parametrize(
    ("team", "sixths"), [({}, 3), ({"bribe": 100}, 4), ({"bribe": 200}, 5), ({"bribe": 200, "prefers": "scattered"}, 1)]
)
def test_each_hundred_dollars_shifts_a_teams_own_arrival_die(team, sixths):
    zone = Zone("12", arrival="random", teams=[team, {}])
    setup = RULES.setup.at(zone.scenario.setup, 0)
    assert [6 * odds(lambda each=each: arrives_grouped(zone.game, setup, each))[True] for each in (RED, BLUE)] == [
        sixths,
        3,
    ]


@covers("WIN-11")
@pytest.mark.parametrize("bribe", [50, 300])
def test_other_bribes_are_refused(bribe):
    with pytest.raises(KillQuestError, match=r"teams\[1\].bribe"):
        scenario_from({"teams": [{"bribe": bribe}, {}]})


@covers("WIN-13")
def test_the_round_cap_leaves_a_battle_undecided_with_no_bounty():
    zone = Zone("122", ann(), [bob(), who("Dan", dex=20)], rounds=2).slay("Dan")
    assert [zone.rounds(1).game.outcome for _ in range(2)] == [ONGOING, UNDECIDED]
    assert (bounty(zone.game, RED), zone.frame.rewards.any(), zone["Dan"].status) == (0, False, DEAD)


YARD = "+---+---+---+\n|1b         |\n+   +   +   +\n|     2     |\n+   +   +   +\n|           |\n+---+---+---+"


@covers("HOUSE-1")
def test_the_fire_takes_a_ring_every_three_rounds_whatever_one_wears_or_stands_on():
    zone = Zone(YARD, ann("body armour", con=40), bob(), fire=True, fire_round=2)
    burns = [(zone.rounds(1, then=2).lost("Ann"), zone.lost("Bob")) for _ in range(5)]
    assert burns == [(0, 0), (6, 0), (12, 0), (18, 0), (24, 6)]


@covers("HOUSE-1")
def test_the_fire_goes_out_at_victory():
    zone = Zone(YARD, fire=True, fire_round=1, salvage_rounds=4).slay("Bob")
    assert zone.rounds(3).lost("Ann") == 3

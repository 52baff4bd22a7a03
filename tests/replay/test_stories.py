"""Scenes and their sentences tell what really happened."""

import itertools

import pytest

from kq_env import Batch, load_scenario
from kq_env.arena.grid import x_of, y_of
from kq_env.arena.state import ALIVE, DEAD
from kq_env.interchange.narration import events_of, narrate
from kq_env.interchange.scene import scene_of
from kq_env.render.text import text
from support.killquest import Zone, ann, bob, gear, row, who
from support.readings import FIVE, lively_game, reading_of
from support.suite import every_scenario, scenario

# For each kind of event that harms: who suffers it, and the value that says how much.
HARM = {
    "killquest": {"hurt": ("actor", "damage"), "rolled": ("target", "damage"), "shield_broke": ("target", "damage")},
    "sskiller": {"wounded": ("actor", "wounds")},
}
UNCOUNTED = {"healed", "cured", "drank", "whirled", "remade", "burnt"}  # they change the points, but name no harm
CARRIED = {"whirled", "remade", "climbed", "tested"}  # they may change the square without a move


def scene(zone, team=None):
    return scene_of(zone.ruleset, zone.game, zone.names, team, compiled=False)


def told(zone, team):
    return narrate(zone.ruleset, events_of(zone.ruleset, zone.game, team), zone.names)


@pytest.mark.parametrize("name", FIVE)
def test_the_story_accounts_for_every_move_wound_and_death(name):
    ruleset, deaths, wounds = scenario(name).ruleset, 0, 0
    harms = HARM.get(ruleset.name, {"hurt": ("actor", "damage")})
    for seed in range(4):
        games, _ = lively_game(name, seed, 80)
        for before, after in itertools.pairwise(games):
            events = events_of(ruleset, after)
            for seat in range(scenario(name).first[-1]):
                was, now = before.world.fighters[seat], after.world.fighters[seat]
                own = [event for event in events if event["actor"] == seat]
                kinds = {event["kind"] for event in events if seat in (event["actor"], event["target"])}
                died = any(event["kind"] == "died" for event in own)
                assert died == (was.status == ALIVE and now.status == DEAD) or "remade" in kinds
                deaths += died
                if was.status != ALIVE:
                    continue
                stops = [event["square"] for event in own if event["kind"] == "moved"]
                if not kinds & CARRIED:
                    assert [x_of(now.square), y_of(now.square)] == (stops or [[x_of(was.square), y_of(was.square)]])[-1]
                if now.status == ALIVE and not kinds & UNCOUNTED:
                    suffered = [
                        each for each in events if each["kind"] in harms and each[harms[each["kind"]][0]] == seat
                    ]
                    harm = sum(max(0, each[harms[each["kind"]][1]]) for each in suffered)
                    assert reading_of(ruleset, was).points - reading_of(ruleset, now).points == harm
                    wounds += harm > 0
    assert deaths > 3 and wounds > 10


@every_scenario
def test_no_two_fighters_share_a_name(name):
    batch = Batch(scenario(name), games=8, seed=0)
    batch.reset()
    for game in range(8):
        names = list(filter(None, batch.scenario.names(batch.engine.game(game))))
        assert len(set(names)) == len(names)


@pytest.mark.parametrize("name", FIVE)
def test_a_teams_names_say_nothing_of_the_enemys(name):
    setting, game = scenario(name), scenario(name).ruleset.game()
    drawn = []
    for game.rosters[1] in range(6):
        drawn.append(tuple(setting.names(game)))
    assert len({names[: setting.first[1]] for names in drawn}) == 1 < len(set(drawn))


def test_given_names_are_kept_unless_they_clash():
    assert Zone("112", [who("Ann"), who("Cy")], who("Ann")).names == ["Red Ann", "Cy", "Blue Ann"]
    setting = load_scenario("skirmish")
    holmes = setting.with_rosters({0: [setting.ruleset.roster_file(fighters=[who("Holmes")])]})
    game = setting.ruleset.game()
    for game.rosters[1] in range(40):
        names = holmes.names(game)
        assert names[0] == "Holmes" and not any("Holmes" in name for name in names[1:])


def test_a_bar_is_the_share_of_hit_points_and_only_ones_own_team_reads_the_kit():
    zone = Zone("1.2", ann(gear(".38 revolver", rounds=30), gear("smoke grenade", count=2), con=10), bob())
    zone["Ann"].hp, zone["Ann"].max_hp = 2, 12
    zone.act(then=1, Ann="fire_2_enemy_0")
    card = scene(zone, 0)["fighters"][0]
    assert card["vigour"] == 0.167
    assert card["facts"] == {"In hand": ".38 revolver (4/6 loaded, 24 spare)", "Grenades": "smoke \xd72"}
    assert "In hand: .38 revolver (4/6 loaded, 24 spare)" in text(scene(zone), "")
    assert "facts" not in scene(zone, 1)["fighters"][0]


def test_a_shot_at_one_who_has_just_died_names_them():
    gun = gear(".45 revolver", rounds=6)
    zone = Zone("1122", [ann(gun, dex=20, str=10), who("Cy", gun, iq=15, str=10)], [who("Bob"), who("Di")])
    zone.act(then=6, Ann="fire_3_enemy_0", Cy="fire_2_enemy_0")
    first, death, second = told(zone, 0)
    assert first.endswith("hit for 36; Bob is already down") and death == "Bob dies, killed by Ann"
    assert second == "Cy fires twice at Bob with the .45 revolver: Bob is already down"


@pytest.mark.parametrize(
    ("drawing", "move", "lines"),
    [
        ("| 1         D 2 |", "run_east", ["Ann moves to (2, 0)", "Ann takes 1 from the crash"]),
        (
            "| 1 f       D 2 |",
            "move_e2",
            ["Ann moves to (1, 0)", "Ann takes 3 from the fire wall", "Ann moves to (2, 0)"],
        ),
        ("| 1 f       D 2 |", "move_e1", ["Ann moves to (1, 0)", "Ann takes 3 from the fire wall"]),
    ],
)
def test_a_move_is_told_before_the_harm_that_it_brings(drawing, move, lines):
    assert Zone(row(drawing)).move(then=1, Ann=move).story() == lines


def test_a_miss_and_a_blast_are_in_plain_words():
    zone = Zone("1....2", ann(gear(".22 pistol", rounds=6), "explosive grenade"), bob())
    miss = scene(zone.act(1, 2, Ann="fire_1_enemy_0"))["events"][-1]
    assert miss["says"].endswith("miss") and miss["shown"] == {"damage": "none"}
    zone.act(then=3, Ann="throw_explosive_e3").rounds(1, then=3)
    assert "An explosion at (3, 0), for up to 18 damage" in zone.story()


def test_a_winner_is_not_left_looking_at_an_enemy_who_died_unseen():
    zone = Zone(row("| 1 D 2 |")).slay("Bob")
    assert scene(zone, 0)["fighters"][1]["status"] == "unseen" and "ending" not in scene(zone, 0)
    assert scene(zone, 1)["ending"] == "Blue has nobody left in the fight"
    ended = scene(zone.rounds(1), 0)
    assert ended["ending"] == "Red wins: no other team is left in the fight"
    assert ended["fighters"][1] == {"team": "blue", "status": "gone"}


@pytest.mark.parametrize(
    ("keys", "move", "ending"),
    [
        ({"objective": {"task": "reach", "defender": "blue"}}, "move_e1", "Red wins by completing the objective"),
        ({"objective": {"task": "reach", "defender": "blue"}}, "wait", "Blue wins as the defender, since time ran out"),
        ({}, "wait", "Time ran out with nobody the winner"),
    ],
)
def test_an_ending_with_enemies_alive_says_why_and_shows_nothing_of_them(keys, move, ending):
    zone = Zone(row(f"| 1   {'!' if keys else ' '} D 2 |"), rounds=1, **keys).move(Ann=move).rounds(1)
    assert scene(zone, 0)["ending"] == ending
    assert scene(zone, 0)["fighters"][1] == {"team": "blue", "status": "unseen"}

"""What a hosted match tells a person: notes on options, the lobby's descriptions, and the player's own replay."""

import json

import jsonschema
import pytest
from pydantic_core import to_jsonable_python

from kq_agents.protocol import Service
from kq_agents.protocol.notes import note_on, unavailable_to
from kq_agents.protocol.options import options_of
from kq_agents.protocol.schema import json_schema
from kq_agents.web import replay_page
from kq_env.arena.state import ONGOING
from kq_env.errors import KillQuestError
from kq_env.replay import check_replay, load_replay
from kq_env.replay.files import replay_from
from kq_env.replay.film import film
from support.killquest import Zone, ann, bob, gear, row, who
from support.position import Position, hallway
from support.readings import FIVE, lively_game
from support.suite import scenario, snowballs

SAME_THING = {
    "fire": {"fire_1", "burst", "aim"},
    "throw": {"throw_explosive", "throw_smoke", "throw_cs", "throw_flare"},
    "attack": {"attack", "primary", "secondary", "tertiary", "sword", "charge", "bow", "stun"},
}


def notes(position, name="Ann"):
    ruleset, view = position.ruleset, position.view(name)
    own = [each for each in options_of(ruleset, view) if each["seat"] == position.seat(name)]
    return {each["action"]: note_on(ruleset, view, each, position.names) for each in own}


def reasons(position, name="Ann"):
    listed = unavailable_to(position.ruleset, position.view(name))
    return {each["label"]: each["reason"] for each in listed if each["seat"] == position.seat(name)}


@pytest.mark.parametrize("room", range(1, 7))
def test_a_run_warns_of_a_crash_just_when_there_will_be_one(room):
    zone = Zone(row("| 1" + "    " * room + " D 2 |"))
    note = notes(zone)["run_east"]
    zone.move(then=1, Ann="run_east")
    assert tuple(note["path"][-1]) == zone.where("Ann")
    assert ("warning" in note) == bool(zone.happened("hurt")) == (room < zone["Ann"].run)
    assert "warning" not in note or f"for {zone.last('hurt', 'damage')}d6" in note["warning"]


def test_a_move_warns_of_a_known_peril():
    found = notes(Zone(row("|     1 f     2 |")))
    assert found["move_e1"]["warning"] == "It crosses a dangerous edge." and "warning" not in found["move_w1"]


def test_a_throw_shows_whom_it_will_hurt_and_when():
    zone = Zone(row("| 1   1               2 D 2 |"), [ann("explosive grenade"), bob()], [who("Cy"), who("Di")])
    note = notes(zone.until(1))["throw_explosive_e3"]
    assert sorted(note["area"]) == [[x, 0] for x in range(1, 6)]
    assert (note["fuse"], note["warning"]) == ("Bursts as round 2 ends", "It covers your own Bob.")
    assert not zone.act(then=3, Ann="throw_explosive_e3").happened("exploded")
    assert zone.rounds(1, then=2).actors("hurt") == ["Bob", "Cy"]


def test_a_missing_reload_is_explained():
    zone = Zone("1...2", ann(gear(".38 revolver", rounds=12)), bob())
    assert reasons(zone.until(1))["Reload"] == "The gun is full."
    zone.act(then=1, Ann="fire_1_enemy_0").move(Ann="move_e1")
    assert "stand still" in reasons(zone)["Reload"]
    assert "Reload" not in reasons(zone.rounds(1).until(1)) and "reload" in zone.legal("Ann")


@pytest.mark.parametrize(("squares", "dive"), [(".12", True), (".1.2", False)])
def test_a_move_in_quest_says_when_it_is_a_dive(squares, dive):
    teams = ([{"name": name, "kind": "knight"}] for name in ("Ann", "Bob"))
    position = Position(hallway(squares), *teams, ruleset="quest")
    warning = notes(position)["move_w1"].get("warning", "")
    assert ("30% to fall prone" in warning) == dive  # a d20 + 3 falls short of 10 on six faces
    assert bool(position.play(Ann="move_w1").happened("tried")) == dive


@pytest.mark.parametrize(
    ("name", "verb", "key", "words"),
    [
        ("vgq", "primary", "label", "Attack with the "),
        ("sskiller", "train_", "hint", " XP to raise "),
        ("sskiller", "pick", "odds", "to open"),
        ("killsplosion", "give_", "hint", " costs 4 "),
        ("killzone", "fire_2", "label", "Fire 2 shots"),
    ],
)
def test_an_order_names_its_weapon_price_or_effect(name, verb, key, words):
    found = [note[key] for _, _, option, note in _all_notes(name) if option["verb"].startswith(verb)]
    assert found and all(words in each for each in found)


def _all_notes(name):
    setting = scenario(name)
    for seed in range(3):
        games, _ = lively_game(name, seed, 40)
        names = setting.names(games[0])
        for game in (each for each in games[::3] if each.outcome == ONGOING):
            for option in options_of(setting.ruleset, game.views[0]):
                yield game, game.views[0], option, note_on(setting.ruleset, game.views[0], option, names)


@pytest.mark.parametrize("name", FIVE)
def test_nothing_on_offer_is_called_unavailable(name):
    ruleset, given = scenario(name).ruleset, 0
    for game in lively_game(name, 0, 60)[0][:-1]:
        for view in (game.views[0], game.views[1]):
            options = options_of(ruleset, view)
            for each in unavailable_to(ruleset, view):
                verbs = {option["verb"] for option in options if option["seat"] == each["seat"]}
                label = each["label"].lower().replace(" ", "_")
                assert not verbs & SAME_THING.get(label, {label}) and (
                    label != "act" or verbs == {"wait"} or name == "quest"
                )
                given += 1
    assert given > 10


@pytest.mark.parametrize("name", FIVE)
def test_notes_fit_the_schema_and_come_only_when_asked_for(name):
    service, schema = Service(seed=2), json_schema()
    assert "notes" not in service.start({"scenario": name})
    state = service.start({"scenario": name, "explain": True})
    for _ in range(7):
        state = service.declare(
            state["match"], {"declarations": service.decide("hunter", {"view": state["view"]})["declarations"]}
        )
    assert len(state["notes"]) == len(state["options"]) > 0
    for shape, reply in {"MatchState": state, "Replay": service.replay(state["match"])}.items():
        jsonschema.Draft202012Validator(schema | {"$ref": f"#/$defs/{shape}"}).validate(reply)


def test_a_players_replay_holds_what_it_was_sent_and_no_more(tmp_path):
    service = Service(seed=3, replays=tmp_path)
    states = [service.start({"scenario": "skirmish", "team": "blue"})]
    while states[-1]["outcome"] is None:
        orders = service.decide("hunter", {"view": states[-1]["view"]})["declarations"]
        states.append(service.declare(states[0]["match"], {"declarations": orders}))
    replay = replay_from(service.replay(states[0]["match"]))
    whole = load_replay(tmp_path / f"{states[0]['match']}.json")
    assert whole["setup"]["seed"] not in json.dumps(replay) and replay["setup"] == {"scenario": "skirmish"}
    assert replay["sheets"] == states[0]["sheets"] and replay["outcome"] == states[-1]["outcome"]
    for frame, true, state in zip(replay["frames"], whole["frames"], states, strict=True):
        assert list(frame["scenes"]) == ["blue"]
        assert to_jsonable_python({"map": state["scene"]["map"]} | frame["scenes"]["blue"]) == to_jsonable_python(
            state["scene"]
        )
        assert frame["declarations"] == ["" for _ in true["declarations"][:4]] + true["declarations"][4:]
    assert film(replay).startswith(b"GIF") and "<script" in replay_page(replay)
    with pytest.raises(KillQuestError, match="only what blue knew"):
        check_replay(replay)


def test_the_lobby_is_told_of_opponents_teams_and_objectives():
    mission = snowballs(
        rounds=12, objective={"task": "hold", "defender": "blue"}, teams=[{"size": [2, 3]}, {"size": 1}]
    )
    service = Service({"mine": "hunter"}, {"fort": mission})
    bots = {bot["name"]: bot for bot in service.bots()["bots"]}
    assert "about" not in bots.pop("mine") and all(bot["about"] for bot in bots.values())
    assert bots["random"]["rank"] < bots["champion-easy"]["rank"] < bots["hunter"]["rank"] < bots["champion"]["rank"]
    listed = {each["name"]: each for each in service.scenarios()["scenarios"]}
    assert listed["fort"]["objective"] == "Red must hold the marked square for 3 rounds by round 12, or blue wins"
    assert listed["fort"]["line_ups"]["teams"] == {"red": {"fewest": 2, "most": 3}, "blue": {"fewest": 1, "most": 1}}
    assert "objective" not in listed["skirmish"]
    assert listed["killzone"]["line_ups"]["rosters"]["baker_street"]["fighters"][0].startswith("Sherlock Holmes (")

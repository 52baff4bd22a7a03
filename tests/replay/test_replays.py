"""Recording, checking and viewing."""

import copy
import functools
import json
import re

import pytest
from hypothesis import given
from PIL import Image

from kq_agents.web import replay_page
from kq_cli.main import main
from kq_env import load_scenario
from kq_env.errors import KillQuestError
from kq_env.replay import check_replay, load_replay, record, save_replay
from kq_env.replay.files import replay_from
from kq_env.replay.film import film
from support.mangling import mangled, seeded
from support.position import hallway
from support.serving import HOSTILE, played, recorded, with_hostile_names
from support.suite import every_scenario, scenario, snowballs


@functools.cache
def _fight():
    return recorded(snowballs(map={"drawing": hallway("1..2")}, team_size=2))


@pytest.fixture
def fight():
    return copy.deepcopy(_fight())


def view(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(["view", *map(str, arguments)])
    return ending.value.code


@every_scenario
def test_a_replay_tells_the_game_that_was_played(name, tmp_path):
    setting = scenario(name)
    result, steps = played("hunter", "hunter", setting)
    save_replay(record(setting, result.seed, steps), tmp_path / "game.json")
    replay = load_replay(tmp_path / "game.json")
    check_replay(replay)
    assert len(replay["frames"]) == len(steps) + 1
    assert replay["frames"][-1]["scenes"]["truth"]["round"] == result.rounds
    assert (replay["outcome"] == "red") == (result.winner == 0)
    events = [event for frame in replay["frames"] for event in frame["scenes"]["truth"]["events"]]
    assert events
    if setting.spec.objective.task == "none":  # a mission can end without a blow
        assert any(event["target"] is not None for event in events)


def test_each_team_has_its_own_fog():
    setting = snowballs(map={"drawing": "+---+---+---+\n| 1 D 2     |\n+---+---+---+"}, team_size=1)
    names = setting.ruleset.actions.names
    scenes = record(setting, 0, [[0, names.index("move_e1")]])["frames"][1]["scenes"]
    assert (scenes["red"]["sight"], scenes["blue"]["sight"]) == (["100"], ["011"])
    assert (scenes["red"]["fighters"][1], scenes["red"]["events"]) == ({"team": "blue", "status": "unseen"}, [])
    assert scenes["truth"]["fighters"][1]["at"] == scenes["blue"]["events"][0]["square"] == [2, 0]


def test_a_replay_needs_and_names_none_of_the_users_files(tmp_path):
    files = {"team.toml": '[[fighters]]\nname = "Ann"', "yard.txt": hallway("1.2")}
    files["mine.toml"] = 'ruleset = "snowballs"\nmap.file = "yard.txt"\nteams = [{roster = "team.toml"}, {size = 1}]'
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    replay = recorded(load_scenario(tmp_path / "mine.toml"))
    for name in files:
        (tmp_path / name).unlink()
    check_replay(replay)
    assert not re.search(f"team.toml|yard.txt|{tmp_path.name}", json.dumps(replay))


@pytest.mark.parametrize(
    ("tamper", "words"),
    [
        (lambda replay: replay.update(outcome="draw"), "outcome: the file has 'draw'"),
        (lambda replay: replay["frames"][1]["scenes"]["red"]["events"].pop(), r"frames\[1\].scenes.red.events"),
        (lambda replay: replay["frames"][1].update(declarations=["wait"] * 4), r"frames\[1\]"),
        (lambda replay: replay["frames"][1].update(declarations=["fly"] * 4), "unknown action"),
        (lambda replay: replay["frames"].extend(replay["frames"][1:]), "over before"),
        (lambda replay: replay["setup"].update(seed="1"), "frames|over before"),
    ],
)
def test_checking_finds_what_was_changed(fight, tamper, words):
    tamper(fight)
    with pytest.raises(KillQuestError, match=words):
        check_replay(fight)


@pytest.mark.parametrize(
    ("rules", "words"), [({"version": 99}, "version 99"), ({"name": "forgotten"}, "unknown ruleset")]
)
def test_a_replay_of_other_rules_is_watched_whole_but_not_checked(fight, rules, words, tmp_path, capsys):
    fight["rules"] |= rules
    fight["setup"]["keys"]["dropped_key"] = " " * 2_000_000  # and the limit on typed files does not apply
    save_replay(fight, tmp_path / "old.json")
    assert (
        view(tmp_path / "old.json") == view(tmp_path / "old.json", "--out", tmp_path / "old.gif", "--eyes", "Blue") == 0
    )
    assert json.loads(re.search('id="data">(.*)</script>', (tmp_path / "old.html").read_text())[1]) == fight
    with Image.open(tmp_path / "old.gif") as gif:
        assert gif.n_frames == len(fight["frames"])
    assert view(tmp_path / "old.json", "--check", "--force") == 2
    assert words in capsys.readouterr().err


def test_a_replay_in_format_1_is_checked_by_its_play_and_not_its_wording(fight):
    fight["version"] = 1
    fight["frames"][0]["scenes"]["truth"]["fighters"][2]["name"] = "Child 1"
    check_replay(replay_from(fight))
    fight["frames"][1]["scenes"]["truth"]["fighters"][0]["at"] = [9, 9]
    with pytest.raises(KillQuestError, match=r"frames\[1\].scenes.truth.fighters\[0\].at"):
        check_replay(fight)


def test_nothing_is_overwritten_unasked(fight, tmp_path):
    path, page = tmp_path / "game.json", tmp_path / "game.html"
    save_replay(fight, path)
    page.write_text("mine")
    with pytest.raises(KillQuestError, match="already exists"):
        save_replay(fight, path)
    assert view(path) == view(path, "--out", path, "--force") == 2
    assert (page.read_text(), load_replay(path)["outcome"]) == ("mine", fight["outcome"])
    assert view(path, "--force", "--check") == 0
    assert page.read_text().startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not valid JSON"),
        ("[]", "not a KillQuest replay"),
        ('{"format": "killquest-replay", "version": 3}', "not 3"),
    ],
)
def test_another_kind_of_file_is_refused_by_name(text, words, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(KillQuestError, match=f"bad.json: .*{words}"):
        load_replay(tmp_path / "bad.json")


def test_a_replay_that_was_tidied_on_windows_reads_the_same(fight, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(fight, indent=1, sort_keys=True), "utf-8-sig", newline="\r\n")
    check_replay(load_replay(tmp_path / "game.json"))


def test_names_cannot_leave_the_pages_data():
    page = replay_page(recorded(with_hostile_names(scenario("snowballs"))))
    assert "<img" not in page and page.count("</script>") == 2
    assert json.loads(re.search('id="data">(.*)</script>', page)[1])["sheets"][0]["name"] == f"Red {HOSTILE}"


def test_a_damaged_replay_is_shown_or_refused(fight):
    fight["frames"][2:], fight["outcome"] = [], None

    @seeded(150)
    @given(mangled(fight) | mangled(fight["frames"]).map(lambda frames: fight | {"frames": frames}))
    def use(data):
        try:
            replay = replay_from(data)
            assert "<script" in replay_page(replay)
            assert film(replay).startswith(b"GIF")
            check_replay(replay)
        except KillQuestError as error:
            assert str(error)

    use()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"round": "3"}, 'round: must be an integer, not "3"'),
        ({"step": None}, "step: must be text in quotes, not null"),
        ({"step": {}}, "step: must be text in quotes, not an object"),
        ({"events": 1}, "events: must be a list"),
        ({"map": []}, "map: must be an object"),
        ({"map": {"width": 3}}, "map.height: is required"),
        ({"weather": "wet"}, "weather: this key is not permitted"),
    ],
)
def test_damage_is_told_in_plain_words(fight, keys, words):
    fight["frames"][0]["scenes"]["red"] |= keys
    with pytest.raises(KillQuestError) as refusal:
        replay_from(fight)
    assert str(refusal.value) == f"frames[0].scenes.red.{words}"

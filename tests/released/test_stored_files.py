"""What users stored with a release opens whole today. Each folder here holds one release's files: never edit them."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import kq_env
from kq_env.replay import load_replay
from support.command import kq

RELEASES = sorted(Path(__file__).parent.glob("*.*.*/"))
RULESETS = ["killquest", "killsplosion", "vgq", "sskiller", "quest"]
YARD = "scenarios/yard.toml"


@pytest.fixture(autouse=True, params=RELEASES, ids=lambda folder: folder.name)
def _in_a_copy_of_the_release(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "stored"))


def read_json(path):
    return json.loads(Path(path).read_bytes())


def read_toml(path):
    return tomllib.loads(Path(path).read_text(encoding="utf-8"))


def succeeds(capsys, *arguments):
    ran = kq(capsys, *arguments)
    assert ran.code == 0, ran.err
    return ran.out


def names(team):
    return [fighter["name"] for fighter in team["fighters"]]


def holds(found, stored):
    """A later format may add keys to a table, but keeps every stored value."""
    if isinstance(stored, dict):
        return all(key in found and holds(found[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == stored


@pytest.mark.parametrize("roster", [*RULESETS, "drafted"])
def test_a_roster_is_still_legal(roster, capsys):
    path = f"rosters/{roster}.toml"
    sheet, typed = kq(capsys, "sheet", path, "--json").json, read_toml(path)
    assert (sheet["ruleset"], names(sheet)) == (typed.get("ruleset", "killquest"), names(typed))


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_scenario_is_played_by_its_roster_on_its_drawn_map(ruleset, capsys):
    succeeds(capsys, "play", "hunter", "hunter", "--scenario", f"scenarios/{ruleset}.toml", "--replay", "today.json")
    today, then = read_json("today.json"), read_json(f"replays/{ruleset}.json")
    assert today["rules"]["name"] == ruleset and today["outcome"] is not None
    assert holds(today["setup"], {key: value for key, value in then["setup"].items() if key != "seed"})
    team = names(read_toml(f"rosters/{ruleset}.toml"))
    assert [sheet["name"] for sheet in today["sheets"] if sheet.get("name") in team] == team


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_replay_can_be_watched_to_its_end(ruleset, capsys):
    path = f"replays/{ruleset}.json"
    stored, loaded = read_json(path), load_replay(path)
    assert holds(loaded, {key: stored[key] for key in ("rules", "players", "sheets", "outcome", "frames")})
    succeeds(capsys, "view", path, "--out", "game.html")
    assert stored["sheets"][0]["name"] in Path("game.html").read_text(encoding="utf-8")
    succeeds(capsys, "view", path, "--out", "game.gif", "--eyes", "red")
    with Image.open("game.gif") as film:
        assert film.n_frames > 1


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_replay_passes_its_check_unless_the_rules_have_a_new_version(ruleset, capsys):
    path = f"replays/{ruleset}.json"
    ran = kq(capsys, "view", path, "--check")
    same = read_json(path)["rules"]["version"] == kq_env.load_scenario(f"scenarios/{ruleset}.toml").ruleset.version
    assert ran.code == 0 or (not same and ran.code == 2 and "version" in ran.err), ran.err


@pytest.mark.parametrize("level", ["", "#sampled"])
def test_a_policy_keeps_its_skill(level, capsys):
    """0.1.0's won 50% there, or 38% sampled, and random won 1%. So fields or actions out of place would show."""
    policy = f"runs/finished/policy.onnx{level}"
    score = kq(capsys, "play", policy, "hunter", "--scenario", YARD, "--games", 400, "--json").json
    assert score["rate"] > 0.25 and not score["forfeits"]


def test_a_recipe_trains_against_a_stored_policy(capsys):
    succeeds(capsys, "train", "recipe.toml", "--opponent", "runs/finished/policy.onnx", "--out", "today")
    result = read_json("today/result.json")
    assert result["seconds"] >= 2.4  # both stages
    assert [score["wins"] + score["losses"] + score["draws"] for score in result["scores"].values()] == [20]


def test_a_finished_run_is_known_for_one_and_left_alone(capsys):
    before = {file: file.read_bytes() for file in Path("runs/finished").iterdir()}
    ran = kq(capsys, "train", "one_stage.toml", "--out", "runs/finished")
    assert ran.code == 2 and "finished run" in ran.err and "unfinished" not in ran.err
    assert all(file.read_bytes() == data for file, data in before.items())


def test_an_interrupted_run_goes_on_from_its_checkpoint(capsys):
    with np.load("runs/interrupted/checkpoint.npz") as checkpoint:
        history = json.loads(checkpoint["history"].tobytes())
    succeeds(capsys, "train", "recipe.toml", "--out", "runs/interrupted")
    resumed = read_json("runs/interrupted/result.json")["history"]
    assert len(resumed) > len(history) > 2 and resumed[: len(history)] == history
    succeeds(capsys, "play", "runs/interrupted/policy.onnx", "hunter", "--scenario", YARD, "--games", 2)


def test_a_league_takes_more_games_and_drops_none_that_it_saved(capsys):
    stored, saved = read_json("league/results.json"), set(Path("league/games").iterdir())
    bots = ["runs/finished/policy.onnx", "random", "--anchor", "hunter"]
    table = kq(capsys, "league", *bots, "--scenario", YARD, "--games", 12, "--out", "league", "--json").json
    assert {bot["name"] for bot in table["bots"]} == {bot["name"] for bot in stored["bots"]}
    assert [pairing["games"] for pairing in table["pairings"]] == [12] * 6 and not table["forfeits"]
    assert len(saved) == 3 and all(file.exists() for file in saved)


def test_a_campaign_keeps_its_teams_and_its_past_and_goes_on(capsys):
    stored = read_json("campaign.json")
    opened = kq(capsys, "campaign", "campaign.json", "--battles", 0, "--json").json
    assert holds(opened, {key: value for key, value in stored.items() if key != "version"})
    *past, latest = kq(capsys, "campaign", "campaign.json", "--json").json["battles"]
    assert len(past) == 2 and holds(past, stored["battles"])
    for before, after in zip(past[-1]["accounts"], latest["accounts"], strict=True):
        gains = after["bounty"] + after["treasure"] + after["backing"]
        assert after["purse"] == before["purse"] - after["spent"] - after["bribe"] + gains

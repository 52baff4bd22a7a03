import csv
import hashlib
import json
import math
import os
import shutil
import socket
from pathlib import Path

import pytest
from onnx import TensorProto, helper

from kq_agents.league import run_league, season
from kq_agents.match import score
from kq_agents.trained import STAMP_KEY, Stamp
from kq_env.errors import KillQuestError
from support.cluster import private_ray
from support.suite import snowballs

ROGUES = Path(__file__).with_name("rogues.py")


def league(out, *bots, games=20, anchors=("hunter",), **keys):
    return run_league(bots, out, keys.pop("scenario", snowballs()), games, anchors=anchors, **keys)


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def reports(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.*")}


def by_name(table):
    return {bot["name"]: bot for bot in table["bots"]}


def test_the_matrix_is_whole_and_agrees_with_single_matches(tmp_path):
    table = league(tmp_path, "Random", "ambusher", games=240, limits={"random": 20})
    pairings = {(each["bot"], each["opponent"]): each for each in table["pairings"]}
    assert len(pairings) == 6
    for (a, b), each in pairings.items():
        games = 20 if "random" in (a, b) else 240
        assert (each["wins"], each["losses"], each["draws"]) == score(a, b, snowballs(), games)
    assert table["rules"]["name"] == "snowballs" and table["rules"]["version"] == 1
    assert by_name(table)["hunter"]["rating"] == 1000 > by_name(table)["random"]["high"]
    assert json.loads((tmp_path / "results.json").read_text()) == table
    assert [len(rows(tmp_path / f"{name}.csv")) for name in ("ratings", "pairings", "games")] == [3, 6, 280]


def test_the_scripted_bots_always_play(tmp_path):
    table = run_league([], tmp_path, "skirmish", games=4)
    assert set(by_name(table)) == set(table["anchors"]) == {"hunter", "ambusher", "tactician", "random"}
    assert {bot["play"] for bot in table["bots"]} == {"scripted"}


def test_a_planted_gap_is_recovered(tmp_path):
    """It is `hunter`, but throws away half its games: so it takes 1/4 of the points from `hunter`."""
    bot = by_name(league(tmp_path, f"{ROGUES}:Cheats", games=600))[f"{ROGUES}:Cheats"]
    assert bot["low"] < 1000 + 400 * math.log10(1 / 3) < bot["high"] < 1000


@pytest.mark.parametrize(
    ("rogue", "reason"),
    [
        ("Raises", "failed: RuntimeError: =1+1"),
        ("Cheats", "illegal action: move_s6 for fighter 0"),
        ("Babbles", "actions must have shape (1, 4)"),
        ("Hangs", "no answer within 1 s"),
        ("Crashes", "its process died"),
        ("CrashesAmongMany", "its process died"),
        ("RaisesAmongMany", "failed: RuntimeError"),
    ],
)
def test_a_fault_forfeits_that_game_and_no_other(tmp_path, rogue, reason):
    league(tmp_path / "fair", "ambusher", games=8, anchors=["hunter"])
    name = f"{ROGUES}:{rogue}"
    table = league(tmp_path / "foul", name, games=8, anchors=["ambusher"], deadline=1)
    pairs = list(zip(rows(tmp_path / "foul/games.csv"), rows(tmp_path / "fair/games.csv"), strict=True))
    lost = [game for game, _ in pairs if game["ending"] == "forfeit"]
    assert 0 < len(lost) == by_name(table)[name]["forfeits"] < 8
    assert all(game["winner"] == "ambusher" and reason in game["a_forfeit"] + game["b_forfeit"] for game in lost)
    fair = {(game["seed"], game["winner"], game["rounds"]) for _, game in pairs}
    played = [game for game, _ in pairs if game not in lost]
    assert all((game["seed"], game["winner"].replace(name, "hunter"), game["rounds"]) in fair for game in played)


def test_a_url_that_does_not_answer_forfeits(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/bot"
        table = league(tmp_path, url, games=2, deadline=0.1)
    assert by_name(table)[url]["forfeits"] == 2
    assert "deadline of 0.1 s" in table["forfeits"][0]["reason"]


def save_indifferent_policy(path, ruleset):
    types = {"action_mask": TensorProto.INT8, "grid": TensorProto.UINT8, "observation": TensorProto.INT8}
    graph = helper.make_graph(
        [helper.make_node("Cast", ["action_mask"], ["logits"], to=TensorProto.FLOAT)],
        "policy",
        [helper.make_tensor_value_info(name, kind, None) for name, kind in types.items()],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, None)],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 18)])
    helper.set_model_props(model, {STAMP_KEY: Stamp.of(ruleset).model_dump_json()})
    path.write_bytes(model.SerializeToString())


def test_each_level_of_a_bot_is_an_entrant_of_its_own(tmp_path):
    bots = by_name(league(tmp_path, "Hunter#Easy", "hunter#normal", games=2))
    assert {*bots} == {"hunter", "hunter#easy", "hunter#normal"}
    assert len({bot["version"] for bot in bots.values()}) == 3


def test_a_policy_file_enters_with_its_version_and_manner(tmp_path):
    file = tmp_path / "policy.onnx"
    save_indifferent_policy(file, snowballs().ruleset)
    bots = by_name(league(tmp_path / "out", str(file), f"{file}#easy", games=2))
    greedy, sampled = bots[str(file)], bots[f"{file}#easy"]
    assert (greedy["play"], sampled["play"], greedy["forfeits"], sampled["forfeits"]) == ("greedy", "sampled", 0, 0)
    assert greedy["version"].startswith(hashlib.sha256(file.read_bytes()).hexdigest()[:12])
    with pytest.raises(KillQuestError, match="made for the snowballs rules, not vgq"):
        league(tmp_path / "other", str(file), scenario="vgq")


def test_names_and_reasons_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROGUES, "=<img src=x>.py")
    league("out", "=<img src=x>.py:Raises")
    page = Path("out/report.html").read_text()
    assert "&lt;img src=x&gt;" in page and "&lt;script&gt;" in page
    assert not any(word in page for word in ("<img", "<script", "\x1b", "http:", "https:"))
    for name in ("ratings", "pairings", "games"):
        cells = [cell for row in rows(Path(f"out/{name}.csv")) for cell in row.values()]
        assert "'=<img src=x>.py:Raises" in cells
        assert not any(cell.startswith("=") for cell in cells)


def test_a_stopped_league_resumes_to_the_same_reports(tmp_path, monkeypatch):
    monkeypatch.setattr(season, "BLOCK", 4)
    bot, amounts = f"{ROGUES}:dabbler", []

    def stop_soon(games, total):
        amounts.append(games)
        if len(amounts) == 4:
            raise KeyboardInterrupt

    league(tmp_path / "whole", bot, games=20)
    with pytest.raises(KeyboardInterrupt):
        league(tmp_path / "broken", bot, games=20, progress=stop_soon)
    next((tmp_path / "broken/games").iterdir()).write_text('{"version": 1, "ke')
    amounts.clear()
    league(tmp_path / "broken", bot, games=20, progress=lambda games, total: amounts.append(games))
    assert amounts == [8, 4, 4, 4]
    assert reports(tmp_path / "broken") == reports(tmp_path / "whole")


def test_games_are_reused_only_for_the_same_bot_and_scenario(tmp_path):
    file, out, reused = Path(shutil.copy(ROGUES, tmp_path)), tmp_path / "out", []

    def run(*bots, **keys):
        amounts = []
        table = league(out, *bots, games=4, progress=lambda games, total: amounts.append(games), **keys)
        reused.append(amounts[0])
        return by_name(table)

    before = run("random")
    after = run("random", f"{file}:Steady")
    file.write_text(file.read_text() + "# edited\n")
    run("random", f"{file}:Steady")
    run("random", scenario=snowballs(team_size=2))
    assert reused == [0, 4, 4, 0]
    assert after["random"] == before["random"]
    assert (after[f"{file}:Steady"]["version"], after[f"{file}:Steady"]["play"]) == ("7", "unstated")


def test_a_folder_of_other_work_is_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    league(tmp_path / "first", "random")
    kept = reports(tmp_path / "first")
    with pytest.raises(KillQuestError, match="not empty"):
        league(tmp_path, "random")
    with pytest.raises(KillQuestError, match="another scenario, seed"):
        league(tmp_path / "first", "random", seed=1)
    with pytest.raises(KillQuestError, match="Not a directory"):
        league(tmp_path / "report.html", "random")
    assert (tmp_path / "report.html").read_text() == "mine" and reports(tmp_path / "first") == kept


@pytest.mark.parametrize(
    ("bots", "keys", "words"),
    [
        (["randon"], {}, "did you mean 'random'"),
        (["random", "Random"], {}, "entered twice"),
        (["hunter"], {}, "at least two"),
        (["random"], {"games": 7}, "must be even"),
        (["random"], {"deadline": math.nan}, "deadline must be"),
        (["random"], {"limits": {"planner": 4}}, "unknown entrant 'planner'"),
        (["missing.onnx"], {}, "missing.onnx: No such file"),
        ([f"{ROGUES}:Stedy"], {}, "did you mean 'Steady'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, bots, keys, words):
    with pytest.raises(KillQuestError, match=words):
        league(tmp_path / "out", *bots, **keys)
    assert not (tmp_path / "out").exists()


def test_an_address_with_no_cluster_is_refused_at_once(tmp_path):
    with socket.socket() as deaf, pytest.raises(KillQuestError, match="no cluster answers"):
        deaf.bind(("127.0.0.1", 0))
        league(tmp_path, "random", ray=f"127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.ray
def test_a_cluster_gives_the_same_reports_though_it_loses_a_worker(tmp_path, monkeypatch):
    trigger = tmp_path / "trigger"
    monkeypatch.setenv("KQ_TEST_TRIGGER", str(trigger))
    bots = "ambusher", f"{ROGUES}:Saboteur"
    league(tmp_path / "here", *bots, games=200)
    trigger.write_text(str(os.getpid()))
    with private_ray(tmp_path, monkeypatch) as address:
        league(tmp_path / "there", *bots, games=200, ray=address)
    assert not trigger.exists(), "no worker was killed"
    assert reports(tmp_path / "there") == reports(tmp_path / "here")

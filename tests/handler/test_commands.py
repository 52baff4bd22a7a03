"""`kq draft` and `kq campaign`, as a user meets them."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from kq_agents.draft import draft, trial
from kq_agents.draft.evolution import Fitness
from kq_agents.draft.trials import TrialMatch
from kq_agents.match import Match
from kq_env.arena.dice import HELD_OUT_SEEDS
from kq_env.handler.campaign import new_campaign, refit
from kq_env.handler.ledger import claimed, load_campaign
from kq_env.handler.rosters import roster_text
from kq_env.rulesets.killquest.muster import roster_faults
from kq_env.rulesets.killquest.roster import FighterEntry
from kq_env.scenarios import load_roster
from support import command

WAR, TEAM = Path("war.json"), Path("team.toml")
BEGIN = "campaign war.json --scenario skirmish --bot hunter"


@pytest.fixture(autouse=True)
def kq(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        ran = command.kq(capsys, *line.split())
        assert ran.code == status, ran.err
        return ran.err if status else ran.out

    return run


def test_a_draft_is_legal_reproducible_and_never_overwrites(kq):
    line = "draft --funds 2500 --budget 200 --games 50 --out team.toml"
    (result,) = json.loads(kq(f"{line} --json"))["results"]
    assert result["wins"] + result["losses"] + result["draws"] == 50
    assert json.loads(kq("sheet team.toml --json"))["price"] <= 2500
    written = TEAM.read_bytes()
    assert "already exists" in kq(f"{line} --seed 1", 2)
    assert TEAM.read_bytes() == written
    again = [sys.executable, "-c", "from kq_cli.main import main; main()", *line.split(), "--force"]
    TEAM.write_text("")
    subprocess.run(again, check=True, capture_output=True, env={**os.environ, "PYTHONHASHSEED": "1"})
    assert TEAM.read_bytes() == written


@pytest.mark.parametrize(("scenario", "funds"), [("skirmish", 0), ("free_for_all", 135), ("duel", 9000)])
def test_any_funds_give_a_legal_team_for_exactly_the_budget(scenario, funds, monkeypatch):
    seeds, play = [], TrialMatch.play

    def noting(*args, **options):
        for result in play(*args, **options):
            seeds.append(result.seed)
            yield result

    monkeypatch.setattr(TrialMatch, "play", noting)
    assert roster_faults(draft(funds, scenario, budget=203), funds) == []
    assert len(set(seeds)) == len(seeds) == 203
    assert max(seeds) < HELD_OUT_SEEDS <= Match("hunter", "hunter").seed_of(0)


@pytest.mark.parametrize("out", ["file/team.toml", "folder --force", "x" * 300], ids=["in a file", "folder", "long"])
def test_an_out_that_cannot_be_written_is_refused_before_any_battle(kq, out, monkeypatch):
    Path("file").touch()
    Path("folder").mkdir()
    monkeypatch.setattr(Fitness, "best", lambda *args: pytest.fail("it searched"))
    assert out.split()[0] in kq(f"draft --out {out}", 2)
    assert sorted(map(str, Path().iterdir())) == ["file", "folder"]


def before_generation(number, monkeypatch, mishap):
    """Returns a list that gains each generation's best team."""
    leaders, best = [], Fitness.best

    def judge(*args):
        if len(leaders) == number - 1:
            mishap()
        teams = best(*args)
        leaders.append([(outfit.entry.stats, list(outfit.entry.gear)) for outfit in teams[0]])
        return teams

    monkeypatch.setattr(Fitness, "best", judge)
    return leaders


def test_ctrl_c_keeps_the_best_team_so_far(kq, monkeypatch):
    leaders = before_generation(3, monkeypatch, lambda: signal.raise_signal(signal.SIGINT))
    assert "best team so far is in team.toml" in kq("draft --budget 200 --out team.toml", 130)
    kept = load_roster(TEAM)
    assert kept.name == "Drafted (unfinished)"
    assert [(entry.stats, list(entry.gear)) for entry in kept.fighters] == leaders[1]


def test_ctrl_c_before_any_team_is_judged_leaves_an_old_file_alone(kq, monkeypatch):
    TEAM.write_text("mine")
    before_generation(1, monkeypatch, lambda: signal.raise_signal(signal.SIGINT))
    assert "nothing was written" in kq("draft --out team.toml --force", 130)
    assert TEAM.read_text() == "mine"


def test_a_disk_that_fills_does_not_lose_the_search(kq, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before_generation(2, monkeypatch, lambda: monkeypatch.setattr(os, "fsync", full))
    printed, _, cause = kq("draft --budget 200 --out team.toml --json", 2).partition("Error: ")
    assert cause == "team.toml: No space left on device\n"
    Path("printed.toml").write_text(printed)
    assert roster_text(load_roster("printed.toml")) == roster_text(draft(budget=200))


def test_a_refit_is_told_its_misspellings_and_faults_at_once(kq):
    TEAM.write_text('fighters = [{ name = "Ann", gear = ["knfe"] }, { name = "Ann", stats = { dex = 21 } }]')
    told = kq("campaign war.json --team red --refit team.toml", 2)
    assert "did you mean 'knife'" in told and "DEX 21" in told and "an earlier fighter has this name" in told


def test_a_veteran_is_known_however_its_accents_are_stored():
    campaign = new_campaign("duel")
    veteran = FighterEntry(name="Zo\u00eb", veteran=True)
    campaign = campaign.with_team(0, campaign.teams[0].but(fighters=[veteran]))
    assert refit(campaign, 0, [FighterEntry(name="Zoe\u0308")]).teams[0].fighters == [veteran]


def test_even_a_short_search_beats_the_generated_teams():
    assert trial(draft(budget=6000), games=400).interval[0] > 0.55


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("draft --funds -5", "funds"),
        ("draft --budget 3", "budget must be from 100"),
        ("draft --scenario vgq", "only in KILLQUEST"),
        ("draft --against wonderland", "this team is for sskiller"),
        ("campaign --scenario quest", "only in KILLQUEST"),
        ("campaign --bot huntr", "did you mean 'hunter'"),
        ("campaign --bot hunter --bot hunter --bot hunter", "one for each of the 2 teams"),
        ("campaign --shopping serch", "did you mean 'search'"),
        ("campaign --bribe 100", "--team"),
        ("campaign --team red --bribe 150", "multiple of 100"),
        ("campaign --scenario skirmish --team red --bribe 100", "arrival is not random"),
        ("campaign --team red --refit wonderland", "this team is for sskiller"),
        ("campaign --battles -1", "--battles must be from 0"),
        ("campaign --seed -1", "seed"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(kq, line, message):
    assert message in kq(line, 2)
    assert [path for path in Path().iterdir() if path.suffix != ".lock"] == []


def test_a_resumed_campaign_is_the_one_that_never_stopped(kq):
    assert "Battle 4:" in kq(f"{BEGIN} --battles 4")
    whole = WAR.read_bytes()
    WAR.unlink()
    kq(f"{BEGIN} --battles 2")
    WAR.write_bytes(b"\xef\xbb\xbf" + WAR.read_bytes().replace(b"\n", b"\r\n"))
    kq("campaign war.json")
    kq(f"{BEGIN} --battles 4")
    kq(f"{BEGIN} --battles 4")
    assert WAR.read_bytes() == whole


def test_a_killed_campaign_resumes(kq):
    line = [sys.executable, "-uc", "from kq_cli.main import main; main()", *BEGIN.split(), "--battles", "9999"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            next(told for told in process.stdout if told.startswith("Battle 2"))
            assert "in use by another" in kq("campaign war.json", 2)
        finally:
            process.kill()
    fought = len(load_campaign(WAR).battles)
    assert f"Battle {fought + 1}:" in kq("campaign war.json")


def test_a_crash_while_saving_leaves_the_last_battle_whole(kq, monkeypatch):
    kq(BEGIN)
    saved = WAR.read_bytes()

    def full(descriptor):
        if os.fstat(descriptor).st_size > len(saved):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in kq("campaign war.json --battles 9", 2)
    assert WAR.read_bytes() == saved


def test_the_lock_follows_a_link_to_the_file(kq):
    kq(BEGIN)
    Path("link.json").symlink_to(WAR)
    with claimed(WAR):
        assert "in use" in kq("campaign link.json", 2)
    kq("campaign link.json")
    assert len(load_campaign(WAR).battles) == 2


@pytest.mark.parametrize("option", ["--scenario duel", "--funds 5", "--seed 1", "--salvage 0"])
def test_a_new_campaign_never_replaces_an_old_one(kq, option):
    kq(BEGIN)
    saved = WAR.read_bytes()
    assert "left as it is" in kq(f"campaign war.json {option}", 2)
    assert WAR.read_bytes() == saved


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "not valid JSON"),
        (lambda text: text[:500], "not valid JSON"),
        (lambda text: "[1]", "not a KillQuest campaign"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "reads format 1, not 2"),
        (lambda text: text.replace('"purse": ', '"purse": -', 1), "teams[1].purse"),
        (lambda text: text.replace('"siz": ', '"siz": 9', 1), "stats.siz"),
        (lambda text: text.replace('"size": 4', '"size": 23'), "the limit is 24"),
        (lambda text: text.replace('"hunter"', '"os:getcwd"'), "not an installed bot"),
    ],
)
def test_a_damaged_file_is_refused_and_left_alone(kq, damage, message):
    kq(BEGIN)
    WAR.write_text(damaged := damage(WAR.read_text()))
    assert message in kq("campaign war.json", 2)
    assert WAR.read_text() == damaged


def test_a_user_edits_a_team_and_pays_for_it(kq):
    kq(BEGIN.replace("skirmish", "killzone"))
    result = load_campaign(WAR).battles[0].result
    seat = ["red", "blue"].index(result)
    before = load_campaign(WAR).teams[seat]
    kq(f"campaign war.json --team {result} --export team.toml")
    assert "already exists" in kq(f"campaign war.json --team {result} --export team.toml", 2)
    assert len(load_roster(TEAM).fighters) == 5
    TEAM.write_text(TEAM.read_text().replace("gear = [", 'gear = [{ item = "speed loader", count = 3 },', 1))
    assert "has paid $6 " in kq(f"campaign war.json --team {result} --refit team.toml --bribe 100")
    kq("campaign war.json")
    account = load_campaign(WAR).battles[1].accounts[seat]
    assert (account.spent, account.bribe, account.worth) == (6_00, 100_00, before.worth + 6_00)

"""Huge files, endless numbers, impossible paths and full disks."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest

from kq_env import KillQuestError, load_scenario
from kq_env.handler.campaign import new_campaign
from kq_env.handler.ledger import Account, Report, claimed, load_campaign, save_campaign
from kq_env.handler.rosters import save_roster
from kq_env.replay import load_replay
from kq_env.scenarios import load_roster
from support.command import kq

NINES = "9" * 5000


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("command", "megabytes"), [("view", 1000), ("campaign", 100), ("sheet", 1)])
def test_a_file_over_its_limit_is_refused(capsys, command, megabytes):
    with Path("huge.json").open("wb") as file:
        file.truncate(megabytes * 10**6 + 1)  # sparse
    ran = kq(capsys, command, "huge.json")
    assert (ran.code, ran.err) == (2, f"Error: huge.json: larger than the limit of {megabytes:,} MB\n")


def test_the_longest_campaign_opens():
    sums = dict.fromkeys(("spent", "bribe", "worth", "bounty", "treasure", "backing", "purse"), 10**9)
    account = Account(bot="tactician", dead=["N" * 60] * 12, **sums)
    report = Report(seed=2**62, rules=1, result="undecided", rounds=10_000, accounts=[account] * 2)
    save_campaign(new_campaign("duel").but(battles=[report] * 10_000), Path("war.json"))
    assert len(load_campaign(Path("war.json")).battles) == 10_000


@pytest.mark.parametrize("command", ["view", "campaign"])
@pytest.mark.parametrize("text", [f'{{"version": {NINES}}}', "[" * 100_000], ids=["number", "brackets"])
def test_json_that_python_cannot_hold_is_refused_plainly(capsys, command, text):
    Path("odd.json").write_text(text)
    ran = kq(capsys, command, "odd.json")
    assert ran.code == 2 and ran.err.startswith("Error: odd.json: not valid JSON")
    assert len(ran.err) < 200 and "sys." not in ran.err


@pytest.mark.parametrize("line", ["play a b --seed {}", "draft --funds={}", "campaign --battles -{}"])
def test_an_endless_number_is_refused_without_being_quoted(capsys, line):
    ran = kq(capsys, *line.format(NINES).split())
    assert ran.code == 2 and "a number of 5,000 digits" in ran.err and len(ran.err) < 200


@pytest.mark.parametrize("line", ["view {}", "campaign {}", "sheet {}", "draft --out {}", "play a b --replay {}"])
@pytest.mark.parametrize(
    ("name", "cause"), [("a\0.json", "NUL"), ("a" * 5000 + ".json", "too long")], ids=["NUL", "long"]
)
def test_an_impossible_path_is_refused(capsys, line, name, cause):
    ran = kq(capsys, *line.format(name).split())
    assert ran.code == 2 and cause in ran.err


@pytest.mark.parametrize(
    "use",
    [
        load_scenario,
        load_roster,
        load_replay,
        load_campaign,
        lambda path: claimed(path).__enter__(),
        lambda path: save_roster(load_roster("nautilus"), path),
        lambda path: save_campaign(new_campaign("duel"), path),
    ],
)
def test_a_nul_in_a_path_is_refused_from_python_too(use):
    with pytest.raises(KillQuestError, match="cannot hold a NUL"):
        use(Path("a\0.toml"))


def test_any_refusal_by_the_system_is_a_plain_error(capsys, monkeypatch):
    def refuse(kind):
        raise OSError(errno.EIO, "Input/output error", "maps")

    monkeypatch.setattr("kq_env.scenarios.shipped", refuse)
    assert kq(capsys, "list", "maps") == (2, "", "Error: maps: Input/output error\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_sent_to_a_full_disk_is_a_plain_error():
    line = [sys.executable, "-c", "from kq_cli.main import main; main()", "list", "maps"]
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ran.returncode == 2
    assert ran.stderr.startswith("Error: ") and ran.stderr.endswith("No space left on device\n")

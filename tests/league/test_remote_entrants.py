"""A URL or a program can remember all that it is shown. Every URL here is a loopback server that the test starts."""

import itertools
import json
import socket
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kq_agents.league import run_league, season
from kq_agents.match import Match, score
from kq_agents.protocol import ProgramBot
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED
from kq_env.errors import KillQuestError
from support.command import kq
from support.suite import snowballs

IDLER = "import sys\nfor _ in sys.stdin: print('{\"declarations\": []}', flush=True)"


def short():
    """A game of one step, so that each question is about another game."""
    return snowballs(rounds=1)


@pytest.fixture
def spy():
    """A bot that waits, and counts how often it is shown each map."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            view = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["view"]
            server.maps[json.dumps(view["map"])] += 1
            self.wfile.write(b'HTTP/1.0 %d X\r\n\r\n{"declarations": []}' % server.status)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.maps, server.status, server.url = Counter(), 200, f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def run(out, *bots, stop_after=None, **keys):
    """The standings, and how many games were reused."""
    amounts = []

    def progress(games, total):
        amounts.append(games)
        if sum(amounts) == stop_after:
            raise KeyboardInterrupt

    return run_league(bots, out, short(), 8, anchors=["hunter"], progress=progress, **keys), amounts[0]


def test_a_url_at_a_level_is_still_remote(spy, tmp_path):
    table, _ = run(tmp_path, f"{spy.url}#deadline=9#easy")
    assert sorted(bot["remote"] for bot in table["bots"]) == [False, True]
    assert list(spy.maps.values()) == [1] * 8


def test_a_match_has_a_secret_seed_that_repeats_it(spy):
    first, second = score(spy.url, "hunter", short(), 10), score("hunter", spy.url, short(), 10)
    assert first.seed != second.seed and list(spy.maps.values()) == [1] * 20
    score(spy.url, "hunter", short(), 10, first.seed)
    assert list(spy.maps.values()) == [2] * 10 + [1] * 10
    assert score("hunter", "hunter", short(), 2).seed == 0


def test_a_programs_games_each_have_a_held_out_seed_far_from_the_others():
    bot = ProgramBot([sys.executable, "-c", IDLER])
    assert Match(bot, "hunter", short()).seed != Match(bot, "hunter", short()).seed
    seeds = sorted(map(Match(bot, "hunter", short(), 0).seed_of, range(1000)))
    assert seeds[0] >= HELD_OUT_SEEDS and seeds[-1] <= MAX_SEED
    assert min(high - low for low, high in itertools.pairwise(seeds)) > 2**32


def test_play_tells_its_secret_seed_afterwards(spy, capsys, tmp_path):
    (tmp_path / "short.toml").write_text('ruleset = "snowballs"\nrounds = 1')
    play = "play", spy.url, "hunter", "--scenario", tmp_path / "short.toml", "--games", 4
    seed = int(kq(capsys, *play).out.split("--seed ")[1])
    assert kq(capsys, *play, "--json").json["seed"] not in (0, seed)
    kq(capsys, *play, "--seed", seed)
    assert list(spy.maps.values()) == [2] * 4 + [1] * 4


@pytest.mark.parametrize("seed", [None, 3])
def test_no_map_is_met_twice_across_seats_pairings_stops_and_reruns(spy, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(season, "BLOCK", 4)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, spy.url, "random", seed=seed, stop_after=12)
    next(file for file in (tmp_path / "games").iterdir() if spy.url in file.read_text()).unlink()  # as if cut short
    assert run(tmp_path, spy.url, "random", seed=seed)[1] == 8
    assert run(tmp_path, spy.url, "random", seed=seed)[1] == 8  # once finished, only hunter v random is sure
    assert list(spy.maps.values()) == [1] * (12 + 8 + 16)


def test_a_leagues_seeds_are_secret_unless_given_and_are_kept_with_the_games(spy, tmp_path):
    for name, seed in {"a": None, "b": None, "c": 3, "d": 3}.items():
        run(tmp_path / name, spy.url, seed=seed)
    assert list(spy.maps.values()) == [1] * 16 + [2] * 8
    block = json.loads(next((tmp_path / "a/games").iterdir()).read_text())
    score(*block["bots"], short(), 8, block["seed"])
    assert list(spy.maps.values())[:16] == [2] * 8 + [1] * 8


def test_a_program_entered_through_python_is_remote_too(tmp_path):
    source = f"from kq_agents.protocol import ProgramBot\nbot = ProgramBot({[sys.executable, '-c', IDLER]!r})"
    (tmp_path / "entry.py").write_text(source)
    run(tmp_path / "out", f"{tmp_path / 'entry.py'}:bot", "random")
    rows = [row.split(",") for row in (tmp_path / "out/games.csv").read_text().splitlines() if "entry.py" in row]
    assert len(rows) == len({row[3] for row in rows}) == 16


def test_a_version_keeps_a_urls_games_but_not_those_lost_to_an_outage(spy, tmp_path):
    url, spy.status = f"{spy.url}#version=1", 503
    assert run(tmp_path, url)[0]["forfeits"]
    spy.status = 200
    table, reused = run(tmp_path, url)
    assert (table["forfeits"], reused) == ([], 0)
    assert run(tmp_path, url) == (table, 8)
    assert run(tmp_path, f"{spy.url}#version=2")[1] == 0


def test_an_unreachable_url_is_refused_before_any_game(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/bot"
        for attempt in (lambda: run(tmp_path / "out", url), lambda: score("hunter", url, short())):
            with pytest.raises(KillQuestError, match=f"{url}: cannot be reached: .*refused"):
                attempt()
    assert not (tmp_path / "out").exists()

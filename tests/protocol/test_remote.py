"""Other people's bots, and the Node.js examples. Every URL here is a loopback server that the test starts."""

import contextlib
import json
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from kq_agents.protocol import ProgramBot, RemoteBot, Service
from kq_agents.server.guards import Guard
from kq_cli.main import main
from kq_env import load_bot
from kq_env.errors import KillQuestError
from support.serving import played, serving
from support.suite import scenario

EXAMPLES = Path(__file__).parents[2] / "examples" / "node"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on PATH")


@contextlib.contextmanager
def rogue(reply):
    """A bot's URL. `reply(write)` gives the raw bytes of each response."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            with contextlib.suppress(OSError):
                reply(self.wfile.write)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def saying(body, head=b"200 OK"):
    return lambda write: write(b"HTTP/1.0 " + head + b"\r\n\r\n" + body)


def trickling(start):
    def reply(write):
        write(start)
        for _ in range(400):
            write(b" ")
            time.sleep(0.05)

    return reply


def test_a_bot_at_a_url_plays_as_it_does_in_process(monkeypatch):
    token = "a-long-enough-token"
    monkeypatch.setenv("KQ_TOKEN", token)
    direct, direct_steps = played("hunter", "random", scenario("skirmish"))
    with serving(Service(), Guard(token=token)) as url:
        remote, remote_steps = played(f"{url}/v1/bots/hunter#deadline=600&token", "random", scenario("skirmish"))
        unasked, _ = played(f"{url}/v1/bots/hunter", "random", scenario("skirmish"))
    assert remote == direct and np.array_equal(remote_steps, direct_steps)
    assert "status 401" in unasked.forfeits[0]  # the token goes only where it is asked for


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (trickling(b""), "deadline of 1 s"),
        (trickling(b"HTTP/1.0 200 OK\r\n\r\n"), "deadline of 1 s"),
        (lambda write: None, "no answer"),
        (saying(b"oops", b"500 Oops"), "status 500"),
        (saying(b"", b"307 Elsewhere\r\nLocation: /other"), "status 307"),
        (saying(b"<html>"), "not valid JSON"),
        (saying(b" " * 1_000_001), "1 MB"),
        (saying(b'{"declarations": [{"seat": 0, "action": "move_n6"}]}'), "declarations[0].action"),
    ],
)
def test_a_late_or_illegal_answer_forfeits_with_its_reason(reply, reason):
    played("hunter", "hunter", scenario("snowballs"))  # so that compiling is not timed
    with rogue(reply) as url:
        start = time.monotonic()
        result, _ = played(f"{url}#deadline=1", "hunter", scenario("snowballs"))
        assert time.monotonic() - start < 10
    assert (result.ending, result.winner) == ("forfeit", 1)
    assert reason in result.forfeits[0]


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (":x/", "Port"),
        ("/#deadline=0", "deadline must"),
        ("/#deadline=nan", "deadline must"),
        ("/#dedline=1", "did you mean"),
        ("/#token", "not set"),
        ("/a b", "percent"),
    ],
)
def test_a_bad_url_is_refused_before_any_request(ending, words, monkeypatch):
    monkeypatch.delenv("KQ_TOKEN", raising=False)
    with pytest.raises(KillQuestError, match=words):
        load_bot(f"http://127.0.0.1{ending}")


@pytest.mark.parametrize(("program", "reason"), [("import time; time.sleep(60)", "deadline"), ("input()", "no answer")])
def test_a_program_that_hangs_or_ends_forfeits(program, reason):
    bot = ProgramBot([sys.executable, "-c", program], deadline=1 if reason == "deadline" else 60)
    for _ in range(2):
        assert reason in played(bot, "hunter", scenario("snowballs"))[0].forfeits[0]


def test_only_the_first_answer_has_time_to_warm_up(monkeypatch):
    monkeypatch.setattr("kq_agents.protocol.remote.DEADLINE", 0.1)
    slow = "import sys, time\nfor _ in sys.stdin: time.sleep(1); print('{\"declarations\": []}', flush=True)"
    result, steps = played(ProgramBot([sys.executable, "-c", slow]), "hunter", scenario("snowballs"))
    assert len(steps) == 2 and "deadline of 0.1 s" in result.forfeits[0]


@needs_node
def test_the_node_frontend_borrows_a_team():
    with serving(Service()) as url:
        command = ["node", EXAMPLES / "frontend.mjs", f"{url}/v1/bots/hunter"]
        story = subprocess.run(command, capture_output=True, text=True, check=True, timeout=600).stdout
    assert "blue 1 moves to" in story and "shoots red 1 dead" in story
    assert story.splitlines()[-1].startswith("Blue wins")


@needs_node
@pytest.mark.parametrize("bot", ["hunter", "ambusher", "tactician", "champion"])
def test_a_bot_keeps_the_frontends_rules_and_finds_its_player_in_the_largest_map(bot, tmp_path):
    """Sixteen rooms, with a lone red in the farthest. The frontend fails if an order breaks a rule."""
    rows = [["#" if 7 in (x % 8, y % 8) and 3 not in (x % 8, y % 8) else "." for x in range(32)] for y in range(32)]
    rows[0][:3], rows[12][8:12], rows[30][30] = "222", "~~~~", "1"
    (tmp_path / "map.txt").write_text("\n".join(map("".join, rows)))
    with serving(Service()) as url:
        command = ["node", EXAMPLES / "frontend.mjs", f"{url}/v1/bots/{bot}", tmp_path / "map.txt"]
        story = subprocess.run(command, capture_output=True, text=True, check=True, timeout=600).stdout
    assert story.splitlines()[-1].startswith("Blue wins")


@needs_node
def test_the_node_bot_enters_a_match_and_a_league(capsys, tmp_path):
    def kq(*arguments):
        with pytest.raises(SystemExit, match="0"):
            main([*arguments, "--scenario", "duel", "--json"])
        return json.loads(capsys.readouterr().out)

    with subprocess.Popen(["node", EXAMPLES / "bot.mjs", "0"], stdout=subprocess.PIPE, text=True) as node:
        try:
            url = node.stdout.readline().strip()
            score = kq("play", url, "random", "--games", "10")
            over_http, _ = played(RemoteBot(url), "random", scenario("vgq"))
            league = kq("league", url, "random", "--games", "2", "--out", str(tmp_path / "league"))
        finally:
            node.kill()
    assert score["wins"] > score["losses"]
    assert url in json.dumps(league)
    assert over_http.ending == "victory"
    with contextlib.closing(ProgramBot(["node", str(EXAMPLES / "bot.mjs")])) as program:
        assert played(program, "random", scenario("vgq"))[0] == over_http

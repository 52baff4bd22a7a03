"""HTTP, against a server of our own on loopback."""

import contextlib
import itertools
import json
import random
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import schemathesis
from hypothesis import given
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from kq_agents.protocol import Limits, Service, view_of
from kq_agents.protocol.operations import OPERATIONS
from kq_agents.scripted.hunter import Hunter
from kq_agents.server.app import listen
from kq_agents.server.guards import Guard
from kq_agents.testing import real_views
from kq_cli.main import main
from kq_env.errors import KillQuestError
from support.mangling import seeded
from support.serving import serving
from support.suite import scenario

TOKEN = "a-long-enough-token"


@pytest.fixture(scope="module")
def web():
    service = Service(scenarios={"snowballs": scenario("snowballs")}, limits=Limits(request_seconds=1))
    with serving(service) as url, httpx.Client(base_url=url, trust_env=False, timeout=300) as client:
        yield client


def test_the_bots_the_schema_and_the_pages_are_served(web):
    assert {"hunter", "random"} <= {bot["name"] for bot in web.get("/v1/bots").json()["bots"]}
    assert {"Question", "Answer", "Replay", "KillQuestView"} <= web.get("/v1/schema").json()["$defs"].keys()
    for page in ("/", "/docs"):
        text = web.get(page).raise_for_status().text
        assert "https://" not in text and "<script" in text


def test_a_level_is_escaped_in_a_path(web):
    view = web.post("/v1/matches", json={"scenario": "snowballs", "bot": "hunter#easy"}).json()["view"]
    assert web.post("/v1/bots/hunter%23easy", json={"view": view}).json()["declarations"]
    assert "did you mean 'easy'" in web.post("/v1/bots/hunter%23esay", json={"view": view}).json()["error"]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "field"),
    [
        ("POST", "/v1/bots/huntr", b"{}", 404, "bot"),
        ("POST", "/v1/bots/policy.onnx", b"{}", 404, "bot"),
        ("POST", "/v1/bots/hunter", b"{", 422, ""),
        ("POST", "/v1/bots/hunter", b'{"protocol": 2, "view": {}}', 422, "protocol"),
        ("POST", "/v1/bots/hunter", b'{"view": {"ruleset": "vgq"}}', 422, "view.team"),
        ("POST", "/v1/bots/hunter", b'{"view": {"ruleset": []}}', 422, "view.ruleset"),
        ("POST", "/v1/matches", b'{"bot": "\\ud800"}', 422, ""),
        ("POST", "/v1/matches", b"[" * 100_000, 422, ""),
        ("POST", "/v1/matches", b" " * 1_000_001, 413, ""),
        ("POST", "/v1/matches", iter([b" " * 600_000] * 2), 413, ""),
        ("GET", "/v1/matches/nothing", None, 404, "match"),
        ("GET", "/v2/bots", None, 404, ""),
        ("PUT", "/v1/bots", None, 405, ""),
    ],
    ids=lambda value: str(value)[:24] if isinstance(value, str | bytes | int) else "",
)
def test_a_bad_request_gets_a_4xx_that_names_the_field(web, method, path, body, status, field):
    response = web.request(method, path, content=body)
    assert (response.status_code, response.json()["field"]) == (status, field)


def test_a_body_that_never_comes_is_given_up_on(web):
    with socket.create_connection((web.base_url.host, web.base_url.port), timeout=30) as connection:
        connection.sendall(b"POST /v1/matches HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        assert connection.recv(100).startswith(b"HTTP/1.1 408")


@pytest.mark.parametrize(
    "said",
    [
        b"",
        b"GET / HTTP/1.1\r\nHost: loc",
        b"GET /v1/rulesets/vgq HTTP/1.1\r\nHost: localhost\r\n\r\nGET /v1",
        b"POST /v2 HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n{",
    ],
)
@pytest.mark.parametrize("drip", [b"", b"a"])
def test_a_connection_that_is_silent_or_only_drips_is_closed(web, said, drip):
    with socket.create_connection((web.base_url.host, web.base_url.port), timeout=0.2) as connection:
        connection.sendall(said)
        for _ in range(150):
            try:
                if not connection.recv(1 << 16):
                    return
            except TimeoutError:
                with contextlib.suppress(ConnectionError):
                    connection.sendall(drip)
            except ConnectionError:
                return
    pytest.fail("it is still open")


def test_a_compile_for_one_ruleset_holds_up_no_other_and_outlasts_the_time_limit(monkeypatch):
    """Here the compile lasts until we end it, and dozens of requests queue behind it."""
    compiling, compiled, act = threading.Event(), threading.Event(), Hunter.act
    slow, quick = ({"view": view_of(next(real_views(scenario(name))))} for name in ("sskiller", "snowballs"))

    def held(bot, team):
        if team.ruleset.name == "sskiller":
            compiling.set()
            compiled.wait()
        return act(bot, team)

    monkeypatch.setattr(Hunter, "act", held)
    with (
        serving(Service(limits=Limits(request_seconds=1), compiled=False)) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=60, headers={"Connection": "close"}) as client,
        ThreadPoolExecutor(40) as pool,
    ):
        try:
            queue = [pool.submit(client.post, "/v1/bots/hunter", json=slow) for _ in range(40)]
            assert compiling.wait(60)
            time.sleep(2.5)
            assert client.post("/v1/bots/hunter", json=quick).status_code == 200
        finally:
            compiled.set()
        assert [each.result().status_code for each in queue] == [200] * 40


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(web, headers, status):
    assert [web.get(path, headers=headers).status_code for path in ("/", "/v1/rulesets/vgq")] == [status] * 2


def test_a_token_guards_every_operation_and_other_names_and_origins_must_be_listed():
    guard = Guard(token=TOKEN, names=["Games.example"], origins=["http://localhost:5173/"])
    with serving(Service(), guard) as url, httpx.Client(base_url=url, trust_env=False) as client:
        for operation in OPERATIONS.values():
            for headers in ({}, {"Authorization": f"Bearer {TOKEN[:-1]}"}, {"Authorization": b"Bearer \xe9"}):
                assert client.request(operation.method, operation.path, headers=headers).status_code == 401
        headers = {"Authorization": f"Bearer {TOKEN}", "Host": "games.example", "Origin": "http://localhost:5173"}
        response = client.get("/v1/rulesets/vgq", headers=headers).raise_for_status()
        assert response.headers["Access-Control-Allow-Origin"] == "http://localhost:5173"
        asking = {
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization,content-type",
        }
        assert client.options("/v1/matches", headers=headers | asking).status_code == 200
        assert client.get("/v1/rulesets/vgq", headers=headers | {"Host": "other.example"}).status_code == 403


@pytest.mark.parametrize(
    "options", [{"host": "0.0.0.0"}, {"host": ""}, {"host": "::"}, {"names": ["games.example"]}, {"token": "short"}]
)
def test_nothing_but_loopback_is_served_without_a_good_token(options):
    with pytest.raises(KillQuestError, match="token"):
        Guard(**options)


def test_the_command_refuses_before_it_listens(monkeypatch, capsys):
    monkeypatch.delenv("KQ_TOKEN", raising=False)
    with listen("127.0.0.1", 0) as taken, pytest.raises(SystemExit, match="2"):
        main(["serve", "--port", str(taken.getsockname()[1])])
    monkeypatch.setattr("kq_agents.server.app.listen", lambda *_: pytest.fail("it listened"))
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "--host", "0.0.0.0"])
    busy, exposed = capsys.readouterr().err.splitlines()
    assert "cannot listen" in busy and "KQ_TOKEN" in exposed


def test_without_the_extra_the_command_says_to_install_it_from_the_clone(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "kq_agents.server.app", None)
    with pytest.raises(SystemExit, match="2"):
        main(["serve"])
    assert 'pip install ".[serve]"' in capsys.readouterr().err


def played_out(state, declare, seed):
    """Every state of a match, less its ID, when the player chooses at random."""
    rng, states = random.Random(seed), [state]
    while state["outcome"] is None:
        by_seat = itertools.groupby(state["options"], lambda option: option["seat"])
        turn = {"turn": state["turn"], "declarations": [rng.choice(list(options)) for _, options in by_seat]}
        states.append(state := declare(state["match"], turn))
    return [json.dumps(each | {"match": None}) for each in states]


def test_matches_played_at_once_do_not_affect_each_other():
    shared, alone = (Service(scenarios={"snowballs": scenario("snowballs")}, seed=3) for _ in range(2))
    request = {"scenario": "snowballs", "bot": "hunter"}
    with serving(shared) as url, httpx.Client(base_url=url, trust_env=False, timeout=300) as client:

        def declare(match, turn):
            return client.post(f"/v1/matches/{match}", json=turn).raise_for_status().json()

        opened = [client.post("/v1/matches", json=request).json() for _ in range(8)]
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(played_out, opened, itertools.repeat(declare), range(8)))
    assert together == [played_out(alone.start(request), alone.declare, seed) for seed in range(8)]


def test_every_example_in_the_api_page_works(web):
    """A match's id can have no example, so it is taken from a reply, as the page says."""
    sent = set()
    for path, methods in web.get("/openapi.json").json()["paths"].items():
        for method, described in methods.items():
            content = described.get("requestBody", {}).get("content", {}).get("application/json")
            for body in [each["value"] for each in content["examples"].values()] if content else [None]:
                subjects = {each["name"]: each.get("example") for each in described["parameters"]}
                if "match" in subjects:
                    subjects["match"] = web.post("/v1/matches", json={}).json()["match"]
                response = web.request(method, path.format(**subjects), json=body)
                assert response.status_code == 200, response.text
                sent.add(described["operationId"])
    assert sent == set(OPERATIONS)


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
@pytest.mark.parametrize("name", OPERATIONS)
def test_generated_requests_get_documented_answers(web, name, mode):
    schema = schemathesis.openapi.from_dict(web.get("/openapi.json").json())
    operation = schema[OPERATIONS[name].path][OPERATIONS[name].method]
    known = {"bot": "hunter", "match": web.post("/v1/matches", json={}).json()["match"]}
    subjects = {key: known[key] for key in OPERATIONS[name].subjects} if OPERATIONS[name].request else {}
    if mode == schemathesis.GenerationMode.NEGATIVE and not OPERATIONS[name].request:
        mode = schemathesis.GenerationMode.POSITIVE

    @seeded(25 if OPERATIONS[name].request else 5)
    @given(operation.as_strategy(mode, **({"path_parameters": subjects} if subjects else {})))
    def send(case):
        checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
        case.call_and_validate(base_url=str(web.base_url), checks=checks, timeout=300)

    send()

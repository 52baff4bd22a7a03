"""The three cases, in process and over JSON lines."""

import io
import json
import random
import subprocess
import sys
import time

import jsonschema
import numpy as np
import pytest

from kq_agents.protocol import JsonBot, Limits, Service
from kq_agents.protocol.hosting import Refusal
from kq_agents.protocol.operations import serve_lines
from kq_agents.protocol.schema import json_schema
from kq_env import Batch, load_bot
from kq_env.api.bots import bot_names
from kq_env.arena.dice import HELD_OUT_SEEDS
from kq_env.errors import KillQuestError
from kq_env.interchange.shapes import FieldError
from kq_env.replay import check_replay, load_replay
from support.serving import played
from support.suite import declarations, every_ruleset, scenario, snowballs


def over_lines(service, *lines):
    sink = io.BytesIO()
    serve_lines(
        service,
        io.BytesIO(b"".join(each if isinstance(each, bytes) else json.dumps(each).encode() + b"\n" for each in lines)),
        sink,
    )
    return [json.loads(line) for line in sink.getvalue().splitlines()]


def hosting(name="snowballs", **options):
    return Service(scenarios={name: scenario(name)}, **options)


def advised(service, state):
    return {"turn": state["turn"], "declarations": service.decide("hunter", {"view": state["view"]})["declarations"]}


@pytest.mark.parametrize("bot", bot_names())
@every_ruleset
def test_a_bot_declares_the_same_through_the_protocol(name, bot):
    service = Service()
    try:
        load_bot(bot, scenario(name).ruleset)
    except KillQuestError:
        with pytest.raises(FieldError, match="cannot play"):
            hosting(name).start({"bot": bot})
        return
    lent = JsonBot(lambda question: over_lines(service, {"op": "decide", "bot": bot, **question})[0])
    (direct, direct_steps), (remote, remote_steps) = (played(each, "hunter", scenario(name)) for each in (bot, lent))
    assert remote == direct
    assert direct_steps.any()
    assert np.array_equal(
        *(_of_the_living(steps, scenario(name), direct.seed) for steps in (remote_steps, direct_steps))
    )


def _of_the_living(steps, setting, seed):
    """The protocol carries no declaration for the fallen."""
    batch, kept = Batch(setting, games=1, seed=seed), []
    batch.reset()
    for step in steps:
        kept.append(step * batch.alive[0])
        batch.step(step[np.newaxis])
    return kept


@every_ruleset
def test_a_hosted_match_is_the_engines_game_and_fits_the_schema(name, tmp_path):
    service, schema = hosting(name, seed=5, replays=tmp_path), json_schema()
    batch = Batch(scenario(name), games=1, seed=random.Random(5).randrange(HELD_OUT_SEEDS))
    batch.reset()
    states, expected = [service.start({"team": "blue"})], []
    while states[-1]["outcome"] is None:
        states.append(service.declare(states[0]["match"], advised(service, states[-1])))
        actions = declarations(batch)
        expected.append([scenario(name).ruleset.actions.names[action] for action in actions[0]])
        _, rewards, terminated, _ = batch.step(actions)
    assert terminated.all() and states[-1]["outcome"] == {1: "red", 0: "draw", -1: "blue"}[rewards[0, 0]]
    replay = load_replay(tmp_path / f"{states[0]['match']}.json")
    check_replay(replay)
    assert [frame["declarations"] for frame in replay["frames"][1:]] == expected
    for state in (states[0], states[len(states) // 2], states[-1]):
        jsonschema.Draft202012Validator(schema | {"$ref": "#/$defs/MatchState"}).validate(state)
    assert any("chance" in option for state in states for option in state["options"])
    assert replay["setup"]["seed"] not in json.dumps(states)


def test_a_client_learns_nothing_of_an_enemy_whom_it_has_not_seen():
    drawing = "+---+---+\n| 1 D 2 |\n+---+---+"
    setting = snowballs(map={"drawing": drawing}, team_size=1)

    def first_states(enemy):
        rosters = {1: [setting.ruleset.roster_file(fighters=[enemy])]}
        service = Service(scenarios={"shut": setting.with_rosters(rosters)}, seed=1)
        state = service.start({})
        return [each | {"match": ""} for each in (state, service.declare(state["match"], {"declarations": []}))]

    assert first_states({"name": "Ann", "arm": 0}) == first_states({"name": "Bob", "arm": 4})


@pytest.mark.parametrize(
    ("turn", "field", "words"),
    [
        (
            {"declarations": [{"seat": 4, "action": "wait"}]},
            "declarations[0].seat",
            "not a living fighter of this team",
        ),
        ({"declarations": [{"seat": 0, "action": "wait"}] * 2}, "declarations[1].seat", "twice"),
        ({"declarations": [{"seat": 0, "action": "wiat"}]}, "declarations[0].action", "did you mean 'wait'"),
        ({"declarations": [{"seat": 0, "action": "move_n6"}]}, "declarations[0].action", "not open"),
        ({"declarations": [], "turn": 1}, "turn", "at turn 0"),
        ({}, "declarations", "required"),
    ],
)
def test_a_refused_turn_changes_nothing(turn, field, words):
    service = hosting()
    state = service.start({})
    with pytest.raises(FieldError, match=words) as refusal:
        service.declare(state["match"], turn)
    assert refusal.value.field == field
    assert service.look(state["match"]) == state


@pytest.mark.parametrize("key", ["scenario", "bot", "roster"])
def test_a_client_can_name_no_file_url_or_module(key, tmp_path):
    real = tmp_path / "real.toml"
    real.write_text('ruleset = "snowballs"')
    for name in (str(real)[-100:], "policy.onnx", "http://127.0.0.1:1/", "kq_agents.planner:Planner"):
        with pytest.raises(Refusal) as refusal:
            hosting().start({key: name})
        assert (refusal.value.field, refusal.value.status) == (key, 422)
    with pytest.raises(FieldError, match="seed"):
        hosting().start({"seed": 1})


def test_a_listed_roster_takes_the_field():
    service = Service()
    listed = next(each for each in service.scenarios()["scenarios"] if each["name"] == "vgq")
    teams = [service.start({"scenario": "vgq", "team": "blue", "roster": listed["rosters"][0]}) for _ in range(2)]
    assert teams[0]["sheets"] == teams[1]["sheets"]
    assert not teams[0]["sheets"][0] and any(teams[0]["sheets"])


def test_matches_are_limited_and_only_finished_or_idle_ones_give_way(monkeypatch):
    service = hosting(limits=Limits(matches=2, idle_seconds=60))
    state, second = service.start({}), service.start({})
    with pytest.raises(Refusal, match="limit of 2"):
        service.start({})
    while state["outcome"] is None:
        state = service.declare(state["match"], advised(service, state))
    with pytest.raises(Refusal, match="over"):
        service.declare(state["match"], {"declarations": []})
    service.start({})
    assert service.look(second["match"]) == second
    monkeypatch.setattr(time, "monotonic", lambda now=time.monotonic(): now + 61)  # noqa: B008
    with pytest.raises(Refusal, match="no such match"):
        service.look(second["match"])
    assert service.start({})["match"] != service.start({})["match"]


def test_bad_lines_each_get_a_failure_and_the_rest_go_on():
    lines = [
        b"{nope\n",
        b"\r\n",
        b"[]\n",
        b"\xff\n",
        b"[" * 900 + b"\n",
        b" " * 3000 + b"1\n",
        {"op": "strat", "id": 7},
    ]
    *failures, done = over_lines(
        hosting(limits=Limits(request_bytes=1000)),
        *lines,
        {"op": "look"},
        b'\xef\xbb\xbf{"op": "start", "id": "x"}\r\n',
    )
    assert [each["status"] for each in failures] == [422, 422, 422, 422, 413, 404, 422]
    assert failures[-2]["id"] == 7 and "did you mean 'start'" in failures[-2]["error"]
    assert (done["id"], done["turn"]) == ("x", 0)


def test_the_command_speaks_lines_without_torch_or_a_web_framework():
    absent = "import sys; sys.modules.update(torch=None, fastapi=None, starlette=None, uvicorn=None)"
    command = [sys.executable, "-c", f"{absent}; from kq_cli.main import main; main(['serve', '--stdio'])"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def call(**request):
            print(json.dumps(request), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        state = call(op="start", scenario="vgq")
        orders = call(op="decide", bot="hunter", view=state["view"])["declarations"]
        assert call(op="declare", match=state["match"], declarations=orders)["turn"] == 1
        assert call(op="end", match=state["match"]) == {"protocol": 1}
        assert call(op="look", match=state["match"])["status"] == 404
    assert server.returncode == 0

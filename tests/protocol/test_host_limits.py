"""A host's `options`, `stacking` and units bind every bot."""

import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from kq_agents.protocol import JsonBot, Service, view_of
from kq_agents.protocol.options import options_of
from kq_agents.protocol.units import stand_in
from kq_agents.protocol.views import team_from
from kq_agents.testing import real_views
from kq_agents.trained import CHAMPIONS, Trained
from kq_env.interchange.shapes import FieldError
from kq_env.rulesets import get_ruleset
from support.policies import SAMPLES, inputs_for, sampled_views
from support.suite import scenario

SERVICE = Service()
BOTS = ["hunter", "ambusher", "tactician", "champion", "tactician#easy", "random", "planner"]
GUNMAN = {"name": "Watson", "stats": {"dex": 18}, "gear": [".38 revolver"]}
ARCHER = {"hp": 100, "move": 3, "range": 4, "accuracy": 0.8, "damage": 35}


def standoff(step="combat move", **keys):
    """Two of red, both in range of blue's one."""
    places = [("red", [1, 0]), ("red", [4, 3]), ("blue", [4, 0])]
    fighters = [{"team": team, "at": at, "roster": GUNMAN} for team, at in places]
    chart = {"width": 6, "height": 4}
    return {"ruleset": "killquest", "team": "blue", "round": 1, "step": step, "map": chart, "fighters": fighters} | keys


def orders(bot, view, **keys):
    return SERVICE.decide(bot, {"view": view, **keys})["declarations"]


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_chooses_only_among_the_options(bot):
    (order,) = orders(bot, standoff(), options=[{"seat": 2, "verb": "wait"}, {"seat": 2, "verb": "dodge"}])
    assert order["verb"] in ("wait", "dodge")
    for target in (0, 1):
        (order,) = orders(bot, standoff(), options=[{"verb": "attack", "target": target}])
        assert order["target"] == target and order["verb"].startswith(("fire", "aim"))
    (order,) = orders(bot, standoff("move"), options=[{"verb": "move", "square": [5, 1]}, {"square": [31, 31]}])
    assert order["square"] == [5, 1]
    assert orders(bot, standoff(), options=[{"verb": "dive", "detail": "south"}])[0]["action"] == "dive_south"
    for nothing in ([], [{"verb": "move"}]):
        assert orders(bot, standoff(), options=nothing)[0]["verb"] == "wait"


def test_the_champion_takes_its_highest_logit_among_them():
    rng, policy = random.Random(0), Trained(CHAMPIONS / "killquest.onnx")
    for team in itertools.islice(real_views(scenario("skirmish")), 30):
        view, options = view_of(team), options_of(team.ruleset, team.ruleset.world.at(team.records, 0))
        assert orders("champion", view, options=options) == orders("champion", view)
        names, columns = team.ruleset.actions.names, policy.stamp.columns(team.ruleset)
        known = {names[action] for action in columns.actions}
        some = [each for each in options if each["verb"] == "wait" or (each["action"] in known and rng.random() < 0.3)]
        observed, first = team.observe(), team.records["first"][0, team.records["team"][0]]
        observed["action_mask"][:] = 0
        for each in some:
            observed["action_mask"][0, each["seat"] - first, names.index(each["action"])] = 1
        for order in orders("champion", view, options=some):
            row = {key: each[0, order["seat"] - first][None] for key, each in observed.items()}
            assert order["action"] == names[columns.actions[policy.logits(columns.inputs(row)).argmax()]]


def test_a_bot_that_ignores_its_mask_is_bound_too_and_a_json_bot_is_told():
    class Stubborn:
        def act(self, team):
            return np.array([[team.ruleset.actions.names.index("fire_1_enemy_0")]])

    asked = []
    echo = JsonBot(lambda question: asked.append(question["options"]) or {"declarations": question["options"][:1]})
    service = Service({"stubborn": Stubborn(), "echo": echo})
    for bot in ("stubborn", "echo"):
        (order,) = service.decide(bot, {"view": standoff(), "options": [{"verb": "go_flat"}]})["declarations"]
        assert order["verb"] == "go_flat"
    assert asked == [[{"seat": 2, "action": "go_flat", "verb": "go_flat"}]]


@pytest.mark.parametrize(
    ("option", "field", "words"),
    [
        ({"verb": "atack"}, "options[0].verb", "attack"),
        ({"action": "dodg"}, "options[0].action", "dodge"),
        ({"seat": 0}, "options[0].seat", "not one of this team's"),
        ({"squares": []}, "options[0].squares", "key"),
    ],
)
def test_an_option_that_could_match_nothing_is_refused(option, field, words):
    with pytest.raises(FieldError, match=words) as refusal:
        orders("hunter", standoff(), options=[option])
    assert refusal.value.field == field


@pytest.mark.parametrize("bot", ["champion", "tactician", "hunter", "random"])
def test_without_stacking_nobody_ends_on_a_taken_square(bot):
    stacked = moves = 0
    for team in itertools.islice(real_views(scenario("skirmish")), 80):
        view = view_of(team)
        standing = [each["at"] for each in view["fighters"] if each["status"] == "alive"]
        for stacking in (True, False):
            declared = orders(bot, view | {"stacking": stacking})
            ends = [each["square"] for each in declared if each["verb"] == "move"]
            clashes = sum(end in standing or ends.count(end) > 1 for end in ends)
            if stacking:
                stacked += clashes
            else:
                moves += len(ends)
                assert not clashes and not any(
                    each["verb"] in ("run", "charge", "dive", "climb_over", "train_charge", "ram") for each in declared
                )
    assert stacked and moves > 20


def duel(blue, gap, step="combat move", ruleset="killquest"):
    fighters = [{"team": "red", "at": [0, 0], "unit": ARCHER}, {"team": "blue", "at": [gap, 0], "unit": blue}]
    return {"ruleset": ruleset, "team": "blue", "step": step, "map": {"grid": ["." * 12]}, "fighters": fighters}


def test_a_unit_keeps_to_its_own_move_and_range():
    def offered(unit, gap, step):
        return SERVICE.observe({"view": duel(ARCHER | unit, gap, step)})["options"]

    assert {tuple(each.get("square", ())) for each in offered({"move": 1}, 5, "move")} == {(), (4, 0), (6, 0)}
    assert [each["verb"] for each in offered({"move": 0}, 5, "move")] == ["wait"]
    assert [each["verb"] for each in offered({"range": 1}, 2, "combat move")] == ["wait"]
    assert all(each["target"] == 0 for each in offered({"range": 1}, 1, "combat move")[1:])
    assert orders("hunter", duel(ARCHER | {"range": 1}, 1))[0]["target"] == 0
    melee = duel(ARCHER | {"range": 1}, 3, "move") | {"stacking": False}
    assert orders("champion", melee)[0]["square"] == [1, 0]


@pytest.mark.parametrize(("falloff", "squares"), [(False, range(4, 10)), (True, range(3, 10))])
def test_a_unit_closes_in_only_if_that_helps_its_attack(falloff, squares):
    view = duel(ARCHER | {"falloff": falloff}, 6, "move")
    offered = {each.get("square", [6, 0])[0] for each in SERVICE.observe({"view": view})["options"]}
    assert offered == set(squares)
    assert orders("hunter", view)[0]["square"] == [squares[0], 0]


def test_a_stand_in_follows_the_figures_on_any_scale():
    def nearest(typical=100, **figures):
        return stand_in(get_ruleset("killquest"), ARCHER | figures, typical, True)

    assert [nearest(range=squares).figures.range for squares in (4, 6, 9)] == [4, 6, 9]
    assert nearest(hp=200).fighter.hp > nearest(hp=50).fighter.hp
    assert nearest(1, hp=1, damage=0.35) == nearest()
    sound, hurt = (view_of(team_from(duel(ARCHER | {"hp": hp, "max_hp": 100}, 3)))["fighters"][1] for hp in (100, 50))
    assert hurt["state"]["hp"] == -(-sound["state"]["hp"] // 2)


@pytest.mark.parametrize("ruleset", ["killsplosion", "vgq", "sskiller", "quest"])
def test_units_fight_in_every_ruleset(ruleset):
    hurt = ARCHER | {"hp": 1, "max_hp": 100, "move": 0}
    assert orders("hunter", duel(hurt, 1, "action", ruleset))[0]["target"] == 0


@pytest.mark.parametrize("hp", [30, 100])
def test_too_many_hit_points_get_advice(hp):
    view = standoff()
    view["fighters"][2]["state"] = {"hp": hp}
    with pytest.raises(FieldError, match=r"view.fighters\[2\].state.hp: .*describe the fighter by `unit`"):
        orders("hunter", view)


def test_observe_gives_the_tensors_that_the_engine_does():
    for team in itertools.islice(real_views(scenario("skirmish")), 0, 60, 7):
        reply, observed = SERVICE.observe({"view": view_of(team)}), team.observe()
        first = team.records["first"][0, team.records["team"][0]]
        for key, each in observed.items():
            assert reply[key] == each[0, np.array(reply["seats"], int) - first].tolist()
    inputs = inputs_for(*sampled_views("skirmish"))
    assert inputs["observation"][:, get_ruleset("killquest").fields.index("enemies.0.present")].tolist() == [0, 1]


def test_kq_serve_takes_python_bots(tmp_path):
    (tmp_path / "mine.py").write_text(
        "print('loading')\n"
        "def last(observation): return observation['action_mask'].nonzero()[0][-1]\n"
        "class Broken:\n    def act(self, team): raise ValueError('my own secret')\n"
    )
    options = [{"verb": "wait"}, {"verb": "dodge"}]
    lines = [json.dumps({"op": "decide", "bot": bot, "view": standoff(), "options": options}) for bot in ("b", "a")]
    command = [
        Path(sys.executable).with_name("kq"),
        "serve",
        "--stdio",
        "--bot=a=mine.py:last",
        "--bot=b=mine.py:Broken",
    ]
    run = subprocess.run(command, input="\n".join(lines), cwd=tmp_path, capture_output=True, text=True, check=True)
    failure, decision = map(json.loads, run.stdout.splitlines())
    assert decision["declarations"][0]["verb"] == "dodge"
    assert failure["status"] == 502 and "secret" not in failure["error"] and "my own secret" in run.stderr


def test_the_fixed_samples_views_give_their_tensors():
    sample = json.loads((SAMPLES / "killquest.json").read_text())
    for key, each in inputs_for(sample["views"], sample["seats"]).items():
        assert each.tolist() == sample[key]

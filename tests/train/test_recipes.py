import subprocess
import sys

import pytest

from kq_env import load_scenario
from kq_env.api.tasks import Task
from kq_env.errors import KillQuestError
from kq_train import recipes
from kq_train.recipes import load_plan, recipe_names
from support.command import kq


@pytest.mark.parametrize("name", recipe_names())
def test_each_shipped_recipe_loads_and_a_champions_is_for_its_ruleset(name):
    assert load_plan(name).ruleset.name == (name.partition("champion-")[2] or "killquest")


def test_options_replace_every_stage_and_minutes_are_shared(tmp_path):
    (file := tmp_path / "mine.toml").write_text("minutes = 1\n[[then]]\nminutes = 3\nself_play = 0.5\n")
    stages = load_plan(file, scenarios=["duel"], opponents=["random"], minutes=2).recipe.stages
    assert [(each.minutes, each.scenarios, each.opponents) for each in stages] == [
        (0.5, ["duel"], ["random"]),
        (1.5, ["duel"], ["random"]),
    ]


def test_samples_are_shared_too_and_a_small_budget_gets_fewer_games_unless_the_recipe_says(tmp_path):
    (file := tmp_path / "mine.toml").write_text("minutes = 1\n[[then]]\nminutes = 3\ngames = 500\n")
    stages = load_plan(file, samples=409_601).recipe.stages
    assert [(each.samples, each.games) for each in stages] == [(102_400, 25), (307_201, 500)]
    file.write_text("samples = 10_000_000\n[[then]]\nsamples = 30_000_000\n")
    assert [(each.length, each.games) for each in load_plan(file, minutes=2).recipe.stages] == [(30, 1024), (90, 1024)]


def test_a_task_brings_its_opponent_team_and_reward_unless_others_are_given(monkeypatch):
    duel = load_scenario("duel")
    tasks = {
        "ambush": Task(duel, {"ambusher": 2, "random": 1}, {"team": 1, "reward": {"kills": 1}, "vision": "own"}),
        "easy": Task(duel, "random", {"team": 1, "reward": {"kills": 1}, "vision": "own"}),
    }
    monkeypatch.setattr(recipes, "find_task", tasks.get)
    plan = load_plan(scenarios=["ambush"])
    assert (plan.title, plan.recipe.team, plan.recipe.reward, plan.vision) == ("ambush", "blue", {"kills": 1}, "own")
    assert {name: type(bot).__name__ for name, bot in plan.opponents.items()} == {"ambush's opponent": "Mix"}
    plan = load_plan(scenarios=["ambush", "easy"], opponents=["hunter"], vision="team")
    assert (list(plan.opponents), plan.recipe.team, plan.vision) == (["hunter"], "blue", "team")
    with pytest.raises(KillQuestError, match="ambush and easy differ in their opponents"):
        load_plan(scenarios=["ambush", "easy"])


def test_a_recipe_saved_on_windows_reads_the_same_and_finds_files_beside_it(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "small.toml").write_text("team_size = 2")
    (file := tmp_path / "mine.toml").write_bytes(
        b"\xef\xbb\xbfMINUTES = 2\r\n\r\nScenarios = [' maps\\small.toml ']\r\n"
    )
    plan = load_plan(file)
    assert (plan.recipe.seconds, plan.home.sizes) == (120, [2, 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("minuets = 1", "mine.toml: unknown key 'minuets'; did you mean 'minutes'"),
        ("minutes = nan", "mine.toml: minutes: .*finite"),
        ("minutes = true", "mine.toml: minutes: .*number"),
        ("minutes = 1\nsamples = 5", "minutes or samples, not both"),
        ("samples = 5\n[[then]]\nminutes = 1", "for every stage, or for none"),
        ("team = 'rde'", "unknown team 'rde'"),
        ("init = 'champoin'", "did you mean 'champion'"),
        ("version = 2", "reads format 1, not 2"),
        ("[[then]]\ngames = 0", r"mine.toml: then\[1\].games"),
        ("opponents = ['huntr']", "did you mean 'hunter'"),
        ("opponents = ['os:system']", "unknown bot"),
        ("scenarios = ['duel', 'vgq']", "one ruleset, not both killquest and vgq"),
    ],
)
def test_a_bad_recipe_is_refused_with_the_cause(tmp_path, text, message):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(KillQuestError, match=message):
        load_plan(file)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["skirmsh"], "did you mean 'skirmish'"),
        (["--minutes", "0"], "minutes: must be greater than 0"),
        (["--samples", "0"], "samples: must be"),
        (["--samples", "9", "--minutes", "1"], "minutes or samples, not both"),
        (["--reward", "kill=1"], "did you mean 'kills'"),
        (["--reward", "kills"], "is not NAME=WEIGHT"),
        (["--reward-sharing", "2"], "reward_sharing: must be"),
        (["--vision", "mine"], "unknown vision"),
        (["--team", "green"], "unknown team 'green'"),
        (["--scenario", "kilzone"], "did you mean 'killzone'"),
        (["--device", "abacus"], "device 'abacus' cannot be used"),
        (["--device", "cuda:99"], "device 'cuda:99' cannot be used"),
    ],
)
def test_a_bad_option_writes_nothing(tmp_path, capsys, options, message):
    ran = kq(capsys, "train", *options, "--out", tmp_path / "run")
    assert (ran.code, list(tmp_path.iterdir())) == (2, [])
    assert message in ran.err


def test_without_torch_the_command_says_what_to_install():
    code = "import sys; sys.modules['torch'] = None; from kq_cli.main import main; main(['train'])"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (
        2,
        "Error: training needs torch: install killquest with its `train` extra\n",
    )

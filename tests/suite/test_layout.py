"""Whoever has read one ruleset finds the same job in the others, by the name of its file and of its class."""

import importlib
import importlib.util

import pytest

from kq_env.rulesets import get_ruleset

JOBS = """
    ruleset state actions masks round observation heuristics roster muster random_teams events tables previews
    invariants
"""
every_shipped_ruleset = pytest.mark.parametrize("name", ["killquest", "killsplosion", "vgq", "sskiller", "quest"])


def path_of(thing):
    return f"{thing.__module__}.{thing.__name__}"


@every_shipped_ruleset
def test_each_job_has_its_file(name):
    assert [job for job in JOBS.split() if not importlib.util.find_spec(f"kq_env.rulesets.{name}.{job}")] == []


@every_shipped_ruleset
def test_records_are_named_and_filed_alike(name):
    ruleset, package = get_ruleset(name), f"kq_env.rulesets.{name}"
    seen = ruleset.observation.fields
    classes = {
        "state.Game": ruleset.game,
        "state.World": ruleset.world,
        "state.Fighter": ruleset.fighter,
        "observation.Observation": ruleset.observation,
        "observation.Own": seen["me"].record,
        "observation.Ally": seen["allies"].record,
        "observation.Enemy": seen["enemies"].record,
        "roster.Roster": ruleset.roster_file,
    }
    assert [path_of(each) for each in classes.values()] == [f"{package}.{path}" for path in classes]
    assert path_of(ruleset.setup) in (f"{package}.state.Setup", "kq_env.arena.state.Setup")
    assert path_of(ruleset.scenario_file) in (f"{package}.roster.ScenarioFile", "kq_env.rulesets.schema.ScenarioFile")
    assert type(ruleset).__module__ == f"{package}.ruleset"


@every_shipped_ruleset
def test_the_main_hooks_and_tables_are_filed_alike(name):
    ruleset, package = get_ruleset(name), f"kq_env.rulesets.{name}"
    files = {"offer": "masks", "resolve": "round", "worth": "heuristics", "describe_self": "observation"}
    found = {hook.__name__: hook.__module__ for hook in ruleset.hooks if hook.__name__ in files}
    assert found == {hook: f"{package}.{file}" for hook, file in files.items()}
    for job in ("actions", "events"):
        held = vars(importlib.import_module(f"{package}.{job}")).values()
        assert any(each is getattr(ruleset, job) for each in held)
    previews = importlib.import_module(f"{package}.previews")
    assert {previews.preview.__module__, previews.why_not.__module__} == {previews.__name__}

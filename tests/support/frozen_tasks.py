"""What each version of each task stands for. Run this file to record new versions; it never rewrites an old one."""

import hashlib
import json
from pathlib import Path

from kq_env.api.bots import load_bot
from kq_env.api.tasks import find_task
from kq_env.scenarios.suite import task_names

RECORD = Path(__file__).parents[1] / "suite" / "frozen_tasks.json"


def terms_of(task):
    """All that a score on it depends on. Rosters and maps that it names count as its own."""
    scenario = task.scenario
    keys = scenario.spec.model_dump(mode="json", exclude_unset=True, exclude={"about"})
    rosters = [[roster.model_dump(mode="json", exclude_unset=True) for roster in team] for team in scenario.rosters]
    definition = json.dumps([keys, scenario.drawing, rosters, task.opponent, task.options], sort_keys=True)
    bots = [task.opponent] if isinstance(task.opponent, str) else task.opponent
    return {
        "definition": hashlib.sha256(definition.encode()).hexdigest()[:16],
        "rules": {scenario.ruleset.name: scenario.ruleset.version},
        "opponents": {bot: load_bot(bot).version for bot in bots},
    }


def key_of(task):
    return f"{task.scenario.name} v{task.version}"


def check_frozen(task):
    record = json.loads(RECORD.read_text())
    assert key_of(task) in record, "a new version: record it with `python tests/support/frozen_tasks.py`"
    assert terms_of(task) == record[key_of(task)], "scores would no longer compare: raise the task's version"


if __name__ == "__main__":
    today = {key_of(task): terms_of(task) for task in map(find_task, task_names())}
    recorded = today | (json.loads(RECORD.read_text()) if RECORD.exists() else {})
    lines = (f"  {json.dumps(key)}: {json.dumps(terms)}" for key, terms in sorted(recorded.items()))
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")

"""Make the table of baselines in docs/suite.md. Run it again to resume: each finished cell is kept in --out."""

import argparse
import json
import sys
from pathlib import Path

from kq_agents.evaluation import evaluate
from kq_agents.handicaps import MOVING, Without
from kq_env.api.bots import BotSpec
from kq_env.api.tasks import find_task
from kq_env.scenarios.files import write_atomically
from kq_env.scenarios.suite import suite

RECIPE = Path(__file__).with_suffix(".toml")
COLUMNS = ("random", "never-moving", "blind", "hunter", "tactician", "champion", "seed-0", "seed-1", "seed-2")


def bot_for(column: str, task: str, samples: int, folder: Path) -> BotSpec:
    if column == "never-moving":
        return Without("hunter", MOVING)
    if column != "blind" and not column.startswith("seed-"):
        return column
    from kq_train.checkpoints import POLICY
    from kq_train.recipes import load_plan
    from kq_train.runs import RESULT
    from kq_train.training import train

    blind, run = column == "blind", folder / f"{column}-{samples}"
    if not (run / RESULT).exists():
        plan = load_plan(RECIPE, scenarios=[task], samples=samples, blind=blind)
        train(plan, run, 0 if blind else int(column.removeprefix("seed-")))
    return run / POLICY


def cell(column: str, task: str, options: argparse.Namespace) -> str:
    """Its win rate in percent, which is measured now if it was asked for and has not been."""
    if column == "tactician" and find_task(task).scenario.ruleset.name != "killquest":
        return "-"
    folder = options.out / f"{task}-v{suite()[task].version}"
    file = folder / f"{column}-{options.samples}-{options.games}.json"
    if not file.exists():
        if column not in options.columns:
            return "?"
        scored = evaluate(bot_for(column, task, options.samples, folder), task, options.games)
        write_atomically(file, json.dumps(scored).encode())
        print(task, column, scored["tasks"][0]["rate"], file=sys.stderr, flush=True)
    return f"{100 * json.loads(file.read_bytes())['tasks'][0]['rate']:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(suite()))
    parser.add_argument("--columns", nargs="*", choices=COLUMNS, default=COLUMNS, help="those to measure")
    parser.add_argument("--samples", type=int, default=500_000)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--out", type=Path, default=Path("runs", "baselines"))
    options = parser.parse_args()
    # Column by column, so that a run that is cut short leaves whole ones.
    columns = [[cell(column, task, options) for task in options.tasks] for column in COLUMNS]
    bots = "`random` | Never moving | Blind | `hunter` | `tactician` | `champion`"
    print(f"| Task | Tier | {bots} | `kq train`, seeds 0, 1, 2 |")
    print("|---|---|" + "--:|" * 7)
    for task, *cells in zip(options.tasks, *columns, strict=True):
        print(f"| `{task}` | {suite()[task].tier} | {' | '.join(cells[:6])} | {', '.join(cells[6:])} |")


if __name__ == "__main__":
    main()

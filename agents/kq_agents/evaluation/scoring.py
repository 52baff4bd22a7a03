"""Choose the tasks, play them, and sum the games up as plain data."""

import importlib.metadata
import logging
import math
import os
import secrets
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from kq_agents.evaluation.blocks import Block, Played, fresh_bot, play_block, workers_for
from kq_agents.match import A, Score, derived_seed, is_remote, opponent_name
from kq_agents.typed import names_code
from kq_agents.workers import checked_cores
from kq_env.api.bots import BotSpec, load_bot
from kq_env.api.engine import whole_number
from kq_env.api.tasks import find_task
from kq_env.arena.dice import MAX_SEED
from kq_env.errors import KillQuestError, match_name
from kq_env.scenarios.suite import TEST, TIERS, scored_split, suite, task_names

log = logging.getLogger("killquest")

FORMAT, VERSION = "killquest-evaluation", 1
BLOCK = 125  # games; it must not depend on the cores, or a bot's use of the global generators would
MAX_GAMES = 100_000

Row = dict[str, Any]
Evaluation = dict[str, Any]


def evaluate(
    bot: BotSpec,
    tasks: str | Sequence[str] = (),
    games: int = 1000,
    seed: int | None = None,
    *,
    cores: int | None = 1,
    progress: Callable[[int, int], None] = lambda games, total: None,
) -> Evaluation:
    """Score a bot on the suite's held-out games, and return what `kq evaluate --json` prints.

    Args:
        bot: Anything that `load_bot` takes, or Python as `FILE.py:NAME` or `MODULE:NAME`.
        tasks: Names of tasks or tiers. By default, all. A task with a test split is scored on that.
        games: Of each task.
        seed: Chooses the games. By default it is 0, or a secret if the bot is remote.
        cores: With more than one, the bot is pickled to spawned processes. None is all. A remote bot always has one.
        progress: Is told how many more games are done, and the total.

    Raises:
        KillQuestError: If the bot cannot be loaded, or plays none of the tasks.
    """
    names, numbers = _chosen(tasks), range(whole_number("games", games, 1, MAX_GAMES))
    cores, loaded = checked_cores(cores), fresh_bot(bot)
    remote = is_remote(loaded)
    if seed is None:
        seed = secrets.randbelow(MAX_SEED + 1) if remote else 0
    seed = whole_number("seed", seed, 0, MAX_SEED)
    played: dict[str, list[Played]] = {name: [] for name in names}
    blocks = []
    for name in names:
        split = scored_split(name)
        try:
            load_bot(loaded, find_task(split).scenario.ruleset)
        except KillQuestError as error:
            played[name].append(Played([], fault=str(error)))
            continue
        own_seed = derived_seed(seed, name) if remote else seed  # or it would meet one task's maps again in another
        blocks += [Block(bot, split, own_seed, numbers[start : start + BLOCK]) for start in numbers[::BLOCK]]
    total = sum(len(block.numbers) for block in blocks)
    progress(0, total)
    finished = {}
    with workers_for(blocks, 1 if remote else cores, isinstance(bot, str) and not names_code(bot)) as workers:
        for index, each in workers.finishing(play_block, blocks):
            finished[index] = each
            progress(len(blocks[index].numbers), total)
    for index, block in enumerate(blocks):
        played[block.task.removesuffix(TEST)].append(finished[index])
    rows = [_task_row(name, played[name]) for name in names]
    if all(row["unplayed"] for row in rows):
        raise KillQuestError(f"no task could be played; {rows[0]['name']}: {rows[0]['unplayed']}")
    if masked := [name for name in names if any(each.masked for each in played[name])]:
        log.warning("The bot declared actions that were not legal in %s; they count as waiting.", ", ".join(masked))
    return {
        "format": FORMAT,
        "version": VERSION,
        "killquest": importlib.metadata.version("killquest"),
        "bot": os.fspath(bot) if isinstance(bot, str | os.PathLike) else getattr(bot, "__name__", type(bot).__name__),
        "bot_version": str(getattr(loaded, "version", "")),
        "seed": seed,
        "games": len(numbers),
        "tasks": rows,
        "tiers": [_tier_row(tier, rows) for tier in TIERS if any(row["tier"] == tier for row in rows)],
    }


def _chosen(typed: str | Sequence[str]) -> list[str]:
    known = [*TIERS, *task_names()]
    listed = [typed] if isinstance(typed, str) else typed
    wanted = {match_name("task or tier", str(each), known).removesuffix(TEST) for each in listed}
    return [name for name, file in suite().items() if not wanted or {name, file.tier} & wanted]


def _task_row(name: str, blocks: Sequence[Played]) -> Row:
    task, results = find_task(scored_split(name)), [result for block in blocks for result in block.results]
    forfeits = [result.forfeits[A] for result in results if result.forfeits[A]]
    unplayed = next((block.fault for block in blocks if block.fault), None)
    if not unplayed and len(forfeits) == len(results):  # as a URL does, with rules that it does not know
        unplayed = f"it forfeited every game: {forfeits[0]}"
    ruleset = task.scenario.ruleset
    row = {
        "name": name,
        "version": task.version,
        "tier": suite()[name].tier,
        "split": "test" if suite()[name].test else None,
        "rules": {"name": ruleset.name, "version": ruleset.version},
        "opponent": opponent_name(task),
        "unplayed": unplayed,
    }
    if unplayed:
        return row | dict.fromkeys([*Score._fields, "forfeits", "rate", "interval"])
    if forfeits:
        log.warning("The bot lost %d games of %s by forfeit; the first: %s", len(forfeits), name, forfeits[0])
    score = Score.of(results)
    return row | score._asdict() | {"forfeits": len(forfeits), "rate": score.rate, "interval": list(score.interval)}


def _tier_row(tier: str, rows: Sequence[Row]) -> Row:
    """The mean of its tasks' rates. Their errors add in quadrature on each side, which holds at 0% and 100% too."""
    played = [row for row in rows if row["tier"] == tier and not row["unplayed"]]
    counts = {"name": tier, "played": len(played), "tasks": sum(file.tier == tier for file in suite().values())}
    if not played:
        return counts | {"rate": None, "interval": None}
    mean = fmean(row["rate"] for row in played)
    below, above = (math.hypot(*(row["interval"][end] - row["rate"] for row in played)) / len(played) for end in (0, 1))
    return counts | {"rate": mean, "interval": [max(0.0, mean - below), min(1.0, mean + above)]}

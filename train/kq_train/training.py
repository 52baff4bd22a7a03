"""`kq train` from end to end: train, export, evaluate and draw, for one seed or several."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from kq_agents.cluster import spread, task_cores
from kq_agents.trained import Trained
from kq_env.errors import KillQuestError
from kq_env.scenarios.files import write_atomically
from kq_train import curves
from kq_train.checkpoints import POLICY, Point
from kq_train.evaluation import CLOSING_SEED, evaluate
from kq_train.export import export
from kq_train.recipes import Plan
from kq_train.runs import FORMAT_VERSION, RESULT, claimed, settings, write_json
from kq_train.shards import shard_count
from kq_train.trainer import Trainer, Watcher, checked_device, new_network

Result = dict[str, Any]
Files = dict[str, bytes]


def _no_watcher(history: list[Point]) -> None:
    pass


def train(plan: Plan, folder: Path, seed: int = 0, device: str = "cpu", watch: Watcher = _no_watcher) -> Result:
    """Begin or resume a run, and finish it. Returns what it writes to result.json."""
    place = checked_device(device)
    network = new_network(plan, seed)
    if plan.network is not None:
        export(network, plan.ruleset)  # one that cannot be exported is refused before it is trained
    with claimed(folder, settings(plan, range(seed, seed + 1))):
        trainer = Trainer(plan, seed, folder, place, watch)
        trainer.run()
        write_atomically(folder / POLICY, export(trainer.network, plan.ruleset, plan.vision))
        last = trainer.history[-1]
        policy = Trained(folder / POLICY)
        result = {
            "format": FORMAT_VERSION,
            "seed": seed,
            "scenario": plan.title,
            "seconds": last.seconds,
            "samples": last.samples,
            "samples_per_second": last.samples / last.seconds,
            "team": plan.recipe.stages[-1].team,
            "scores": evaluate(plan, policy, plan.recipe.evaluation_games, CLOSING_SEED),
            "evaluations": trainer.evaluations,
            "history": [list(point) for point in trainer.history],
        }
        _report(plan, folder, [result])
        write_json(folder / RESULT, result)
    return result


def _report(plan: Plan, folder: Path, results: Sequence[Result]) -> None:
    write_atomically(folder / "curve.png", curves.picture(plan, results))
    write_json(folder / "marl-eval.json", curves.marl_eval(plan, results))


def seed_folder(folder: Path, seed: int) -> Path:
    return folder / f"seed-{seed}"


def train_seeds(
    plan: Plan, folder: Path, seeds: range, device: str = "cpu", watch: Watcher = _no_watcher, ray: str | None = None
) -> list[Result]:
    """A run for each seed, one after another here or all at once on a Ray cluster. Finished seeds are kept."""
    if ray is None:
        checked_device(device)
    elif device not in ("cpu", "cuda"):
        raise KillQuestError(f"device {device!r}: with --ray it must be cpu or cuda, as Ray chooses each seed's GPU")
    with claimed(folder, settings(plan, seeds) | {"folder_per_seed": True}):
        waiting = [seed for seed in seeds if not (seed_folder(folder, seed) / RESULT).exists()]
        if ray is None:
            for seed in waiting:
                train(plan, seed_folder(folder, seed), seed, device, watch)
        else:
            jobs = [(plan, device, seed, _packed(seed_folder(folder, seed))) for seed in waiting]
            cores = 2 * shard_count(max(stage.games for stage in plan.recipe.stages))  # to play, and to update
            for seed, files in spread(_train_remotely, jobs, ray, cores, gpu=device == "cuda"):
                _unpack(files, seed_folder(folder, seed))
        results = [json.loads((seed_folder(folder, seed) / RESULT).read_bytes()) for seed in seeds]
        _report(plan, folder, results)
        write_json(folder / RESULT, {"format": FORMAT_VERSION, "runs": results})
    return results


def _train_remotely(job: tuple[Plan, str, int, Files]) -> tuple[int, Files]:
    """A worker shares no disk with the machine that asked, so a run's files travel there and back."""
    plan, device, seed, files = job
    torch.set_num_threads(task_cores())
    with tempfile.TemporaryDirectory() as scratch:
        _unpack(files, Path(scratch))
        train(plan, Path(scratch), seed, device)
        return seed, _packed(Path(scratch))


def _packed(folder: Path) -> Files:
    return {file.name: file.read_bytes() for file in folder.glob("[!.]*") if file.is_file()}


def _unpack(files: Files, folder: Path) -> None:
    for name in sorted(files, key=lambda name: name == RESULT):  # the result marks a run as whole, so it comes last
        write_atomically(folder / name, files[name])

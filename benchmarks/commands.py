"""Time whole `kq` commands, from the start of the process to its end."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kq_train.checkpoints import Point
from timing import RUNS, on_cores

KQ = str(Path(sys.executable).with_name("kq"))
FIRST_STEP = [sys.executable, "-c", "import kq_env; b = kq_env.Batch(); b.reset(); b.step(b.sample_actions())"]
FIRST_PLAY = "play champion tactician"
SHARED = (  # each is some seconds of one core
    "play tactician hunter --games 25000 --scenario {}",
    "evaluate hunter battle_4v4 pistols_2v2 --games 30000",
    "league --games 5000 --scenario {}",
    "draft --budget 30000 --scenario {}",
)
SHARED_RUNS = min(RUNS, 3)
TRAINING_MINUTES = "0.2"

Rows = Iterator[list[str]]


def run(command: list[str], folder: str | None = None, **changes: str | None) -> str:
    """Its output. A variable that is changed to None is unset."""
    environment = {name: value for name, value in (os.environ | changes).items() if value is not None}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def seconds_of(command: list[str], cores: int = 1, cold: bool = False) -> float:
    with on_cores(cores), tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        run(command, folder, **{"KQ_CACHE_DIR": folder} if cold else {})
        return time.perf_counter() - started


def sharing_rows(scenario: str, cores: int) -> Rows:
    scenario = str(Path(scenario).absolute()) if Path(scenario).is_file() else scenario
    for words in SHARED:
        command = [KQ, *(word.format(scenario) for word in words.split())]
        one, every = np.median([[seconds_of(command, n) for n in (1, cores)] for _ in range(SHARED_RUNS)], axis=0)
        yield [f"`kq {words.partition(' --scenario')[0]}`", f"{one:.1f} s", f"{every:.1f} s", f"{one / every:.2f}"]


def training_rate(scenario: str, cores: int) -> float:
    """The median over stretches of one run."""
    with on_cores(cores), tempfile.TemporaryDirectory() as folder:
        options = ["--scenario", scenario, "--minutes", TRAINING_MINUTES, "--out", f"{folder}/run"]
        run([KQ, "train", *options], OMP_NUM_THREADS=None)
        history = [Point(*point) for point in json.loads(Path(folder, "run", "result.json").read_text())["history"]]
    marks = [history[at] for at in np.unique(np.linspace(0, len(history) - 1, RUNS + 1, dtype=int))]
    return float(np.median(np.diff([each.samples for each in marks]) / np.diff([each.seconds for each in marks])))


def warm_rows() -> Rows:
    for what, command in {
        "`kq --help`": [KQ, "--help"],
        "From `import kq_env` to a first step": FIRST_STEP,
        f"`kq {FIRST_PLAY}`": [KQ, *FIRST_PLAY.split()],
    }.items():
        yield [what, f"{statistics.median(seconds_of(command) for _ in range(RUNS)):.2f} s"]


def cold_rows(release: str | None) -> Rows:
    programs = [KQ, str(Path(release).absolute())] if release else [KQ]
    runs = [[seconds_of([program, *FIRST_PLAY.split()], cold=True) for program in programs] for _ in range(RUNS)]
    ours, *theirs = np.median(runs, axis=0)
    yield [f"`kq {FIRST_PLAY}`", f"{ours:.1f} s"]
    for seconds in theirs:
        yield ["The same in the other version", f"{seconds:.1f} s, of which ours is {ours / seconds:.0%}"]

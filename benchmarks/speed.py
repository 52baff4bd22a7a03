"""Measure KillQuest and its peers in one run, and print the rates and ratios. docs/speed.md has the method."""

import argparse
import functools
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

import kq_env
from kq_agents.match import score
from kq_env.scenarios import Scenario, load_scenario, scenario_from
from kq_env.scenarios.files import locate, read_toml
from rates import GAMES, PLAYS, batch_rate, parallel_rate, team_vec_rate, vector_rate
from timing import on_cores, rate

HERE = Path(__file__).parent
KQ = [str(Path(sys.executable).with_name("kq"))]
FIRST_STEP = [sys.executable, "-c", "import kq_env; b = kq_env.Batch(); b.reset(); b.step(b.sample_actions())"]
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JAX_PLATFORMS": "cpu",
    "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false",
}
PEERS = {"SMAX": "smax", "MAgent2": "magent_battle", "SB3 on MAgent2": "magent_training"}
UNTUNED: dict[str, dict[str, Any]] = {
    "1 v 1, 6 x 6": {"team_size": 1, "map": {"width": 6, "height": 6}},
    "3 v 5, 22 x 9, small rooms": {
        "teams": [{"size": 3}, {"size": 5}],
        "map": {"width": 22, "height": 9, "room_side": 3},
    },
    "7 v 7, 20 x 20, halls": {"team_size": 7, "map": {"width": 20, "height": 20, "room_side": 9, "doorways": 4}},
    "4 teams of 3, 18 x 18": {"teams": [{"size": 3}] * 4, "map": {"width": 18, "height": 18, "doors": 12}},
}
LARGEST = {"team_size": 12, "map": {"width": 32, "height": 32}}
TRAINING_MINUTES = "0.25"
LONG_RUN = 100_000_000  # living agent-steps


class Row(NamedTuple):
    what: str
    measured: str
    value: float | None  # None if its peer was not run
    unit: str

    def __str__(self) -> str:
        if self.value is None:
            return f"| {self.what} | {self.measured} | not compared: no --peers |"
        return f"| {self.what} | {self.measured} | {self.value:,.{0 if self.value >= 100 else 2}f} {self.unit} |"


def run(command: list[str], **environment: str) -> str:
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def seconds_of(command: list[str], runs: int, **environment: str) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        run(command, **environment)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def thousands(rates: list[float]) -> str:
    return " / ".join(f"{each / 1000:,.0f} k" for each in rates)


def both_plays(measure: Callable[..., float], scenario: Scenario, cores: int = 1, **options: int) -> list[float]:
    with on_cores(cores):
        return [measure(scenario, play, **options) for play in PLAYS]


def peak_bytes(scenario: Scenario, games: int) -> int:
    tracemalloc.start()
    batch = kq_env.Batch(scenario, games)
    _held = batch.reset(), batch.step(batch.sample_actions())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


class Bench:
    """Each name in `SECTIONS` is a method that yields rows. What several need is measured once."""

    def __init__(self, peers_python: str | None, scenario: str) -> None:
        self._peers_python, self.name = peers_python, scenario
        self.scenario = load_scenario(scenario)
        self.peers: dict[str, float] = {}

    @functools.cached_property
    def base(self) -> list[float]:
        return both_plays(batch_rate, self.scenario)

    def varied(self, keys: dict[str, Any]) -> Scenario:
        path = locate("scenario", self.name)
        return scenario_from(read_toml(path) | keys, self.name, path.parent)

    def against(self, peer: str, what: str, rates: list[float]) -> Row:
        if self._peers_python and peer not in self.peers:
            with on_cores(1):
                script = [self._peers_python, str(HERE / "peers" / f"{PEERS[peer]}.py")]
                self.peers[peer] = float(run(script, PYTHONPATH=str(HERE), **ONE_THREAD).split()[-1])
        ratio = min(rates) / self.peers[peer] if self._peers_python else None
        return Row(what, thousands(rates), ratio, f"x {peer}")

    def batch(self) -> Iterator[Row]:
        yield self.against("SMAX", f"`Batch`, `{self.name}`", self.base)

    def rulesets(self) -> Iterator[Row]:
        for name in ("killzone", "killsplosion", "vgq", "sskiller", "quest", "anything", "breach"):
            yield self.against("SMAX", f"`Batch`, `{name}`", both_plays(batch_rate, load_scenario(name)))

    def untuned(self) -> Iterator[Row]:
        for what, keys in UNTUNED.items():
            yield self.against("SMAX", f"`Batch`, {what}", both_plays(batch_rate, self.varied(keys)))

    def threads(self) -> Iterator[Row]:
        for games in (GAMES, 4 * GAMES):
            one, two = (both_plays(batch_rate, self.scenario, n, games=games, threads=n) for n in (1, 2))
            gain = min(np.divide(two, one))
            yield Row(f"`Batch`, two threads, {games:,} games", thousands(two), gain, "x one thread")

    def parallel(self) -> Iterator[Row]:
        yield self.against("MAgent2", "`parallel_env`", both_plays(parallel_rate, self.scenario))
        for form in ("floats", "compact"):
            rates = both_plays(parallel_rate, self.scenario, form=form)
            yield self.against("MAgent2", f"`parallel_env`, `{form}`", rates)

    def vector(self) -> Iterator[Row]:
        for what, measure in (("Gymnasium vector env", vector_rate), ("`TeamVecEnv`", team_vec_rate)):
            rates = both_plays(measure, self.scenario)
            yield Row(f"{what} against `hunter`", thousands(rates), min(rates) / min(self.base), "x `Batch`")

    def train(self) -> Iterator[Row]:
        rates = []
        for cores in (1, 2):
            with on_cores(cores), tempfile.TemporaryDirectory() as folder:
                options = ["--scenario", self.name, "--minutes", TRAINING_MINUTES, "--out", f"{folder}/run", "--json"]
                rates.append(json.loads(run([*KQ, "train", *options]))["samples_per_second"])
        yield self.against("SB3 on MAgent2", "`kq train`, one core", rates[:1])
        yield Row("`kq train`, two cores", thousands(rates[1:]), rates[1] / rates[0], "x one core")

    def games(self) -> Iterator[Row]:
        with on_cores(1):
            played = rate(lambda: score("hunter", "hunter", self.scenario, 4000).games, 0.5)
        yield Row("`hunter` against `hunter`", "", played, "games a second")

    def startup(self) -> Iterator[Row]:
        with on_cores(1), tempfile.TemporaryDirectory() as cache:
            yield Row("`kq --help`", "", seconds_of([*KQ, "--help"], 5), "s")
            yield Row("Import to first step, cold", "", seconds_of(FIRST_STEP, 1, KQ_CACHE_DIR=cache), "s")
            yield Row("Import to first step, warm", "", seconds_of(FIRST_STEP, 3, KQ_CACHE_DIR=cache), "s")

    def growth(self) -> Iterator[Row]:
        usual = peak_bytes(self.scenario, GAMES) if self.base else 0  # by then compiled, so only games are counted
        for what, scenario, games in (
            ("10 times the games", self.scenario, 10 * GAMES),
            ("32 x 32 with 24 fighters", self.varied(LARGEST), GAMES),
        ):
            rates = both_plays(batch_rate, scenario, games=games)
            yield Row(f"{what}: time", thousands(rates), max(np.divide(self.base, rates)), "x each")
            peak, seats = peak_bytes(scenario, games), games * len(scenario.agents) / GAMES / len(self.scenario.agents)
            yield Row(f"{what}: memory", f"{peak / 1e6:,.0f} MB", peak / usual / seats, "x each")

    def leak(self) -> Iterator[Row]:
        batch, living, sizes = kq_env.Batch(self.scenario), 0, []
        batch.reset()
        for until in (LONG_RUN // 100, LONG_RUN // 100 + LONG_RUN):
            while living < until:
                living += int(np.count_nonzero(batch.alive))
                batch.step(batch.sample_actions())
            sizes.append(psutil.Process().memory_info().rss / 1e6)
        yield Row(f"Memory over {LONG_RUN:,} agent-steps", "", sizes[1] - sizes[0], "MB more")


SECTIONS = "batch rulesets untuned threads parallel vector train games startup growth leak".split()  # noqa: SIM905


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has benchmarks/peers/requirements.txt")
    parser.add_argument("--scenario", default="skirmish", help="to measure in place of skirmish")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()!r}; choose from {', '.join(SECTIONS)}")
    bench = Bench(options.peers, options.scenario)
    print("| What | Agent-steps a second (random / `hunter`) | Result |\n|---|---|---|")
    for section in options.sections or SECTIONS:
        for row in getattr(bench, section)():
            print(row, flush=True)
    print("\nPeers:", "; ".join(f"{name} {thousands([each])}" for name, each in bench.peers.items()) or "not run")
    print(f"{len(os.sched_getaffinity(0))} cores, {platform.machine()}, Python {platform.python_version()}")


if __name__ == "__main__":
    main()

"""Measure KillQuest and its peers in one run, and print the tables of docs/speed.md, which has the method."""

import argparse
import functools
import os
import platform
import sys
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import commands
import features
import instruction_sets
import kq_env
from kq_env.api.forms import FORMS
from kq_env.scenarios import Scenario, load_scenario, scenario_from
from kq_env.scenarios.files import locate, read_toml
from replays import AEC, BATCH, GAMES, GYMNASIUM, PARALLEL, PLAYS, TEAM_VEC, VECTOR, batch_play, replay
from tables import print_table, thousands
from timing import RUNS, Work, on_cores, rate, rates

HERE = Path(__file__).parent
SECONDS = 0.1  # of each timed run, at the least
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "JAX_PLATFORMS": "cpu"}
PEERS = {"SMAX": "smax", "MAgent2": "magent_battle", "SB3 on MAgent2": "magent_training"}
UNTUNED: dict[str, dict[str, Any]] = {
    "1 v 1, 6 x 6": {"team_size": 1, "map": {"width": 6, "height": 6}},
    "3 v 5, 22 x 9, small rooms": {
        "teams": [{"size": 3}, {"size": 5}],
        "map": {"width": 22, "height": 9, "room_side": 3},
    },
    "7 v 7, 20 x 20, halls": {"team_size": 7, "map": {"width": 20, "height": 20, "room_side": 9, "doorways": 4}},
    "4 teams of 3, 18 x 18": {"teams": [{"size": 3}] * 4, "map": {"width": 18, "height": 18, "doors": 12}},
    "12 v 12, 32 x 32": {"team_size": 12, "map": {"width": 32, "height": 32}},
}
LONG_RUN = 10_000_000  # living agent-steps
RATES = "Agent-steps a second (random / `hunter`)"

Rows = Iterator[list[str]]


def both_plays(*makers: Any, cores: int = 1) -> list[list[float]]:
    """For each function of a kind of play that makes work, its rate in both kinds."""
    works: list[Work] = [make(play=play) for make in makers for play in PLAYS]
    with on_cores(cores):
        return np.reshape(rates(works, SECONDS), (len(makers), -1)).tolist()


def peak_bytes(scenario: Scenario, games: int) -> int:
    tracemalloc.start()
    batch = kq_env.Batch(scenario, games)
    _held = batch.reset(), batch.step(batch.sample_actions())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


class Bench:
    """Each name in `SECTIONS` is a method that prints a table. A peer is measured once, when first needed."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.name, self.scenario = options, options.scenario, load_scenario(options.scenario)
        self.peers: dict[str, float] = {}

    def against(self, peer: str, ours: float) -> str:
        if not self.options.peers:
            return "not compared: no --peers"
        if peer not in self.peers:
            flags = os.environ.get("XLA_FLAGS", "") + " --xla_cpu_multi_thread_eigen=false"
            script = [self.options.peers, str(HERE / "peers" / f"{PEERS[peer]}.py")]
            with on_cores(1):
                printed = commands.run(script, PYTHONPATH=str(HERE), XLA_FLAGS=flags.strip(), **ONE_THREAD)
            self.peers[peer] = float(printed.split()[-1])
        return f"{ours / self.peers[peer]:.2f} x {peer}"

    def _batch_rows(self, scenarios: dict[str, Scenario]) -> Rows:
        for what, scenario in scenarios.items():
            (found,) = both_plays(functools.partial(batch_play, scenario))
            yield [what, thousands(*found), self.against("SMAX", min(found))]

    def batch(self) -> None:
        named = {f"`{name}`": load_scenario(name) for name in (self.name, "killzone", "anything")}
        print_table(f"`Batch`, {instruction_sets.in_use()}", ["Scenario", RATES, "Result"], self._batch_rows(named))

    def avx512(self) -> None:
        if instruction_sets.is_limited():
            peers = ["--peers", self.options.peers] if self.options.peers else []
            command = [sys.executable, __file__, "batch", "--native", "--scenario", self.name, *peers]
            print(commands.run(command, **dict.fromkeys(instruction_sets.AVX2)), end="")

    def scenarios(self) -> None:
        path = locate("scenario", self.name)
        named = {f"`{name}`": load_scenario(name) for name in ("breach", "killsplosion", "vgq", "sskiller", "quest")}
        named |= {what: scenario_from(read_toml(path) | keys, self.name, path.parent) for what, keys in UNTUNED.items()}
        print_table("`Batch`, other battles", ["Scenario", RATES, "Result"], self._batch_rows(named))

    def single(self) -> None:
        makers = {f"{PARALLEL}, `{form}`": self._maker(PARALLEL, form=form) for form in FORMS}
        makers |= {AEC: self._maker(AEC), f"{GYMNASIUM}, against `hunter`": self._maker(GYMNASIUM)}
        found = dict(zip(makers, both_plays(*makers.values()), strict=True))
        results = {what: self.against("MAgent2", min(each)) for what, each in found.items()}
        results[AEC] = f"{min(found[AEC]) / min(found[f'{PARALLEL}, `bytes`']):.2f} x {PARALLEL}"
        rows = ([what, thousands(*each), results[what]] for what, each in found.items())
        print_table("One game", ["Interface", RATES, "Result"], rows)

    def vector(self) -> None:
        def rows() -> Rows:
            for interface in VECTOR, TEAM_VEC:
                plain, *others = both_plays(*(self._maker(interface, form=form, steps=60) for form in FORMS))
                yield [interface, thousands(*plain), *(f"{min(each) / min(plain):.2f}" for each in others)]

        heads = ["Interface", f"{RATES} in `bytes`", *(f"Share of that in `{form}`" for form in FORMS[1:])]
        print_table("Vector environments, against `hunter`", heads, rows())

    def _maker(self, interface: str, **options: Any) -> Any:
        return functools.partial(replay, interface, self.scenario, **options)

    def costs(self) -> None:
        def rows() -> Rows:
            plain, with_state = both_plays(self._maker(BATCH), self._maker(BATCH, besides=lambda batch: batch.state()))
            yield ["`Batch` with `state()` every step", f"{max(np.divide(plain, with_state)):.2f} x the time"]
            many = self._maker(BATCH, games=10 * GAMES, steps=30)
            few, many = both_plays(self._maker(BATCH, steps=30), many)
            yield [f"`Batch` with {10 * GAMES:,} games", f"{max(np.divide(few, many)):.2f} x the time for each"]
            yield ["A game's record", f"{kq_env.Batch(self.scenario, 1).engine.games.nbytes / 1e3:.0f} kB"]
            yield ["A game, with two steps' observations", f"{peak_bytes(self.scenario, GAMES) / GAMES / 1e3:.0f} kB"]
            yield [f"Growth over {LONG_RUN:,} agent-steps", f"{self._growth() / 1e6:.2f} MB"]
            yield ["An `rgb_array` frame", f"{1000 / self._frames_a_second():.2f} ms"]

        print_table("Other costs", ["What", "Result"], rows())

    def _growth(self) -> int:
        batch, living, sizes = kq_env.Batch(self.scenario), 0, []
        batch.reset()
        for until in (LONG_RUN // 20, LONG_RUN // 20 + LONG_RUN):
            while living < until:
                living += int(np.count_nonzero(batch.alive))
                batch.step(batch.sample_actions())
            sizes.append(psutil.Process().memory_info().rss)
        return sizes[1] - sizes[0]

    def _frames_a_second(self) -> float:
        """Of games that have not been drawn before."""
        batch, bot = kq_env.Batch(self.scenario, 1, opponent="hunter"), kq_env.load_bot("hunter")
        batch.reset()

        def work() -> int:
            for _ in range(50):
                batch.step(bot.act(batch.team(0)))
                batch.render()
            return 50

        with on_cores(1):
            return rate(work, 2 * SECONDS)

    def features(self) -> None:
        features.print_tables()

    def cores(self) -> None:
        count = len(os.sched_getaffinity(0))

        def rows() -> Rows:
            for what, work in {
                f"`Batch`, {GAMES} games": functools.partial(batch_play, self.scenario, "random"),
                f"`Batch`, {4 * GAMES:,} games": functools.partial(batch_play, self.scenario, "random", 4 * GAMES),
                "`Batch`, against `champion`": self._maker(BATCH, opponent="champion", steps=10),
            }.items():
                one, every = rates([work(threads=1), work(threads=count)], SECONDS)
                yield [what, f"{thousands(one)} a second", f"{thousands(every)} a second", f"{every / one:.2f}"]
            yield from commands.sharing_rows(self.name, count)

        print_table("Cores", ["What", "One core", f"{count} cores", "Gain"], rows())

    def train(self) -> None:
        count = len(os.sched_getaffinity(0))
        one, every = (commands.training_rate(self.name, cores) for cores in (1, count))
        rows = [
            ["One", thousands(one), self.against("SB3 on MAgent2", one)],
            [str(count), thousands(every), f"{every / one:.2f} x one core"],
        ]
        print_table("`kq train`", ["Cores", "Samples a second", "Result"], rows)

    def startup(self) -> None:
        print_table("Starting, with a warm cache", ["What", "Time"], commands.warm_rows())

    def cold(self) -> None:
        print_table("Starting, with an empty cache", ["What", "Time"], commands.cold_rows(self.options.release))


SECTIONS = "batch avx512 scenarios single vector costs features cores train startup cold".split()  # noqa: SIM905


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has benchmarks/peers/requirements.txt")
    parser.add_argument("--release", metavar="KQ", help="another version's `kq`, to compare the cold start with")
    parser.add_argument("--scenario", default="skirmish", help="to measure in place of skirmish")
    parser.add_argument("--native", action="store_true", help="do not limit the code to AVX2")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()!r}; choose from {', '.join(SECTIONS)}")
    if not options.native:
        instruction_sets.limit_to_avx2()
    bench = Bench(options)
    for section in options.sections or SECTIONS:
        started = time.perf_counter()
        getattr(bench, section)()
        print(f"({section}: {time.perf_counter() - started:.0f} s)", file=sys.stderr)
    machine = f"{instruction_sets.processor()}, {instruction_sets.in_use()}, Python {platform.python_version()}"
    peers = ", ".join(f"{name} {thousands(each)}" for name, each in bench.peers.items())
    print(f"\n{machine}; medians of {RUNS} runs.", f"The peers' rates: {peers}." * bool(peers))


if __name__ == "__main__":
    main()

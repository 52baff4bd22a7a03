"""How everything here is timed, ours and the peers' alike. It needs only the standard library."""

import contextlib
import os
import statistics
import time
from collections.abc import Callable, Iterator

RUNS = 3
# Processor time suits a busy machine, but says nothing about threads.
CLOCK = time.process_time if os.environ.get("KQ_BENCH_CLOCK") == "cpu" else time.perf_counter


def rate(work: Callable[[], int], seconds: float) -> float:
    """The median over a few runs of what `work` counts in a second. It is first called once untimed."""
    work()
    rates = []
    for _ in range(RUNS):
        count, started = 0, CLOCK()
        while (elapsed := CLOCK() - started) < seconds:
            count += work()
        rates.append(count / elapsed)
    return statistics.median(rates)


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Keep this thread, and the threads and processes that it starts, to the first few cores. Linux only."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)

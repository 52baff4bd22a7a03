"""How everything here is timed, ours and the peers' alike. It needs only the standard library."""

import contextlib
import os
import statistics
import time
from collections.abc import Callable, Iterator, Sequence

RUNS = int(os.environ.get("KQ_BENCH_RUNS", 5))
# Processor time suits a busy machine, but says nothing about threads.
CLOCK = time.process_time if os.environ.get("KQ_BENCH_CLOCK") == "cpu" else time.perf_counter

Work = Callable[[], int]  # it returns how much it did


def rates(works: Sequence[Work], seconds: float) -> list[float]:
    """The median over a few runs of what each work counts in a second, after one untimed call.

    Their runs take turns, so that a slow spell of the machine falls on all alike.
    """
    for work in works:
        work()
    runs = [[_one_run(work, seconds) for work in works] for _ in range(RUNS)]
    return [statistics.median(each) for each in zip(*runs, strict=True)]


def rate(work: Work, seconds: float) -> float:
    return rates([work], seconds)[0]


def _one_run(work: Work, seconds: float) -> float:
    count, started = 0, CLOCK()
    while (elapsed := CLOCK() - started) < seconds:
        count += work()
    return count / elapsed


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Keep this thread, and the threads and processes that it starts, to the first few cores. Linux only."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)

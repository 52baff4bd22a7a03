"""Share a batch of games among threads. Kernels release the GIL, so the threads really run at once."""

import functools
import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

MAX_THREADS = 256


@functools.cache
def _pool(process: int, workers: int) -> ThreadPoolExecutor:
    """One for each process, as a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(workers, thread_name_prefix="killquest")


def share_out(work: Callable[[slice], object], count: int, threads: int) -> None:
    """Call `work` on an equal slice of `count` games in each thread, the caller's included, and wait for them all."""
    if threads == 1:
        work(slice(0, count))
        return
    own, *others = itertools.starmap(slice, itertools.pairwise(count * n // threads for n in range(threads + 1)))
    pending = [_pool(os.getpid(), threads - 1).submit(work, part) for part in others]
    try:
        work(own)
    finally:
        for each in pending:
            each.result()

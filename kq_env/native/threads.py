"""Share a batch of games among threads. Kernels release the GIL, so the threads really run at once.

Each thread has its own stretch of the games, which keeps them in one core's cache. The caller is thread 0. When it has
done its own, it takes over whatever a late or slow helper has left.
"""

import functools
import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import numpy as np

from kq_env.native.memory import claim
from kq_env.native.records import Ints
from kq_env.native.rules import rule

MAX_THREADS = 256
ALONE = np.zeros(1, np.int64), 0  # a kernel's first two arguments, when it has no helpers
_TOGETHER = 4  # games that a thread takes at a time
_SPARED = 8  # games that the helpers leave to the caller, so that it finishes last and need not sleep and be woken


@rule
def next_game(taken: Ints, thread: int, index: int, count: int) -> int:
    """A thread's game after `index`, or its first after -1. It is `count` or more when there are none left."""
    threads = len(taken)
    if threads == 1 or (index + 1) % _TOGETHER != 0:
        return index + 1
    lots, spared = (count + _TOGETHER - 1) // _TOGETHER, _SPARED // _TOGETHER // (threads - 1) if thread else 0
    for stretch in range(thread, thread + 1 if thread else threads):
        first, end = lots * stretch // threads, lots * (stretch + 1) // threads
        if first + taken[stretch] + spared < end:
            lot = first + claim(taken, stretch, 1)
            if lot < end:
                return lot * _TOGETHER
    return count


class _Errand:
    """A helper's call of a kernel. A `Future` would do, but costs a twentieth of a step."""

    def __init__(self, kernel: Callable[..., None], *args: Any) -> None:
        self._kernel, self._args, self._busy = kernel, args, threading.Lock()
        self._error: Exception | None = None

    def run(self) -> None:
        if self._busy.acquire(blocking=False):
            try:
                self._kernel(*self._args)
            except Exception as error:
                self._error = error
            finally:
                self._busy.release()

    def close(self) -> Exception | None:
        """Wait for it if it has begun, and otherwise call it off."""
        self._busy.acquire()
        return self._error


def _help(errands: SimpleQueue[_Errand]) -> None:
    while True:
        errands.get().run()


@functools.cache
def _helper(process: int, thread: int) -> SimpleQueue[_Errand]:
    """Each process has its own, as a forked child has none of its parent's threads."""
    errands = SimpleQueue[_Errand]()
    threading.Thread(target=_help, args=[errands], name=f"killquest-{thread}", daemon=True).start()
    return errands


def share_out(kernel: Callable[..., None], threads: int, *args: Any) -> None:
    """Run a kernel in several threads until all its games are done. It hands its first two arguments to `next_game`."""
    if threads == 1:
        kernel(*ALONE, *args)
        return
    taken = np.zeros(threads, np.int64)
    errands = [_Errand(kernel, taken, thread, *args) for thread in range(1, threads)]
    try:
        for thread, errand in enumerate(errands, 1):
            _helper(os.getpid(), thread).put(errand)
        kernel(taken, 0, *args)
    finally:
        errors = [error for errand in errands if (error := errand.close())]
    if errors:
        raise errors[0]

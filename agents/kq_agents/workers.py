"""Share jobs among this machine's cores.

A process takes a second or two to start. So the caller sets to work at once, and a worker is given jobs only when it is
ready: a small task is over before any has started.
"""

import contextlib
import functools
import io
import logging
import math
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from multiprocessing import resource_tracker
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Self, TypeVar

from kq_agents import typed
from kq_env.api.capacity import free_memory
from kq_env.api.engine import Engine, whole_number
from kq_env.errors import KillQuestError
from kq_env.scenarios import Scenario

Job = TypeVar("Job")
Done = TypeVar("Done")

log = logging.getLogger("killquest")

MAX_CORES = 1024
DELAY, STAGGER = 0.5, 0.02  # seconds before the first worker is started, and between one and the next
_WORKER_BYTES = 400_000_000
_QUOTA = Path("/sys/fs/cgroup/cpu.max")  # a container's


def usable_cores() -> int:
    """How many cores this process is given, by its affinity and by any container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # there is no such group, or it has no limit
        allowed, period = map(int, _QUOTA.read_text().split())
        cores = min(cores, math.ceil(allowed / period))
    return min(cores, MAX_CORES)


def checked_cores(cores: int | None) -> int:
    """None is all that this process is given."""
    return usable_cores() if cores is None else whole_number("cores", cores, 1, MAX_CORES)


class _Errand(NamedTuple):
    number: int
    job: Any
    pickled: Callable[[], bytes]  # gives its function


class Workers:
    """Processes that last for a `with` block. A script that has any needs the `if __name__ == "__main__":` guard.

    Args:
        cores: How many jobs may run at once.
        scenario: A worker is ready when it has loaded this one's engine.
        here: Whether the caller does jobs too. It then also does any that a worker could not. If it does not, the
            workers start at once.
    """

    def __init__(self, cores: int, scenario: Scenario | None = None, here: bool = True) -> None:
        self._scenario, self._here, self._delay = scenario, here or cores == 1, DELAY * here
        self._count = min(cores - self._here, max(1, free_memory() // _WORKER_BYTES)) if cores > 1 else 0
        self._waiting, self._done = SimpleQueue[_Errand | None](), SimpleQueue[tuple[_Errand | None, Any]]()
        self._closed, self._starting = threading.Event(), threading.Lock()
        self._processes: list[Any] = []
        self._ready: set[int] = set()
        self._warned = False

    def __enter__(self) -> Self:
        for number in range(self._count):
            threading.Thread(target=self._tend, args=[number], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._closed.set()
        for process in self._processes:
            self._waiting.put(None)
            process.kill()
        for process in self._processes:
            process.join()

    @property
    def ready(self) -> int:
        """How many jobs could run at once now."""
        return len(self._ready) + self._here

    def map(self, function: Callable[[Job], Done], jobs: Iterable[Job]) -> list[Done]:
        """`function(job)` for each job, in order."""
        done = dict(self.finishing(function, jobs))
        return [done[index] for index in range(len(done))]

    def finishing(self, function: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[tuple[int, Done]]:
        """Each job's index and `function(job)`, as they finish. A worker unpickles `function` only once."""
        pickled = functools.cache(lambda: pickle.dumps((dict(typed.FILES), pickle.dumps(function))))
        errands = [_Errand(index, job, pickled) for index, job in enumerate(jobs)]
        for each in errands:
            self._waiting.put(each)
        for _ in errands:
            errand, outcome = self._next()
            if isinstance(outcome, Exception):
                raise outcome
            yield errand.number, outcome[0] if outcome else function(errand.job)

    def _next(self) -> tuple[_Errand, Any]:
        """An errand with its error, or its result in a list, or None if it is for the caller to do."""
        while True:
            if self._here and self._done.empty():
                with contextlib.suppress(Empty):
                    return self._waiting.get_nowait(), None  # type: ignore[return-value]
            errand, outcome = self._done.get()
            if isinstance(outcome, str):  # why a worker was lost
                if not self._here:
                    raise KillQuestError("a process died while it was playing the bot; try it on one core")
                if not self._warned:
                    log.warning("Going on with fewer cores, as a worker was lost: %s", outcome)
                self._warned, outcome = True, None
            if errand is not None:
                return errand, outcome

    def _tend(self, number: int) -> None:
        """A thread for each worker starts it, and keeps it busy."""
        self._closed.wait(self._delay + number * STAGGER)
        errand = None
        try:
            with self._starting:
                if self._closed.is_set():
                    return
                process, pipe = _start()
                self._processes.append(process)
            with pipe:
                _exchange(pipe, self._scenario)
                self._ready.add(number)
                while (errand := self._waiting.get()) is not None:
                    self._done.put((errand, _exchange(pipe, (errand.pickled(), errand.job))))
        except Exception as error:
            self._ready.discard(number)
            self._done.put((errand, "it died" if isinstance(error, EOFError) else typed.describe(error)))


def _start() -> tuple[Any, Any]:
    if hasattr(signal, "pthread_sigmask"):  # it inherits this thread's mask, so Ctrl-C cannot break into its imports
        resource_tracker.ensure_running()  # which would lift the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    context = multiprocessing.get_context("spawn")
    pipe, theirs = context.Pipe()
    with theirs:
        process = context.Process(target=_work, args=[theirs])
        process.start()
    return process, pipe


def _exchange(pipe: Any, message: Any) -> Any:
    pipe.send(message)
    return pipe.recv()


def _work(pipe: Any) -> None:
    settle_worker()
    with contextlib.suppress(EOFError, ConnectionError):  # the caller has gone
        if (scenario := pipe.recv()) is not None:
            Engine(scenario, 1).reset(0)
        pipe.send(None)
        while True:
            pickled, job = pipe.recv()
            try:
                outcome: Any = [_unpickled(pickled)(job)]
            except Exception as error:
                outcome = error
            pipe.send(outcome)


@functools.lru_cache(1)
def _unpickled(pickled: bytes) -> Any:
    files, function = pickle.loads(pickled)
    return _Unpickler(function, files).load()


class _Unpickler(pickle.Unpickler):
    """Finds the classes of a bot that was typed as `FILE.py:NAME`, which no import would."""

    def __init__(self, pickled: bytes, files: Mapping[str, Path]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._files = files

    def find_class(self, module: str, name: str) -> Any:
        if module in self._files and typed.module_of(f"{self._files[module]}:{name}").__name__ != module:
            raise KillQuestError(f"{self._files[module]} has changed since play began")
        return super().find_class(module, name)


def settle_worker() -> None:
    """What every process that plays a user's bot does first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.dup2(2, 1)  # what a bot prints must not mix with the results
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # or a bot's torch would take every core in every worker
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    parent.join()
    os._exit(1)

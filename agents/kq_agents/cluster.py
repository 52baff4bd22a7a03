"""Run jobs here, or over a Ray cluster."""

import logging
import socket
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from kq_env.errors import KillQuestError

Job = TypeVar("Job")
Done = TypeVar("Done")

RETRIES = 8  # for a job whose worker or machine is lost


def spread(function: Callable[[Job], Done], jobs: Sequence[Job], address: str | None = None) -> Iterator[Done]:
    """Yield `function(job)` for each job, as they finish. `address` is Ray's: `HOST:PORT`, `auto` or `local`."""
    if address is None or not jobs:
        yield from map(function, jobs)
        return
    _check_reachable(address)
    try:
        import ray
    except ModuleNotFoundError:
        raise KillQuestError("--ray needs Ray: install killquest with its `ray` extra") from None
    try:
        connection = ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise KillQuestError(f"Ray at {address}: {error}") from None
    with connection:
        task = ray.remote(max_retries=RETRIES)(function)
        running = [task.remote(job) for job in jobs]
        while running:
            finished, running = ray.wait(running)
            try:
                yield ray.get(finished[0])
            except ray.exceptions.RayTaskError as error:
                raise error.cause if isinstance(error.cause, KillQuestError) else error from None
            except ray.exceptions.RayError as error:
                raise KillQuestError(f"Ray at {address}: {error}") from None


def _check_reachable(address: str) -> None:
    """Ray would go on trying a mistyped address for a quarter of an hour."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if host:
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        except (OSError, ValueError, OverflowError) as error:
            raise KillQuestError(f"Ray at {address}: no cluster answers: {error}") from None

"""Run jobs over a Ray cluster."""

import contextlib
import functools
import logging
import os
import site
import socket
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from kq_env.errors import KillQuestError
from kq_env.native import cache_folder

Job = TypeVar("Job")
Done = TypeVar("Done")

log = logging.getLogger("killquest")

RETRIES = 8  # for a job whose worker or machine is lost
_HOME = "USERPROFILE" if os.name == "nt" else "HOME"


def spread(
    function: Callable[[Job], Done], jobs: Sequence[Job], address: str, most_cores: int = 1, gpu: bool = False
) -> Iterator[Done]:
    """Yield `function(job)` for each job, as they finish. `address` is Ray's: `HOST:PORT`, `auto` or `local`.

    Each job reserves a GPU if it needs one, and as many of `most_cores` as keep no other waiting: see `task_cores`.
    """
    if not jobs:
        return
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS") or address  # as Ray would; it may say `local`
    _check_reachable(address)
    try:
        import ray
    except ModuleNotFoundError:
        raise KillQuestError("--ray needs Ray: install killquest with its `ray` extra") from None
    with contextlib.ExitStack() as stack:
        try:
            if address == "local":
                stack.enter_context(local_cluster())
                function = functools.partial(_at_home, os.environ.get(_HOME), function)
            else:
                stack.enter_context(ray.init(address, logging_level=logging.ERROR))
        except (ConnectionError, ValueError) as error:
            raise KillQuestError(f"Ray at {address}: {error}") from None
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        if gpu and not any(node.get("GPU") for node in nodes):
            if address == "local":
                raise KillQuestError("Ray at local: finds no GPU on this machine")
            log.warning("Ray at %s has no GPU now. Waiting for a machine that has one to join it.", address)
        cores = _share(nodes, len(jobs), most_cores, gpu)
        task: Any = ray.remote(max_retries=RETRIES, num_cpus=cores, num_gpus=int(gpu))(lambda job: function(job))
        running = [task.remote(job) for job in jobs]
        while running:
            finished, running = ray.wait(running)
            try:
                yield ray.get(finished[0])
            except ray.exceptions.RayTaskError as error:
                raise error.cause if isinstance(error.cause, KillQuestError) else error from None
            except ray.exceptions.RayError as error:
                raise KillQuestError(f"Ray at {address}: {error}") from None


def _share(nodes: Sequence[Mapping[str, float]], jobs: int, most_cores: int, gpu: bool) -> int:
    """The most cores for each job with which as many run at once as would with one."""

    def at_once(cores: int) -> float:
        return min(jobs, sum(min(node.get("CPU", 0) // cores, node.get("GPU", 0) if gpu else jobs) for node in nodes))

    return max(cores for cores in range(1, most_cores + 1) if at_once(cores) == at_once(1)) if at_once(1) else 1


def task_cores() -> int:
    """Within a job, the cores that were reserved for it. Ray does not stop it from taking more."""
    import ray

    return int(ray.get_runtime_context().get_assigned_resources()["CPU"])  # type: ignore[no-untyped-call]


@contextlib.contextmanager
def local_cluster(**options: Any) -> Iterator[Any]:
    """Start Ray on loopback, contacting nothing else. `options` are `ray.init`'s.

    Even with usage reports off, Ray's head asks the cloud providers' metadata addresses where it is, unless it finds
    `ray_bootstrap_config.yaml` at home. The user's home is not ours to write in, so Ray is lent another.
    """
    import ray
    from ray._private import ray_constants

    with tempfile.TemporaryDirectory(prefix="kq-ray-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        private = {
            _HOME: home,
            "KQ_CACHE_DIR": os.fspath(cache_folder()),  # these two would otherwise move with the home
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this keeps it to loopback
        }
        usual, spanning = {name: os.environ.get(name) for name in private}, ray_constants.ENABLE_RAY_CLUSTER
        _set_environment(private)
        ray_constants.ENABLE_RAY_CLUSTER = False  # this process read that variable when it imported Ray
        try:
            # On finding a TPU, Ray would ask the metadata address about that too.
            connection = ray.init(
                "local", include_dashboard=False, resources={"TPU": 0}, logging_level=logging.ERROR, **options
            )
        finally:
            _set_environment(usual)
            ray_constants.ENABLE_RAY_CLUSTER = spanning
        with connection:
            yield connection


def _set_environment(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _at_home(home: str | None, function: Callable[[Job], Done], job: Job) -> Done:
    """A job may read the user's own files, so a local worker gets the real home back."""
    _set_environment({_HOME: home})
    return function(job)


def _check_reachable(address: str) -> None:
    """Ray would go on trying a mistyped address for a quarter of an hour."""
    if not address:
        raise KillQuestError("--ray needs an address: HOST:PORT, auto or local")
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if host:
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        except (OSError, ValueError, OverflowError) as error:
            raise KillQuestError(f"Ray at {address}: no cluster answers: {error}") from None

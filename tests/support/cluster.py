"""A Ray cluster on loopback that contacts nothing else."""

import contextlib
import os
import secrets
import subprocess
import sys

TOKEN = secrets.token_hex(32)  # one for all clusters, as Ray keeps the first that a process reads
HEAD = """
import sys
from kq_agents.cluster import local_cluster
with local_cluster(num_cpus=2, object_store_memory=100_000_000) as context:
    print(context.address_info["gcs_address"], flush=True)
    sys.stdin.read()
"""


def prepare_for_ray(monkeypatch):
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", TOKEN)
    monkeypatch.setenv("RAY_worker_niceness", "0")  # or on a busy machine they starve
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # keeps the process that joins it to loopback too
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))


@contextlib.contextmanager
def private_ray(folder, monkeypatch):
    """The address of a new cluster with two workers."""
    prepare_for_ray(monkeypatch)
    with subprocess.Popen(
        [sys.executable, "-c", HEAD], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as head:
        address = head.stdout.readline().strip()
        assert address, "Ray did not start: it gives up on a very busy machine"
        yield address

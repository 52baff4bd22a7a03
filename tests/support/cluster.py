"""A Ray cluster on loopback that contacts nothing else."""

import contextlib
import os
import subprocess
import sys

from kq_env.native import cache_folder

HEAD = """
import sys, ray
context = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100_000_000)
print(context.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""


def keep_ray_private(folder, monkeypatch):
    """Even with usage reports off, a head asks cloud metadata addresses where it is, unless it finds this file."""
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    monkeypatch.setenv("KQ_CACHE_DIR", str(cache_folder()))
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("RAY_AUTH_MODE", "token")  # the head leaves one in HOME
    monkeypatch.setenv("RAY_worker_niceness", "0")  # or on a busy machine they starve
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps it to loopback
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))


@contextlib.contextmanager
def private_ray(folder, monkeypatch):
    """The address of a new cluster with two workers."""
    keep_ray_private(folder, monkeypatch)
    with subprocess.Popen(
        [sys.executable, "-c", HEAD], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as head:
        address = head.stdout.readline().strip()
        assert address, "Ray did not start: it gives up on a very busy machine"
        yield address

import contextlib
import os
from pathlib import Path
from unittest import mock

import pytest

from kq_agents import cluster
from kq_agents.cluster import spread, task_cores
from kq_env.errors import KillQuestError
from kq_env.native import cache_folder
from support.cluster import prepare_for_ray


@pytest.mark.parametrize("address", ["local", "auto"])
def test_ray_starts_with_no_reason_to_contact_anything(monkeypatch, address):
    """Ray is not started. Its own code is asked what it would do, with the two ways out replaced."""
    ray = pytest.importorskip("ray")
    from ray._common.usage import usage_lib
    from ray._private import services

    asked = []
    monkeypatch.setattr(usage_lib, "get_cloud_from_metadata_requests", lambda: asked.append("metadata") or "")
    monkeypatch.setattr(services, "node_ip_address_from_perspective", lambda *_: asked.append("route"))

    def init(address, resources, **options):
        usage_lib.get_cluster_config_to_report(str(Path.home() / "ray_bootstrap_config.yaml"))
        services.get_node_ip_address()
        assert not usage_lib.usage_stats_enabled() and resources["TPU"] == 0
        raise ConnectionError("far enough")

    monkeypatch.setattr(ray, "init", init)
    monkeypatch.setenv("RAY_ADDRESS", "local")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "1")
    before = dict(os.environ)
    with pytest.raises(KillQuestError, match="far enough"):
        list(spread(abs, [1], address))
    assert asked == [] and dict(os.environ) == before


@pytest.mark.ray
def test_local_jobs_have_the_users_home_and_cache(monkeypatch):
    prepare_for_ray(monkeypatch)
    assert list(spread(lambda _: (Path.home(), cache_folder()), [1], "local")) == [(Path.home(), cache_folder())]


@pytest.mark.parametrize(
    ("nodes", "jobs", "gpu", "cores"),
    [
        ([{"CPU": 16}], 2, False, 4),
        ([{"CPU": 6}, {"CPU": 3}], 3, False, 3),
        ([{"CPU": 4}], 9, False, 1),
        ([{"CPU": 64}, {"CPU": 6, "GPU": 2}], 9, True, 3),
    ],
)
def test_a_job_reserves_its_gpu_and_the_cores_that_keep_no_other_waiting(nodes, jobs, gpu, cores, monkeypatch):
    ray = pytest.importorskip("ray")
    monkeypatch.setattr(cluster, "local_cluster", contextlib.nullcontext)
    monkeypatch.setattr(ray, "nodes", lambda: [{"Alive": True, "Resources": each} for each in nodes])
    monkeypatch.setattr(ray, "remote", remote := mock.Mock(side_effect=InterruptedError))
    with pytest.raises(InterruptedError):
        list(spread(abs, range(jobs), "local", 4, gpu))
    assert (remote.call_args.kwargs["num_cpus"], remote.call_args.kwargs["num_gpus"]) == (cores, gpu)


@pytest.mark.ray
def test_ray_grants_what_a_job_reserves(monkeypatch):
    """Ray is told of a GPU, and never looks at it."""
    prepare_for_ray(monkeypatch)
    start = cluster.local_cluster
    monkeypatch.setattr(cluster, "local_cluster", lambda: start(num_cpus=3, num_gpus=1))
    granted = spread(lambda _: (task_cores(), os.environ["CUDA_VISIBLE_DEVICES"]), [1, 2], "local", 2, gpu=True)
    assert list(granted) == [(2, "0"), (2, "0")]
    monkeypatch.setattr(cluster, "local_cluster", lambda: start(num_cpus=1, num_gpus=0))
    with pytest.raises(KillQuestError, match="finds no GPU"):
        list(spread(abs, [1], "local", gpu=True))

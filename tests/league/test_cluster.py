import os
from pathlib import Path

import pytest

from kq_agents.cluster import spread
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

import pytest
from distributed import Client, LocalCluster

from secateur.distributed.growing import sizes


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def small_nodes(monkeypatch):
    """Sets the most rows that one worker finishes, so that a small table has a crown."""

    def limit(n_rows):
        monkeypatch.setattr(sizes, "small_size", lambda *_: n_rows)

    return limit

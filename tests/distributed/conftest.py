import dask
import pytest
from distributed import Client, LocalCluster

from secateur.distributed.growing import crown, sizes


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    # Or a worker that a test kills twice may be given up for lost.
    patience = dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"})
    with patience, LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def small_nodes(monkeypatch):
    """Sets the most rows that one worker finishes, so that a small table has a crown; and checks that it had one."""
    searched, choose_test = [], crown.choose_test
    monkeypatch.setattr(crown, "choose_test", lambda *arguments: searched.append(1) or choose_test(*arguments))

    def limit(n_rows):
        monkeypatch.setattr(sizes, "small_size", lambda *_: n_rows)

    yield limit
    assert searched

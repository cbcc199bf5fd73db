import os
import signal

import numpy as np
import pandas as pd
import pytest
from distributed import wait

from secateur import CARTClassifier
from secateur.distributed import job
from secateur.distributed.growing.crown import Crown
from secateur.learning.settings import Settings
from tests.distributed.clusters import assert_same_model, fit_on_cluster, unordered
from tests.tables import mixed_table


def kill_the_fullest_worker(client):
    """One of the fixture's own. Its nanny starts another."""
    held = client.has_what()
    address = max(held, key=lambda worker: len(held[worker]))
    assert held[address]
    os.kill(client.run(os.getpid, workers=[address])[address], signal.SIGKILL)
    return address


@pytest.mark.parametrize("moment", ["between passes", "in the shuffle", "before scoring the folds"])
def test_the_tree_is_the_same_after_a_worker_is_killed(client, small_nodes, monkeypatch, moment):
    small_nodes(40)
    owner, name, n_calls = {
        "between passes": (Crown, "_settle", 6),
        "in the shuffle": (job, "finished", 1),
        "before scoring the folds": (job, "score_fold", 1),
    }[moment]
    original, calls, killed = getattr(owner, name), [], []

    def interrupted(*arguments):
        calls.append(name)
        if len(calls) == n_calls:
            if name == "finished":
                wait([bundle.subtrees for bundle in arguments[1]], return_when="FIRST_COMPLETED")
            killed.append(kill_the_fullest_worker(client))
        return original(*arguments)

    monkeypatch.setattr(owner, name, interrupted)
    X, y = mixed_table(0, 500, 2, 0.1)
    ours = fit_on_cluster(CARTClassifier(cv=3), X, y, [100, 200, 300, 400])
    client.wait_for_workers(2, timeout=120)
    assert killed[0] not in client.nthreads()
    assert_same_model(ours, CARTClassifier(cv=3).fit(X, y))


def test_a_partition_that_comes_back_in_another_order_is_an_error(client):
    table = unordered(pd.DataFrame({"x": np.arange(800), "y": np.arange(800) % 3}))
    fitting = job.ClusterJob.of(Settings(pruning=None), table[["x"]], table["y"])
    wait(fitting.folds.futures)
    kill_the_fullest_worker(client)
    with pytest.raises(ValueError, match="in another order"):
        fitting.run()
    client.wait_for_workers(2, timeout=120)

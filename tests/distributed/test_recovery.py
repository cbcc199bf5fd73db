import os
import signal

import pytest
from distributed import wait

from secateur import CARTClassifier
from secateur.distributed import job
from secateur.distributed.growing.crown import Crown
from tests.distributed.clusters import assert_same_model, fit_on_cluster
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
    client.wait_for_workers(2)
    assert killed[0] not in client.nthreads()
    assert_same_model(ours, CARTClassifier(cv=3).fit(X, y))

"""Timing, checking that two programs did the same work, and printing ratios."""

import gc
import logging
import math
import statistics
import time
import timeit
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from secateur import C45Classifier, CARTClassifier, load_example

_MAX_REPEATS = 5
_ENOUGH_SECONDS = 10
_MAX_ROUNDS, _SECONDS_A_TURN = 15, 0.05


class Result(NamedTuple):
    seconds: float
    n_leaves: int
    error: float
    """A share of mistakes, or a squared error relative to the variance."""


def compile_kernels() -> None:
    """A slow job is run only once, so it must not be the one that compiles."""
    penguins = load_example("penguins")
    for estimator in CARTClassifier, C45Classifier:
        estimator().fit(penguins.drop("species"), penguins["species"]).predict(penguins)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The median time of up to five runs, and the result. The least would favour a job that is run more often."""
    times: list[float] = []
    while len(times) < _MAX_REPEATS and sum(times) < _ENOUGH_SECONDS:
        gc.collect()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def timed_in_turns(*jobs: Callable[[], Any]) -> list[float]:
    """The median time of one call of each. They take turns, so that a slow spell of the machine falls on all alike."""
    counts = [math.ceil(_SECONDS_A_TURN / min(timeit.repeat(job, number=1, repeat=2))) for job in jobs]
    rounds: list[list[float]] = []
    while len(rounds) < _MAX_ROUNDS and (len(rounds) < 3 or sum(map(sum, rounds)) < _ENOUGH_SECONDS * len(jobs)):
        rounds.append([timeit.timeit(job, number=count) / count for job, count in zip(jobs, counts, strict=True)])
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def compare(title: str, ours: Result, peers: Mapping[str, Result], *, leaves: float, error: float) -> None:
    print(f"\n{title}\n  {'':24}{'seconds':>9}{'leaves':>10}{'error':>9}{'ratio':>9}")
    for name, result in {"secateur": ours, **peers}.items():
        ratio = "" if result is ours else f"{result.seconds / ours.seconds:8.1f}x"
        print(f"  {name:24}{result.seconds:9.3f}{result.n_leaves:10,}{result.error:9.4f}{ratio}", flush=True)
    check_same_work(ours, peers, leaves=leaves, error=error)


def check_same_work(ours: Result, peers: Mapping[str, Result], *, leaves: float, error: float) -> None:
    """Stops if our tree is smaller than a peer's by the share `leaves`, or worse by `error`."""
    for name, peer in peers.items():
        if ours.n_leaves < (1 - leaves) * peer.n_leaves or ours.error > peer.error + error:
            raise SystemExit(f"secateur did less work than {name}, so that ratio does not count.")


@contextmanager
def local_cluster(**options: Any) -> Iterator[Any]:
    """A client of two one-thread workers."""
    from distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.ERROR}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback, **options) as cluster, Client(cluster) as client:
        yield client

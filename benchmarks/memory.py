"""Peak memory beyond the table, each case in a process of its own. It reads Linux's /proc."""

import ctypes
import gc
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import polars as pl

from secateur import CARTClassifier

from . import datasets

_JOBS = {
    "one tree": {"min_samples_leaf": 7, "max_surrogates": 0, "cp": None, "pruning": None},
    "10 folds, cp 0.0001": {"min_samples_leaf": 7, "min_samples_split": 20, "cp": 0.0001},
    "10 folds, defaults": {},
}


def _resident(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0])


def in_own_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def fit_measured(tree: Any, X: Any, y: Any) -> tuple[float, int]:
    """The seconds that a fit takes, and its peak bytes beyond what was in use before."""
    tree.fit(X[:200], y[:200])  # loads the kernels
    return measured(lambda: tree.fit(X, y))


def measured(work: Callable[[], Any]) -> tuple[float, int]:
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # so that memory freed earlier cannot hide what the fit takes
    before, start = _resident("VmRSS"), time.perf_counter()
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    work()
    return time.perf_counter() - start, _resident("VmHWM") - before


def _peak(table: str, job: str) -> float:
    if table == "flights in pandas":
        X, delay = datasets.flights()
        y = delay > 15
    else:
        X, y = datasets.numbers(1_000_000)
        X = pl.DataFrame(X) if table.endswith("Polars") else X
    return fit_measured(CARTClassifier(**_JOBS[job]), X, y)[1] / (8 * X.shape[0] * X.shape[1])


def run() -> None:
    print("\nPeak memory beyond the table, in multiples of its float64 size, on every core")
    for table in "1,000,000 x 20 array", "1,000,000 x 20 in Polars", "flights in pandas":
        for job in _JOBS:
            print(f"  {table:28}{job:24}{in_own_process(_peak, table, job):5.2f}x", flush=True)

"""Peak memory beyond the table, each case in a process of its own. It reads Linux's /proc."""

import ctypes
import gc
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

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


def _peak(table: str, job: str) -> float:
    if table == "flights in pandas":
        X, delay = datasets.flights()
        y = delay > 15
    else:
        X, y = datasets.numbers(1_000_000)
        X = pl.DataFrame(X) if table.endswith("Polars") else X
    tree = CARTClassifier(**_JOBS[job])
    tree.fit(X[:200], y[:200])  # loads the kernels
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # so that memory freed earlier cannot hide what the fit takes
    before = _resident("VmRSS")
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    tree.fit(X, y)
    return (_resident("VmHWM") - before) / (8 * X.shape[0] * X.shape[1])


def run() -> None:
    print("\nPeak memory beyond the table, in multiples of its float64 size, on every core")
    for table in "1,000,000 x 20 array", "1,000,000 x 20 in Polars", "flights in pandas":
        for job in _JOBS:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                print(f"  {table:28}{job:24}{process.submit(_peak, table, job).result():5.2f}x", flush=True)

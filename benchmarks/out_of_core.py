"""Parquet tables larger than the workers' memory. The client is a process of its own, so that its peak is its own."""

import tempfile
import warnings
from pathlib import Path
from typing import Any

import dask.dataframe as dd
import numpy as np
from distributed import Client, get_task_stream

from secateur import CARTClassifier

from . import datasets
from .harness import local_cluster
from .memory import in_own_process, measured

WORKER_BYTES = 1_200_000_000
ROWS_A_FILE, N_COLUMNS = 250_000, 20
_DEPTH_10 = {"max_depth": 10, "pruning": None}
_JOBS = [*(("depth 10", _DEPTH_10, millions) for millions in (10, 20, 40)), ("defaults: ten folds", {}, 3)]
"""A name, the settings, and millions of rows."""


def _write(path: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(ROWS_A_FILE, N_COLUMNS))
    signal = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3:8].sum(axis=1) / 2
    datasets.as_frame(X, (signal + rng.normal(size=len(X)) > 0).astype(int)).to_parquet(path)


def _fit(address: str, files: list[Path], settings: dict[str, Any]) -> tuple[float, int, int]:
    warnings.filterwarnings("ignore", "To keep the grown tree")
    with Client(address):
        for some in files[:1], files:  # the first loads the kernels
            table, tree = dd.read_parquet(list(map(str, some))), CARTClassifier(**settings)
            seconds, peak = measured(lambda: tree.fit(table.drop(columns="y"), table["y"]))  # noqa: B023
    return seconds, peak, tree.cp_table_["n_leaves"][-1]


def run() -> None:
    print(f"\nTwo one-thread workers of {WORKER_BYTES / 1e9:g} GB each, and {N_COLUMNS} columns of floats")
    print(f"  {'':20}{'rows':>12}{'GB':>6}{'seconds':>9}{'client MB':>11}{'leaves':>9}{'passes':>8}{'GB sent':>9}")
    with tempfile.TemporaryDirectory() as folder:
        files: list[Path] = []
        for name, settings, millions in _JOBS:
            n_files = millions * 1_000_000 // ROWS_A_FILE
            for seed in range(len(files), n_files):
                files.append(Path(folder, f"{seed:03}.parquet"))
                _write(files[-1], seed)
            with local_cluster(memory_limit=WORKER_BYTES) as client, get_task_stream() as stream:
                workers = set(client.nthreads())
                seconds, peak, n_leaves = in_own_process(_fit, client.scheduler.address, files[:n_files], settings)
                sent = sum(client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total).values())
                if set(client.nthreads()) != workers:
                    raise SystemExit("A worker ran out of memory and was restarted.")
            passes = {
                task["key"][0] for task in stream.data if task["key"][0].startswith("count-") and task["key"][1] == 2
            }
            size = sum(file.stat().st_size for file in files[:n_files])
            print(
                f"  {name:20}{n_files * ROWS_A_FILE:12,}{size / 1e9:6.1f}{seconds:9.0f}{peak / 1e6:11.0f}{n_leaves:9,}"
                f"{len(passes):8}{sent / 1e9:9.1f}",
                flush=True,
            )

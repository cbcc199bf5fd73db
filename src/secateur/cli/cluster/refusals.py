"""What a cluster cannot do, or would ignore. All of it is refused before one is started."""

from importlib.util import find_spec
from pathlib import Path

from ...checks import check_number
from ...reading import is_parquet
from ..fitting import given_options
from ..options import Growing, MaxEnt, Pruning, Reading, flag
from .options import Cluster

_EXTRA = ("dask", "distributed", "pandas", "pyarrow")
_FOR_TEXT_CELLS = ("decimal", "date_format")
_FOR_ANY_FILE = ("na", "categorical")


def check_cluster(cluster: Cluster, data: str) -> None:
    if cluster.workers is not None and cluster.scheduler is not None:
        raise ValueError("--workers starts a cluster, and --scheduler joins one. Drop one of them.")
    check_number("--workers", cluster.workers, 1, whole=True, optional=True)
    if cluster.scheduler is not None and not cluster.scheduler.strip():
        raise ValueError("--scheduler needs an address, such as tcp://10.0.0.5:8786.")
    if not all(map(find_spec, _EXTRA)):
        raise ValueError(f'{cluster.option} needs Dask. Install it with: pip install "secateur[dask]"')
    if not is_parquet(data):
        raise ValueError(f"{cluster.option} reads only Parquet files, and {data} is not one. Convert it, or drop that.")


def check_reading(reading: Reading, *, has_types_to_match: bool) -> None:
    for name in given_options(reading):
        if name not in _FOR_ANY_FILE and not (has_types_to_match and name in _FOR_TEXT_CELLS):
            raise ValueError(f"{flag(name)} has no effect on Parquet files. Drop it.")


def check_fit(
    cluster: Cluster, growing: Growing, pruning: Pruning, reading: Reading, max_bins: int | None, report: Path | None
) -> None:
    if growing.algorithm in ("id3", "c45"):
        raise _needs_memory(
            cluster, f"--algorithm {growing.algorithm}", "Use CART, with --criterion entropy if you like"
        )
    if pruning.pruning == "error-based":
        raise _needs_memory(cluster, "--pruning error-based", "Use cost-complexity or reduced-error")
    if report is not None:
        raise _needs_memory(cluster, "--report", "Save the model with --output and draw it with secateur export")
    if growing.n_jobs is not None:
        raise ValueError("--n-jobs has no effect on a cluster, whose workers set the number of threads. Drop it.")
    check_number("--max-bins", max_bins, 2, whole=True, optional=True)
    if growing.algorithm == "maxent" and max_bins is not None:
        raise ValueError("--max-bins has a meaning only for a tree, and not with --algorithm maxent.")
    if pruning.validation is None:
        _check_folds(growing, pruning)
    if pruning.validation is None or is_parquet(pruning.validation):
        check_reading(reading, has_types_to_match=pruning.validation is not None)


def check_solver(cluster: Cluster, maxent: MaxEnt) -> None:
    if maxent.solver not in (None, "lbfgs"):
        raise _needs_memory(cluster, f"--solver {maxent.solver}", "Use lbfgs")


def _needs_memory(cluster: Cluster, what: str, remedy: str) -> ValueError:
    return ValueError(f"{what} needs the rows in memory. {remedy}, or drop {cluster.option}.")


def _check_folds(growing: Growing, pruning: Pruning) -> None:
    """In memory, these options also serve outer folds, each of which repeats the whole fit."""
    chooses_by_folds = pruning.pruning in (None, "cost-complexity") and pruning.alpha is None and pruning.cv != 0
    has_folds = chooses_by_folds and growing.algorithm == "cart"
    holds_out = growing.early_stopping or pruning.pruning == "reduced-error" or pruning.rows == "validation"
    if pruning.cv and not has_folds:
        raise ValueError(
            "--cv has no effect here, since on a cluster only --pruning cost-complexity with no --alpha makes folds. "
            "Measure the error with --validation."
        )
    if pruning.random_state is not None and not (has_folds or holds_out):
        raise ValueError("--random-state has no effect here, since there are no folds to deal. Drop it.")

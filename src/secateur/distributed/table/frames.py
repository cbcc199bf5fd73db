"""A user's Dask collections, partition by partition."""

from collections.abc import Callable
from functools import partial
from typing import Any

import dask.dataframe as dd
import numpy as np

from ...data.source import is_dask
from ..spread import Spread, started


def as_frame(X: Any) -> Any:
    if isinstance(X, dd.DataFrame):
        return X
    if getattr(X, "ndim", None) != 2:
        raise ValueError(f"X must be a Dask DataFrame or a two-dimensional Dask array, not a {type(X).__name__}.")
    return dd.from_dask_array(X)


def as_series(name: str, column: Any, X: Any) -> Any:
    """One of the columns that go with a Dask table, such as its target."""
    if not is_dask(column):
        raise ValueError(f"With a Dask table, {name} must be a Dask Series, such as table[column].")
    if isinstance(column, dd.DataFrame) and len(column.columns) == 1:
        column = column[column.columns[0]]
    if column.ndim != 1:
        raise ValueError(f"{name} must be one column, with a value for each row.")
    series = column if isinstance(column, dd.Series) else dd.from_dask_array(column)
    if series.npartitions != X.npartitions:
        raise ValueError(
            f"X has {X.npartitions:,} partitions and {name} has {series.npartitions:,}. "
            "Pass a column of the same table, as a Series."
        )
    return series


def by_partition[Other](function: Callable[..., Other], X: Any, y: Any, sample_weight: Any = None) -> Spread[Other]:
    """Call a function with each partition of X, y and the weights, if there are any, and keep the results."""
    X = as_frame(X)
    columns = [as_series("y", y, X)]
    if is_dask(sample_weight) or np.ndim(sample_weight):
        columns.append(as_series("sample_weight", sample_weight, X))
    elif sample_weight is not None:
        function = partial(function, sample_weight=sample_weight)
    # As one expression. Optimised apart, X and y could each be shuffled or fused in its own way.
    joint = dd.map_partitions(
        partial(_checked, function), X, *columns, meta=X._meta, enforce_metadata=False, align_dataframes=False
    )
    try:
        tasks = joint.to_delayed()
    except ValueError:  # Dask's optimiser fails where two sets of columns are taken after `categorize`
        tasks = joint.to_delayed(optimize_graph=False)
    return Spread(started(tasks))


def _checked[Other](function: Callable[..., Other], X: Any, *columns: Any) -> Other:
    if any(len(column) != len(X) for column in columns):
        raise ValueError(
            "A partition of X has more or fewer rows than that of y or the weights. Take all from one table."
        )
    return function(X, *columns)

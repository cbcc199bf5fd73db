"""One way to take columns from pandas, Polars, Arrow, arrays and lists."""

from functools import cached_property
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices

MAX_ROWS = 1 << 29
MAX_COLUMNS = 100_000
ALL_ROWS = slice(None)


def is_dask(X: Any) -> bool:
    return hasattr(type(X), "__dask_graph__")


def refuse_dask(X: Any) -> None:
    """NumPy would quietly fetch all of it."""
    if is_dask(X):
        raise ValueError(
            f"This needs its rows in memory, and was given a Dask {type(X).__name__}. Pass a part that fits, "
            "such as `.head(100_000)`, or all of it with `.compute()`. In `fit`, a Dask y or X_val needs a Dask X."
        )


def is_frame(X: Any) -> bool:
    return not isinstance(X, np.ndarray) and nw.dependencies.is_into_dataframe(X)


def as_array(values: Any) -> NDArray[Any]:
    """An array in which the numbers and NaNs of a list that also holds text stay numbers. Masked is missing."""
    refuse_dask(values)
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(values.astype(np.float64 if values.dtype.kind in "iuf" else object), np.nan)
    array = np.asarray(values)
    return np.array(values, object) if array.dtype.kind == "U" and isinstance(values, list | tuple) else array


class Source:
    """A user's table. If its columns have no names of text, they are called x0, x1 and so on."""

    def __init__(self, X: Any) -> None:
        self._table: nw.DataFrame[Any] | NDArray[Any] = nw.from_native(X) if is_frame(X) else as_array(X)
        if len(self._table.shape) != 2:
            raise ValueError(f"X must be a table of rows and columns, but its shape is {self._table.shape}.")
        self.n_rows, self.n_columns = self._table.shape
        if self.n_rows >= MAX_ROWS or self.n_columns > MAX_COLUMNS:
            raise ValueError(
                f"The table has {self.n_rows:,} rows and {self.n_columns:,} columns. "
                f"The limits are {MAX_ROWS - 1:,} and {MAX_COLUMNS:,}."
            )
        self._labels = [] if isinstance(self._table, np.ndarray) else self._table.columns
        self.is_named = any(isinstance(label, str) for label in self._labels)

    @property
    def names(self) -> list[str]:
        return [str(label) for label in self._labels] if self.is_named else [f"x{i}" for i in range(self.n_columns)]

    def column(self, position: int) -> nw.Series[Any] | NDArray[Any]:
        if isinstance(self._table, np.ndarray):
            return self._table[:, position]
        return self._table.get_column(self._labels[position])

    @cached_property
    def is_numeric(self) -> bool:
        table = self._table
        if isinstance(table, np.ndarray):
            return table.dtype.kind in "iuf"
        # Narwhals would translate each column's type, which for one row takes longer than all the rest.
        if table.implementation.is_pandas():
            return all(
                isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in set(table.to_native().dtypes.array)
            )
        if table.implementation.is_polars():
            return all(kind.is_float() or kind.is_integer() for kind in set(table.to_native().dtypes))
        return False

    def numbers(self, rows: slice = ALL_ROWS) -> Floats:
        """Rows of a numeric table. A whole matrix of float64 is not copied. A stretch is, to get it in the cache."""
        some = self._numeric_table if rows is ALL_ROWS else self._numeric_table[rows]
        if not isinstance(some, np.ndarray):
            return np.asarray(some.to_numpy(), np.float64)
        return some.astype(np.float64, copy=rows is not ALL_ROWS)

    @cached_property
    def _numeric_table(self) -> Any:
        """An array, or a Polars table, which would have to be copied to become one."""
        if isinstance(self._table, np.ndarray):
            return self._table
        return self._table.to_native().to_numpy() if self._table.implementation.is_pandas() else self._table.to_native()

    def take(self, rows: Indices) -> "Source":
        part = self._table[rows]
        return Source(part if isinstance(part, np.ndarray) else part.to_native())

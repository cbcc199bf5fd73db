"""One way to take columns from pandas, Polars, Arrow, arrays and lists."""

from functools import cached_property
from typing import Any

import narwhals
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


def _is_polars(X: Any) -> bool:
    return (polars := nw.dependencies.get_polars()) is not None and isinstance(X, polars.DataFrame)


def is_frame(X: Any) -> bool:
    return not isinstance(X, np.ndarray) and (_is_polars(X) or narwhals.dependencies.is_into_dataframe(X))


def _holds_numbers(polars_class: Any) -> bool:
    """Of a kind that NumPy has, which leaves out Int128 and UInt128."""
    return bool(polars_class.is_float() or polars_class.is_integer()) and not polars_class.__name__.endswith("128")


def as_array(values: Any) -> NDArray[Any]:
    """An array in which the numbers and NaNs of a list that also holds text stay numbers. Masked is missing."""
    refuse_dask(values)
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(values.astype(np.float64 if values.dtype.kind in "iuf" else object), np.nan)
    array = np.asarray(values)
    return np.array(values, object) if array.dtype.kind == "U" and isinstance(values, list | tuple) else array


class Source:
    """A user's table. If its columns have no names of text, they are called x0, x1 and so on.

    For one row, Narwhals takes longer than all the rest. So a Polars table and its numbers are not wrapped.
    """

    def __init__(self, X: Any) -> None:
        X = X.to_native() if isinstance(X, narwhals.DataFrame) else X
        self._table: Any = X if _is_polars(X) else nw.from_native(X) if is_frame(X) else as_array(X)
        """A Polars table, any other table in Narwhals' wrapping, or an array."""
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
        cells = self._table.get_column(self._labels[position])
        if isinstance(cells, nw.Series):
            return cells
        if _holds_numbers(type(cells.dtype)):
            return np.asarray(cells.to_numpy())
        return nw.from_native(cells, series_only=True)  # type: ignore[no-any-return]

    @cached_property
    def is_numeric(self) -> bool:
        table = self._table
        if isinstance(table, np.ndarray):
            return table.dtype.kind in "iuf"
        if _is_polars(table):
            return all(map(_holds_numbers, set(map(type, table.dtypes))))
        return table.implementation.is_pandas() and all(
            isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in set(table.to_native().dtypes.array)
        )

    def numbers(self, rows: slice = ALL_ROWS) -> Floats:
        """Rows of a numeric table. A whole matrix of float64 is not copied. A stretch is, to get it in the cache."""
        some = self._numeric_table if rows is ALL_ROWS else self._numeric_table[rows]
        if not isinstance(some, np.ndarray):
            return np.asarray(some.to_numpy(), np.float64)
        return some.astype(np.float64, copy=rows is not ALL_ROWS)

    @cached_property
    def _numeric_table(self) -> Any:
        """An array, or a Polars table, which would have to be copied to become one."""
        return self._table.to_native().to_numpy() if isinstance(self._table, nw.DataFrame) else self._table

    def take(self, rows: Indices) -> Source:
        return Source(self._table[rows])

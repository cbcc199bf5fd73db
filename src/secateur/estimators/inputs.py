"""scikit-learn's own checks and wording, for input that is neither a data frame nor a plain matrix."""

from typing import Any

import numpy as np
from narwhals.stable.v2.dependencies import is_into_series, is_polars_lazyframe
from sklearn.utils.validation import check_array, column_or_1d

from ..data.source import as_array, is_dask, is_frame


def checked_table(X: Any, min_rows: int = 1) -> Any:
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "iuf":
        return X
    if is_frame(X) or is_dask(X):
        return X
    if type(X) is dict or (isinstance(X, list) and X and isinstance(X[0], dict)):
        raise TypeError("X must be a table or an array. For dicts, pass polars.DataFrame(X), or a pandas DataFrame.")
    if is_polars_lazyframe(X):
        raise TypeError("X is a LazyFrame, whose rows have not been read yet. Pass X.collect().")
    if isinstance(X, list | tuple | np.ma.MaskedArray):
        X = as_array(X)
    return check_array(X, dtype=None, ensure_all_finite=False, ensure_min_samples=min_rows, input_name="X")


def checked_target(y: Any) -> Any:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    if isinstance(y, str):
        raise ValueError(f"y must be the column itself, such as table[{y!r}], and not its name.")
    if (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind != "c") or is_into_series(y) or is_dask(y):
        return y
    return column_or_1d(as_array(y), warn=True)


def checked_validation(X_val: Any, y_val: Any) -> tuple[Any, Any]:
    return None if X_val is None else checked_table(X_val), None if y_val is None else checked_target(y_val)

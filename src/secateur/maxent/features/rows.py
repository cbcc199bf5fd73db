"""The forms that X can take: a table, a sparse matrix or a list of dicts."""

from collections.abc import Iterable, Mapping
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse

from ...arrays import Floats, Indices
from ...data.parsing import is_missing
from ...data.source import Source, as_array, is_dask, is_frame
from ..design import LARGEST


def is_dicts(X: Any) -> bool:
    """An empty list counts, since it has no other form."""
    if is_dask(X) or not (isinstance(X, list | tuple) or (getattr(X, "ndim", 0) == 1 and X.dtype == object)):
        return False
    return all(isinstance(row, Mapping) for row in X)


def count_rows(X: Any) -> int:
    return len(X) if is_dicts(X) else X.shape[0] if sparse.issparse(X) else Source(X).n_rows


def take_rows(X: Any, rows: Indices) -> Any:
    if is_dicts(X):
        listed = list(X)
        return [listed[row] for row in rows]
    if sparse.issparse(X):
        return sparse.csr_array(X)[rows]
    return nw.from_native(X)[rows].to_native() if is_frame(X) else as_array(X)[rows]


def as_dicts(X: Any) -> Iterable[Mapping[Any, Any]]:
    """Columns that have no names are called x0, x1 and so on. A table's blank is None, whatever its library."""
    if is_dicts(X):
        return X  # type: ignore[no-any-return]
    if is_frame(X):
        return map(_with_none, nw.from_native(X).iter_rows(named=True))
    rows = (row.toarray()[0] for row in sparse.csr_matrix(X)) if sparse.issparse(X) else as_array(X)
    return (_with_none({f"x{i}": cell for i, cell in enumerate(row.tolist())}) for row in rows)


def _with_none(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: None if is_missing(cell) else cell for name, cell in row.items()}


def first_extreme(values: Floats) -> int | None:
    """Where, in reading order, the first value is that is infinite or too large. NaN is neither."""
    if not values.size or max(np.fmax.reduce(values, None), -np.fmin.reduce(values, None)) <= LARGEST:
        return None
    places = np.flatnonzero(np.abs(values) > LARGEST)
    return int(places[0]) if len(places) else None


def too_large(name: str, value: float) -> ValueError:
    return ValueError(
        f"{name!r} holds {value:g}, and a maximum-entropy model needs finite numbers under {LARGEST:g}. "
        "Make it missing, or change the unit."
    )

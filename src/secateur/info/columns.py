"""A user's single column, typed as a table's would be, and as symbols."""

from typing import Any, NamedTuple, Self

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices
from ..data.codes import Coded, coded
from ..data.parsing import Kind, Parsed, parse
from ..data.source import as_array

_EXACT_INTEGERS = 2**53


class Symbols(NamedTuple):
    codes: Indices
    n_codes: int
    """The codes run from 0 to below this. Some may not occur."""

    @classmethod
    def of_levels(cls, positions: Floats, n_levels: int) -> Self:
        """A missing value gets the last code."""
        return cls(np.fmin(positions, n_levels).astype(np.intp), n_levels + 1)

    @classmethod
    def of_numbers(cls, numbers: Coded) -> Self:
        return cls(numbers.codes, len(numbers.distinct) + 1)


def parse_column(values: Any, name: str, *, may_mix: bool = True) -> Parsed:
    column = _wrapped(values)
    if len(column.shape) != 1:
        held = f"has the shape {column.shape}" if column.shape else f"is a single {type(values).__name__}"
        raise ValueError(f"{name} must be a list, array or series with one value a row, but it {held}.")
    if not len(column):
        raise ValueError(f"{name} has no rows.")
    return parse(column, name, may_mix=may_mix)


def as_symbols(parsed: Parsed, values: Any) -> Symbols:
    """Each different value is a symbol, and so is "missing"."""
    if parsed.levels:
        return Symbols.of_levels(parsed.values, len(parsed.levels))
    if parsed.kind is Kind.NUMBER and (np.abs(parsed.values) >= _EXACT_INTEGERS).any():
        # Such as 64-bit keys, which float64 cannot tell apart.
        column = _wrapped(values)
        cells = column.tolist() if isinstance(column, np.ndarray) else column.to_list()
        distinct, codes = np.unique(np.where(np.isnan(parsed.values), "", list(map(str, cells))), return_inverse=True)
        return Symbols(codes, len(distinct))
    return Symbols.of_numbers(coded(parsed.values))


def _wrapped(values: Any) -> nw.Series[Any] | NDArray[Any]:
    is_series = not isinstance(values, np.ndarray) and nw.dependencies.is_into_series(values)
    return nw.from_native(values, series_only=True) if is_series else as_array(values)

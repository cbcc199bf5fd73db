"""Names for the kinds of array that the package passes around."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Records = NDArray[Any]
Record = Any
"""One element of a structured array. Writing to its fields writes to the array."""

TIE = 1e-10
"""Sums that differ by less than this share of their scale are equal, so that rounding never decides a tie."""

UNSEEN = -1.0
"""The code of a category that training never saw. A missing value is NaN."""


class Cells(NamedTuple):
    """A table of float64 in either memory order, as one type, so that each kernel compiles once."""

    flat: Floats
    row_step: int
    column_step: int

    @classmethod
    def of(cls, matrix: Floats) -> Self:
        """Wrap a matrix, without copying it unless it is strided."""
        n_rows, n_columns = matrix.shape
        by_column = matrix.flags.f_contiguous
        flat = matrix.ravel("F" if by_column else "C")
        flat.flags.writeable = False
        return cls(flat, 1, n_rows) if by_column else cls(flat, n_columns, 1)

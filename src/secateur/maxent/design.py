"""The values of the features, in the one form that every solver and every prediction works from."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from ..arrays import Floats, Indices, Ints
from .products import Lanes, add_product, add_transposed_product

LARGEST = 1e100
"""A greater value could not be squared and summed."""
_WORTH_COMPILING = 100_000
_MAX_LANES = 32
_CELLS_IN_CACHE = 1 << 15


@dataclass(frozen=True, eq=False)
class Design:
    """A matrix whose first columns are dense and whose others are sparse.

    Usually it has a line for each row, and each column makes a feature with each class. Then column 0 is the bias.
    The user's functions see the class themselves, so they have a line for each row and class, and a column each.
    """

    dense: Floats
    cells: sparse.csr_array
    n_classes: int
    is_paired: bool = True
    categories: tuple[slice, ...] = ()
    """Runs of columns in which a row has one 1 at most."""

    @classmethod
    def paired(
        cls, centred: Floats | None, cells: sparse.csr_array, n_classes: int, categories: tuple[slice, ...] = ()
    ) -> Self:
        """`centred` comes from `after_bias`. Without it, the bias is the only dense column."""
        return cls(np.ones((cells.shape[0], 1)) if centred is None else centred, cells, n_classes, True, categories)

    @property
    def n_dense(self) -> int:
        return int(self.dense.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        """That of the weights."""
        return self.n_dense + self.cells.shape[1], self.n_classes if self.is_paired else 1

    def __sizeof__(self) -> int:
        """Dask goes by this when it decides what to spill to disk."""
        return sum(array.nbytes for array in (self.dense, self.cells.data, self.cells.indices, self.cells.indptr))

    def emptied(self) -> Self:
        """The same columns, with no lines."""
        return replace(self, dense=np.empty((0, self.n_dense)), cells=sparse.csr_array((0, self.cells.shape[1])))

    def counts(self) -> Indices:
        """How many lines store a value in each column."""
        stored = np.bincount(self.cells.indices, minlength=self.cells.shape[1])
        return np.append(np.full(self.n_dense, len(self.dense)), stored)

    def scores(self, weights: Floats) -> Floats:
        """The weighted sum of the features, rows by classes, give or take an amount that a row's classes share."""
        first, rest = weights[: self.n_dense], np.ascontiguousarray(weights[self.n_dense :])
        if weights.shape[1] == 2:  # BLAS is twice as quick with one vector as with two
            scores = np.zeros((len(self.dense), 2))
            scores[:, 1] = self.dense @ (first[:, 1] - first[:, 0])
        else:
            scores = self.dense @ first
        if arguments := _for_kernel(self.cells, weights.shape[1]):
            add_product(*arguments, rest, scores)
        elif self.cells.nnz:
            scores += self.cells @ rest
        return scores.reshape(-1, self.n_classes)

    def totals(self, amounts: Floats) -> Floats:
        """The transposed matrix times `amounts`."""
        return self._joined((amounts.T @ self.dense).T, self.cells, amounts)

    def balanced_totals(self, amounts: Floats) -> Floats:
        """`totals`, for amounts that sum to 0 over each row's classes."""
        if amounts.shape[1] != 2:
            return self.totals(amounts)
        return self._joined(np.outer(amounts[:, 1].copy() @ self.dense, [-1, 1]), self.cells, amounts)

    def square_totals(self, amounts: Floats) -> Floats:
        """`totals`, of the squared values."""
        dense = sum((self.dense[lines] ** 2).T @ amounts[lines] for lines in blocks_of(self.dense))
        squares = sparse.csr_array((self.cells.data**2, self.cells.indices, self.cells.indptr), self.cells.shape)
        return self._joined(dense, squares, amounts)

    def _joined(self, dense_totals: Any, cells: sparse.csr_array, amounts: Floats) -> Floats:
        totals = np.zeros((self.shape[0], amounts.shape[1]))
        totals[: self.n_dense] = dense_totals
        if arguments := _for_kernel(cells, amounts.shape[1]):
            add_transposed_product(*arguments, np.ascontiguousarray(amounts), totals[self.n_dense :])
        elif cells.nnz:
            totals[self.n_dense :] = cells.T @ amounts
        return totals

    def matrix(self) -> sparse.csr_array:
        """All the columns as one sparse matrix."""
        return sparse.hstack([sparse.csr_array(self.dense), self.cells], format="csr")


def _for_kernel(cells: sparse.csr_array, width: int) -> tuple[Lanes, Ints, Ints, Floats] | None:
    """None where SciPy's product is as quick, or the matrix too small to repay compiling for this width."""
    if cells.nnz < _WORTH_COMPILING or not 1 < width <= _MAX_LANES:
        return None
    return (0,) * width, cells.indptr, cells.indices, cells.data


def blocks_of(dense: Floats) -> list[slice]:
    """Runs of lines that fit in the processor's cache."""
    n_lines = max(_CELLS_IN_CACHE // max(dense.shape[1], 1), 256)
    return [slice(first, first + n_lines) for first in range(0, len(dense), n_lines)]


def after_bias(numbers: Floats, centres: Floats) -> Floats:
    """A column of ones, then the numbers less their centres. That keeps a year or a date from swamping the bias."""
    dense = np.empty((len(numbers), 1 + len(centres)), order="F")
    dense[:, 0] = 1
    for lines in blocks_of(dense):
        np.subtract(numbers[lines].T, centres[:, None], out=dense[lines, 1:].T, order="C")
    return dense


def as_cells(matrix: Any) -> sparse.csr_array:
    """A copy of any matrix in the form that the kernels take. They check no index, so each is checked here."""
    cells = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    cells.check_format()
    cells.sum_duplicates()
    cells.eliminate_zeros()
    return cells

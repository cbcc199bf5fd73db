"""The values of the features, in the one form that every solver and every prediction works from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from ..arrays import Floats, Indices
from .products import add_product, add_transposed_product

LARGEST = 1e100
"""A greater value could not be squared and summed."""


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

    @cached_property
    def counts(self) -> Indices:
        """How many lines store a value in each column."""
        stored = np.bincount(self.cells.indices, minlength=self.cells.shape[1])
        return np.append(np.full(self.n_dense, len(self.dense)), stored)

    @cached_property
    def _places(self) -> tuple[Any, Any]:
        return self.cells.indptr.astype(np.uint64), self.cells.indices.astype(np.uint32)

    @cached_property
    def _squared_cells(self) -> Floats:
        return self.cells.data**2  # type: ignore[no-any-return]

    def scores(self, weights: Floats) -> Floats:
        """The weighted sum of the features, rows by classes."""
        scores = self.dense @ weights[: self.n_dense]
        if self.cells.nnz:
            add_product(*self._places, self.cells.data, np.ascontiguousarray(weights[self.n_dense :]), scores)
        return scores.reshape(-1, self.n_classes)

    def totals(self, amounts: Floats, *, squared: bool = False) -> Floats:
        """Each column's values, or their squares, summed with each column of `amounts`, which has a line a line."""
        totals = np.zeros((self.shape[0], amounts.shape[1]))
        totals[: self.n_dense] = (amounts.T @ (self.dense**2 if squared else self.dense)).T
        if self.cells.nnz:
            values = self._squared_cells if squared else self.cells.data
            add_transposed_product(*self._places, values, np.ascontiguousarray(amounts), totals[self.n_dense :])
        return totals

    def expectations(self, masses: Floats) -> Floats:
        """Each feature's total under masses on rows and classes."""
        return self.totals(masses.reshape(-1, self.shape[1]))

    def matrix(self) -> sparse.csr_array:
        """All the columns as one sparse matrix."""
        return sparse.hstack([sparse.csr_array(self.dense), self.cells], format="csr")


def after_bias(numbers: Floats, centres: Floats) -> Floats:
    """A column of ones, then the numbers less their centres. That keeps a year or a date from swamping the bias."""
    dense = np.empty((len(numbers), 1 + len(centres)), order="F" if numbers.flags.f_contiguous else "C")
    dense[:, 0] = 1
    np.subtract(numbers, centres, out=dense[:, 1:])
    return dense


def as_cells(matrix: Any) -> sparse.csr_array:
    """A copy of any matrix in the form that the kernels take. They check no index, so each is checked here."""
    cells = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    cells.check_format()
    cells.sum_duplicates()
    cells.eliminate_zeros()
    return cells

"""Impurities from counts of symbols. Only the pairs that occur are kept, so memory grows with the rows alone."""

from typing import NamedTuple, Self

import numpy as np

from ..arrays import TIE, Floats, Indices
from ..growing.criteria import impurities
from .columns import Symbols


def impurity(criterion: int, weights: Floats) -> float:
    """The Gini, or entropy in bits, of a distribution, times its weight."""
    return float(impurities(criterion, weights[None])[0])


def totals(symbols: Symbols, weights: Floats) -> Floats:
    return np.bincount(symbols.codes, weights, symbols.n_codes).astype(np.float64, copy=False)


class Pairs(NamedTuple):
    """The cells of a contingency table that are not empty, in order of x."""

    x: Indices
    y: Indices
    weights: Floats

    @classmethod
    def of(cls, x: Symbols, y: Symbols, weights: Floats) -> Self:
        cells = Symbols(x.codes * y.n_codes + y.codes, x.n_codes * y.n_codes)
        if cells.n_codes <= len(weights):  # the whole table is then small, and filling it needs no sorting
            found = np.arange(cells.n_codes)
        else:
            found, codes = np.unique(cells.codes, return_inverse=True)
            cells = Symbols(codes, len(found))
        sums = totals(cells, weights)
        return cls(*np.divmod(found[sums > 0], y.n_codes), sums[sums > 0])

    def without(self, x: int) -> Pairs:
        kept = self.x != x
        return Pairs(self.x[kept], self.y[kept], self.weights[kept])

    def impurity_within(self, criterion: int) -> float:
        """The sum, over the values of x, of the weight times the impurity of y."""
        starts = np.flatnonzero(np.diff(self.x, prepend=-1))
        widths = np.diff(starts, append=len(self.x))
        # Impurity ignores which class is which, so the values of x that have equally many make a full matrix.
        matrices = (self.weights[starts[widths == width, None] + np.arange(width)] for width in np.unique(widths))
        return float(sum(impurities(criterion, matrix).sum() for matrix in matrices))

    def gain(self, criterion: int) -> float:
        """The impurity of y that x removes, times the weight."""
        whole = impurity(criterion, np.bincount(self.y, self.weights).astype(np.float64))
        gain = whole - self.impurity_within(criterion)
        return gain if gain > TIE * whole else 0.0

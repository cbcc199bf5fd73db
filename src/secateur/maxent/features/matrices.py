"""Features that come as a sparse matrix: the user's own, or the rows' shares in a tree's rules."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from ...data.source import Source
from ..design import Design, as_cells
from .rows import first_extreme, is_dicts, too_large
from .terms import BIAS, Term


@dataclass(frozen=True, eq=False)
class MatrixFeatures:
    n_columns: int
    centres = np.empty(0)

    @cached_property
    def terms(self) -> list[Term]:
        return [BIAS, *(Term(f"x{i}", "number") for i in range(self.n_columns))]

    def design(self, X: Any, n_classes: int) -> Design:
        if not sparse.issparse(X) and (is_dicts(X) or not Source(X).is_numeric):
            raise ValueError("The model was trained on a sparse matrix, so X must be a matrix of numbers.")
        cells = as_cells(X if sparse.issparse(X) else Source(X).numbers())
        if cells.shape[1] != self.n_columns:
            raise ValueError(
                f"X has {cells.shape[1]} features, but the model is expecting {self.n_columns} features as input."
            )
        if np.isnan(cells.data).any():
            raise ValueError("X holds NaN, which has no meaning in a sparse matrix. Only a table can have blanks.")
        if (place := first_extreme(cells.data)) is not None:
            raise too_large(f"x{cells.indices[place]}", cells.data[place])
        return Design.paired(None, cells, n_classes)


@dataclass(frozen=True, eq=False)
class RuleFeatures:
    rules: Any
    """A sequence whose `memberships(X)` gives each row's share in each rule."""
    centres = np.empty(0)

    @cached_property
    def terms(self) -> list[Term]:
        return [BIAS, *(Term(str(rule), "rule") for rule in self.rules)]

    def design(self, X: Any, n_classes: int) -> Design:
        if sparse.issparse(X) or is_dicts(X):
            raise ValueError("A tree's rules need X to be a table like the one that the tree was grown on.")
        return MatrixFeatures(len(self.rules)).design(self.rules.memberships(X), n_classes)

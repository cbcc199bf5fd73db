"""A fitted tree with all that it takes to use, prune, show and save it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells, Floats, Indices
from ..checks import check_number
from ..data.schema import Schema
from ..data.source import Source
from ..pruning.pruners import CostComplexity
from ..pruning.sequence import Sequence
from ..tree.tree import Tree
from .settings import Settings


@dataclass(frozen=True, eq=False)
class TreeModel:
    settings: Settings
    schema: Schema
    target_name: str
    classes: NDArray[Any] | None
    tree: Tree
    sequence: Sequence
    n_folds: int
    """How many folds validated the sequence: 0 if validation rows did, or nothing."""

    @cached_property
    def counts_are_rows(self) -> bool:
        """No weights or priors set a class's share apart from its count."""
        nodes = self.tree.nodes
        return bool((nodes["weight"] == nodes["n_rows"]).all() and (self.tree.outcome.risk_factors == 1).all())

    @property
    def importances(self) -> Floats:
        return self.tree.importances(len(self.schema.columns))

    def apply(self, X: Any) -> Indices:
        matrix = self.schema.encode(Source(X), self.tree.columns_used)
        return self.tree.ends(Cells.of(matrix), np.arange(len(matrix)))

    def estimates(self, X: Any) -> Floats:
        return self.tree.estimates.take(self.apply(X), axis=0)

    def predict(self, X: Any) -> NDArray[Any]:
        answers = self.tree.answers[self.apply(X)]
        return answers if self.classes is None else self.classes[answers]

    def prune(self, *, cp: float | None = None, alpha: float | None = None, n_leaves: int | None = None) -> Self:
        """The model with another row's tree. Its settings then name that row, so that a refit finds it again."""
        if [cp, alpha, n_leaves].count(None) != 2:
            raise ValueError("Say where to prune with exactly one of cp, alpha and n_leaves.")
        check_number("cp", cp, 0, optional=True)
        check_number("alpha", alpha, 0, optional=True)
        check_number("n_leaves", n_leaves, 1, whole=True, optional=True)
        if n_leaves is not None:
            row = self.sequence.row_within(n_leaves)
        else:
            row = self.sequence.row_at("alpha" if cp is None else "cp", cp or alpha or 0)
        pruner = CostComplexity(risk=self.sequence.risk, alpha=float(self.sequence.table["alpha"][row]))
        return replace(self, settings=replace(self.settings, pruning=pruner), tree=self.sequence.tree(row))

"""A fitted tree with all that it takes to use, prune, show and save it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices
from ..checks import check_number
from ..data.schema import Schema
from ..data.source import ALL_ROWS, Source
from ..pruning.pruners import CostComplexity
from ..pruning.sequence import Sequence
from ..tree import predicting
from ..tree.tree import Tree
from ..workers import Workers, thread_count
from .settings import Settings

_CELLS_A_BATCH = 200_000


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
    def class_counts(self) -> Floats:
        """Each node's rows, or `sample_weight`, in each class: as in the table, before class weights and priors."""
        return self.tree.outcome.as_counted(self.tree.values)

    @cached_property
    def is_reweighted(self) -> bool:
        """Class weights or priors make the probabilities differ from the shares in the table."""
        outcome = self.tree.outcome
        return bool(outcome.n_classes and np.ptp(outcome.weight_factors * outcome.risk_factors) > 1e-9)

    @cached_property
    def has_row_weights(self) -> bool:
        weights = self.tree.nodes["weight"] if self.classes is None else self.class_counts.sum(axis=1)
        whole = slice(1 if self.tree.is_multiway else None)  # below a multiway root, rows can be fractions
        return not np.allclose(weights[whole], self.tree.nodes["n_rows"][whole], 1e-9)

    @cached_property
    def row(self) -> int | None:
        """The row of the cp table whose tree is the model's. A pruner other than cost-complexity may leave none."""
        row = self.sequence.row_within(self.tree.n_leaves)
        tree = self.sequence.tree(row)
        has_same_shape = np.array_equal(tree.nodes["n_children"], self.tree.nodes["n_children"])
        return row if has_same_shape and np.allclose(tree.values, self.tree.values) else None

    @property
    def importances(self) -> Floats:
        return self.tree.importances(len(self.schema.columns))

    def encode(self, X: Any) -> Floats:
        return self.schema.encode(Source(X), self.tree.columns_used)

    def apply(self, X: Any) -> Indices:
        return self._by_batch(predicting.leaves, X)

    def estimates(self, X: Any) -> Floats:
        return self._by_batch(predicting.estimates, X)

    def predict(self, X: Any) -> NDArray[Any]:
        answers = self._by_batch(predicting.answers, X)
        return answers if self.classes is None else self.classes.take(answers)

    def _by_batch(self, answer: Callable[[Tree, Floats], NDArray[Any]], X: Any) -> NDArray[Any]:
        """A batch is still in the cache after it is converted, and threads can share the batches."""
        source, tree = Source(X), self.tree
        encoded, size = self.schema.encoder(source, tree.columns_used), max(_CELLS_A_BATCH // source.n_columns, 1024)
        if source.n_rows <= size:
            return answer(tree, encoded(ALL_ROWS))
        batches = [slice(first, first + size) for first in range(0, source.n_rows, size)]
        workers = Workers(thread_count(self.settings.n_jobs, source.n_rows))
        return np.concatenate(workers.map(lambda rows: answer(tree, encoded(rows)), batches))

    def prune(self, *, cp: float | None = None, alpha: float | None = None, n_leaves: int | None = None) -> Self:
        """The model with another row's tree. Its settings then name an alpha that gives that row."""
        if [cp, alpha, n_leaves].count(None) != 2:
            raise ValueError("Say where to prune with exactly one of cp, alpha and n_leaves.")
        check_number("cp", cp, 0, optional=True)
        check_number("alpha", alpha, 0, optional=True)
        check_number("n_leaves", n_leaves, 1, whole=True, optional=True)
        if n_leaves is not None:
            row = self.sequence.row_within(n_leaves)
        else:
            row = self.sequence.row_at("alpha" if cp is None else "cp", cp or alpha or 0)
        pruner = CostComplexity(risk=self.sequence.risk, alpha=self.sequence.typical_alpha(row))
        return replace(self, settings=replace(self.settings, pruning=pruner), tree=self.sequence.tree(row))

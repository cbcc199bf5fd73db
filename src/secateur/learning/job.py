"""Fitting a tree to a table in memory."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from ..arrays import Flags, Records
from ..data.target import target_name
from ..growing.grower import Progress
from ..growing.sample import Sample
from ..parts import Whole
from ..pruning.error_based import prune_by_errors
from ..pruning.pruners import ErrorBased
from ..pruning.sequence import Sequence
from ..pruning.validation import FoldScore, HeldOut, cross_validated, score_fold
from ..pruning.verdicts import Verdicts
from ..tree.tree import Tree
from ..workers import Workers, thread_count
from .fitting import Fitting, Grown
from .folds import Fold, hold_out, plan_folds
from .presets import criterion_of, grow, grower_for
from .settings import Settings
from .training import Training
from .validation_rows import validation_rows

_MAX_LARGE_TREES_AT_ONCE = 3
"""Each tree being grown has its own sorted lists. Further threads share the work within the trees."""
_LARGE = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Job(Fitting):
    data: Training
    validation: Whole[HeldOut] | None
    folds: list[Callable[[], Fold]]
    workers: Workers

    @classmethod
    def of(
        cls,
        settings: Settings,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        X_val: Any = None,
        y_val: Any = None,
        progress: Progress = lambda share: None,
    ) -> Self:
        settings.check()
        data = Training.of(settings, X, y, sample_weight)
        validation = validation_rows(data, X_val, y_val)
        needs_folds = settings.needs_folds and validation is None
        if validation is None and settings.needs_validation_rows:
            data, validation = hold_out(data, settings)
        folds = plan_folds(settings.cv, data, X, y, settings.random_state) if needs_folds else []
        return cls(
            settings=settings,
            data=data,
            target_name=target_name(y),
            validation=validation,
            n_folds=len(folds),
            progress=progress,
            folds=folds,
            workers=Workers(thread_count(settings.n_jobs, data.matrix.size * (1 + len(folds)))),
        )

    @property
    def held_out(self) -> HeldOut | None:
        return self.validation.part if self.validation else None

    def _pruned(self, tree: Tree) -> tuple[Tree, Verdicts | Records | None]:
        """Error-based pruning sends the training rows down the tree again, so it is done only in memory."""
        pruner = self.settings.pruner
        if not isinstance(pruner, ErrorBased):
            return super()._pruned(tree)
        rows = self.data.cells, self.data.target, self.data.weights
        return prune_by_errors(
            tree, criterion_of(self.settings), *rows, pruner.confidence, bool(pruner.subtree_raising)
        )

    def _sequence(self, risk: str) -> tuple[Grown, Sequence]:
        table = Sample.of_table(self.data.matrix, self.data.weights, self.workers)
        if not self.folds:
            return self._main(risk, table, self.workers)
        # On its own, so that no thread is left idle while an eleventh tree grows.
        grown, sequence = self._main(risk, table.reweighted(self.data.weights), self.workers)
        is_large = self.data.matrix.size > _LARGE
        trees = self.workers.limited_to(_MAX_LARGE_TREES_AT_ONCE if is_large else len(self.folds))
        within = self.workers.limited_to(-(-self.workers.count // trees.count) if is_large else 1)
        scores = trees.map(partial(self._score_fold, risk, table, workers=within), self.folds)
        return grown, cross_validated(sequence, scores)

    def _main(self, risk: str, sample: Sample, workers: Workers) -> tuple[Grown, Sequence]:
        grown = self._grow(risk, sample, np.ones(len(self.data.schema.columns), np.bool_), workers)
        return grown, Sequence.of(grown.tree, risk, self.settings.cp)

    def _score_fold(self, risk: str, table: Sample, make_fold: Callable[[], Fold], workers: Workers) -> FoldScore:
        weights, rows = make_fold()
        sample = table.reweighted(weights)
        del weights
        # Validation rows for early stopping may lack any column.
        tree = self._grow(risk, sample, table.columns_with_holes() | self.settings.early_stopping, workers).tree
        del sample
        return score_fold(tree, risk, Whole(self.data.gathered(rows)))

    def _grow(self, risk: str, sample: Sample, may_be_missing: Flags, workers: Workers) -> Grown:
        min_risk = self._min_risk(risk, float(sample.weights.sum()))
        grower = grower_for(self.settings, self.data, sample, may_be_missing, min_risk)
        share = 1 / (1 + self.n_folds)
        tree = grow(grower, self.data, sample, self._leaves_to_grow, workers, lambda done: self.progress(done * share))
        return self._stopped(tree, risk)

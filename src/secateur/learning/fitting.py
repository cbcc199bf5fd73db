"""Fitting a tree: grow, apply cp, validate, prune."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Flags
from ..data.target import target_name
from ..growing.grower import Progress
from ..growing.sample import Sample
from ..pruning.pruners import CostComplexity
from ..pruning.sequence import Sequence
from ..pruning.validation import FoldScore, HeldOut, cross_validated, score_fold, validated_on
from ..tree.tree import Tree
from ..workers import Workers, thread_count
from .folds import Fold, plan_folds
from .model import TreeModel
from .presets import grow, grower_for
from .settings import Settings
from .training import Training

_MAX_LARGE_TREES_AT_ONCE = 3
"""Each tree being grown has its own sorted lists. Further threads share the work within the trees."""
_LARGE = 2_000_000


def fit_tree(
    settings: Settings,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    X_val: Any = None,
    y_val: Any = None,
    progress: Progress = lambda share: None,
) -> TreeModel:
    """`progress` is told of a total of 1, or of 2 if a rare outcome calls for a second round."""
    settings.check()
    data = Training.of(settings, X, y, sample_weight)
    held_out = data.validation_rows(X_val, y_val)
    pruner = settings.pruner if isinstance(settings.pruner, CostComplexity) else None
    needs_folds = pruner is not None and pruner.alpha is None and held_out is None
    folds = plan_folds(settings.cv, data, X, y, settings.random_state) if needs_folds else []
    workers = Workers(thread_count(settings.n_jobs, data.matrix.size * (1 + len(folds))))
    job = _Job(settings, data, held_out, folds, workers, progress)

    sequence = job.sequence("impurity" if pruner and pruner.risk == "impurity" else "error")
    tree = sequence.grown
    if pruner:
        row = _chosen_row(sequence, pruner)
        may_be_rare = data.classes is not None and settings.loss_matrix is None and "xerror" in sequence.table
        if row == 0 and pruner.risk == "auto" and pruner.alpha is None and may_be_rare:
            by_impurity = job.sequence("impurity")
            if row := _chosen_row(by_impurity, pruner):
                sequence = by_impurity
        tree = sequence.tree(row)
    return TreeModel(settings, data.schema, target_name(y), data.classes, tree, sequence, len(folds))


def _chosen_row(sequence: Sequence, pruner: CostComplexity) -> int:
    if pruner.alpha is not None:
        return sequence.row_at("alpha", pruner.alpha)
    return sequence.selected_row(pruner.select) if "xerror" in sequence.table else 0


@dataclass(frozen=True)
class _Job:
    settings: Settings
    data: Training
    held_out: HeldOut | None
    folds: list[Callable[[], Fold]]
    workers: Workers
    progress: Progress

    def sequence(self, risk: str) -> Sequence:
        """Grow the tree and its folds, and validate its sequence by whatever there is to validate it by."""
        if not self.folds:
            sequence = self._main_sequence(risk, self._sorted(), self.workers)
            return sequence if self.held_out is None else validated_on(sequence, self.held_out)
        is_large = self.data.matrix.size > _LARGE
        trees = self.workers.limited_to(_MAX_LARGE_TREES_AT_ONCE if is_large else 1 + len(self.folds))
        within = self.workers.limited_to(-(-self.workers.count // trees.count) if is_large else 1)
        table = self._sorted()
        tasks: list[Callable[[], Any]] = [
            lambda: self._main_sequence(risk, table.reweighted(self.data.weights), within)
        ]
        tasks += [partial(self._score_fold, risk, table, fold, within) for fold in self.folds]
        sequence, *scores = trees.map(lambda task: task(), tasks)
        return cross_validated(sequence, scores)

    def _sorted(self) -> Sample:
        return Sample.of_table(self.data.matrix, self.data.weights, self.workers)

    def _main_sequence(self, risk: str, sample: Sample, workers: Workers) -> Sequence:
        any_column = np.ones(len(self.data.schema.columns), np.bool_)
        return Sequence.of(self._grow(risk, sample, any_column, workers), risk, self.settings.cp)

    def _score_fold(self, risk: str, table: Sample, make_fold: Callable[[], Fold], workers: Workers) -> FoldScore:
        weights, rows = make_fold()
        tree = self._grow(risk, table.reweighted(weights), table.columns_with_holes(), workers)
        return score_fold(tree, risk, self.data.held_out(rows))

    def _grow(self, risk: str, sample: Sample, may_be_missing: Flags, workers: Workers) -> Tree:
        settings, data = self.settings, self.data
        min_risk = -1.0
        if settings.cp and risk == "error" and settings.max_leaf_nodes is None:
            min_risk = float(settings.cp * data.root_risk * sample.weights.sum() / data.weights.sum())
        grower = grower_for(settings, data, sample, may_be_missing, min_risk)
        share = 1 / (1 + len(self.folds))
        return grow(grower, data, sample, settings.max_leaf_nodes, workers, lambda done: self.progress(done * share))

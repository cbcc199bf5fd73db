"""Fitting a tree: grow, stop early, apply cp, validate, prune."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from ..arrays import Flags, Records
from ..data.target import target_name
from ..growing.best_first import best_splits
from ..growing.grower import Progress
from ..growing.sample import Sample
from ..pruning import verdicts
from ..pruning.error_based import prune_by_errors
from ..pruning.pruners import CostComplexity, EntropyPenalty, ErrorBased, ReducedError
from ..pruning.sequence import Sequence
from ..pruning.validation import FoldScore, HeldOut, cross_validated, score_fold, validated_on
from ..pruning.verdicts import Verdicts
from ..tree.records import OUT_OF_LEAVES
from ..tree.tree import Tree
from ..workers import Workers, thread_count
from .folds import Fold, hold_out, plan_folds
from .model import TreeModel
from .presets import criterion_of, grow, grower_for
from .settings import Settings
from .training import Training

_MAX_LARGE_TREES_AT_ONCE = 3
"""Each tree being grown has its own sorted lists. Further threads share the work within the trees."""
_LARGE = 2_000_000


class Grown(NamedTuple):
    """A tree before `cp`, and the verdicts that made it so."""

    tree: Tree
    early_stopping: Verdicts | None
    collapse: Verdicts | None


class Fitted(NamedTuple):
    """A model, and the working behind it."""

    model: TreeModel
    grown: Grown
    pruning: Verdicts | Records | None
    """Those on `model.sequence.grown`. Error-based pruning gives its decisions, and cost-complexity nothing."""


@dataclass(frozen=True)
class Job:
    settings: Settings
    data: Training
    target_name: str
    held_out: HeldOut | None
    folds: list[Callable[[], Fold]]
    workers: Workers
    progress: Progress
    """Is told of a total of 1, or of 2 if a rare outcome calls for a second round."""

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
        data, pruner = Training.of(settings, X, y, sample_weight), settings.pruner
        held_out = data.validation_rows(X_val, y_val)
        needs_folds = isinstance(pruner, CostComplexity) and pruner.alpha is None and held_out is None
        if held_out is None and settings.needs_validation_rows:
            data, held_out = hold_out(data, settings)
        folds = plan_folds(settings.cv, data, X, y, settings.random_state) if needs_folds else []
        workers = Workers(thread_count(settings.n_jobs, data.matrix.size * (1 + len(folds))))
        return cls(settings, data, target_name(y), held_out, folds, workers, progress)

    def run(self) -> Fitted:
        settings, data, pruner = self.settings, self.data, self.settings.pruner
        working = None
        if isinstance(pruner, CostComplexity):
            grown, sequence, row = self._by_cost_complexity(pruner)
            tree = sequence.tree(row)
        else:
            grown, sequence = self._sequence("error")
            tree, working = self._pruned(sequence.grown)
        model = TreeModel(settings, data.schema, self.target_name, data.classes, tree, sequence, len(self.folds))
        return Fitted(model, grown, working)

    def _pruned(self, tree: Tree) -> tuple[Tree, Verdicts | Records | None]:
        data = self.data
        match self.settings.pruner:
            case ErrorBased(confidence, raising):
                criterion = criterion_of(self.settings)
                return prune_by_errors(
                    tree, criterion, data.cells, data.target, data.weights, confidence, bool(raising)
                )
            case EntropyPenalty(alpha, rows):
                found = verdicts.penalise_entropy(tree, alpha, self.held_out if rows == "validation" else None)
            case ReducedError(ties) if self.held_out:
                found = verdicts.reduce_error(tree, self.held_out, keep_ties=ties == "keep")
            case _:
                return tree, None
        return found.pruned(), found

    def _by_cost_complexity(self, pruner: CostComplexity) -> tuple[Grown, Sequence, int]:
        def choose(risk: str) -> tuple[Grown, Sequence, int]:
            grown, sequence = self._sequence(risk)
            if pruner.alpha is not None:
                return grown, sequence, sequence.row_at("alpha", pruner.alpha)
            return grown, sequence, sequence.selected_row(pruner.select) if "xerror" in sequence.table else 0

        chosen = choose("impurity" if pruner.risk == "impurity" else "error")
        is_free = pruner.risk == "auto" and pruner.alpha is None and self.settings.loss_matrix is None
        if chosen[2] == 0 and is_free and self.data.classes is not None:
            by_impurity = choose("impurity")
            return by_impurity if by_impurity[2] else chosen
        return chosen

    def _sequence(self, risk: str) -> tuple[Grown, Sequence]:
        """Grow the tree and its folds, and validate its sequence by whatever there is to validate it by."""
        table = Sample.of_table(self.data.matrix, self.data.weights, self.workers)
        if not self.folds:
            grown, sequence = self._main(risk, table, self.workers)
            return grown, sequence if self.held_out is None else validated_on(sequence, self.held_out)
        is_large = self.data.matrix.size > _LARGE
        trees = self.workers.limited_to(_MAX_LARGE_TREES_AT_ONCE if is_large else 1 + len(self.folds))
        within = self.workers.limited_to(-(-self.workers.count // trees.count) if is_large else 1)
        score = partial(self._score_fold, risk, table, workers=within)
        if is_large:  # on its own, so that no thread is left idle while an eleventh tree grows
            grown, sequence = self._main(risk, table.reweighted(self.data.weights), self.workers)
            scores = trees.map(score, self.folds)
        else:
            tasks: list[Callable[[], Any]] = [lambda: self._main(risk, table.reweighted(self.data.weights), within)]
            (grown, sequence), *scores = trees.map(lambda task: task(), tasks + [partial(score, f) for f in self.folds])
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
        return score_fold(tree, risk, self.data.gathered(rows))

    def _grow(self, risk: str, sample: Sample, may_be_missing: Flags, workers: Workers) -> Grown:
        settings, data, max_leaves = self.settings, self.data, self.settings.max_leaf_nodes
        min_risk = -1.0
        if settings.cp and risk == "error" and max_leaves is None:
            min_risk = float(settings.cp * data.root_risk * sample.weights.sum() / data.weights.sum())
        grower = grower_for(settings, data, sample, may_be_missing, min_risk)
        share = 1 / (1 + len(self.folds))
        # A split that early stopping refuses must not use up a leaf, so then the leaves are counted afterwards.
        limit = None if settings.early_stopping else max_leaves
        tree = grow(grower, data, sample, limit, workers, lambda done: self.progress(done * share))
        early = collapsed = None
        if settings.early_stopping and self.held_out:
            early = verdicts.stop_early(tree, self.held_out)
            tree = early.pruned()
            if max_leaves is not None:
                tree, _ = tree.cut(best_splits(tree.nodes, max_leaves), OUT_OF_LEAVES)
        if settings.algorithm == "c45" and settings.cp is not None and risk == "error":
            collapsed = verdicts.collapse(tree)
            tree = collapsed.pruned()
        return Grown(tree, early, collapsed)

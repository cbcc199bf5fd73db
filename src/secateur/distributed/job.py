"""Fitting a tree to a table on a cluster."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from ..arrays import Cells, Floats, Indices, Ints
from ..data.source import is_dask
from ..data.target import target_name
from ..growing.grower import Grower, Progress
from ..learning.fitting import Fitting, Grown
from ..learning.folds import deal, seed_of
from ..learning.presets import binary_rules, limits_for, problem_of
from ..learning.settings import Settings
from ..learning.summary import Summary
from ..learning.validation_rows import are_given, class_emphasis, encode_rows, reweighted, validation_rows
from ..parts import Parts
from ..pruning.pruners import ErrorBased
from ..pruning.sequence import Sequence, node_risks
from ..pruning.validation import HeldOut, cross_validated, score_fold
from ..tree.tree import Tree
from .growing import sizes
from .growing.bins import Bins, Block, bin_table
from .growing.crown import Crown
from .growing.finishing import Bundle, Recipe, finished, start_finishing
from .growing.histograms import NO_FOLD
from .growing.passes import grow_crowns
from .spread import Spread, current_client
from .table.encoding import Targets, encode
from .table.frames import by_partition
from .table.partitions import Partitions, held_out

_TREES_AT_ONCE = 2
"""Each holds a copy of the table. The second keeps the workers busy while the client sees to the first."""


@dataclass(frozen=True, kw_only=True)
class ClusterJob(Fitting):
    table: Partitions
    folds: Spread[Ints]
    """Each row's fold."""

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
        _check(settings)
        table = Partitions.of(encode(X, y, sample_weight, settings), settings)
        validation = _validation_rows(table.summary, X_val, y_val)
        needs_folds = settings.needs_folds and validation is None
        if validation is None and settings.needs_validation_rows:
            table, validation = table.hold_out(settings, seed_of(settings.random_state))
        n_folds = min(int(settings.cv), table.n_rows) if needs_folds and table.n_rows > 1 else 0
        max_leaves = sizes.max_leaves(table.summary.outcome.n_classes)
        bounded = sizes.bounded(settings, table.n_rows, max_leaves)
        notice = (
            f"To keep the grown tree within {max_leaves:,} leaves, each has at least {bounded.min_samples_leaf:,} rows."
        )
        return cls(
            settings=bounded,
            data=table.summary,
            target_name=target_name(y),
            validation=validation,
            n_folds=n_folds,
            progress=progress,
            table=table,
            folds=table.places.map(partial(_folds_of, n_folds, seed_of(settings.random_state))),
            notice=None if bounded is settings else notice,
        )

    @cached_property
    def _small_size(self) -> int:
        return sizes.small_size(self.table.n_rows, len(self.data.schema.columns), int(self.settings.max_bins))

    @cached_property
    def _binned(self) -> tuple[Bins, Spread[Block]]:
        max_bins, n_levels = int(self.settings.max_bins), self.data.schema.n_levels
        if self.table.n_rows <= self._small_size:  # the roots are only summed up
            max_bins, n_levels = 1, 0 * n_levels
        return bin_table(self.table, self.folds, n_levels, max_bins)

    def _sequence(self, risk: str) -> tuple[Grown, Sequence]:
        trees, rows = self._trees(risk), self.table.rows
        grown = self._stopped(next(trees), risk)
        sequence = Sequence.of(grown.tree, risk, self.settings.cp)
        # All are asked for at once, so that a partition is read once for them all.
        left_out = [
            rows.matrices.map(partial(_rows_of, fold), rows.targets, self.folds) for fold in range(self.n_folds)
        ]
        scores = [score_fold(self._stopped(tree, risk).tree, risk, left_out.pop(0)) for tree in trees]
        return grown, cross_validated(sequence, scores) if scores else sequence

    def _trees(self, risk: str) -> Iterator[Tree]:
        """The tree of all rows, then the folds'. Their crowns grow together, and they are finished in turn."""
        crowns, max_leaves = [self._crown(risk, fold) for fold in range(NO_FOLD, self.n_folds)], self._leaves_to_grow
        grow_crowns(crowns, *self._binned, max_leaves)
        recipes = [Recipe(crown.grower, max_leaves, risk, self._price(risk, crown, crowns[0])) for crown in crowns]
        under_way: list[list[Bundle]] = []
        while crowns:
            for crown in crowns[len(under_way) : _TREES_AT_ONCE]:
                under_way.append(start_finishing(crown, recipes.pop(0), self.table.rows, self.folds))
            yield finished(crowns.pop(0), under_way.pop(0), max_leaves)

    def _crown(self, risk: str, fold: int) -> Crown:
        bins, _ = self._binned
        # Later rows may lack any column, and so may validation rows for early stopping.
        rules = binary_rules(self.settings, bins.may_be_missing | (fold == NO_FOLD or self.settings.early_stopping))
        problem = problem_of(self.data, Cells.of(np.empty((0, 0))), np.empty(0))
        grower = Grower(problem, limits_for(self.settings, -1.0), rules, self.data.outcome)
        crown = Crown(grower, rules, bins, fold, self._small_size, partial(self._min_risk, risk), self.progress)
        crown.plant(self.table.mean, work=1 / (1 + self.n_folds))
        return crown

    def _price(self, risk: str, crown: Crown, main: Crown) -> float | None:
        """What `cp` will charge for a split, where it is safe to apply that before the tree is whole."""
        settings = self.settings
        if settings.cp is None or settings.max_leaf_nodes is not None or settings.early_stopping:
            return None
        return float(settings.cp * node_risks(main.tree, risk)[0] * crown.tree.nodes["weight"][0] / self.data.weight)


def _check(settings: Settings) -> None:
    settings.check()
    if settings.algorithm != "cart":
        raise ValueError(
            "ID3 and C4.5 need their rows in memory. On a Dask table use CART (CARTClassifier, with "
            'criterion="entropy" if you like), or fit to `X.compute()`.'
        )
    if isinstance(settings.pruner, ErrorBased):
        raise ValueError("pruning error-based needs its rows in memory. On a Dask table, use another pruner.")
    if not isinstance(settings.cv, int | np.integer):
        raise ValueError("cv must be a number of folds on a Dask table. For a split of your own, pass X_val and y_val.")
    current_client()


def _validation_rows(data: Summary, X_val: Any, y_val: Any) -> Parts[HeldOut] | None:
    if not (are_given(X_val, y_val) and is_dask(X_val)):
        return validation_rows(data, X_val, y_val)
    rows = by_partition(partial(encode_rows, data), X_val, y_val)
    return rows.map(partial(reweighted, class_emphasis(data, rows)))


def _folds_of(n_folds: int, seed: int, places: Indices) -> Ints:
    return deal(places, n_folds, seed).astype(np.int32) if n_folds else np.zeros(len(places), np.int32)


def _rows_of(fold: int, matrix: Floats, targets: Targets, folds: Ints) -> HeldOut:
    return held_out(matrix, targets, folds == fold)

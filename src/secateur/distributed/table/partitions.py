"""An encoded table on the cluster, summed up, with each row's place in the whole."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from ...arrays import Cells, Flags, Floats, Indices
from ...data.target import class_totals
from ...learning.folds import check_held_out, set_aside, stratified_places
from ...learning.settings import Settings
from ...learning.summary import Summary, outcome_of
from ...pruning.validation import HeldOut
from ..spread import Spread
from .encoding import Encoded, Targets

_MAX_ROWS_IN_ALL = (1 << 31) - 1


class _Census(NamedTuple):
    """Of one partition. Regression has one class."""

    counts: Indices
    weights: Floats
    mean: float
    squares: float


@dataclass(frozen=True)
class Partitions:
    rows: Encoded
    summary: Summary
    mean: float
    """In regression, the target's."""
    counts: Indices
    """The rows of each class in each partition."""
    places: Spread[Indices]
    """Each row's place when the whole table is listed class by class. Its fold follows from that."""

    @classmethod
    def of(cls, rows: Encoded, settings: Settings) -> Self:
        n_classes = 0 if rows.classes is None else len(rows.classes)
        counts, weights, means, squares = map(
            np.array, zip(*rows.targets.each(partial(_census, n_classes)), strict=True)
        )
        if counts.sum() > _MAX_ROWS_IN_ALL:
            raise ValueError(f"The table has {counts.sum():,} rows, and the limit is {_MAX_ROWS_IN_ALL:,}.")
        mean = float(np.average(means, weights=weights.sum(axis=1)))
        in_all = float(squares.sum() + weights.sum(axis=1) @ (means - mean) ** 2)
        outcome = outcome_of(settings, rows.classes, weights.sum(axis=0), rows.factors)
        summary = Summary(rows.schema, rows.classes, outcome, weights.sum(axis=0), in_all)
        firsts = (counts.T.cumsum().reshape(counts.T.shape) - counts.T).T
        return cls(rows, summary, mean, counts, rows.targets.map(partial(_places, n_classes), list(firsts)))

    @property
    def n_rows(self) -> int:
        return int(self.counts.sum())

    def hold_out(self, settings: Settings, seed: int) -> tuple[Self, Spread[HeldOut]]:
        """As `folds.hold_out`."""
        rows = self.rows
        is_held = self.places.map(partial(set_aside, self.counts.sum(axis=0), settings.validation_fraction, seed))
        check_held_out(int(is_held.total(np.count_nonzero)))
        rest = replace(
            rows, matrices=rows.matrices.map(_other_rows, is_held), targets=rows.targets.map(_other_targets, is_held)
        )
        return self.of(rest, settings), rows.matrices.map(held_out, rows.targets, is_held)


def _census(n_classes: int, targets: Targets) -> _Census:
    values, weights = targets
    if n_classes:
        return _Census(
            np.bincount(values.astype(np.intp), None, n_classes), class_totals(values, weights, n_classes), 0, 0
        )
    mean = float(np.average(values, weights=weights)) if len(values) else 0.0
    return _Census(np.array([len(values)]), np.array([weights.sum()]), mean, float(weights @ (values - mean) ** 2))


def _places(n_classes: int, targets: Targets, firsts: Indices) -> Indices:
    """`firsts` has the place of the partition's first row in each class."""
    labels = targets.values.astype(np.intp) if n_classes else np.zeros(len(targets.values), np.intp)
    counts = np.bincount(labels, None, len(firsts))
    shifts: Indices = firsts - (counts.cumsum() - counts)
    return stratified_places(targets.values if n_classes else None, len(labels)) + shifts[labels]


def _other_rows(matrix: Floats, is_held: Flags) -> Floats:
    return np.asfortranarray(matrix[~is_held])


def _other_targets(targets: Targets, is_held: Flags) -> Targets:
    return Targets(targets.values[~is_held], targets.weights[~is_held])


def held_out(matrix: Floats, targets: Targets, is_held: Flags) -> HeldOut:
    rows = np.flatnonzero(is_held)
    return HeldOut(Cells.of(matrix[rows]), targets.values[rows], targets.weights[rows], np.arange(len(rows)))

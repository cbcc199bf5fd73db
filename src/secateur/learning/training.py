"""The arguments of `fit`, checked and encoded."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells, Floats, Indices
from ..data.schema import Schema, learn_schema
from ..data.source import Source
from ..data.target import (
    as_numbers,
    check_weights,
    class_factors,
    class_totals,
    learn_classes,
    parse_target,
    parse_weights,
    weighed,
)
from ..pruning.validation import HeldOut
from .settings import Settings
from .summary import Summary, outcome_of


@dataclass(frozen=True, eq=False)
class Training(Summary):
    """The rows whose weight is not 0."""

    matrix: Floats
    target: Floats
    weights: Floats
    given_rows: Indices | None
    """Where these rows are in the user's table, if some are gone."""

    @classmethod
    def of(cls, settings: Settings, X: Any, y: Any, sample_weight: Any) -> Self:
        source = Source(X)
        if not source.n_rows or not source.n_columns:
            raise ValueError(f"The table has no {'columns' if source.n_rows else 'rows'} to learn from.")
        parsed, weights = parse_target(y, source.n_rows), parse_weights(sample_weight, source.n_rows)
        classes = given_rows = None
        factors = np.empty(0)
        if settings.task == "regression":
            target = as_numbers(parsed)
        else:
            classes, target = learn_classes(parsed, weights > 0, y)
            factors = np.ones(len(classes))
            if settings.class_weight is not None:
                factors = class_factors(settings.class_weight, classes, class_totals(target, weights, len(classes)))
                weights = weighed(weights, target, factors)
                check_weights(weights.max())
        if not weights.all():
            given_rows = np.flatnonzero(weights)
            source, target, weights = source.take(given_rows), target[given_rows], weights[given_rows]
        if settings.algorithm == "c45" and weights.sum() < 2:  # such as boosting's, which would allow no split
            weights = weights / weights.mean()
        schema, matrix = learn_schema(source, settings.categorical_features)
        if not matrix.flags.forc:
            matrix = np.ascontiguousarray(matrix)
        return cls._summed_up(settings, schema, classes, factors, matrix, target, weights, given_rows)

    def take(self, rows: Indices, settings: Settings) -> Self:
        given_rows = rows if self.given_rows is None else self.given_rows[rows]
        taken = self.matrix[rows], self.target[rows], self.weights[rows], given_rows
        return self._summed_up(settings, self.schema, self.classes, self.outcome.weight_factors, *taken)

    @classmethod
    def _summed_up(
        cls,
        settings: Settings,
        schema: Schema,
        classes: NDArray[Any] | None,
        factors: Floats,
        matrix: Floats,
        target: Floats,
        weights: Floats,
        given_rows: Indices | None,
    ) -> Self:
        if classes is None:
            totals = np.array([weights.sum()])
            squares = float((weights * (target - np.average(target, weights=weights)) ** 2).sum())
        else:
            totals, squares = class_totals(target, weights, len(classes)), 0.0
        outcome = outcome_of(settings, classes, totals, factors)
        return cls(schema, classes, outcome, totals, squares, matrix, target, weights, given_rows)

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self.matrix)

    def held_out(self, rows: Indices) -> HeldOut:
        return HeldOut(self.cells, self.target, self.weights, rows)

    def gathered(self, rows: Indices) -> HeldOut:
        """The same as `held_out`, but copied close together, which makes sending them down a tree quicker."""
        return HeldOut(Cells.of(self.matrix[rows]), self.target[rows], self.weights[rows], np.arange(len(rows)))

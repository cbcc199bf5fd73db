"""The arguments of `fit`, checked and encoded."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells, Floats, Indices
from ..data.schema import Schema, learn_schema
from ..data.source import Source
from ..data.target import as_numbers, class_factors, class_positions, learn_classes, parse_target, parse_weights
from ..growing.tally import least_risk
from ..pruning.validation import HeldOut
from ..tree.outcome import Outcome
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Training:
    """The rows whose weight is not 0."""

    schema: Schema
    classes: NDArray[Any] | None
    matrix: Floats
    target: Floats
    weights: Floats
    outcome: Outcome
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
                totals = np.bincount(target.astype(np.intp), weights)[: len(classes)].astype(np.float64)
                factors = class_factors(settings.class_weight, classes, totals)
                weights = parse_weights(weights * np.append(factors, 0)[target.astype(np.intp)], source.n_rows)
        if not weights.all():
            given_rows = np.flatnonzero(weights)
            source, target, weights = source.take(given_rows), target[given_rows], weights[given_rows]
        if settings.algorithm == "c45" and weights.sum() < 2:  # such as boosting's, which would allow no split
            weights = weights / weights.mean()
        schema, matrix = learn_schema(source, settings.categorical_features)
        if not matrix.flags.forc:
            matrix = np.ascontiguousarray(matrix)
        return cls(
            schema, classes, matrix, target, weights, _outcome(settings, classes, target, weights, factors), given_rows
        )

    def take(self, rows: Indices, settings: Settings) -> Self:
        target, weights = self.target[rows], self.weights[rows]
        return replace(
            self,
            matrix=self.matrix[rows],
            target=target,
            weights=weights,
            outcome=_outcome(settings, self.classes, target, weights, self.outcome.weight_factors),
            given_rows=rows if self.given_rows is None else self.given_rows[rows],
        )

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self.matrix)

    @cached_property
    def root_risk(self) -> float:
        if self.classes is None:
            return float((self.weights * (self.target - np.average(self.target, weights=self.weights)) ** 2).sum())
        class_weights = np.bincount(self.target.astype(np.intp), self.weights, len(self.classes)).astype(np.float64)
        return least_risk(class_weights, self.outcome.risk_factors, self.outcome.loss)

    def held_out(self, rows: Indices) -> HeldOut:
        return HeldOut(self.cells, self.target, self.weights, rows)

    def gathered(self, rows: Indices) -> HeldOut:
        """The same as `held_out`, but copied close together, which makes sending them down a tree quicker."""
        return HeldOut(Cells.of(self.matrix[rows]), self.target[rows], self.weights[rows], np.arange(len(rows)))

    def validation_rows(self, X_val: Any, y_val: Any) -> HeldOut | None:
        if X_val is None and y_val is None:
            return None
        if X_val is None or y_val is None:
            raise ValueError("Validation rows need both X_val and y_val.")
        source = Source(X_val)
        if not source.n_rows:
            raise ValueError("There are no validation rows.")
        parsed = parse_target(y_val, source.n_rows)
        target = as_numbers(parsed) if self.classes is None else class_positions(parsed, self.classes)
        if self.classes is not None and (target == len(self.classes)).all():
            raise ValueError(f"No validation row has one of the training classes, {self.classes.tolist()}.")
        weights = np.ones(len(target))
        if self.classes is not None:
            weights = np.append(self.outcome.weight_factors, 1.0)[target.astype(np.intp)]
        if (self.outcome.risk_factors != 1).any():
            weights = weights * self._as_in_training(target.astype(np.intp), weights)
        if not weights.any():
            raise ValueError("class_weight gives every validation row a weight of zero.")
        return HeldOut(Cells.of(self.schema.encode(source)), target, weights, np.arange(source.n_rows))

    def _as_in_training(self, labels: Indices, weights: Floats) -> Floats:
        """Factors that give validation rows the training rows' class shares, from which the priors' factors start."""
        n_slots = self.outcome.n_classes + 1
        here = np.bincount(labels, weights, n_slots) / (weights.sum() or 1)
        there = np.bincount(self.target.astype(np.intp), self.weights, n_slots) / self.weights.sum()
        return np.divide(there, here, out=np.ones(n_slots), where=here * there > 0).take(labels)  # type: ignore[no-any-return]


def _outcome(
    settings: Settings, classes: NDArray[Any] | None, target: Floats, weights: Floats, factors: Floats
) -> Outcome:
    if classes is None:
        return Outcome.numeric()
    n = len(classes)
    priors = _per_class("priors", settings.priors, (n,), classes)
    if priors is not None and (priors.min() <= 0 or abs(priors.sum() - 1) > 0.01 + 1e-9):
        raise ValueError(f"priors must be above 0 and add up to 1, but they are {priors.tolist()}.")
    loss = _per_class("loss_matrix", settings.loss_matrix, (n, n), classes)
    if loss is not None and (loss.min() < 0 or loss.diagonal().any() or (n > 1 and not loss.any(axis=1).all())):
        raise ValueError("loss_matrix needs zeros on its diagonal, no negative loss, and some loss in every row.")
    class_weights = np.bincount(target.astype(np.intp), weights, n).astype(np.float64)
    return Outcome.of_classes(
        class_weights, factors, None if priors is None else priors / priors.sum(), loss if n > 1 else None
    )


def _per_class(name: str, given: Any, shape: tuple[int, ...], classes: NDArray[Any]) -> Floats | None:
    if given is None:
        return None
    try:
        values = np.array(given, np.float64, order="C")
    except (TypeError, ValueError):
        values = np.empty(0)
    if values.shape != shape or not np.isfinite(values).all():
        size = " by ".join(map(str, shape))
        raise ValueError(f"{name} must be {size} numbers, in the order of the classes {classes.tolist()}.")
    return values

"""The function that every solver minimises, and when a solver may stop."""

from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from ...arrays import Floats, Indices
from ...parts import Parts, Whole
from ..design import Design
from .rows import Census, Rows, census_of
from .softmax import curvature_change
from .spreads import gap_units


class Point(NamedTuple):
    """Weights, and what follows from them. The loss and the objective are means over the rows."""

    weights: Floats
    loss: float
    objective: float
    gradient: Floats
    """The model's expectation of each feature, less the empirical one, plus the penalty's pull."""
    drift: float
    """The share of the curvature that has changed since an earlier point, if `Problem.at` was given one."""
    kept: Floats | None
    """The probabilities, if the rows are in memory. Otherwise a part works out its own again."""

    def probabilities(self, rows: Rows) -> Floats:
        return rows.judged(self.weights)[1] if self.kept is None else self.kept


class Problem:
    """`layout` is a design with the parts' columns and no lines. `size` is the weight of all the rows."""

    def __init__(self, parts: Parts[Rows], layout: Design, size: float, l2: float) -> None:
        self.parts, self.layout, self.size = parts, layout, size
        self.whole: Rows | None = parts.part if isinstance(parts, Whole) else None
        self.penalty = np.full((layout.shape[0], 1), l2 / size)
        self.penalty[: int(layout.is_paired)] = 0
        self.census = Census(*parts.total(census_of))
        self.spreads = gap_units(parts, self.census, self.penalty)

    @classmethod
    def in_memory(cls, design: Design, labels: Indices, row_weights: Floats, l2: float) -> Self:
        size = float(row_weights.sum())
        return cls(Whole(Rows(design, labels, row_weights / size)), design.emptied(), size, l2)

    def start(self) -> Point:
        """The best point at which only the biases are not 0."""
        weights = np.zeros(self.layout.shape)
        if self.layout.is_paired:
            logs = np.log(self.census.class_shares)
            weights[0] = logs - logs.mean()
        return self.at(weights)

    def at(self, weights: Floats, since: Point | None = None) -> Point:
        """One pass over the rows."""
        loss, gradient, (moved, curvature), kept = self.parts.total(
            partial(_sums_at, weights, since, self.whole is not None)
        )
        pull, drift = self.penalty * weights, moved / curvature if curvature else np.inf
        objective = loss + float(np.vdot(pull, weights)) / 2
        return Point(weights, loss, objective, gradient + pull, drift, kept[0] if kept else None)

    def entropy(self, point: Point) -> float:
        """The model's H(Y|X) in bits. Since log P is linear in the weights, it follows from the gradient."""
        nats = point.loss - np.vdot(point.weights, point.gradient - self.penalty * point.weights)
        return max(float(nats / np.log(2)), 0.0)

    def gap(self, point: Point) -> float:
        """How far the worst constraint is from being met, in units of its feature's spread."""
        return float(np.abs(point.gradient / self.spreads).max())

    def levelled(self, weights: Floats) -> Floats:
        """Smaller weights with the same probabilities: they sum to 0 over the classes, and over a category's levels."""
        if not self.layout.is_paired:
            return weights
        weights = weights.copy()
        weights -= weights.mean(axis=1, keepdims=True)
        for levels in self._full_categories:
            common = weights[levels].mean(axis=0)
            weights[levels] -= common
            weights[0] += common
        return weights

    @cached_property
    def _full_categories(self) -> list[Indices]:
        """The levels met in training, for each category that no row lacks. Together they repeat the bias."""
        counts, n_rows = self.census.counts, self.census.n_rows
        return [
            run.start + np.flatnonzero(counts[run]) for run in self.layout.categories if counts[run].sum() == n_rows
        ]


def _sums_at(weights: Floats, since: Point | None, keeps: bool, rows: Rows) -> tuple[Any, ...]:
    loss, probabilities, residuals = rows.judged(weights)
    gradient = rows.design.balanced_totals(residuals.reshape(-1, weights.shape[1]))
    change = (0.0, 1.0) if since is None else curvature_change(since.probabilities(rows), probabilities, rows.shares)
    return loss, gradient, change, (probabilities,) if keeps else ()


class Course:
    """The log-likelihood, objective and gap at each iteration of a solver."""

    def __init__(self, problem: Problem, tol: float, max_iter: int) -> None:
        self._problem, self._tol, self._max_iter = problem, tol, max_iter
        self.steps: list[tuple[float, float, float]] = []
        self.reach(problem.start())

    def reach(self, point: Point) -> None:
        self.point, size = point, self._problem.size
        self.steps.append((-size * point.loss, -size * point.objective, self._problem.gap(point)))

    @property
    def gap(self) -> float:
        return self.steps[-1][2]

    @property
    def is_over(self) -> bool:
        return self.gap <= self._tol or len(self.steps) > self._max_iter

"""The function that every solver minimises, and when a solver may stop."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Indices
from ...jit import at, kernel
from ..design import Design

_CONSTANT = 1e-12
"""A variance under this share of the mean square is rounding."""
_FAINT = 1e-6
"""A feature whose variance is under this share of its penalty cannot move a probability."""


class Point(NamedTuple):
    """Weights, and what follows from them. The loss and the objective are means over the rows."""

    weights: Floats
    probabilities: Floats
    loss: float
    objective: float
    gradient: Floats
    """The model's expectation of each feature, less the empirical one, plus the penalty's pull."""


class Problem:
    def __init__(self, design: Design, labels: Indices, row_weights: Floats, l2: float) -> None:
        self.design, self.labels = design, labels
        self.size = float(row_weights.sum())
        self.shares = row_weights / self.size
        self.penalty = np.full((design.shape[0], 1), l2 / self.size)
        self.penalty[: int(design.is_paired)] = 0
        lines_a_row = design.n_classes // design.shape[1]
        self.line_shares = np.repeat(self.shares / lines_a_row, lines_a_row)[:, None]
        self.means = design.totals(self.line_shares)
        self.mean_squares = design.totals(self.line_shares, squared=True)
        variances = self.mean_squares - self.means**2
        variances = np.where(variances > _CONSTANT * self.mean_squares, variances, self.mean_squares)
        self.spreads = np.sqrt(np.maximum(np.where(variances > 0, variances, 1), _FAINT * self.penalty))

    def start(self) -> Point:
        """The best point at which only the biases are not 0."""
        weights = np.zeros(self.design.shape)
        if self.design.is_paired:
            logs = np.log(np.bincount(self.labels, self.shares, self.design.n_classes))
            weights[0] = logs - logs.mean()
        return self.at(weights)

    def at(self, weights: Floats) -> Point:
        scores = self.design.scores(weights)
        residuals = np.empty_like(scores)
        loss = _softmax_loss(scores, self.labels, self.shares, residuals)
        pull, gradient = self.penalty * weights, self.design.expectations(residuals)
        gradient += pull
        return Point(weights, scores, loss, loss + float(np.vdot(pull, weights)) / 2, gradient)

    def gap(self, point: Point) -> float:
        """How far the worst constraint is from being met, in units of its feature's spread."""
        return float(np.abs(point.gradient / self.spreads).max())

    def levelled(self, weights: Floats) -> Floats:
        """Smaller weights with the same probabilities: they sum to 0 over the classes, and over a category's levels."""
        if not self.design.is_paired:
            return weights
        weights = weights.copy()
        weights -= weights.mean(axis=1, keepdims=True)
        for levels in self.design.categories:
            seen = self.means[levels] > 0
            if self.design.cells.shape[0] == self.design.counts[levels].sum():  # no row lacks a level
                common = weights[levels].sum(axis=0, where=seen) / seen.sum()
                weights[levels] -= common * seen
                weights[0] += common
        return weights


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
    def is_over(self) -> bool:
        return self.steps[-1][2] <= self._tol or len(self.steps) > self._max_iter


@kernel
def _softmax_loss(scores: Floats, labels: Indices, shares: Floats, residuals: Floats) -> float:
    """Turns the scores into probabilities, and fills in the loss's derivative by each score."""
    loss, n_classes = 0.0, scores.shape[1]
    for row in range(len(scores)):
        label, top = at(labels[row]), scores[row, 0]
        for k in range(1, n_classes):
            top = max(top, scores[row, k])
        shortfall, total = top - scores[row, label], 0.0
        for k in range(n_classes):
            scores[row, k] = math.exp(scores[row, k] - top)
            total += scores[row, k]
        loss += shares[row] * (shortfall + math.log(total))
        inverse = 1 / total
        for k in range(n_classes):
            scores[row, k] *= inverse
            residuals[row, k] = shares[row] * scores[row, k]
        residuals[row, label] -= shares[row]
    return loss

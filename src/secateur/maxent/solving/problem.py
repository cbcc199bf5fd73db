"""The function that every solver minimises, and when a solver may stop."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Indices
from ..design import Design
from .softmax import softmax_loss
from .spreads import gap_units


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
        self.mean_squares = design.square_totals(self.line_shares)
        self.spreads = gap_units(design, self.means[:, 0], self.mean_squares[:, 0], self.penalty[:, 0])[:, None]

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
        loss = softmax_loss(scores, scores.ravel(), self.labels, self.shares, residuals)
        pull, gradient = self.penalty * weights, self.design.balanced_totals(residuals.reshape(-1, weights.shape[1]))
        gradient += pull
        return Point(weights, scores, loss, loss + float(np.vdot(pull, weights)) / 2, gradient)

    def empirical(self) -> Floats:
        """Each feature's mean over the rows, with their true classes."""
        masses = np.zeros((len(self.labels), self.design.n_classes))
        masses[np.arange(len(masses)), self.labels] = self.shares
        return self.design.totals(masses.reshape(-1, self.design.shape[1]))

    def entropy(self, point: Point) -> float:
        """The model's H(Y|X) in bits. Since log P is linear in the weights, it follows from the gradient."""
        nats = point.loss - np.vdot(point.weights, point.gradient - self.penalty * point.weights)
        return max(float(nats / np.log(2)), 0.0)

    def gap(self, point: Point) -> float:
        """How far the worst constraint is from being met, in units of its feature's spread."""
        return float(np.abs(point.gradient / self.spreads).max())

    def levelled(self, weights: Floats) -> Floats:
        """Smaller weights with the same probabilities: they sum to 0 over the classes, and over a category's levels."""
        if not self.design.is_paired:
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
        counts, n_rows = self.design.counts, len(self.labels)
        return [
            run.start + np.flatnonzero(counts[run]) for run in self.design.categories if counts[run].sum() == n_rows
        ]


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

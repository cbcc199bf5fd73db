"""Coordinates in which the objective is nearly a round bowl, so that L-BFGS needs few steps.

Each is a linear map `step`, from coordinates to a change of the weights, and its transpose `slope`.
"""

from typing import Protocol

import numpy as np
from scipy import linalg, sparse

from ...arrays import Floats, Indices
from ..design import blocks_of
from .problem import Point, Problem

_MAX_JOINT = 512
"""How many columns have their correlations undone."""
_MAX_STORED = 1 << 22
_MAX_PAIRS = 64
"""Beyond this many products for each sparse cell, finding the correlations costs more than it saves."""
_RIDGE = 1e-10
_DAMPING = 0.3
"""Words overlap, so that most directions curve less than each word does alone. Found by trial."""


class Coordinates(Protocol):
    def step(self, position: Floats) -> Floats: ...

    def slope(self, gradient: Floats) -> Floats: ...


def coordinates_at(problem: Problem, point: Point) -> Coordinates:
    return _Paired(problem, point) if problem.design.is_paired else _Unpaired(problem, point)


def curvatures(problem: Problem, point: Point) -> Floats:
    """The loss's second derivative by each row's score for each class, while the scores keep their sum."""
    curvature = 1 - point.probabilities
    curvature *= point.probabilities
    curvature *= problem.shares[:, None] / (1 - 1 / problem.design.n_classes)
    return curvature


def _whitener(hessian: Floats, scale: Floats) -> Floats:
    """T such that T' H T = I. `scale` is the diagonal's order of size, and sets the ridge that a singular H needs."""
    unit, ridge = 1 / np.sqrt(scale), _RIDGE
    while True:
        try:
            lower = np.linalg.cholesky(hessian * unit * unit[:, None] + ridge * np.eye(len(unit)))
        except np.linalg.LinAlgError:  # rounding has made it less than singular
            ridge *= 100
        else:
            return unit[:, None] * linalg.lapack.dtrtri(lower, lower=True)[0].T  # type: ignore[no-any-return]


class _Paired:
    """Columns are of three sorts.

    The commonest are *joint*: their matrix of second derivatives is inverted, which takes out the flat directions
    among the bias, the numbers and the categories. The *levels* of the largest category never meet in a row, so
    they join that inverse at little cost, by a Schur complement. The *rest*, such as words, are centred and scaled.
    """

    def __init__(self, problem: Problem, point: Point) -> None:
        design, curvature = problem.design, curvatures(problem, point)
        self.levels, self.joint = _sort_columns(problem)
        by_class = np.ones(len(curvature)) @ curvature + _RIDGE
        self.by_class = by_class / by_class.mean()  # the joint columns take every class to curve alike, but for this
        by_row = curvature @ np.full(design.n_classes, 1 / design.n_classes)
        floor = problem.penalty + _RIDGE * problem.spreads**2
        self.scales, self.centres = np.zeros(design.shape), None
        is_rest = np.ones(design.shape[0], np.bool_)
        is_rest[self.levels] = is_rest[self.joint] = False
        damping = _DAMPING if len(self.joint) == 1 and is_rest.any() else 1.0
        if is_rest.any():
            self.centres = is_rest[:, None] * design.totals(curvature) / by_class
            variances = np.maximum(design.square_totals(curvature) - self.centres**2 * by_class, 0)
            self.scales = is_rest[:, None] / np.sqrt(damping * variances + floor)
        gram, self.cross = _products(problem, damping * by_row, self.joint, self.levels)
        self.scales[self.levels] = 1 / np.sqrt(self.cross[:, :1] * self.by_class + floor[self.levels])
        self.whiteners = np.empty((design.n_classes, *gram.shape))
        for k, factor in enumerate(self.by_class):
            hessian = factor * gram + np.diag(floor[self.joint, 0])
            explained = factor * self.scales[self.levels, k, None] * self.cross
            self.whiteners[k] = _whitener(hessian - explained.T @ explained, hessian.diagonal())

    def step(self, position: Floats) -> Floats:
        change = position * self.scales
        joint = (self.whiteners @ position[self.joint].T[:, :, None])[:, :, 0].T
        change[self.joint] = joint
        if self.centres is not None:
            change[0] -= np.einsum("jk,jk->k", self.centres, change)
        change[self.levels] -= self.cross @ joint * self.by_class * self.scales[self.levels] ** 2
        n_classes = change.shape[1]
        change -= (change @ np.full(n_classes, 1 / n_classes))[
            :, None
        ]  # adding to every class changes only the penalty
        return change

    def slope(self, gradient: Floats) -> Floats:
        """A gradient already sums to 0 over the classes."""
        if self.centres is not None:
            gradient = gradient - self.centres * gradient[0]
        slope = gradient * self.scales
        joint = gradient[self.joint] - self.cross.T @ (slope[self.levels] * self.scales[self.levels]) * self.by_class
        slope[self.joint] = (joint.T[:, None, :] @ self.whiteners)[:, 0].T
        return slope


def _sort_columns(problem: Problem) -> tuple[slice, Indices]:
    """The largest category's levels, and the joint columns, of which the bias is the first."""
    design = problem.design
    levels = max(design.categories, key=lambda run: run.stop - run.start, default=slice(0, 0))
    others = np.delete(np.arange(design.shape[0]), levels)
    room = min(_MAX_JOINT, (_MAX_STORED / design.n_classes) ** 0.5, _MAX_STORED / (levels.stop - levels.start + 1))
    is_bag_of_words = len(others) > room and not design.categories
    if is_bag_of_words or (np.diff(design.cells.indptr) ** 2.0).sum() > _MAX_PAIRS * design.cells.nnz:
        others = others[: design.n_dense]
    commonness = np.where(others < design.n_dense, np.inf, problem.mean_squares[others, 0])
    return levels, np.sort(others[np.argsort(-commonness, kind="stable")[: int(room)]])


def _products(problem: Problem, by_row: Floats, joint: Indices, levels: slice) -> tuple[Floats, Floats]:
    """The weighted products of the joint columns with themselves, and of the levels with the joint columns."""
    design, roots = problem.design, np.sqrt(by_row)[:, None]
    n_dense = np.count_nonzero(joint < design.n_dense)
    dense = design.dense[:, :n_dense]
    gram = np.zeros((n_dense, n_dense))
    for lines in blocks_of(dense):
        block = dense[lines] * roots[lines]
        gram += block.T @ block
    wanted = np.append(joint[n_dense:], np.arange(levels.start, levels.stop)) - design.n_dense
    if not len(wanted):
        return gram, np.empty((0, n_dense))
    cells, n_sparse = sparse.diags_array(roots[:, 0]) @ design.cells[:, wanted], len(joint) - n_dense
    lower = np.hstack([cells.T @ (dense * roots), (cells.T @ cells[:, :n_sparse]).toarray()])
    upper = np.hstack([gram, lower[:n_sparse, :n_dense].T])
    return np.vstack([upper, lower[:n_sparse]]), lower[n_sparse:]


class _Unpaired:
    """For the user's functions: the inverse of the true second derivatives, or of their diagonal if they are many."""

    def __init__(self, problem: Problem, point: Point) -> None:
        cells, (n_rows, n_classes) = problem.design.cells, point.probabilities.shape
        roots = np.sqrt(problem.shares)[:, None]
        lines, starts = np.arange(n_rows * n_classes), np.arange(n_rows + 1) * n_classes
        means = sparse.csr_array(((roots * point.probabilities).ravel(), lines, starts)) @ cells
        values = sparse.diags_array((roots * np.sqrt(point.probabilities)).ravel()) @ cells
        floor = (problem.penalty + _RIDGE * problem.spreads**2)[:, 0]
        scale = values.power(2).sum(axis=0) + floor
        if len(floor) > _MAX_JOINT:
            self.whitener = sparse.diags_array(np.maximum(scale - means.power(2).sum(axis=0), floor) ** -0.5)
        else:
            self.whitener = _whitener((values.T @ values - means.T @ means).toarray() + np.diag(floor), scale)

    def step(self, position: Floats) -> Floats:
        return self.whitener @ position  # type: ignore[no-any-return]

    def slope(self, gradient: Floats) -> Floats:
        return self.whitener.T @ gradient  # type: ignore[no-any-return]

"""Coordinates in which the objective is nearly a round bowl, so that L-BFGS needs few steps.

Each is a linear map `step`, from coordinates to a change of the weights, and its transpose `slope`.
"""

from functools import partial
from typing import Protocol

import numpy as np
from scipy import linalg, sparse

from ...arrays import Floats, Indices
from ..design import Design, blocks_of
from .problem import Point, Problem
from .rows import Rows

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
    """One pass over the rows."""
    return _Paired(problem, point) if problem.layout.is_paired else _Unpaired(problem, point)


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
        layout, (self.levels, self.joint) = problem.layout, _sort_columns(problem)
        is_rest = np.ones(layout.shape[0], np.bool_)
        is_rest[self.levels] = is_rest[self.joint] = False
        damping = _DAMPING if len(self.joint) == 1 and is_rest.any() else 1.0
        by_class, (gram, self.cross), moments = problem.parts.total(
            partial(_paired_sums, point, self.joint, self.levels, damping, bool(is_rest.any()))
        )
        by_class = by_class + _RIDGE
        self.by_class = by_class / by_class.mean()  # the joint columns take every class to curve alike, but for this
        floor = problem.penalty + _RIDGE * problem.spreads**2
        self.scales, self.centres = np.zeros(layout.shape), None
        if moments:
            self.centres = is_rest[:, None] * moments[0] / by_class
            variances = np.maximum(moments[1] - self.centres**2 * by_class, 0)
            self.scales = is_rest[:, None] / np.sqrt(damping * variances + floor)
        self.scales[self.levels] = 1 / np.sqrt(self.cross[:, :1] * self.by_class + floor[self.levels])
        self.whiteners = np.empty((layout.n_classes, *gram.shape))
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
        n_classes = change.shape[1]  # adding the same to every class would change only the penalty
        change -= (change @ np.full(n_classes, 1 / n_classes))[:, None]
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
    layout, census = problem.layout, problem.census
    levels = max(layout.categories, key=lambda run: run.stop - run.start, default=slice(0, 0))
    others = np.delete(np.arange(layout.shape[0]), levels)
    room = min(_MAX_JOINT, (_MAX_STORED / layout.n_classes) ** 0.5, _MAX_STORED / (levels.stop - levels.start + 1))
    is_bag_of_words = len(others) > room and not layout.categories
    if is_bag_of_words or census.n_pairs > _MAX_PAIRS * census.counts[layout.n_dense :].sum():
        others = others[: layout.n_dense]
    commonness = np.where(others < layout.n_dense, np.inf, census.mean_squares[others, 0])
    return levels, np.sort(others[np.argsort(-commonness, kind="stable")[: int(room)]])


def _paired_sums(
    point: Point, joint: Indices, levels: slice, damping: float, has_rest: bool, rows: Rows
) -> tuple[Floats, tuple[Floats, Floats], tuple[Floats, ...]]:
    """The curvature of each class; the products weighted by it; and, for the rest, the totals and their squares'."""
    design, curvature = rows.design, _curvatures(point, rows)
    by_row = curvature @ np.full(design.n_classes, 1 / design.n_classes)
    moments = (design.totals(curvature), design.square_totals(curvature)) if has_rest else ()
    return np.ones(len(curvature)) @ curvature, _products(design, damping * by_row, joint, levels), moments


def _curvatures(point: Point, rows: Rows) -> Floats:
    """The loss's second derivative by each row's score for each class, while the scores keep their sum."""
    probabilities = point.probabilities(rows)
    curvature = 1 - probabilities
    curvature *= probabilities
    curvature *= rows.shares[:, None] / (1 - 1 / rows.design.n_classes)
    return curvature


def _products(design: Design, by_row: Floats, joint: Indices, levels: slice) -> tuple[Floats, Floats]:
    """The weighted products of the joint columns with themselves, and of the levels with the joint columns."""
    roots = np.sqrt(by_row)[:, None]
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
        floor = (problem.penalty + _RIDGE * problem.spreads**2)[:, 0]
        is_joint = len(floor) <= _MAX_JOINT
        squares, hessian = problem.parts.total(partial(_unpaired_sums, point, is_joint))
        if is_joint:
            self.whitener = _whitener(hessian + np.diag(floor), squares + floor)
        else:
            self.whitener = sparse.diags_array(np.maximum(hessian + floor, floor) ** -0.5)

    def step(self, position: Floats) -> Floats:
        return self.whitener @ position

    def slope(self, gradient: Floats) -> Floats:
        return self.whitener.T @ gradient


def _unpaired_sums(point: Point, is_joint: bool, rows: Rows) -> tuple[Floats, Floats]:
    """Each function's expected square, and the second derivatives: all of them, or the diagonal."""
    cells, probabilities, roots = rows.design.cells, point.probabilities(rows), np.sqrt(rows.shares)[:, None]
    lines, starts = np.arange(probabilities.size), np.arange(len(probabilities) + 1) * rows.design.n_classes
    means = sparse.csr_array(((roots * probabilities).ravel(), lines, starts)) @ cells
    values = sparse.diags_array((roots * np.sqrt(probabilities)).ravel()) @ cells
    squares = values.power(2).sum(axis=0)
    if is_joint:
        return squares, (values.T @ values - means.T @ means).toarray()
    return squares, squares - means.power(2).sum(axis=0)

"""Whether the likelihood, with no penalty, rises for ever as some weights grow."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from ...arrays import Flags, Floats
from .problem import Point, Problem
from .rows import Rows

_MAX_CELLS = 200_000
"""For a larger problem the linear program is too slow, and only the plain cases are looked for."""


class _Signs(NamedTuple):
    is_all_right: bool
    """Every row's true class has over half the probability."""
    is_positive: Flags
    """For each sparse column."""
    lows: Floats
    """Each class's least value of each number."""
    highs: Floats


def is_separable(problem: Problem, point: Point) -> bool:
    """The linear program needs the rows in memory. The plain cases take one pass over them, wherever they are."""
    if problem.layout.n_classes == 1:
        return False
    signs, rows = problem.parts.total(partial(_signs, point), combine=_joined), problem.whole
    if (
        signs.is_all_right
        or _has_unmet_pair(problem, signs.is_positive)
        or _has_parting_number(signs.lows, signs.highs)
    ):
        return True
    if rows is None or (rows.design.dense.size + rows.design.cells.nnz) * rows.design.shape[1] > _MAX_CELLS:
        return False
    return _has_free_direction(rows, problem.spreads)


def _signs(point: Point, rows: Rows) -> _Signs:
    design, labels = rows.design, rows.labels
    numbers = design.dense[:, 1:]  # the first column is the bias
    by_class = (numbers[labels == k] if design.is_paired else numbers for k in range(design.n_classes))
    ranges = np.array([(each.min(axis=0, initial=np.inf), each.max(axis=0, initial=-np.inf)) for each in by_class])
    is_right = point.probabilities(rows)[np.arange(len(labels)), labels] > 0.5 + 1e-9
    return _Signs(bool(is_right.all()), (design.cells < 0).sum(axis=0) == 0, ranges[:, 0], ranges[:, 1])


def _joined(one: _Signs, other: _Signs) -> _Signs:
    return _Signs(
        one.is_all_right and other.is_all_right,
        one.is_positive & other.is_positive,
        np.minimum(one.lows, other.lows),
        np.maximum(one.highs, other.highs),
    )


def _has_unmet_pair(problem: Problem, is_positive: Flags) -> bool:
    """Some feature that is never negative fires, but never with a row's true class."""
    census, first = problem.census, problem.layout.n_dense
    return bool((census.empirical[first:][is_positive & (census.counts[first:] > 0)] == 0).any())


def _has_parting_number(lows: Floats, highs: Floats) -> bool:
    """Some number has all of one class on one side of a value, and all the other rows on the other."""
    varies = highs.max(axis=0) > lows.min(axis=0)
    for k in range(len(lows)):
        others = np.arange(len(lows)) != k
        if (varies & ((lows[k] >= highs[others].max(axis=0)) | (highs[k] <= lows[others].min(axis=0)))).any():
            return True
    return False


def _has_free_direction(rows: Rows, spreads: Floats) -> bool:
    """Some change of the weights widens a true class's lead over another class, and narrows none."""
    design, n_classes = rows.design, rows.design.n_classes
    scaled = design.matrix() @ sparse.diags_array(1 / spreads[:, 0])
    lines = sparse.kron(scaled, sparse.eye_array(design.shape[1]), format="csr")
    leads = lines[np.repeat(np.arange(len(rows.labels)) * n_classes + rows.labels, n_classes)] - lines
    result = linprog(-leads.sum(axis=0), A_ub=-leads, b_ub=np.zeros(leads.shape[0]), bounds=(-1, 1))
    return bool(result.success and (leads @ result.x).max() > 1e-4)

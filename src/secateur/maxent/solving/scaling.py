"""Improved and generalised iterative scaling.

Both need features that are never negative. The user's functions have had their least value over the classes taken
off. Doing so to a negative number x turns "x for this class" into "|x| for every other class".
"""

import math

import numpy as np
from scipy import sparse

from ...arrays import Floats, Indices
from ...jit import at, kernel
from .problem import Course, Problem

_NEWTON_STEPS = 40
_NEWTON_TOL = 1e-6
_LONGEST_RISE = 2.0
"""Newton's method overshoots on an exponential, so one step may raise an exponent by no more than this."""


def solve_by_scaling(problem: Problem, course: Course, *, improved: bool) -> None:
    rows = problem.whole
    assert rows is not None
    design, matrix = rows.design, rows.design.matrix()
    width, shares = design.shape[1], rows.shares[:, None]
    # Steps shrink with the sum of a row's features, so each column is measured in its own typical non-zero value.
    coverage = rows.line_shares[:, 0] @ (matrix != 0)
    squares = problem.census.mean_squares[:, 0]
    units = np.sqrt(np.divide(squares, coverage, out=np.ones(len(squares)), where=squares > 1e-200))[:, None]
    matrix = matrix @ sparse.diags_array(1 / units[:, 0])
    sums = matrix.maximum(0).sum(axis=1) - (width - 1) * matrix.minimum(0).sum(axis=1)
    if not improved:
        sums[:] = sums.max()
    order = np.argsort(sums, kind="stable")  # lines with equal sums then lie together, and share one exponential
    columns, sums = matrix[order].tocsc(), sums[order]
    starts, lines = columns.indptr.astype(np.intp), columns.indices.astype(np.intp)
    terms, penalty = np.empty((2, len(sums))), (problem.penalty / units**2).ravel()
    while not course.is_over:
        point, steps = course.point, np.zeros(design.shape)
        masses = np.ascontiguousarray((shares * point.probabilities(rows)).reshape(-1, width)[order].T)
        _find_steps(
            starts, lines, columns.data, sums, masses, masses.sum(axis=0), point.gradient / units, penalty, terms, steps
        )
        course.reach(problem.at(problem.levelled(point.weights + steps / units)))


@kernel
def _find_steps(
    starts: Indices,
    lines: Indices,
    values: Floats,
    sums: Floats,
    masses: Floats,
    line_masses: Floats,
    gradient: Floats,
    penalty: Floats,
    terms: Floats,
    steps: Floats,
) -> None:
    """For each feature, the root d of: gradient + penalty d + the sum of mass x value x (exp(d sum) - 1) = 0."""
    for column in range(len(steps)):
        for k in range(steps.shape[1]):
            n_terms, last, amount = 0, -1.0, 0.0
            for i in range(at(starts[column]), at(starts[column + 1])):
                line, value = at(lines[i]), values[i]
                if sums[line] != last:
                    n_terms, last, amount = n_terms + 1, sums[line], 0.0
                amount += value * masses[k, line] - min(value, 0.0) * line_masses[line]
                terms[0, at(n_terms - 1)], terms[1, at(n_terms - 1)] = amount, last
            step = 0.0
            for _ in range(_NEWTON_STEPS if n_terms else 0):
                excess, slope = gradient[column, k] + penalty[column] * step, penalty[column]
                for term in range(n_terms):
                    growth = math.exp(step * terms[1, term]) if step else 1.0
                    excess += terms[0, term] * (growth - 1)
                    slope += terms[0, term] * growth * terms[1, term]
                if slope <= 0:
                    break
                move = max(min(-excess / slope, _LONGEST_RISE / last), -_LONGEST_RISE / terms[1, 0])
                step += move
                if move * move * last <= _NEWTON_TOL * abs(step):
                    break
            steps[column, k] = step

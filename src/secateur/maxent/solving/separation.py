"""Whether the likelihood, with no penalty, rises for ever as some weights grow."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from .problem import Point, Problem

_MAX_CELLS = 200_000
"""For a larger problem the linear program is too slow, and only the plain cases are looked for."""


def is_separable(problem: Problem, point: Point) -> bool:
    design, n_rows = problem.design, len(problem.labels)
    if design.n_classes == 1:
        return False
    if (point.probabilities[np.arange(n_rows), problem.labels] > 0.5 + 1e-9).all():
        return True
    if _has_unmet_pair(problem) or _has_parting_number(problem):
        return True
    return (design.dense.size + design.cells.nnz) * design.shape[1] <= _MAX_CELLS and _has_free_direction(problem)


def _has_unmet_pair(problem: Problem) -> bool:
    """Some feature that is never negative fires, but never with a row's true class."""
    design = problem.design
    seen = problem.empirical()[design.n_dense :]
    is_positive = (design.cells < 0).sum(axis=0) == 0
    return bool((seen[is_positive & (design.counts[design.n_dense :] > 0)] == 0).any())


def _has_parting_number(problem: Problem) -> bool:
    """Some number has all of one class on one side of a value, and all the other rows on the other."""
    numbers = problem.design.dense[:, 1:]  # the first column is the bias
    if not numbers.size or not problem.design.is_paired:
        return False
    by_class = (numbers[problem.labels == label] for label in np.unique(problem.labels))
    lows, highs = np.array([(rows.min(axis=0), rows.max(axis=0)) for rows in by_class]).transpose(1, 0, 2)
    varies = highs.max(axis=0) > lows.min(axis=0)
    for k in range(len(lows) if len(lows) > 1 else 0):
        others = np.arange(len(lows)) != k
        if (varies & ((lows[k] >= highs[others].max(axis=0)) | (highs[k] <= lows[others].min(axis=0)))).any():
            return True
    return False


def _has_free_direction(problem: Problem) -> bool:
    """Some change of the weights widens a true class's lead over another class, and narrows none."""
    design, n_classes = problem.design, problem.design.n_classes
    scaled = design.matrix() @ sparse.diags_array(1 / problem.spreads[:, 0])
    lines = sparse.kron(scaled, sparse.eye_array(design.shape[1]), format="csr")
    leads = lines[np.repeat(np.arange(len(problem.labels)) * n_classes + problem.labels, n_classes)] - lines
    result = linprog(-leads.sum(axis=0), A_ub=-leads, b_ub=np.zeros(leads.shape[0]), bounds=(-1, 1))
    return bool(result.success and (leads @ result.x).max() > 1e-4)

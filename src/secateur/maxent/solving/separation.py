"""Whether the likelihood, with no penalty, rises for ever as some weights grow."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from .problem import Point, Problem

_MAX_CELLS = 200_000
"""For a larger problem the linear program is too slow, and only the two plain cases are looked for."""


def is_separable(problem: Problem, point: Point) -> bool:
    design, n_rows = problem.design, len(problem.labels)
    if design.n_classes == 1:
        return False
    if (point.probabilities[np.arange(n_rows), problem.labels] > 0.5 + 1e-9).all():
        return True
    if _has_unmet_pair(problem):
        return True
    return (design.dense.size + design.cells.nnz) * design.shape[1] <= _MAX_CELLS and _has_free_direction(problem)


def _has_unmet_pair(problem: Problem) -> bool:
    """Some feature that is never negative fires, but never with a row's true class."""
    design = problem.design
    seen = problem.empirical()[design.n_dense :]
    is_positive = (design.cells < 0).sum(axis=0) == 0
    return bool((seen[is_positive & (design.counts[design.n_dense :] > 0)] == 0).any())


def _has_free_direction(problem: Problem) -> bool:
    """Some change of the weights widens a true class's lead over another class, and narrows none."""
    design, n_classes = problem.design, problem.design.n_classes
    scaled = design.matrix() @ sparse.diags_array(1 / problem.spreads[:, 0])
    lines = sparse.kron(scaled, sparse.eye_array(design.shape[1]), format="csr")
    leads = lines[np.repeat(np.arange(len(problem.labels)) * n_classes + problem.labels, n_classes)] - lines
    result = linprog(-leads.sum(axis=0), A_ub=-leads, b_ub=np.zeros(leads.shape[0]), bounds=(-1, 1))
    return bool(result.success and (leads @ result.x).max() > 1e-4)

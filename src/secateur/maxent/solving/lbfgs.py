"""SciPy's L-BFGS, started afresh in new coordinates whenever the curvature has moved far from the old ones'."""

import sys
from typing import Any

import numpy as np
from scipy.optimize import minimize

from ...arrays import Floats
from .coordinates import coordinates_at
from .problem import Course, Problem

_REVIEW_EVERY = 4
_STALE = 0.5
"""The share of the curvature that may change before the coordinates are renewed."""
_ROUNDING = 1e-10
"""A smaller relative fall in the objective is too blurred by rounding to steer by."""
_MANY_WEIGHTS = 20_000
"""With more, SciPy's work on its memory of steps rivals the gradient's, and a short memory is quicker."""


def solve_by_lbfgs(problem: Problem, course: Course) -> None:
    least_gap, n_idle = np.inf, 0
    while not course.is_over and n_idle < 3:  # rounding can put a very small tol out of reach
        before = course.point.objective
        _descend(problem, course)
        gap = course.gap
        n_idle = 0 if gap < least_gap / 2 or course.point.objective < before * (1 - _ROUNDING) else n_idle + 1
        least_gap = min(least_gap, gap)


def _descend(problem: Problem, course: Course) -> None:
    origin = latest = course.point._replace(drift=0.0)
    coordinates = coordinates_at(problem, origin)
    first_slope = coordinates.slope(origin.gradient).ravel()
    unit = float(np.linalg.norm(first_slope))  # SciPy's first step has length 1, which this makes Newton's step
    first_iteration = len(course.steps)

    def objective(position: Floats) -> tuple[float, Floats]:
        nonlocal latest
        if latest is origin and not position.any():
            return 0.0, first_slope / unit
        weights = coordinates.step(unit * position.reshape(origin.weights.shape))
        weights += origin.weights
        is_reviewed = (len(course.steps) + 1 - first_iteration) % _REVIEW_EVERY == 0
        latest = problem.at(weights, since=origin if is_reviewed else None)
        slope, change = coordinates.slope(latest.gradient).ravel(), latest.objective - origin.objective
        if abs(change) < _ROUNDING * origin.objective:  # so near, the trapezoid rule is the more exact
            change = unit * float((first_slope + slope) @ position) / 2
        return change / unit**2, slope / unit

    def review(intermediate_result: Any) -> None:
        course.reach(latest)
        if course.is_over or latest.drift > _STALE:
            raise StopIteration

    memory = 4 if origin.weights.size > _MANY_WEIGHTS else 30
    options = {"maxcor": memory, "ftol": 0, "gtol": 0, "maxiter": sys.maxsize, "maxfun": sys.maxsize}
    if unit**2 > 0:
        minimize(objective, np.zeros(first_slope.size), jac=True, method="L-BFGS-B", callback=review, options=options)

"""From the arguments of `fit` to a model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import Floats, Indices
from ..data.target import class_factors, class_totals, learn_classes, parse_target, parse_weights, target_name, weighed
from .design import Design
from .features.dicts import DictFeatures
from .features.functions import FunctionFeatures, from_zero
from .features.matrices import MatrixFeatures, RuleFeatures
from .features.rows import count_rows, is_dicts, take_rows
from .features.tables import TableFeatures
from .model import Features, MaxEntModel
from .settings import MaxEntSettings
from .solving.lbfgs import solve_by_lbfgs
from .solving.problem import Course, Problem
from .solving.scaling import solve_by_scaling
from .solving.separation import is_separable


def fit_maxent(settings: MaxEntSettings, X: Any, y: Any, sample_weight: Any = None) -> MaxEntModel:
    """If the solver falls short, the model's `warning` says why."""
    settings.check()
    X, classes, labels, weights = _counted_rows(settings, X, y, sample_weight)
    features, design = _features(settings, X, weights, classes)
    offsets: Floats | float = 0.0
    if not design.is_paired:
        design, offsets = from_zero(design, weights / weights.sum())
    problem = Problem.in_memory(design, labels, weights, settings.l2)
    return solved(settings, problem, features, target_name(y), classes, offsets)


def solved(
    settings: MaxEntSettings,
    problem: Problem,
    features: Features,
    target: str,
    classes: NDArray[Any],
    offsets: Floats | float = 0.0,
) -> MaxEntModel:
    """`offsets` is what `from_zero` has taken from each expectation."""
    course = Course(problem, settings.tol, settings.max_iter)
    if settings.solver == "lbfgs":
        solve_by_lbfgs(problem, course)
    else:
        solve_by_scaling(problem, course, improved=settings.solver == "iis")
    point, census = course.point, problem.census
    expected = census.empirical + point.gradient - problem.penalty * point.weights
    return MaxEntModel(
        settings=settings,
        features=features,
        target_name=target,
        classes=classes,
        centred_weights=point.weights if settings.l2 else problem.levelled(point.weights),
        empirical=_uncentred(census.empirical, features.centres) + offsets,
        expected=_uncentred(expected, features.centres) + offsets,
        spreads=np.sqrt(np.maximum(census.mean_squares - census.means**2, 0))[:, 0],
        n_rows=census.n_rows,
        entropy=problem.entropy(point),
        history=np.array(course.steps),
        ending=_ending(settings, problem, course),
    )


def was_fitted_on(model: MaxEntModel, X: Any, y: Any, sample_weight: Any) -> bool:
    """Whether these rows give the log-likelihood that the solver ended with."""
    try:
        X, classes, labels, weights = _counted_rows(model.settings, X, y, sample_weight)
    except ValueError:  # a table that the settings do not suit was not the one
        return False
    if len(labels) != model.n_rows or not np.array_equal(classes, model.classes):
        return False
    likelihood = weights @ model.log_estimates(X)[np.arange(len(labels)), labels]
    return bool(np.isclose(likelihood, model.history[-1, 0], rtol=1e-6, atol=1e-9 * weights.sum()))


def _counted_rows(
    settings: MaxEntSettings, X: Any, y: Any, sample_weight: Any
) -> tuple[Any, NDArray[Any], Indices, Floats]:
    """The rows that have any weight, their classes, each row's position among those, and each row's weight."""
    if not (n_rows := count_rows(X)):
        raise ValueError("The table has no rows to learn from.")
    parsed, weights = parse_target(y, n_rows), parse_weights(sample_weight, n_rows)
    classes, labels = learn_classes(parsed, weights > 0, y)
    if settings.class_weight is not None:
        factors = class_factors(settings.class_weight, classes, class_totals(labels, weights, len(classes)))
        weights = parse_weights(weighed(weights, labels, factors), n_rows)
        classes, labels = learn_classes(parsed, weights > 0, y)
    if not weights.all():
        rows = np.flatnonzero(weights)
        X, labels, weights = take_rows(X, rows), labels[rows], weights[rows]
    return X, classes, labels.astype(np.intp), np.ascontiguousarray(weights)


def _features(settings: MaxEntSettings, X: Any, weights: Floats, classes: NDArray[Any]) -> tuple[Features, Design]:
    features: Features
    if hasattr(settings.features, "memberships"):
        features = RuleFeatures(settings.features)
    elif settings.features is not None:
        features = FunctionFeatures.of(settings.features, classes.tolist())
    elif is_dicts(X):
        return DictFeatures.learn(X, weights, settings.categorical_features, len(classes))
    elif not sparse.issparse(X):
        return TableFeatures.learn(X, weights, settings.categorical_features, len(classes))
    elif settings.categorical_features is not None:
        raise ValueError("categorical_features has no meaning for a sparse matrix, whose columns are all numbers.")
    else:
        features = MatrixFeatures(X.shape[1])
    return features, features.design(X, len(classes))


def _uncentred(expectations: Floats, centres: Floats) -> Floats:
    expectations = expectations.copy()
    expectations[1 : 1 + len(centres)] += centres[:, None] * expectations[0]
    return expectations


def _ending(settings: MaxEntSettings, problem: Problem, course: Course) -> str:
    if not settings.l2 and is_separable(problem, course.point):
        return "separable"
    return "converged" if course.gap <= settings.tol else "max_iter" if course.is_over else "stalled"

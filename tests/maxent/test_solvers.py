import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, sparse
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from secateur import MaxEntClassifier
from secateur.maxent.design import Design, as_cells
from secateur.maxent.features.functions import FunctionFeatures
from secateur.maxent.features.tables import TableFeatures
from secateur.maxent.solving import coordinates
from secateur.maxent.solving.problem import Problem
from secateur.maxent.solving.softmax import softmax_loss
from tests.tables import mixed_table, random_weights

pytestmark = pytest.mark.filterwarnings("error")
every_solver = pytest.mark.parametrize("solver", ["lbfgs", "iis", "gis"])
FUNCTIONS = [
    lambda x, y: x["smooth"] * y,
    lambda x, y: x["sign"] == "up" and y == 2,
    lambda x, y: 1e6 - 1e3 * x["count"] * (y == 1),
]


def problem_of(is_paired, l2=0.7):
    X, y = mixed_table(0, 80, 3, missing=0.1 * is_paired)
    weights = random_weights(0, 80)
    if is_paired:
        return Problem.in_memory(TableFeatures.learn(X, weights, None, 3)[1], y, weights, l2)
    return Problem.in_memory(FunctionFeatures.of(FUNCTIONS[:2], [0, 1, 2]).design(X, 3), y, weights, l2)


@pytest.mark.parametrize("is_paired", [True, False])
def test_the_gradient_matches_finite_differences(is_paired):
    problem = problem_of(is_paired)
    weights = np.random.default_rng(0).normal(size=problem.layout.shape)
    nudges = 1e-5 * np.eye(weights.size).reshape(-1, *weights.shape)
    slopes = [(problem.at(weights + h).objective - problem.at(weights - h).objective) / 2e-5 for h in nudges]
    assert_allclose(problem.at(weights).gradient.ravel(), slopes, atol=1e-8)


@pytest.mark.parametrize("is_paired", [True, False])
@pytest.mark.parametrize("n_joint", [1, 6, 512])
def test_the_slope_in_new_coordinates_is_the_transpose_of_the_step(is_paired, n_joint, monkeypatch):
    monkeypatch.setattr(coordinates, "_MAX_JOINT", n_joint)
    problem = problem_of(is_paired)
    point, position = problem.start(), np.random.default_rng(0).normal(size=problem.layout.shape)
    new = coordinates.coordinates_at(problem, point)
    assert np.vdot(point.gradient, new.step(position)) == pytest.approx(np.vdot(new.slope(point.gradient), position))


@pytest.mark.parametrize("width", [1, 3, 40])
def test_products_equal_the_dense_ones(width):
    rng = np.random.default_rng(width)
    cells = as_cells(sparse.random_array((3000, 200), density=0.2, rng=rng))
    design = Design.paired(None, cells, width)
    full, weights, amounts = design.matrix().toarray(), rng.normal(size=design.shape), rng.normal(size=(3000, width))
    assert_allclose(design.scores(weights), full @ weights, atol=1e-10)
    assert_allclose(design.totals(amounts), full.T @ amounts, atol=1e-10)
    assert_allclose(design.square_totals(amounts), full.T**2 @ amounts, atol=1e-10)


def test_the_compiled_softmax_is_exact_at_every_scale():
    scores = np.random.default_rng(0).normal(size=(1500, 3)) * np.geomspace(1e-6, 1e6, 1500)[:, None]
    expected, labels = softmax(scores, axis=1), scores.argmax(axis=1)
    loss = softmax_loss(scores, scores.ravel(), labels, np.ones(1500), np.empty_like(scores))
    assert_allclose(scores, expected, rtol=1e-14, atol=1e-300)
    assert loss == pytest.approx(-np.log(expected.max(axis=1)).sum(), rel=1e-13)


@pytest.mark.parametrize("solver", ["iis", "gis"])
def test_an_iteration_of_scaling_solves_the_textbooks_equation(solver):
    rng = np.random.default_rng(0)
    values, y = 1.0 * (rng.random((40, 3, 4)) < 0.4), rng.integers(3, size=40)
    values -= values.min(axis=1, keepdims=True)
    functions = [lambda x, y, i=i: values[x["row"], y, i] for i in range(4)]
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        model = MaxEntClassifier(solver, features=functions, max_iter=1).fit([{"row": i} for i in range(40)], y)
    sums = values.sum(axis=2) if solver == "iis" else values.sum(axis=2).max()

    def excess(d, f):
        return (f * np.exp(d * sums)).sum() / 3 + d - f[np.arange(40), y].sum()

    roots = [optimize.brentq(excess, -5, 5, values[:, :, i]) for i in range(4)]
    assert_allclose(model.constraints_["weight"], roots, rtol=1e-5)


@pytest.mark.parametrize("solver", ["iis", "gis"])
@pytest.mark.parametrize("l2", [0, 2])
@pytest.mark.parametrize("features", [None, FUNCTIONS], ids=["default", "own"])
def test_the_solvers_agree_and_never_go_downhill(solver, l2, features):
    X, y = mixed_table(1, 400, 3, missing=0.2 * (features is None))
    y = np.where(np.arange(400) % 4, y, np.arange(400) % 3)
    X = X[["smooth", "count", "sign"]].assign(far=np.cos(np.arange(400)) * 1e7 - 1e12)
    ours, lbfgs = (
        MaxEntClassifier(each, l2=l2, features=features).fit(X, y, random_weights(1, 400)) for each in (solver, "lbfgs")
    )
    probabilities = ours.predict_proba(X)
    assert_allclose(probabilities, lbfgs.predict_proba(X), atol=2e-3)
    entropies = -(probabilities * np.log2(probabilities)).sum(axis=1)
    assert ours.conditional_entropy_ == pytest.approx(np.average(entropies, weights=random_weights(1, 400)))
    assert ours.history_["objective"][-1] == pytest.approx(lbfgs.history_["objective"][-1], rel=1e-7)
    assert all((np.diff(model.history_["objective"]) > -1e-9).all() for model in (ours, lbfgs))


@every_solver
@pytest.mark.parametrize("unit", [1e-60, 1e-9, 1e9, 1e60])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_any_unit_converges_and_without_a_penalty_changes_nothing(solver, unit, form):
    X, y = mixed_table(2, 200, 3)
    X = X[["smooth", "coarse", "count"]].to_numpy()
    scaled = form(X * [unit, 1, -1])
    assert MaxEntClassifier(solver).fit(scaled, y).converged_
    expected = MaxEntClassifier(l2=0).fit(X, y).predict_proba(X)
    assert_allclose(MaxEntClassifier(solver, l2=0).fit(scaled, y).predict_proba(scaled), expected, atol=1e-3)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("is_full", [True, False])
def test_one_wild_value_does_not_pass_for_convergence(form, is_full):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 2)) * (rng.random((500, 2)) < (1 if is_full else 0.3))
    y = X[:, 0] + rng.normal(size=500) > 0
    X[0, 0], y[0] = 999_999_999, True
    with_it, without = (MaxEntClassifier().fit(form(X[first:]), y[first:]) for first in (0, 1))
    assert_allclose(with_it.predict_proba(X[1:]), without.predict_proba(X[1:]), atol=1e-3)


def test_a_wide_sparse_matrix_reaches_scikit_learns_optimum():
    rng = np.random.default_rng(0)
    X = sparse.csr_array(rng.poisson(5 / np.arange(1, 901), (300, 900)))
    y = (X @ rng.normal(size=(900, 4))).argmax(axis=1)
    expected = LogisticRegression(solver="newton-cg", tol=1e-10).fit(X, y).predict_proba(X)
    assert_allclose(MaxEntClassifier(tol=1e-9).fit(X, y).predict_proba(X), expected, atol=1e-6)


def test_nested_categories_take_few_iterations():
    rng = np.random.default_rng(0)
    plane = rng.integers(600, size=20_000)
    X = pd.DataFrame({"plane": plane, "airline": plane % 7, "day": rng.integers(7, size=20_000)}).astype("category")
    y = (rng.normal(size=(7, 3))[plane % 7] / 2 + rng.gumbel(size=(20_000, 3))).argmax(axis=1)
    assert MaxEntClassifier().fit(X, y).n_iter_ < 30


@every_solver
@pytest.mark.parametrize(
    ("x", "y"),
    [([1, 2, 3, 4], "aabb"), ([1, 2, 2, 3], "aabb"), (list("pppqq"), "abaaa")],
    ids=["completely", "but for a tie", "in one level"],
)
def test_separable_rows_are_reported(solver, x, y):
    X = pd.DataFrame({"x": x})
    with pytest.warns(ConvergenceWarning, match="No finite weights"):
        model = MaxEntClassifier(solver, l2=0, max_iter=300).fit(X, list(y))
    assert not model.converged_
    assert np.isfinite(model.constraints_["weight"]).all()
    assert model.predict_proba(X).max() > 0.98


@every_solver
def test_constant_blank_and_repeated_columns_do_no_harm(solver):
    X, y = mixed_table(3, 150)
    X = X[["smooth", "sign"]]
    more = X.assign(tenth=0.1, blank=np.nan, same="s", again=X["smooth"])
    model = MaxEntClassifier(solver, l2=0).fit(more, y)
    expected = MaxEntClassifier(l2=0).fit(X, y).predict_proba(X)
    assert_allclose(model.predict_proba(more.assign(tenth=7.0, blank=3.0)), expected, atol=1e-4)


@every_solver
def test_one_class_is_always_the_answer(solver):
    model = MaxEntClassifier(solver, l2=0).fit([[1.0], [2.0]], ["a", "a"])
    assert model.predict_proba([[9.0]]).tolist() == [[1]]
    assert model.conditional_entropy_ == model.log_likelihood_ == 0


def test_a_tolerance_beyond_rounding_ends_with_a_warning():
    X, y = mixed_table(0, 200, 3)
    with pytest.warns(ConvergenceWarning, match="Rounding"):
        model = MaxEntClassifier(tol=1e-30).fit(X, y)
    assert model.history_["gap"][-1] < 1e-12
    assert model.history_["log_likelihood"][0] == pytest.approx(-200 * math.log(3), rel=1e-3)

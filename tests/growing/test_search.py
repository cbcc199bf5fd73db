"""Every node's split against a search by brute force. Gains are compared, so that ties cannot matter."""

import numpy as np
import pandas as pd
import pytest

from secateur import CARTClassifier, CARTRegressor
from tests import twins
from tests.tables import mixed_table, random_weights

TASKS = [("squares", 0), ("gini", 2), ("gini", 5), ("entropy", 2), ("entropy", 4)]


def grown(criterion, **settings):
    settings = {"pruning": None, "cp": None} | settings
    return CARTRegressor(**settings) if criterion == "squares" else CARTClassifier(criterion=criterion, **settings)


def assert_every_gain_is_the_best(model, X, y, w, criterion, **search):
    nodes = model.fit(X, y, sample_weight=w).nodes()
    assert len(nodes) > 3
    for node, rows in enumerate(twins.rows_by_node(model, X)):
        assert nodes["n_rows"][node] == rows.sum()
        if nodes["depth"][node] != model.max_depth:
            best = twins.best_gain(X[rows], y[rows], w[rows], criterion, **search)
            assert nodes["gain"][node] == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize(("criterion", "n_classes"), TASKS)
@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("weighted", [False, True])
def test_mixed_tables(criterion, n_classes, missing, weighted):
    X, y = mixed_table(n_classes, 90, n_classes, missing)
    w = random_weights(1, len(y)) if weighted else np.ones(len(y))
    assert_every_gain_is_the_best(grown(criterion), X, y, w, criterion)


@pytest.mark.parametrize(("criterion", "n_classes"), TASKS)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("signal", [0, 1])
def test_long_lists_in_which_blocks_are_skipped(criterion, n_classes, weighted, signal):
    rng = np.random.default_rng(n_classes + signal)
    X = pd.DataFrame(rng.normal(size=(700, 3)), columns=list("abc")).round({"b": 1})
    y = signal * X["a"].to_numpy() + rng.exponential(size=700)
    y = np.digitize(y, np.linspace(1.5, 3, n_classes - 1)) if n_classes else y
    w = rng.lognormal(0, 2, 700) if weighted else np.ones(700)
    X = X.mask(rng.random(X.shape) < [0, 0, 0.3])
    assert_every_gain_is_the_best(grown(criterion, max_depth=3, min_samples_leaf=7), X, y, w, criterion, min_leaf=7)


@pytest.mark.parametrize(("criterion", "n_classes"), TASKS)
def test_one_level_against_the_rest(criterion, n_classes):
    X, y = mixed_table(3, 120, n_classes, 0.1, n_levels=8)
    model = grown(criterion, categorical_split="one-vs-rest", min_samples_leaf=3)
    assert_every_gain_is_the_best(model, X[["kind", "sign"]], y, np.ones(120), criterion, min_leaf=3, one_vs_rest=True)


@pytest.mark.parametrize(("n_levels", "share"), [(12, 1 - 1e-9), (13, 0.98)])
@pytest.mark.parametrize("seed", range(3))
def test_many_levels_with_several_classes(seed, n_levels, share):
    """Exact up to 12 levels, and close beyond."""
    rng = np.random.default_rng(seed)
    X, y = pd.DataFrame({"site": pd.Categorical(np.arange(260) % n_levels)}), rng.integers(4, size=260)
    best = twins.best_gain(X, y, np.ones(260), "gini")
    assert share * best <= grown("gini", max_depth=1).fit(X, y).nodes()["gain"][0] <= best + 1e-9


def test_hundreds_of_levels_are_told_apart():
    X = pd.DataFrame({"site": [f"s{i}" for i in range(500)] * 2})
    y = np.tile(np.random.default_rng(0).integers(20, size=500), 2)
    model = grown("gini").fit(X, y)
    assert (model.score(X, y), model.get_n_leaves()) == (1, 20)


def test_ties_go_to_the_first_column_and_the_lowest_threshold():
    X = pd.DataFrame({"b": [1.0, 2, 3, 4], "a": [1.0, 2, 3, 4]})
    assert grown("gini", max_depth=1).fit(X, list("xyyx")).nodes()["test"][1] == "b < 1.5"


def test_priors_and_losses_act_as_class_weights_in_the_search():
    X, y = mixed_table(4, 100, 3)
    priors, loss = np.array([0.5, 0.3, 0.2]), np.array([[0, 1, 4], [2, 0, 1], [1, 1, 0]])
    altered = priors * loss.sum(axis=1)
    w = (altered / altered.sum() / (np.bincount(y) / 100))[y]
    model = grown("gini", max_depth=1, priors=priors, loss_matrix=loss).fit(X, y)
    assert model.nodes()["gain"][0] == pytest.approx(twins.best_gain(X, y, w, "gini"))

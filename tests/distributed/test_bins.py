import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification

from secateur import CARTClassifier, CARTRegressor
from secateur.distributed.growing import sizes
from secateur.distributed.growing.bins import quantiles
from secateur.learning.settings import Settings
from tests.distributed.clusters import assert_same_model, fit_on_cluster


@pytest.fixture(scope="module")
def floats():
    X, y = make_classification(130_000, n_features=6, n_informative=4, flip_y=0.05, random_state=0)
    return pd.DataFrame(X).add_prefix("x"), y


def test_quantile_bins_cost_no_accuracy_and_do_not_depend_on_the_partitions(client, small_nodes, floats):
    small_nodes(4000)
    X, y, X_new, y_new = floats[0][:30_000], floats[1][:30_000], floats[0][30_000:], floats[1][30_000:]
    tree = CARTClassifier(cp=0.001, pruning=None)
    ours, again = (fit_on_cluster(tree, X, y, cuts) for cuts in ([15_000], [10, 9000, 29_000]))
    assert_same_model(ours, again)
    assert ours.score(X_new, y_new) == pytest.approx(tree.fit(X, y).score(X_new, y_new), abs=0.002)


def test_the_counts_of_a_binned_tree_are_those_of_its_thresholds(client, small_nodes, floats):
    small_nodes(300)
    X, y = floats[0][:3000].mask(np.random.default_rng(0).random((3000, 6)) < 0.1), floats[1][:3000]
    X.iloc[:3, 0] = [np.inf, -np.inf, -0.0]
    tree = fit_on_cluster(CARTClassifier(max_bins=4, pruning=None, max_depth=7), X, y, [1000])
    assert np.array_equal(tree.decision_path(X).sum(axis=0).A1, tree.model_.tree.nodes["n_rows"])


@pytest.mark.parametrize(("max_bins", "is_exact"), [(50, True), (49, False)])
def test_max_bins_distinct_values_are_still_exact(client, small_nodes, max_bins, is_exact):
    small_nodes(0)
    X = pd.DataFrame({"x": np.arange(50.0)})
    tree = fit_on_cluster(CARTRegressor(max_bins=max_bins, pruning=None), X, X["x"], [20])
    assert (tree.get_n_leaves() == 50) == is_exact


def test_a_very_common_value_takes_one_bin():
    lows = quantiles(np.concatenate([np.zeros(99_000), np.arange(1.0, 1001), [np.nan]]), 100)
    assert 95 <= len(lows) <= 100
    assert lows[:2].tolist() == [0, 1]


def test_a_large_tree_is_bounded_by_its_leaves_size(client, monkeypatch, floats):
    monkeypatch.setattr(sizes, "_MAX_LEAVES", 100)
    X, y = floats[0][:1050], floats[1][:1050]
    with pytest.warns(UserWarning, match="within 100 leaves, each has at least 11 rows"):
        ours = fit_on_cluster(CARTClassifier(cv=2), X, y, [500])
    assert_same_model(ours, CARTClassifier(cv=2, min_samples_leaf=11).fit(X, y))


@pytest.mark.parametrize(
    ("settings", "least"),
    [
        ({}, 4000),
        ({"max_depth": 17}, 1),
        ({"max_depth": 18}, 4000),
        ({"cp": 1e-5}, 1),
        ({"cp": 1e-6}, 4000),
        ({"max_leaf_nodes": 500}, 1),
        ({"max_leaf_nodes": 500, "early_stopping": True}, 4000),
        ({"min_samples_leaf": 5000}, 5000),
    ],
)
def test_a_billion_rows_are_bounded_unless_another_rule_does_it(settings, least):
    assert sizes.bounded(Settings(**settings), 10**9, sizes.max_leaves(2)).min_samples_leaf == least


def test_many_classes_lower_the_bound():
    assert [sizes.max_leaves(n_classes) for n_classes in (0, 20, 1000)] == [250_000, 250_000, 5000]


def test_a_histogram_that_is_too_large_is_refused_unless_none_is_needed(client, monkeypatch):
    X, y = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 40))).add_prefix("x"), np.arange(1000)
    tree = CARTClassifier(max_depth=1, pruning=None)
    assert fit_on_cluster(tree, X, y, [500]).get_n_leaves() == 2
    monkeypatch.setattr(sizes, "small_size", lambda *_: 100)
    with pytest.raises(ValueError, match="Lower max_bins"):
        fit_on_cluster(tree, X, y, [500])

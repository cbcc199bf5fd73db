import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from secateur import CARTClassifier, CARTRegressor
from secateur.distributed.growing import passes
from secateur.pruning import CostComplexity, EntropyPenalty
from tests.distributed.clusters import assert_same_model, fit_on_cluster, partitioned
from tests.tables import mixed_table, random_weights

pytestmark = pytest.mark.usefixtures("client")

UNEVEN = [0, 7, 7, 250, 399]


def check(estimator, X, y, cuts=UNEVEN, weights=None):
    ours = fit_on_cluster(estimator, X, y, cuts, weights)
    assert_same_model(ours, clone(estimator).fit(X, y, weights))
    return ours


def tree_for(n_classes, **settings):
    return (CARTClassifier if n_classes else CARTRegressor)(**settings)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize(("missing", "weighted"), [(0, False), (0.15, False), (0.15, True)])
def test_the_tree_and_its_cp_table_are_those_of_memory(small_nodes, n_classes, missing, weighted):
    small_nodes(40)
    X, y = mixed_table(n_classes, 400, n_classes, missing)
    tree = check(tree_for(n_classes, cv=3), X, y, weights=random_weights(1, 400) if weighted else None)
    assert tree.model_.sequence.grown.n_leaves > 20


@pytest.mark.parametrize(("n_classes", "n_levels"), [(0, 20), (2, 5), (3, 20)])
def test_histograms_alone_give_the_tree_with_all_its_ties(small_nodes, n_classes, n_levels):
    small_nodes(0)
    X, y = mixed_table(7, 150, n_classes, 0.1, n_levels)
    check(tree_for(n_classes, pruning=None, cp=None), X, y if n_classes else y.round(), [60])


@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 4, "criterion": "entropy", "cv": 2},
        {"min_samples_leaf": 9, "min_samples_split": 30, "categorical_split": "one-vs-rest", "pruning": None},
        {"cp": 0.01, "cv": 3},
        {"cp": 0.005, "pruning": CostComplexity(risk="impurity", select="1se"), "cv": 2, "random_state": 5},
        {"max_leaf_nodes": 14, "cv": 2},
        {"min_gain": 0.04, "max_surrogates": 0, "pruning": None},
        {"priors": [0.6, 0.3, 0.1], "loss_matrix": [[0, 1, 2], [1, 0, 1], [5, 1, 0]], "cv": 2},
        {"class_weight": {0: 2, 1: 0, 2: 1}, "cv": 2},
        {"early_stopping": True, "cv": 2},
        {"pruning": "reduced-error", "validation_fraction": 0.3, "class_weight": "balanced"},
        {"pruning": EntropyPenalty(2, "validation")},
    ],
    ids=str,
)
def test_every_setting_means_the_same(small_nodes, settings):
    small_nodes(60)
    check(CARTClassifier(**settings), *mixed_table(3, 400, 3, 0.1))


def test_a_small_table_is_finished_whole_and_ten_folds_are_the_default():
    assert check(CARTClassifier(), *mixed_table(0, 400, 2, 0.1), cuts=[]).model_.n_folds == 10


def test_requests_that_do_not_fit_in_one_pass_wait_for_the_next(small_nodes, monkeypatch):
    small_nodes(100)
    monkeypatch.setattr(passes, "_BYTES_A_PASS", 1)
    check(CARTRegressor(cv=2), *mixed_table(0, 400, 0, 0.1), cuts=[100])


def test_a_target_far_from_zero_keeps_its_digits(small_nodes):
    small_nodes(30)
    X, y = mixed_table(2, 400, 0)
    check(CARTRegressor(pruning=None, min_samples_leaf=5), X, (8 * y).round() + 1e9)


def test_levels_and_classes_that_only_some_partitions_have(small_nodes):
    small_nodes(50)
    X, y = mixed_table(4, 400, 3, 0.1)
    X = X.assign(
        kind=X["kind"].astype("str"),
        code=X["count"].fillna(9) * 10,
        day=(pd.Timestamp("2020-01-01") + pd.to_timedelta((X["coarse"] * 10).round(), "D")),
        name=[f"row {i}" for i in range(400)],
        late=np.where(np.arange(400) < 300, None, np.where(y == 2, "x", "y")),
        flag=X["smooth"] > 0.5,
    )
    X["text_day"] = X["day"].shift().dt.strftime("%Y-%m-%d")
    order = np.lexsort((X["kind"].fillna(""), y))
    X, y = X.iloc[order], np.array(["zebra", "ant", "moth"])[y[order]]
    weights = np.where(np.arange(400) < 7, 0, 1.0)  # a whole partition of no weight
    tree = check(CARTClassifier(cv=3, categorical_features=["code"]), X, y, weights=weights)
    assert tree.ignored_features_ == ["name"]
    assert list(tree.classes_) == ["ant", "moth", "zebra"]


def test_categoricals_whose_partitions_each_declare_their_own_levels(small_nodes):
    small_nodes(100)
    X, y = mixed_table(4, 400)
    X = X.assign(kind=X["kind"].astype("str"), y=y).sort_values("kind", ascending=False)
    table = partitioned(X, UNEVEN).astype({"kind": "category"})
    ours = CARTClassifier(pruning=None).fit(table.drop(columns="y"), table["y"])
    assert_same_model(ours, CARTClassifier(pruning=None).fit(X.drop(columns="y"), X["y"]))


@pytest.mark.parametrize("on_cluster", [False, True])
def test_validation_rows_may_be_in_memory_or_on_the_cluster(small_nodes, on_cluster):
    small_nodes(100)
    X, y = mixed_table(5, 600, 2, 0.1)
    tree, held_out = CARTClassifier(priors=[0.7, 0.3]), X[400:].assign(y=y[400:])
    theirs = clone(tree).fit(X[:400], y[:400], X_val=held_out, y_val=held_out["y"])
    held_out = partitioned(held_out, [0, 50]) if on_cluster else held_out
    assert_same_model(fit_on_cluster(tree, X[:400], y[:400], UNEVEN, X_val=held_out, y_val=held_out["y"]), theirs)


def test_a_rare_outcome_gets_its_second_round(small_nodes):
    small_nodes(300)
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"dose": rng.integers(10, size=2000), "ward": rng.integers(3, size=2000)})
    y = rng.random(2000) < 0.01 + 0.02 * X["dose"]
    assert check(CARTClassifier(cv=3), X, y, [900]).risk_ == "impurity"


def test_two_of_three_classes_and_many_levels_break_ties_alike(small_nodes):
    small_nodes(0)
    for seed in range(4):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame({"side": np.arange(400) % 4 == 0, "kind": rng.integers(30, size=400).astype(str)})
        y = np.where(X["side"], 2, rng.integers(2, size=400))
        check(CARTClassifier(pruning=None, cp=None, min_samples_leaf=25), X, y, [150])


def test_mixed_codes_and_fractional_classes():
    X = pd.DataFrame({"code": pd.Series([1, 2] * 25 + [1, 2, "x", 1, 2] * 10, dtype=object)})
    y = pd.Series([0.5, 1.5] * 25 + [0.5, 1.5, 2.5, 0.5, 1.5] * 10).astype("category")
    assert check(CARTClassifier(pruning=None, categorical_features=["code"]), X, y, [50]).get_n_leaves() == 3

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import KFold, LeaveOneOut, RepeatedKFold

from secateur import CARTClassifier, CARTRegressor
from secateur.learning.folds import deal
from secateur.pruning import CostComplexity
from tests.tables import mixed_table, random_weights

CASES = [(0, "error"), (3, "error"), (2, "impurity")]


def errors(model, X, y, risk):
    if isinstance(model, CARTRegressor):
        return (model.predict(X) - y) ** 2
    if risk == "impurity":
        return ((model.predict_proba(X) - (y[:, None] == model.classes_)) ** 2).sum(axis=1)
    return model.predict(X) != y


def tree(n_classes, risk, **settings):
    return (CARTClassifier if n_classes else CARTRegressor)(pruning=CostComplexity(risk=risk), **settings)


@pytest.mark.parametrize(("n_classes", "risk"), CASES)
@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize("cp", [0, 0.01])
def test_cross_validation_equals_refitting_each_fold(n_classes, risk, missing, cp):
    X, y = mixed_table(5, 150, n_classes, missing, n_levels=12)
    w, folds = random_weights(0, 150), KFold(3)
    model = tree(n_classes, risk, cv=folds, cp=cp, min_samples_leaf=4).fit(X, y, sample_weight=w)
    alphas = model.cp_table_["alpha"]
    e = np.empty((len(alphas), 150))
    for train, test in folds.split(X):
        fold = (
            clone(model).set_params(pruning__alpha=0, cp=0, cv=10).fit(X.iloc[train], y[train], sample_weight=w[train])
        )
        for row, alpha in enumerate([1e99, *np.sqrt(alphas[1:] * alphas[:-1])]):
            e[row, test] = errors(fold.prune(alpha=alpha), X.iloc[test], y[test], risk)
    root = errors(model.prune(n_leaves=1), X, y, risk) @ w
    assert model.cp_table_["xerror"] == pytest.approx(e @ w / root)
    assert model.cp_table_["xstd"] == pytest.approx(np.sqrt(e**2 @ w - (e @ w) ** 2 / w.sum()) / root)


@pytest.mark.parametrize(("n_classes", "risk"), CASES)
def test_validation_rows_pick_the_tree_that_does_best_on_them(n_classes, risk):
    X, y = mixed_table(6, 400, n_classes, 0.1)
    model = tree(n_classes, risk, min_samples_leaf=5).fit(X[:250], y[:250], X_val=X[250:], y_val=y[250:])
    sizes = model.cp_table_["n_leaves"]
    means = np.array([errors(model.prune(n_leaves=size), X[250:], y[250:], risk).mean() for size in sizes])
    root = errors(model.prune(n_leaves=1), X[:250], y[:250], risk).mean()
    assert model.cp_table_["xerror"] == pytest.approx(means / root)
    assert model.get_n_leaves() == sizes[means.argmin()]


def test_one_standard_error_picks_the_smallest_tree_near_the_minimum():
    model = CARTClassifier().set_params(pruning__select="1se").fit(*mixed_table(3, 600, 3))
    table = model.cp_table_
    best = table["xerror"].argmin()
    near = table["n_leaves"][table["xerror"] <= table["xerror"][best] + table["xstd"][best]]
    assert model.get_n_leaves() == near.min() < table["n_leaves"][best]


def test_the_loss_matrix_has_the_true_class_by_row():
    X, y = np.repeat([[0.0], [1.0]], [16, 4], axis=0), ["fit"] * 16 + ["ill"] * 4
    model = CARTClassifier(cv=LeaveOneOut(), loss_matrix=[[0, 1], [10, 0]]).fit(X, y)
    assert model.cp_table_["xerror"] == pytest.approx([1, 0])
    assert set(model.prune(n_leaves=1).predict(X)) == {"ill"}


def test_repeating_the_folds_keeps_the_scale_of_the_error():
    X, y = mixed_table(0, 300, 0)
    once, thrice = (CARTRegressor(cv=RepeatedKFold(n_repeats=n, random_state=0)).fit(X, y).cp_table_ for n in (1, 3))
    assert thrice["xerror"][0] == pytest.approx(once["xerror"][0], rel=0.02)
    assert thrice["xstd"][0] == pytest.approx(once["xstd"][0], rel=0.02)


def test_a_rare_outcome_gets_risk_groups():
    rng = np.random.default_rng(7)
    X = pd.DataFrame({"exposed": rng.random(4000) < 0.25, "noise": rng.integers(10, size=4000)})
    y = rng.random(4000) < np.where(X["exposed"], 0.2, 0.02)
    model = CARTClassifier().fit(X, y)
    assert model.risk_ == "impurity"
    assert model.predict_proba(pd.DataFrame({"exposed": [False, True], "noise": 3}))[:, 1] == pytest.approx(
        [0.02, 0.2], abs=0.03
    )
    assert tree(2, "error").fit(X, y).get_n_leaves() == 1


def test_any_stretch_of_places_is_dealt_evenly_and_the_seed_matters():
    folds = deal(np.arange(1000), 10, 0)
    assert np.ptp(np.bincount(folds[137:611])) <= 2
    assert len({tuple(block) for block in folds.reshape(-1, 10)}) == 10
    assert (folds != deal(np.arange(1000), 10, 1)).mean() > 0.8


@pytest.mark.parametrize("n_rows", [1, 2, 3])
def test_tables_with_fewer_rows_than_folds(n_rows):
    model = CARTRegressor().fit(np.arange(n_rows)[:, None], np.arange(n_rows))
    assert ("xerror" in model.cp_table_) == (n_rows > 1)
    assert np.isfinite(model.predict([[0]])).all()


def test_priors_hold_for_validation_rows_whatever_their_own_shares():
    X, y = np.zeros((100, 1)), np.arange(100) < 10
    model = CARTClassifier(priors=[0.4, 0.6]).fit(X, y, X_val=X[:20], y_val=y[:20])
    assert model.cp_table_["xerror"] == pytest.approx([1])


def test_neither_class_weights_nor_weights_that_are_shares_count_as_rows():
    X, y = mixed_table(1, 400, 5)
    y = y == 0
    by_weight, by_priors = (
        CARTClassifier(max_depth=1, **setting).fit(X, y).cp_table_
        for setting in ({"class_weight": "balanced"}, {"priors": [0.5, 0.5]})
    )
    assert by_weight["xstd"] == pytest.approx(by_priors["xstd"])
    plain, shares = (CARTClassifier().fit(X, y, sample_weight=w).cp_table_ for w in (None, np.full(400, 1 / 400)))
    assert shares["xstd"] == pytest.approx(plain["xstd"])


def test_misspelt_validation_rows_are_pointed_out():
    X, y = pd.DataFrame({"kind": list("ppqq")}), list("aabb")
    with pytest.warns(UserWarning, match="class that y lacks in 2 rows"):
        CARTClassifier().fit(X, y, X_val=X, y_val=list("aaBB"))
    with pytest.warns(UserWarning, match="'kind' has a category"):
        CARTClassifier().fit(X, y, X_val=X + " ", y_val=y)

"""Each pruner against a search of every subtree, or against plain recursion."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import KFold

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from secateur.pruning import CostComplexity, EntropyPenalty, ErrorBased, ReducedError
from tests import twins
from tests.quinlan_twin import Twin, upper_limit
from tests.tables import mixed_table, random_weights

CLASSIFIERS = [CARTClassifier, C45Classifier, ID3Classifier]


def small(estimator, **settings):
    return estimator(**{"pruning": None, "cp": None, "max_leaf_nodes": 16, "min_samples_leaf": 2} | settings)


def subtrees(children, node=0):
    below = product(*(subtrees(children, child) for child in children[node])) if children[node] else []
    return [[node], *([leaf for part in parts for leaf in part] for parts in below)]


def leaf_costs(model, X, y, cost):
    """What each node costs as a leaf, for rows with no missing value."""
    answers = model.nodes()["answer"]
    return np.array([cost(y[rows], answers[node]) for node, rows in enumerate(twins.rows_by_node(model, X))])


def bits(y, _):
    return twins.impurity(y, np.ones(len(y)), "entropy")


def mistakes(y, answer):
    return ((y - answer) ** 2 if y.dtype.kind == "f" else y != answer).sum()


def cost_and_size(model, X, y, cost, price=0):
    return leaf_costs(model, X, y, cost)[
        model.nodes()["is_leaf"]
    ].sum() + price * model.get_n_leaves(), model.get_n_leaves()


def cheapest(model, X, y, cost, price=0):
    costs = leaf_costs(model, X, y, cost) + price
    return min((round(costs[leaves].sum(), 9), len(leaves)) for leaves in subtrees(twins.children_of(model.nodes())))


def halves(seed, estimator, missing=0):
    X, y = mixed_table(seed, 240, 0 if estimator is CARTRegressor else 2, missing, n_levels=3)
    return X[:120], y[:120], X[120:], y[120:]


@pytest.mark.parametrize("estimator", CLASSIFIERS)
@pytest.mark.parametrize("rows", ["training", "validation"])
@pytest.mark.parametrize("alpha", [0.5, 3, 8])
def test_the_entropy_penalty_finds_the_cheapest_subtree(estimator, rows, alpha):
    X, y, X_val, y_val = halves(0, estimator)
    scored = (X, y) if rows == "training" else (X_val, y_val)
    pruned = small(estimator, pruning=EntropyPenalty(alpha, rows)).fit(X, y, X_val=X_val, y_val=y_val)
    best = cheapest(small(estimator).fit(X, y), *scored, bits, alpha)
    assert cost_and_size(pruned, *scored, bits, alpha) == pytest.approx(best)


@pytest.mark.parametrize("estimator", [*CLASSIFIERS, CARTRegressor])
@pytest.mark.parametrize("seed", range(3))
def test_reduced_error_finds_the_smallest_of_the_best_subtrees(estimator, seed):
    X, y, X_val, y_val = halves(seed, estimator)
    best = cheapest(small(estimator).fit(X, y), X_val, y_val, mistakes)
    pruned, kept = (
        small(estimator, pruning=ReducedError(ties)).fit(X, y, X_val=X_val, y_val=y_val) for ties in ("prune", "keep")
    )
    assert cost_and_size(pruned, X_val, y_val, mistakes) == pytest.approx(best)
    assert cost_and_size(kept, X_val, y_val, mistakes)[0] == pytest.approx(best[0])
    assert kept.get_n_leaves() >= pruned.get_n_leaves()


@pytest.mark.parametrize("estimator", [*CLASSIFIERS, CARTRegressor])
def test_early_stopping_splits_just_where_the_children_do_better(estimator):
    X, y, X_val, y_val = halves(1, estimator)
    full = small(estimator, max_leaf_nodes=None).fit(X, y)
    costs, children = leaf_costs(full, X_val, y_val, mistakes), twins.children_of(full.nodes())

    def n_leaves(node):
        is_better = children[node] and costs[children[node]].sum() < costs[node] - 1e-9
        return sum(map(n_leaves, children[node])) if is_better else 1

    early = clone(full).set_params(early_stopping=True)
    assert 1 < early.fit(X, y, X_val=X_val, y_val=y_val).get_n_leaves() == n_leaves(0) < full.get_n_leaves()
    assert early.set_params(max_leaf_nodes=2).fit(X, y, X_val=X_val, y_val=y_val).get_n_leaves() <= 2


def test_a_shared_validation_row_counts_in_each_branch_by_its_share():
    X, y = pd.DataFrame({"x": list("pppq")}), list("aaab")
    model = ID3Classifier().fit(X, y, X_val=pd.DataFrame({"x": [None, "q"]}), y_val=["a", "b"])
    assert model.cp_table_["xerror"] * 0.25 == pytest.approx([1 / 2, 0.25 / 2])


def test_without_validation_rows_a_share_of_each_class_is_held_out():
    X, y = mixed_table(0, 400, 2)
    y[0] = 2
    root = ID3Classifier(pruning="reduced-error", validation_fraction=0.4).fit(X, y).nodes()
    assert root["n_rows"][0] == pytest.approx(240, abs=2)
    assert [root[f"p({k})"][0] * root["n_rows"][0] for k in range(3)] == pytest.approx([120, 120, 1], abs=1)


def test_error_based_pruning_equals_plain_recursion():
    n_raised = 0
    for seed, missing, raising in [*product(range(12), (0, 0.15), [True]), (0, 0, False), (1, 0.2, False)]:
        X, y = mixed_table(seed, 130, 2 + seed % 2, missing, n_levels=3)
        w, confidence = random_weights(seed, 130), (0.25, 0.4, 0.1)[seed % 3]
        twin = Twin(X, y, c45=True, min_leaf=2)
        root = twin.fit(w)
        twin.collapse(root)
        root, n = twin.prune(root, w, confidence, raising)
        n_raised += n
        model = C45Classifier(pruning=ErrorBased(confidence, subtree_raising=raising)).fit(X, y, sample_weight=w)
        assert model.get_n_leaves() == len(root.leaves())
        assert model.predict_proba(X) == pytest.approx(twin.probabilities(root))
    assert n_raised > 3


@pytest.mark.parametrize("estimator", [CARTClassifier, ID3Classifier])
def test_error_based_pruning_lowers_the_estimate_and_keeps_the_counts_true(estimator):
    X, y = mixed_table(3, 600, 2, missing=0.1 * (estimator is CARTClassifier))

    def estimate(nodes):
        leaves = zip(nodes["weight"][nodes["is_leaf"]], nodes["risk"][nodes["is_leaf"]], strict=True)
        return sum(upper_limit(weight, risk, 0.25) for weight, risk in leaves)

    full, pruned = (estimator(pruning=pruning).fit(X, y) for pruning in (None, "error-based"))
    assert pruned.get_n_leaves() < full.get_n_leaves()
    assert estimate(pruned.nodes()) < estimate(full.nodes())
    assert twins.rows_by_node(pruned, X).sum(axis=1).tolist() == pruned.nodes()["n_rows"].tolist()


@pytest.mark.parametrize("estimator", [C45Classifier, ID3Classifier])
def test_a_multiway_tree_has_breimans_sequence_and_can_be_cross_validated(estimator):
    X, y = mixed_table(4, 200, 3)
    full = estimator(pruning=None, cp=None).fit(X, y)
    assert full.cp_table_["n_leaves"].tolist() == [size for _, size, _ in twins.weakest_link_sequence(full.nodes())]
    table = estimator(pruning=CostComplexity(risk="error"), cv=KFold(3)).fit(X, y).cp_table_
    fold_errors = [
        (full.fit(X.iloc[train], y[train]).prune(cp=0).predict(X.iloc[test]) != y[test]).sum()
        for train, test in KFold(3).split(X)
    ]
    assert table["xerror"][-1] == pytest.approx(sum(fold_errors) / (200 - np.bincount(y).max()))


@pytest.mark.parametrize(
    ("estimator", "reason"),
    [
        (CARTRegressor(pruning="error-based"), "counts classes"),
        (CARTRegressor(pruning="entropy-penalty"), "counts classes"),
        (CARTClassifier(pruning="error-based", loss_matrix=[[0, 1], [2, 0]]), "every mistake alike"),
        (C45Classifier(pruning=ErrorBased(confidence=0.6)), "at most 0.5"),
        (ID3Classifier(early_stopping=True, validation_fraction=1), "below 1"),
        (CARTClassifier(pruning=CostComplexity(select="1se", alpha=0.1)), "nothing to choose"),
    ],
)
def test_a_pairing_with_no_meaning_is_refused(estimator, reason):
    with pytest.raises(ValueError, match=reason):
        estimator.fit(*mixed_table(0))

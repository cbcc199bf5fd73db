import math
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from secateur.tree.conditions import Among
from tests.tables import mixed_table

TREES = [CARTClassifier, CARTRegressor, C45Classifier, ID3Classifier]


def grown(tree, missing):
    X, y = mixed_table(1, n_classes=0 if tree is CARTRegressor else 3, missing=missing)
    return tree(pruning=None).fit(X, y), X


def holds(condition, matrix):
    values = matrix[:, condition.column]
    if isinstance(condition, Among):
        return np.isin(values, condition.levels)
    _, lower, upper = condition
    return (values >= (lower.value if lower else -np.inf)) & (values < (upper.value if upper else np.inf))


@pytest.mark.parametrize("tree", TREES)
def test_a_rule_holds_for_the_rows_of_its_leaf_and_no_others(tree):
    fitted, X = grown(tree, missing=0)
    matrix, leaves, answers = fitted.model_.encode(X), fitted.apply(X), fitted.predict(X)
    assert len(list(fitted.rules())) == len(fitted.rules()) == fitted.get_n_leaves()
    for rule in fitted.rules():
        met = np.all([holds(condition, matrix) for condition in rule.conditions], axis=0)
        assert (met == (leaves == rule.node)).all()
        assert (answers[met] == rule.answer).all()
        assert (rule.support, rule.coverage) == pytest.approx((met.sum(), met.mean()))
        assert len({condition.column for condition in rule.conditions}) == len(rule.conditions)


def test_rules_read_well():
    X, y = pd.DataFrame({"age": [20, 20, 40, 40, 40, 60]}), pd.Series([*"nnyynn"], name="buys")
    rules = CARTClassifier(pruning=None).fit(X, y).rules()
    assert str(rules).splitlines() == [
        "if age < 30 then buys = n  [2 rows; n: 2 (100%)]",
        "if 30 <= age < 50 then buys = y  [3 rows; n: 1 (33.3%), y: 2 (66.7%)]",
        "if age >= 50 then buys = n  [1 row; n: 1 (100%)]",
    ]
    assert [values[1] for values in rules.to_table().to_dict().values()][1:] == pytest.approx(
        ["30 <= age < 50", "y", 3, 0.5, 2 / 3, 1 / 3, 2 / 3]
    )
    assert str(CARTClassifier(max_depth=0, pruning=None).fit(X, y).rules()).startswith("always buys = n  [6 rows")


def test_one_level_of_an_order_is_named():
    X = pd.DataFrame({"grade": pd.Categorical([*"abc"] * 2, ordered=True)})
    assert CARTClassifier(pruning=None).fit(X, [0, 1, 0] * 2).rules()[1].premise == "grade = b"


def test_counts_are_the_tables_own():
    X, y = pd.DataFrame({"x": [0, 0, 0, 1]}), [*"nnyn"]
    rule = CARTClassifier(pruning=None, class_weight={"n": 1, "y": 9}).fit(X, y).rules()[0]
    assert (rule.answer, rule.support, rule.confidence) == ("y", 3, pytest.approx(1 / 3))


def test_an_empty_leaf_has_no_confidence():
    X = pd.DataFrame({"kind": pd.Categorical([*"aab"], [*"abc"])})
    rule = ID3Classifier().fit(X, [0, 0, 1]).rules()[2]
    assert (rule.answer, rule.support) == (0, 0)
    assert math.isnan(rule.confidence)


@pytest.mark.parametrize("tree", TREES)
def test_memberships_weigh_the_leaves_as_predict_does(tree):
    fitted, X = grown(tree, missing=0.2)
    rules = pickle.loads(pickle.dumps(clone(fitted.rules(), safe=False)))
    mixed = rules.memberships(X) @ fitted.model_.tree.estimates[[rule.node for rule in rules]]
    np.testing.assert_allclose(mixed, fitted.model_.estimates(X))
    assert rules.memberships(X[:0]).shape == (0, len(rules))


def test_a_row_that_stops_above_the_leaves_is_in_no_rule():
    rules = ID3Classifier().fit(pd.DataFrame({"kind": [*"aaab"]}), [0, 0, 0, 1]).rules()
    shares = rules.memberships(pd.DataFrame({"kind": ["b", None, "new"]}))
    assert shares.toarray().tolist() == [[0, 1], [0.75, 0.25], [0, 0]]

import numpy as np
import pandas as pd
import pytest

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from secateur.export.wording import phrase
from secateur.tree.conditions import conditions_into
from secateur.tree.routing import UNPLACED, branch_by
from tests.tables import mixed_table


def reasons(tree, X):
    return [sentence.split("  [")[0] for sentence in tree.explain(pd.DataFrame(X))]


def test_surrogates_and_the_majority_are_named():
    X = pd.DataFrame({"main": np.arange(1.0, 11), "spare": [90, 80, 70, 60, 50, 5, 10, 20, 30, 40]})
    tree = CARTClassifier(pruning=None).fit(X, ["big"] * 6 + ["small"] * 4)
    assert reasons(tree, {"main": [9, None, None], "spare": [None, 15, None]}) == [
        "y = small, because main >= 6.5",
        "y = small, because main is missing, so spare < 45 stood in for main >= 6.5",
        "y = big, because main is missing, so the row followed the majority to main < 6.5",
    ]
    assert tree.explain(X)[0].endswith("[6 rows; big: 6 (100%)]")
    assert tree.explain(X[:0]) == []


def test_a_category_that_cart_cannot_place():
    tree = CARTClassifier(pruning=None).fit(pd.DataFrame({"k": pd.Categorical([*"aab"], [*"abc"])}), [0, 0, 1])
    assert reasons(tree, {"k": ["c", "z"]}) == [
        "y = 0, because k = c was not seen at this point in training, so the row followed the majority to k = a",
        "y = 0, because k is a category that training never saw, so the row followed the majority to k = a",
    ]


def test_shared_and_stopped_rows():
    tree = ID3Classifier().fit(pd.DataFrame({"k": [*"abbccccddd"]}), [*"nnnyyyyyyy"])
    assert reasons(tree, {"k": ["a", None, "z"]}) == [
        "y = n, because k = a",
        "y = y (70.0%), because k is missing, so the row was shared among the branches: "
        "40.0% to (k = c → y), 30.0% to (k = d → y), 20.0% to (k = b → n), the rest to 1 other leaf",
        "y = y, because k is a category that training never saw, so the row went no further",
    ]


def test_a_tree_of_one_leaf():
    assert reasons(CARTRegressor(pruning=None).fit([[0], [0]], [1, 2]), [[5]]) == [
        "y = 1.5, because the tree has no tests"
    ]


@pytest.mark.parametrize("tree", [CARTClassifier, C45Classifier, ID3Classifier])
def test_the_answer_is_that_of_predict(tree):
    X, y = mixed_table(2, n_classes=3, missing=0.2)
    fitted = tree(pruning=None).fit(X, y)
    assert [int(sentence[4]) for sentence in fitted.explain(X)] == fitted.predict(X).tolist()


def test_the_surrogates_named_are_those_that_routing_used():
    X, y = mixed_table(3, n_rows=400, missing=0.3)
    fitted = CARTClassifier(pruning=None).fit(X, y)
    tree, schema, n_stand_ins = fitted.model_.tree, fitted.model_.schema, 0
    for sentence, cells, node in zip(fitted.explain(X), fitted.model_.encode(X), fitted.apply(X), strict=True):
        expected = []
        while node:
            tests, node = [phrase(test, schema) for test in conditions_into(tree, node)], tree.parents[node]
            branches = [branch_by(split, tree.sides, cells[split["column"]]) for split in tree.splits_of(node)]
            if rank := next((i for i, branch in enumerate(branches) if branch != UNPLACED), 0):
                expected.append(f"{tests[rank]} stood in for {tests[0]}")
        assert sentence.count("stood in") == len(expected)
        assert all(text in sentence for text in expected)
        n_stand_ins += len(expected)
    assert n_stand_ins > 20

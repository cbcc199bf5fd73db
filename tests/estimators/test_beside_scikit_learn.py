"""What docs/coming-from.md tells users of scikit-learn."""

import numpy as np
import pytest
from sklearn.datasets import make_classification, make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from secateur import CARTClassifier, CARTRegressor
from secateur.pruning import CostComplexity


@pytest.mark.parametrize(
    ("ours", "theirs", "make"),
    [
        (CARTClassifier, DecisionTreeClassifier, make_classification),
        (CARTRegressor, DecisionTreeRegressor, make_regression),
    ],
)
def test_ccp_alpha_carries_over(ours, theirs, make):
    X, y = make(400, 6, random_state=1)
    path = theirs(min_samples_leaf=15, random_state=0).cost_complexity_pruning_path(X, y).ccp_alphas
    alpha = path[4:6].mean()
    expected = theirs(min_samples_leaf=15, ccp_alpha=alpha, random_state=0).fit(X, y)
    tree = ours(min_samples_leaf=15, max_surrogates=0, pruning=CostComplexity(risk="impurity", alpha=alpha)).fit(X, y)
    assert tree.cp_table_["alpha"][::-1] == pytest.approx(path)
    assert tree.predict(X) == pytest.approx(expected.predict(X))
    assert tree.feature_importances_ == pytest.approx(expected.feature_importances_)


def test_a_split_that_gains_nothing_is_not_made():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert DecisionTreeClassifier().fit(X, y).get_n_leaves() == 4
    assert CARTClassifier(pruning=None, cp=None).fit(X, y).get_n_leaves() == 1


def test_nodes_are_numbered_level_by_level():
    depths = CARTRegressor(pruning=None).fit(*make_regression(50, 3, random_state=0)).nodes()["depth"]
    assert depths[-1] > 2
    assert (np.diff(depths) >= 0).all()

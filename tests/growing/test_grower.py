import numpy as np
import pytest
from sklearn.datasets import make_regression
from sklearn.tree import DecisionTreeRegressor

from secateur import CARTClassifier, CARTRegressor
from secateur.growing import grower
from tests.tables import mixed_table


def test_threads_and_the_size_of_fragments_change_nothing(monkeypatch):
    X, y = mixed_table(0, 9000, 3, missing=0.1)
    saved = set()
    for n_jobs, cells, cv in (1, 1 << 30, 3), (2, 1 << 30, 3), (5, 3000, 3):
        for name in "_CELLS_A_CALL", "_CELLS_A_SHARED_CALL":
            monkeypatch.setattr(grower, name, cells)
        validated = CARTClassifier(n_jobs=n_jobs, cv=cv).fit(X, y)
        alone = CARTClassifier(n_jobs=n_jobs, pruning=None).fit(X, y)
        saved.add((validated.to_text(), validated.cp_table_["xerror"].tobytes(), repr(alone.nodes().to_dict())))
    assert len(saved) == 1


@pytest.mark.parametrize("cp", [0.02, 0.003])
@pytest.mark.parametrize("n_classes", [0, 2])
def test_a_node_that_cp_has_written_off_stays_a_leaf_across_fragments(monkeypatch, cp, n_classes):
    X, y = mixed_table(3, 2000, n_classes, missing=0.05)
    model = (CARTClassifier if n_classes else CARTRegressor)(cp=cp, cv=3, n_jobs=1)
    whole = model.fit(X, y).cp_table_.to_dict()
    monkeypatch.setattr(grower, "_CELLS_A_CALL", 1)
    assert model.fit(X, y).cp_table_.to_dict() == whole


@pytest.mark.parametrize("n_leaves", [2, 7, 60])
def test_best_first_growth_is_scikit_learns(n_leaves):
    X, y = make_regression(20_000, 4, noise=5, random_state=0)
    X = X.astype(np.float32)
    ours = CARTRegressor(max_leaf_nodes=n_leaves, pruning=None).fit(X, y)
    assert ours.get_n_leaves() == n_leaves
    assert ours.predict(X) == pytest.approx(DecisionTreeRegressor(max_leaf_nodes=n_leaves).fit(X, y).predict(X))


def test_there_is_no_depth_limit():
    X, y = np.arange(3000.0)[:, None], np.arange(3000) % 2
    model = CARTClassifier(pruning=None).fit(X, y)
    assert (model.get_depth(), model.score(X, y)) == (2999, 1)
    assert len(model.to_text().splitlines()) == 5999


@pytest.mark.parametrize(
    ("limit", "column", "holds"),
    [
        ({"max_depth": 3}, "depth", lambda depth, leaf: depth.max() == 3),
        ({"min_samples_leaf": 9}, "n_rows", lambda size, leaf: size.min() == 9),
        ({"min_samples_split": 30}, "n_rows", lambda size, leaf: size[~leaf].min() >= 30 > size[leaf].min()),
    ],
)
def test_limits(limit, column, holds):
    nodes = CARTRegressor(pruning=None, **limit).fit(*mixed_table(1, 300, 0)).nodes()
    assert holds(nodes[column], nodes["is_leaf"])


def test_min_gain_is_the_nodes_own_gain_for_a_row():
    X, y = [[0], [0], [1], [1]], [0, 0, 1, 1]
    sizes = [CARTClassifier(min_gain=gain, pruning=None).fit(X, y).get_n_leaves() for gain in (0.5, 0.501)]
    assert sizes == [2, 1]


@pytest.mark.parametrize(
    ("low", "high"),
    [(1, 1 + 2**-52), (1 + 2**-52, 1 + 2**-51), (1.7e308, 1.79e308), (-np.inf, np.inf), (0, np.inf), (-np.inf, 0)],
)
def test_any_two_values_are_told_apart(low, high):
    X = np.array([[low], [high]])
    assert list(CARTClassifier(pruning=None).fit(X, [0, 1]).predict(X)) == [0, 1]


@pytest.mark.parametrize(("offset", "unit"), [(0, 1e-30), (1e12, 1)])
def test_the_origin_and_unit_of_the_target_do_not_matter(offset, unit):
    X, steps = np.arange(8.0)[:, None], np.array([0, 0, 0, 0, 0, 1, 1, 1])
    model = CARTRegressor(pruning=None).fit(X, offset + unit * steps)
    assert model.get_n_leaves() == 2
    assert (model.predict(X) - offset) / unit == pytest.approx(steps)

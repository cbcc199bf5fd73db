import numpy as np
import pandas as pd
import pytest

from secateur import C45Classifier, ID3Classifier, load_example
from secateur.growing import grower
from tests.quinlan_twin import Twin
from tests.tables import mixed_table, random_weights


@pytest.mark.parametrize("c45", [False, True])
@pytest.mark.parametrize("missing", [0, 0.25])
@pytest.mark.parametrize("seed", range(4))
def test_trees_equal_those_of_plain_recursion(c45, missing, seed):
    X, y = mixed_table(seed, 110 if c45 else 45, 2 + seed % 2, missing, n_levels=3 + 3 * seed)
    w = random_weights(seed, len(y)) if seed > 1 else np.ones(len(y))
    model = (C45Classifier(pruning=None, cp=None) if c45 else ID3Classifier()).fit(X, y, sample_weight=w)
    twin = Twin(X, y, c45, model.min_samples_leaf)
    root = twin.fit(w)
    assert model.get_n_leaves() == len(root.leaves()) > 5
    assert model.predict_proba(X) == pytest.approx(twin.probabilities(root))


@pytest.mark.parametrize("estimator", [ID3Classifier, C45Classifier])
def test_neither_threads_nor_a_lack_of_room_change_the_tree(estimator, monkeypatch):
    X, y = mixed_table(1, 9000, 3, missing=0.15, n_levels=12)
    roomy = estimator(max_depth=5, n_jobs=1).fit(X, y).nodes().to_dict()
    monkeypatch.setattr(grower, "_ROOM_FOR_SHARED_ROWS", 1)
    monkeypatch.setattr(grower, "_LEAST_ROOM_IN_CELLS", 0)
    cramped = estimator(max_depth=5, n_jobs=3).fit(X, y).nodes().to_dict()
    assert cramped["test"] == roomy["test"]
    assert cramped["weight"] == roomy["weight"]  # to the last digit


def test_a_missing_value_is_shared_and_a_new_level_stops():
    model = ID3Classifier().fit(pd.DataFrame({"x": list("pppqqr")}), list("aabbbc"))
    new = pd.DataFrame({"x": [None, "new"]})
    assert model.predict_proba(new) == pytest.approx(np.array([[2, 3, 1]] * 2) / 6)
    assert model.apply(new).tolist() == [1, 0]
    assert model.decision_path(new).toarray().tolist() == [[1, 1, 1, 1], [1, 0, 0, 0]]


def test_an_empty_branch_counts_and_answers_as_its_parent():
    melons = load_example("watermelon")
    model = ID3Classifier().fit(melons[:, :-1], melons[:, -1])
    nodes = model.nodes()
    (empty,) = np.flatnonzero(nodes["weight"] == 0)
    assert model.get_n_leaves() == 9
    assert nodes["p(是)"][empty] == nodes["p(是)"][nodes["parent"][empty]] == pytest.approx(2 / 3)


def test_id3_cuts_midway_and_c45_at_a_training_value():
    X, y = pd.DataFrame({"x": [1, 1, 2, 2, 8, 8, 9, 9]}), list("aaaabbbb")
    id3, c45 = ID3Classifier().fit(X, y), C45Classifier().fit(X, y)
    assert [model.nodes()["test"][1] for model in (id3, c45)] == ["x <= 5", "x <= 2"]
    assert list(id3.predict(pd.DataFrame({"x": [5, np.nextafter(5, 9)]}))) == ["a", "b"]


@pytest.mark.parametrize("estimator", [ID3Classifier, C45Classifier])
@pytest.mark.parametrize(("low", "high"), [(1, 1 + 2**-52), (1.7e308, 1.79e308), (-np.inf, np.inf), (0, np.inf)])
def test_any_two_values_are_told_apart(estimator, low, high):
    X, y = np.repeat([[low], [high]], 4, axis=0), [0] * 4 + [1] * 4
    assert estimator().fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("estimator", [ID3Classifier, C45Classifier])
@pytest.mark.parametrize("limit", [2, 9, 30])
def test_best_first_growth_keeps_within_the_leaves(estimator, limit):
    X, y = mixed_table(2, 3000, 3, missing=0.1)
    assert estimator(max_leaf_nodes=limit, pruning=None, cp=None).fit(X, y).get_n_leaves() == limit


def test_c45_takes_weights_that_add_up_to_one():
    X, y = mixed_table(0, 200)
    shares = C45Classifier().fit(X, y, sample_weight=np.full(200, 1 / 200))
    assert shares.nodes()["test"].tolist() == C45Classifier().fit(X, y).nodes()["test"].tolist()

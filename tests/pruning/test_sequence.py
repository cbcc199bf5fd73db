import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from secateur import CARTClassifier, CARTRegressor, load_example
from secateur.pruning import CostComplexity
from tests import twins
from tests.tables import mixed_table, random_weights


def full_tree(n_classes, **settings):
    return (CARTClassifier if n_classes else CARTRegressor)(**{"pruning": None, "cp": None} | settings)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("seed", range(6))
def test_the_table_is_breimans_sequence(seed, n_classes):
    X, y = mixed_table(seed, 120, n_classes, missing=0.1)
    w = random_weights(seed, 120) if seed % 2 else np.ones(120)
    model = full_tree(n_classes, min_samples_leaf=1 + seed // 2).fit(X, y, sample_weight=w)
    alphas, sizes, risks = map(np.array, zip(*twins.weakest_link_sequence(model.nodes()), strict=True))
    table = model.cp_table_
    assert table["n_leaves"].tolist() == sizes.tolist()
    assert table["alpha"] == pytest.approx(alphas / w.sum())
    assert table["cp"] == pytest.approx(alphas / risks[0])
    assert table["rel_error"] == pytest.approx(risks / risks[0])
    for column in "cp", "alpha", "n_leaves":
        assert [model.prune(**{column: value}).get_n_leaves() for value in table[column]] == sizes.tolist()


@pytest.mark.parametrize("n_classes", [0, 3])
@pytest.mark.parametrize("cp", [0, 0.001, 0.002, 0.004, 0.01, 0.03, 2])
@pytest.mark.parametrize("seed", range(6))
def test_cp_gives_the_tree_that_pruning_the_full_one_does(seed, n_classes, cp):
    X, y = mixed_table(seed, 400 * (1 + seed), n_classes, missing=0.1 * (seed % 2))
    pruned = full_tree(n_classes).fit(X, y).prune(cp=cp)
    assert full_tree(n_classes, cp=cp).fit(X, y).to_text() == pruned.to_text()


def test_a_weak_split_stays_if_those_below_pay_for_it():
    model = full_tree(2, cp=0.15).fit(np.arange(13)[:, None], list("bbbabbabbaabb"))
    assert model.cp_table_["cp"] == pytest.approx([1 / 6, 0.15])
    assert model.get_n_leaves() == 7


def test_by_impurity_the_path_is_scikit_learns():
    X, y = make_classification(400, 5, random_state=0)
    X, w = X.astype(np.float32), random_weights(0, 400)
    path = DecisionTreeClassifier(min_samples_leaf=10).cost_complexity_pruning_path(X, y, sample_weight=w)
    model = CARTClassifier(min_samples_leaf=10, pruning=CostComplexity(risk="impurity", alpha=0))
    alphas = model.fit(X, y, sample_weight=w).cp_table_["alpha"]
    assert alphas[:-1] == pytest.approx(path.ccp_alphas[path.ccp_alphas > 1e-12][::-1])


def test_pruning_leaves_the_original_and_can_grow_back_and_be_refitted():
    X, y = mixed_table(2, 300, 2)
    model = CARTClassifier().fit(X, y)
    before, stump = model.to_text(), model.prune(n_leaves=2)
    assert model.to_text() == before
    larger = stump.prune(n_leaves=40)
    assert stump.get_n_leaves() == 2 < model.get_n_leaves() < larger.get_n_leaves()
    assert larger.to_text() == larger.fit(X, y).to_text()


@pytest.mark.parametrize("arguments", [{}, {"cp": 0.1, "n_leaves": 2}, {"cp": -1}, {"n_leaves": 0}])
def test_prune_takes_one_sound_argument(arguments):
    with pytest.raises(ValueError, match=r"cp|n_leaves"):
        CARTClassifier().fit(*mixed_table(0)).prune(**arguments)


@pytest.mark.parametrize("n_leaves", [1, 2])
def test_a_pruned_tree_keeps_its_size_when_refitted_on_most_of_its_rows(n_leaves):
    penguins = load_example("penguins")
    X, y = penguins.drop("species"), penguins["species"]
    pruned = CARTClassifier().fit(X, y).prune(n_leaves=n_leaves)
    assert {pruned.fit(X, y, np.arange(344) % 10 != fold).get_n_leaves() for fold in range(10)} == {n_leaves}

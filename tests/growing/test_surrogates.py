import numpy as np
import pandas as pd
import pytest

from secateur import CARTClassifier, CARTRegressor
from tests import twins


@pytest.mark.parametrize("seed", range(8))
def test_agreements_match_a_search_by_brute_force(seed):
    rng = np.random.default_rng(seed)
    main, w = rng.normal(size=300), rng.uniform(0.5, 2, 300) if seed % 2 else np.ones(300)
    others = {f"x{i}": np.round((-1) ** i * main + i * rng.normal(size=300), i % 3) for i in range(1, 6)}
    X = pd.DataFrame({"main": main} | others).mask(rng.random((300, 6)) < 0.1)
    goes_left, placed = main < 0.3, X["main"].notna().to_numpy()
    model = CARTClassifier(max_depth=1, pruning=None).fit(X, goes_left, sample_weight=w)

    heavier = max(w[placed & goes_left].sum(), w[placed & ~goes_left].sum())
    agreements = {X.columns.get_loc(name): twins.best_agreement(X[name], goes_left, placed, w) for name in others}
    kept = sorted((c for c in agreements if agreements[c] > heavier + 1e-9), key=lambda c: -round(agreements[c], 9))
    surrogates = model.model_.tree.splits_of(0)[1:]
    assert kept
    assert surrogates["column"].tolist() == kept
    assert surrogates["agreement"] * w[placed].sum() == pytest.approx([agreements[c] for c in kept])


def test_a_row_follows_the_test_then_a_surrogate_then_the_majority():
    X = pd.DataFrame({"main": np.arange(10.0), "spare": [9.0, 8, 7, 6, 5, 0, 1, 2, 3, 4], "kind": list("pppppqqqqp")})
    model = CARTClassifier(pruning=None).fit(X, ["big"] * 6 + ["small"] * 4)
    rows = [(9, 9, "p"), (None, 1, "p"), (None, None, "q"), (None, None, "new"), (None, None, None)]
    assert list(model.predict(pd.DataFrame(rows, columns=X.columns))) == ["small", "small", "small", "big", "big"]


def test_a_level_that_the_node_lacks_is_placed_by_a_surrogate():
    X = pd.DataFrame({"kind": list("ppppppqqqq"), "size": np.arange(10.0)})
    model = CARTClassifier(pruning=None).fit(X, ["big"] * 6 + ["small"] * 4)
    assert list(model.predict(pd.DataFrame({"kind": "new", "size": [0, 9]}))) == ["big", "small"]
    assert model.feature_importances_ == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("y", [[1, 1, 5, 5], [5, 5, 1, 1]])
def test_between_equal_branches_a_missing_value_takes_the_greater_mean(y):
    model = CARTRegressor(pruning=None).fit([[0], [1], [2], [3]], y)
    assert model.predict([[np.nan]]) == [5]

import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

from secateur import ID3Classifier, info, load_example
from tests.tables import mixed_table, random_weights


def entropy(weights):
    shares = weights[weights > 0] / weights.sum()
    return -(shares * np.log2(shares)).sum()


def gini(weights):
    return 1 - ((weights / weights.sum()) ** 2).sum()


def slow_scores(column, y, weights):
    """Try every split."""
    is_category = column.dtype == "category" and not column.cat.ordered
    known = column.notna().to_numpy()
    x = (column.cat.codes if column.dtype == "category" else column).to_numpy()
    values = np.unique(x[known])
    splits = [[x == v for v in values]] if is_category else [[x <= v, x > v] for v in values[:-1]]

    def fall(impurity, branches):
        tables = [np.bincount(y[rows & known], weights[rows & known]) for rows in [known, *branches]]
        whole, *parts = (table.sum() * impurity(table) for table in tables)
        return (whole - sum(parts)) / weights.sum()

    best = max(splits, key=lambda branches: round(fall(entropy, branches), 11))
    sizes = np.array([weights[rows & known].sum() for rows in best] + [weights[~known].sum()])
    gain, least = fall(entropy, best), gini(np.bincount(y, weights)) - max(fall(gini, each) for each in splits)
    return gain, gain / entropy(sizes), least


@pytest.mark.parametrize(
    ("n_rows", "n_classes", "missing", "weighted"),
    [(60, 2, 0, False), (150, 3, 0.2, True), (1100, 2, 0, False), (1300, 7, 0.1, True)],
)
def test_scores_match_a_search_of_every_split(n_rows, n_classes, missing, weighted):
    X, y = mixed_table(n_rows, n_rows, n_classes, missing, n_levels=30)
    weights = random_weights(0, n_rows) if weighted else np.ones(n_rows)
    table = info.rank_features(X, y, sample_weight=weights).to_pandas().set_index("feature")
    for name in X:
        expected = approx(slow_scores(X[name], y, weights))
        measures = info.information_gain, info.gain_ratio, info.gini_index
        assert tuple(measure(X[name], y, sample_weight=weights) for measure in measures) == expected
        assert tuple(table.loc[name, ["gain", "gain_ratio", "gini_index"]]) == expected
        assert table.loc[name, "n_missing"] == X[name].isna().sum()


@pytest.mark.parametrize("seed", range(4))
def test_the_first_feature_is_the_root_of_id3(seed):
    X, y = mixed_table(seed, n_classes=3, missing=0.15)
    table, tree = info.rank_features(X, y), ID3Classifier(max_depth=1).fit(X, y)
    assert X.columns[tree.feature_importances_.argmax()] == table["feature"][0]
    if table["kind"][0] == "number":
        assert f"<= {table['threshold'][0]:.6g}" in tree.to_text()


def test_the_loan_table_has_the_figures_in_the_book():
    loan = load_example("loan")
    table = info.rank_features(loan[:, :-1], loan[:, -1])
    assert table["feature"].tolist() == ["有自己的房子", "信贷情况", "有工作", "年龄"]
    assert table["gain"] == approx([0.420, 0.363, 0.324, 0.083], abs=5e-4)


@pytest.mark.parametrize(("by", "sign"), [("gain", -1), ("gain_ratio", -1), ("gini_index", 1)])
def test_best_comes_first_and_ties_keep_their_order(by, sign):
    X, y = mixed_table(0)
    table = info.rank_features(X.assign(mirror=-X["smooth"]), y, by=by)
    assert (np.diff(sign * table[by]) > -1e-9).all()
    assert table["feature"].tolist().index("mirror") == table["feature"].tolist().index("smooth") + 1


def test_each_kind_of_column():
    days = [dt.date(2024, 1, day) for day in range(1, 21)]
    X = pl.DataFrame(
        {
            "name": [f"person {i}" for i in range(20)],
            "day": days,
            "written": list(map(str, days)),
            "size": pl.Series(
                ["small"] * 5 + ["medium"] * 5 + ["large"] * 10, dtype=pl.Enum(["small", "medium", "large"])
            ),
            "extreme": [-np.inf] * 10 + [np.inf] * 10,
            "code": [1, 3] * 5 + [2] * 10,
            "same": [1.0] * 20,
            "blank": pl.Series([None] * 20, dtype=pl.String),
        }
    )
    y = [0] * 10 + [1] * 10
    table = info.rank_features(X, y, categorical_features=["code"])
    assert table["feature"].tolist() == [*X.columns[1:], "name"]
    assert table["gain"] == approx([1, 1, 1, 1, 1, 0, 0, np.nan], nan_ok=True)
    assert table["threshold"].tolist() == ["2024-01-10", "2024-01-10", "medium", -np.inf, None, None, None, None]
    assert table["n_branches"].tolist() == [2, 2, 2, 2, 3, 1, 0, 0]
    assert table["gini_index"][5:7] == approx(0.5)
    assert info.gain_ratio(X["written"], y) == approx(1)
    assert info.information_gain(X["name"], y) == approx(1)
    assert info.information_gain(pd.Categorical([None] * 20, ["a"]), y) == 0


def test_a_weight_repeats_a_row_and_zero_drops_it():
    X, y = mixed_table(1, missing=0.1)
    weights = np.arange(len(y)) % 3
    weighted = info.rank_features(X, y, sample_weight=weights)
    repeated = info.rank_features(X.loc[X.index.repeat(weights)], y.repeat(weights))
    for name in "feature", "gain", "gain_ratio", "gini_index", "threshold":
        assert weighted[name].tolist() == approx(repeated[name].tolist())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: info.information_gain([1, 2], [0.5, 1.5]), "need classes"),
        (lambda: info.gain_ratio([1, 2], ["a", None]), "y is missing"),
        (lambda: info.gini_index([1, 2], ["a"]), "2 and 1"),
        (lambda: info.rank_features([1, 2], [0, 1]), "table of rows and columns"),
        (lambda: info.rank_features(np.empty((0, 2)), []), "no rows"),
        (lambda: info.rank_features([[1], [2]], [0, 1], by="luck"), "by must be"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from dask.sizeof import sizeof
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from secateur import MaxEntClassifier, load
from secateur.distributed.spread import Spread
from secateur.maxent.features.tables import TableFeatures
from secateur.maxent.solving.rows import Rows
from tests.distributed.clusters import fit_on_cluster, partitioned
from tests.tables import mixed_table, random_weights

pytestmark = pytest.mark.usefixtures("client")
CUTS = [0, 1, 200, 200, 650]


def untidy_table():
    """The first partitions lack a class, a level and any value of one number. The last alone has holes in another."""
    X, y = mixed_table(0, 1200, 3, missing=0.1)
    rng, row = np.random.default_rng(1), np.arange(1200)
    y = np.where((row > 900) & (row % 5 == 0), "rare", np.array(["low", "mid", "top"])[y]).astype(object)
    X = X.assign(
        town=np.where(y == "rare", rng.choice(["ayr", "wick"], 1200), rng.choice(["ayr", "bath", "cork"], 1200)),
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(np.where(row % 9, row, np.nan), "D"),
        late=np.where(row < 200, np.nan, rng.normal(size=1200)),
        early=np.where(row > 1100, np.nan, rng.normal(size=1200)),
        tenth=0.1,
        blank=np.nan,
        name=[f"n{i}" for i in row],
    )
    return X, y


def assert_same_fit(estimator, X, y, cuts, weights=None):
    ours = fit_on_cluster(estimator, X, y, cuts, weights)
    theirs = clone(estimator).fit(X, y, weights)
    assert ours.model_.schema == theirs.model_.schema
    assert ours.classes_.tolist() == theirs.classes_.tolist()
    assert (ours.model_.n_rows, ours.converged_) == (theirs.model_.n_rows, True)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-5)
    assert list(ours.constraints_["feature"]) == list(theirs.constraints_["feature"])
    assert_allclose(ours.constraints_["empirical"], theirs.constraints_["empirical"], atol=1e-12)
    assert_allclose(ours.constraints_["weight"], theirs.constraints_["weight"], rtol=1e-3, atol=1e-3)
    assert ours.conditional_entropy_ == pytest.approx(theirs.conditional_entropy_, abs=1e-5)
    for name in "objective", "gap":  # the same path, until rounding tells
        assert_allclose(ours.history_[name][:7], theirs.history_[name][:7], rtol=1e-4, atol=1e-9)
    return ours


@pytest.mark.parametrize("class_weight", [None, "balanced", {"rare": 0, "low": 2}])
def test_an_untidy_table_gives_the_model_that_it_gives_in_memory(class_weight):
    weights = random_weights(0, 1200) * (np.arange(1200) % 7 > 0)
    assert_same_fit(MaxEntClassifier(class_weight=class_weight), *untidy_table(), CUTS, weights)


def test_without_a_penalty_a_constant_column_gets_no_weight(tmp_path):
    X, y = mixed_table(1, 900, missing=0.1)
    model = assert_same_fit(
        MaxEntClassifier(l2=0, categorical_features=["coarse"]), X.assign(coarse=np.arange(900) % 3, tenth=0.1), y, CUTS
    )
    assert not model.constraints_["weight"][model.constraints_["feature"] == "tenth"].any()
    model.save(tmp_path / "model.json")
    assert load(tmp_path / "model.json").feature_names_in_.tolist() == [*X, "tenth"]


def test_more_levels_than_can_be_joint():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(600, size=(3000, 2)), columns=["one", "other"]).astype("category")
    assert_same_fit(MaxEntClassifier(), X, rng.integers(2, size=3000), [1000])


def test_one_wild_value_does_not_pass_for_convergence():
    X, y = mixed_table(2, 1100)
    X.loc[np.flatnonzero(y)[0], "smooth"] = 999_999_999
    ours, theirs = fit_on_cluster(MaxEntClassifier(), X, y, [7]), MaxEntClassifier().fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-4)


def test_a_dask_array_with_no_weights_and_one_class_left():
    X, y = mixed_table(3, 100)
    table = dd.from_pandas(X.assign(y=y), npartitions=2)
    numbers = table[["smooth", "count"]].to_dask_array()
    model = MaxEntClassifier(class_weight={0: 0}).fit(numbers, table["y"].to_dask_array())
    assert (model.classes_.tolist(), model.n_features_in_, model.model_.n_rows) == ([1], 2, 50)
    assert model.predict(numbers).compute().tolist() == [1] * 100


@pytest.mark.parametrize(
    "columns",
    [
        {"x": [1, 2, 2, 2, 2, 3]},
        {"x": list("pqqqqq")},
        {"x": [0, 3, 1, 1, 4, 2], "z": [3, 0, 1, 4, 1, 3]},
    ],
    ids=["by a number", "in one level", "by two numbers together"],
)
def test_separable_rows_are_reported(columns):
    with pytest.warns(ConvergenceWarning, match="No finite weights"):
        fit_on_cluster(MaxEntClassifier(l2=0, max_iter=10), pd.DataFrame(columns), list("aaabbb"), [3])


def test_an_iteration_takes_about_one_pass_and_no_result_grows_with_the_rows(monkeypatch):
    results, total = [], Spread.total

    def watched(*arguments, **options):
        results.append(total(*arguments, **options))
        return results[-1]

    monkeypatch.setattr(Spread, "total", watched)
    X, y = mixed_table(4, 60_000, 3)
    model = fit_on_cluster(MaxEntClassifier(), X, y, [25_000])
    assert len(results) <= 7 + 1.25 * model.n_iter_
    assert max(map(sizeof, results)) < 30_000


def test_dask_knows_the_size_of_a_part():
    X, y = mixed_table(0, 10_000)
    design = TableFeatures.learn(X, np.ones(10_000), None, 2)[1]
    dense, cells, targets = 4 * 8, 3 * 12 + 4, 2 * 8
    assert sizeof(Rows(design, y, np.ones(10_000))) == pytest.approx(10_000 * (dense + cells + targets), rel=0.01)


def unreadable(X):
    return dd.from_map(lambda _: 1 / 0, [0, 1], meta=X.iloc[:0])


@pytest.mark.parametrize(
    ("options", "advice"),
    [({"solver": "iis"}, "lbfgs"), ({"solver": "gis"}, "lbfgs"), ({"features": [lambda x, y: y]}, "as columns")],
)
def test_what_needs_rows_in_memory_is_refused_before_any_work(options, advice):
    table = unreadable(mixed_table(0)[0])
    with pytest.raises(ValueError, match=advice):
        MaxEntClassifier(**options).fit(table, table["sign"])


@pytest.mark.parametrize("features", [None, [lambda x, y: x["smooth"] * y]], ids=["default", "own"])
def test_answers_are_lazy_and_the_rest_is_refused(features, tmp_path):
    X, y = mixed_table(5, 700, 3)
    model, weights = MaxEntClassifier(features=features).fit(X, y), random_weights(5, 700)
    table = partitioned(X.assign(y=y, w=weights), CUTS)
    for answer in model.predict, model.predict_proba, model.predict_log_proba:
        assert answer(unreadable(X)).npartitions == 2
        assert_allclose(answer(table).compute(), answer(X))
    assert list(model.predict_proba(table).columns) == ["0", "1", "2"]
    assert model.score(table, table["y"], table["w"]) == pytest.approx(model.score(X, y, weights))
    with pytest.raises(ValueError, match="rows in memory"):
        model.explain(unreadable(X))
    with pytest.raises(ValueError, match="rows in memory"):
        model.report(tmp_path / "report.html", unreadable(X), y)


def test_infinity_is_refused_by_name():
    X, y = mixed_table(0)
    X.loc[140, "count"] = np.inf
    with pytest.raises(ValueError, match="'count' holds inf"):
        fit_on_cluster(MaxEntClassifier(), X, y, [100])

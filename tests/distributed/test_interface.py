import gc
import subprocess
import sys
import time

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier, info, load
from secateur.data.parsing import Kind
from secateur.distributed.table import columns
from tests.distributed.clusters import assert_same_model, fit_on_cluster, partitioned, unordered
from tests.tables import mixed_table, random_weights

pytestmark = pytest.mark.usefixtures("client")


@pytest.fixture
def table():
    X, y = mixed_table(0, 300, 3, 0.1)
    return X.assign(y=np.array(["a", "b", "c"])[y], w=random_weights(0, 300)).set_axis(np.arange(300) * 2)


def never_computed(table):
    def fail(_):
        raise AssertionError("It was computed.")

    return dd.from_map(fail, [0, 1], meta=table.iloc[:0])


@pytest.mark.parametrize("kind", [CARTClassifier, C45Classifier])
def test_answers_are_lazy_and_keep_the_index(table, kind):
    tree = kind(pruning=None).fit(table.iloc[:, :6], table["y"])
    assert isinstance(tree.predict(never_computed(table)), dd.Series)
    spread = partitioned(table, [0, 100])
    answers = tree.predict(spread).compute()
    assert (answers.name, answers.index.tolist()) == ("y", table.index.tolist())
    assert answers.tolist() == tree.predict(table).tolist()
    assert tree.apply(spread).compute().tolist() == tree.apply(table).tolist()
    probabilities = tree.predict_proba(spread).compute()
    assert list(probabilities) == ["a", "b", "c"]
    assert np.array_equal(probabilities, tree.predict_proba(table))
    with pytest.raises(ValueError, match="lacks 'smooth'"):
        tree.predict(never_computed(table.drop(columns="smooth")))


@pytest.mark.parametrize(("kind", "target"), [(CARTClassifier, "y"), (CARTRegressor, "w")])
def test_scores_are_summed_on_the_cluster(table, kind, target):
    tree, spread = kind(pruning=None, max_depth=3).fit(table.iloc[:, :6], table[target]), partitioned(table, [0, 100])
    assert tree.score(spread, spread[target]) == pytest.approx(tree.score(table, table[target]))
    assert tree.score(spread, spread[target], spread["w"]) == pytest.approx(
        tree.score(table, table[target], table["w"])
    )


def test_parquet_files_give_a_model_like_any_other(table, tmp_path):
    table = table.astype({"kind": "str"})
    dd.from_pandas(table, 12).to_parquet(tmp_path / "table")
    files, names = dd.read_parquet(tmp_path / "table"), list(table)[:6]
    ours = CARTClassifier(cv=2, max_bins=400).fit(files[names], files["y"])
    ours.save(tmp_path / "model.json")
    theirs, loaded = CARTClassifier(cv=2).fit(table[names], table["y"]), load(tmp_path / "model.json")
    assert_same_model(loaded, theirs)
    assert (loaded.max_bins, loaded.to_sql()) == (400, theirs.to_sql())


def test_x_and_y_stay_in_step_when_the_source_has_no_fixed_order():
    table = pd.DataFrame({"x": np.arange(4000) % 50, "y": np.arange(4000) % 2, "other": 0})
    table = unordered(table)
    tree = CARTClassifier(pruning=None).fit(table[["x"]], table["y"])
    assert (tree.get_n_leaves(), tree.cp_table_["rel_error"][-1]) == (50, 0)


def test_a_score_checks_its_labels_and_weights(table):
    tree, spread = CARTClassifier(pruning=None).fit(table.iloc[:, :6], table["y"]), partitioned(table, [100])
    with pytest.raises(ValueError, match="Mix of label"):
        tree.score(spread, spread["w"].astype(int))
    with pytest.raises(ValueError, match="Every weight is zero"):
        tree.score(spread, spread["y"], 0 * spread["w"])


def test_dask_arrays_are_tables_too():
    X = np.random.default_rng(0).normal(size=(200, 3))
    y = X[:, 0] + X[:, 1] ** 2
    ours = CARTRegressor(cv=2).fit(da.from_array(X, (70, 2)), da.from_array(y, 70))
    assert_same_model(ours, CARTRegressor(cv=2).fit(X, y))
    assert ours.predict(da.from_array(X, (70, 3))).compute().tolist() == ours.predict(X).tolist()


def test_a_fit_leaves_nothing_on_the_workers(client, table):
    fit_on_cluster(CARTClassifier(cv=2), table.iloc[:, :6], table["y"], [100])
    gc.collect()
    deadline = time.monotonic() + 30
    while any(client.has_what().values()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(client.has_what().values())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X, y: ID3Classifier().fit(X, y), "use CART"),
        (lambda X, y: C45Classifier().fit(X, y), "use CART"),
        (lambda X, y: CARTClassifier(pruning="error-based").fit(X, y), "another pruner"),
        (lambda X, y: CARTClassifier(cv=KFold()).fit(X, y), "a number of folds"),
        (lambda X, y: CARTClassifier(max_bins=1).fit(X, y), "max_bins"),
        (lambda X, y: CARTClassifier().fit(X, ["a", "b"]), "y must be a Dask Series"),
        (lambda X, y: CARTClassifier().fit(X, y.repartition(npartitions=1)), "2 partitions and y has 1"),
        (lambda X, y: CARTClassifier().fit(np.eye(2), y), "rows in memory"),
        (lambda X, y: CARTClassifier().fit(np.eye(2), [0, 1], y), "rows in memory"),
        (lambda X, y: CARTClassifier().steps(X, y), "rows in memory"),
        (lambda X, y: CARTClassifier().fit(np.eye(8), [0, 1] * 4).explain(X), "rows in memory"),
        (lambda X, y: CARTClassifier().fit(np.eye(8), [0, 1] * 4).decision_path(X), "rows in memory"),
        (lambda X, y: CARTClassifier().fit(np.eye(8), [0, 1] * 4).report("never.html", X, y), "rows in memory"),
        (lambda X, y: info.rank_features(X, y), "rows in memory"),
        (lambda X, y: info.entropy(y), "rows in memory"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_row_is_read(table, call, message):
    spread = never_computed(table)
    with pytest.raises(ValueError, match=message):
        call(spread, spread["y"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.iloc[:0], "no rows"),
        (lambda t: t.assign(w=0), "Every weight is zero"),
        (lambda t: t.assign(w=-t["w"]), "negative"),
        (lambda t: t.assign(y=t["y"].where(t.index != 300)), "y is missing"),
        (lambda t: t.assign(y=t["w"]), "continuous"),
        (lambda t: t.assign(count=pd.Series([1] * 100 + ["one"] * 200, t.index, object)), "'count' is of the kind"),
    ],
)
def test_bad_rows_in_any_partition_are_named(table, change, message):
    spread = partitioned(change(table), [100])
    with pytest.raises(ValueError, match=message):
        CARTClassifier().fit(spread[list(table)[:6]], spread["y"], spread["w"])


def test_too_many_levels_to_list_are_an_identifier_or_an_error(monkeypatch):
    monkeypatch.setattr(columns, "MAX_LEVELS", 30)
    one, other = (
        columns.Sighting("id", Kind.CATEGORY, [f"{c}{i}" for i in range(20)], "", True, False, 20, 20) for c in "ab"
    )
    assert columns.column_from(columns.merged(one, other)).kind == "identifier"
    with pytest.raises(ValueError, match="over 30 categories"):
        columns.column_from(columns.merged(one, other._replace(n_values=1000)))


def test_without_a_cluster_the_message_says_how_to_start_one():
    script = "import dask.array as da, secateur; secateur.CARTClassifier().fit(da.eye(4), da.arange(4))"
    assert (
        "distributed.Client()" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )


def test_a_categorized_table_is_fitted_and_its_probabilities_can_be_written(table, tmp_path):
    table = table.astype({"kind": "str"}).assign(y=1 * (table["y"] == "a"))
    spread = dd.from_pandas(table, 3).categorize(["kind"])
    tree = CARTClassifier(pruning=None).fit(spread[["smooth", "kind"]], spread["y"])
    tree.predict_proba(spread).to_parquet(tmp_path)
    assert np.array_equal(pd.read_parquet(tmp_path)[["0", "1"]], tree.predict_proba(table))

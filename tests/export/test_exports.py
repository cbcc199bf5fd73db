"""Exports are run, and answer as the estimator does."""

import ast
import datetime as dt
import os
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from secateur.export.sql.dialects import DIALECTS

TREES = [CARTClassifier, CARTRegressor, C45Classifier, ID3Classifier]
BOTH_KINDS = pytest.mark.parametrize("tree", [CARTClassifier, ID3Classifier])
AWKWARD = ["O'Brien", "</script>", 'a"b', "C:\\New", "=SUM(A1)", "end\\", "*/ --", "a\nb", "`%s?{0}", "胆红素", "$1"]
GRADES = ["poor", "fair", "good", "best"]


def untidy_table(rng, n_rows, missing, is_new=False):
    """Columns of every kind that go together, so that each can stand in for another; and what they measure."""
    signal = rng.normal(size=n_rows)

    def noisy():
        return signal + rng.normal(size=n_rows)

    def among(levels, new):
        levels = [*levels, new] if is_new else levels
        return [levels[i] for i in noisy().argsort().argsort() * len(levels) // n_rows]

    moments = pl.Series(np.datetime64("1970-01-01", "us") + (noisy() * 2e6).astype(np.int64))
    X = pl.DataFrame(
        {
            "smooth": noisy() * 10.0 ** rng.choice([0, 0, 0, -305, 300], n_rows),
            "_cell": np.where(rng.random(n_rows) < 0.2, rng.choice([-np.inf, np.inf, np.nan], n_rows), -noisy()),
            "single": noisy().round(1).astype(np.float32),
            "huge": (noisy() * 9).astype(np.int64) + 2**54,
            "day": pl.Series(np.datetime64("2024-02-28") + (noisy() * 3).astype(np.int64)),
            "moment": moments,
            "zoned": moments.shuffle(1).dt.replace_time_zone("UTC").dt.convert_time_zone("Asia/Kolkata"),
            'it\'s `a` "name"\\': among(rng.permutation(AWKWARD)[:4].tolist() if is_new else AWKWARD[:5], "new"),
            "case": among(["a", "A", "a "], "b"),
            "true": among([False, True], None),
            "code": among([3, 10, -1], 7),
            "padded": among(["01", "02", "10"], "1"),
            "grade": pl.Series(among(GRADES, "odd"), dtype=pl.String if is_new else pl.Enum(GRADES)),
        }
    )
    return X.select(pl.when(pl.Series(rng.random(n_rows) >= missing)).then(pl.col(name)) for name in X.columns), signal


def on_thresholds(tree, X):
    """The table with its floats and moments moved on to the tree's thresholds, and just beside them."""
    splits, rng = tree.model_.tree.splits, np.random.default_rng(0)
    for name in "smooth", "_cell", "moment":
        cuts = splits["threshold"][splits["column"] == X.columns.index(name)]
        near = np.nextafter(cuts, [[-np.inf], [np.inf]]) if name != "moment" else np.round(cuts + np.c_[[-1, 1]])
        if len(cuts):
            cells = pl.Series(name, rng.choice([*cuts, *near.ravel()], len(X)))
            X = X.with_columns((cells.cast(pl.Int64) if name == "moment" else cells).cast(X[name].dtype))
    return X


@pytest.mark.parametrize("seed", range(int(os.environ.get("EXPORT_SEEDS", 2))))
@pytest.mark.parametrize("tree", TREES)
@pytest.mark.filterwarnings("ignore:overflow encountered in nextafter")
def test_no_row_is_answered_differently(runner, tree, seed):
    rng = np.random.default_rng(seed)
    X, signal = untidy_table(rng, 90, missing=0.15 * (seed % 2))
    y = signal + rng.normal(size=len(X))
    settings = {"pruning": None, "categorical_features": ["code"], "max_leaf_nodes": 30}
    if tree is not CARTRegressor:
        y = np.array(AWKWARD[:3])[np.digitize(y, [-0.5, 0.5])]
        settings["class_weight"] = "balanced" if seed % 2 else None
    if tree is CARTClassifier and seed % 2:
        settings["loss_matrix"] = [[0, 1, 4], [2, 0, 1], [1, 3, 0]]
    fitted = tree(**settings).fit(X, y)
    new = [untidy_table(rng, 60, missing, is_new=True)[0] for missing in (0, 0.3, 0.8)]
    runner.check(fitted, pl.concat([X.cast({"grade": pl.String}), *new, on_thresholds(fitted, new[0])]))


@BOTH_KINDS
def test_each_kind_of_column_alone(runner, tree):
    rng = np.random.default_rng(7)
    (X, signal), (new, _) = untidy_table(rng, 14, 0), untidy_table(rng, 40, 0.1, is_new=True)
    for name in X.columns:
        fitted = tree(pruning=None, categorical_features=[name] * (name == "code")).fit(X[[name]], signal > 0)
        runner.check(fitted, pl.concat([X[[name]].cast(new[name].dtype), new[[name]]]))


@BOTH_KINDS
@pytest.mark.parametrize("values", [[-np.inf, -1e308, 0, 5e-324, 1e308, np.inf], [-np.inf, np.inf]])
def test_the_ends_of_the_number_line(runner, tree, values):
    X = pl.DataFrame({"x": np.array(values)})
    runner.check(tree(pruning=None).fit(X, np.arange(len(X))), pl.DataFrame({"x": [*X["x"], 1.0, np.nan, None]}))


@BOTH_KINDS
def test_users_text_stays_text(runner, tree):
    X = pl.DataFrame(dict(zip(AWKWARD, np.eye(len(AWKWARD)), strict=True)))
    runner.check(tree(pruning=None).fit(X, AWKWARD), X)
    X = pl.DataFrame({"kind": [*AWKWARD, ""]})
    runner.check(tree(pruning=None).fit(X, np.arange(len(X))), X)


@BOTH_KINDS
def test_merged_spellings_are_matched(runner, tree):
    fitted = tree(pruning=None).fit(pl.DataFrame({"state": ["Sick", "Well", "Well"]}), [1, 0, 0])
    schema = fitted.model_.schema.with_spellings({"state": {"Sick": ["SICK", "sick."]}})
    fitted.model_ = replace(fitted.model_, schema=schema)
    X = pl.DataFrame({"state": ["SICK", "sick.", "Sick", "sIcK"]})
    assert runner.answers(fitted, X)["prediction"] == [1, 1, 1, 0]


@BOTH_KINDS
def test_codes_find_their_level_in_another_type(runner, tree):
    text, numbers = pl.DataFrame({"x": ["01", "02", "02"]}), pl.DataFrame({"x": [1, 2, 2]})
    runner.check(tree(pruning=None).fit(text, [1, 0, 0]), numbers)
    runner.check(tree(pruning=None, categorical_features=["x"]).fit(numbers, [1, 0, 0]), numbers.cast(pl.String))


def test_a_tie_among_shares_goes_to_the_first(runner):
    X = pl.DataFrame({"kind": [*"abcdefghij"]})
    runner.check(ID3Classifier().fit(X, [*"zzzzzyyyyy"]), pl.DataFrame({"kind": [None, "new"]}))


@BOTH_KINDS
def test_a_tree_of_one_leaf(runner, tree):
    X = pl.DataFrame({"x": [1.0, 1.0, 1.0]})
    runner.check(tree(pruning=None).fit(X, [*"abb"]), X)


@BOTH_KINDS
def test_a_tree_deeper_than_any_nesting_limit(runner, tree):
    X = pl.DataFrame({"x": np.arange(1100.0)})
    fitted = tree(pruning=None).fit(X, np.arange(len(X)) % 2)
    assert fitted.get_depth() > 1000
    runner.check(fitted, pl.DataFrame({"x": [None, 0.0, 501.0, 1098.0, 1099.0]}))


def test_the_most_nested_tree_of_8192_leaves_runs(database):
    X = pl.DataFrame({"x": np.arange(8192.0)})
    fitted = CARTRegressor(pruning=None).fit(X, X["x"].alias("y"))
    assert (fitted.get_depth(), fitted.get_n_leaves()) == (13, 8192)
    sql = fitted.to_sql(database.dialect)
    database.load(X[::99])
    assert database.select(sql) == X["x"][::99].to_list()
    assert ("SET jit = off" in sql) == (database.dialect == "postgres")


@pytest.mark.parametrize("tree", [CARTClassifier, C45Classifier])
def test_size_is_in_proportion_to_the_tree(tree):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(4000, 3)), rng.integers(3, size=4000)
    settings = {"pruning": None, "cp": None} | ({"mdl_correction": False} if tree is C45Classifier else {})
    small, large = (tree(max_leaf_nodes=n, **settings).fit(X, y) for n in (50, 500))
    assert large.get_n_leaves() > 5 * small.get_n_leaves()
    for export in tree.to_sql, tree.to_python:
        assert len(export(large)) / large.get_n_leaves() < 1.5 * len(export(small)) / small.get_n_leaves()


def test_literals_are_read_as_the_same_floats(database):
    rng = np.random.default_rng(0)
    values = (rng.normal(size=1500) * 10.0 ** np.r_[np.zeros(300), np.linspace(-320, 306, 1200)]).tolist()
    values += [61.386768, 1.749556, 54.373583]  # SQLite 3.40 misreads these as they stand
    dialect = DIALECTS[database.dialect]
    rows = ", ".join(f"({dialect.as_double(dialect.double(value))})" for value in values)
    assert [value for (value,) in database.connection.execute(f"VALUES {rows}").fetchall()] == values


@BOTH_KINDS
def test_a_columns_collation_does_not_matter(database, tree):
    if database.dialect == "postgres":
        icu = "provider = icu, locale = 'und-u-ks-level2', deterministic = false"
        database.connection.execute(f"CREATE COLLATION IF NOT EXISTS nocase ({icu})")
    fitted = tree(pruning=None).fit(pl.DataFrame({"x": [*"aAbbcc"], "z": [*"pppqpq"]}), [0, 1, 2, 2, 2, 2])
    X = pl.DataFrame({"x": [*"aAbBcC", None], "z": [None] * 6 + ["p"]})
    database.check(fitted, X, types={"x": "TEXT COLLATE nocase"})


@BOTH_KINDS
def test_an_absent_column_is_an_error(runner, tree):
    fitted = tree(pruning=None).fit(pl.DataFrame({"kind": [*"ab"]}), [0, 1])
    with pytest.raises(Exception, match="kind"):
        runner.answers(fitted, pl.DataFrame({"other": ["a"]}))


@BOTH_KINDS
def test_sqlite_gives_null_for_text_that_predict_refuses(sqlite, tree):
    days = [dt.date(2024, 1, 1), dt.date(2024, 3, 1)]
    for trained, cells in (
        ([2.0, 10.0], ["2", "10", "NA", ""]),
        (days, ["2024-01-01", "2024-03-01T10:00Z", "1/3/24", 9]),
    ):
        sql = tree(pruning=None).fit(pl.DataFrame({"x": trained}), [0, 1]).to_sql("sqlite")
        found = [sqlite.execute(f"SELECT {sql} FROM (SELECT ? AS x)", [cell]).fetchone()[0] for cell in cells]
        assert found == [0, 1, None, None]


@pytest.mark.parametrize("day", ["2024-01-01", "2024-01-01 10:00", "2024-01-01 10:00:01", "2024-01-01 10:00:01.5"])
def test_python_takes_the_cells_of_pandas(day):
    moments = pd.to_datetime([day, "2025-01-01", "2025-01-01", None], format="ISO8601")
    for cells, marked in (moments, []), (moments, ["x"]), (moments - moments[0], []), (pd.array([1, 2, 2, None]), []):
        X, module = pd.DataFrame({"x": cells}), {}
        fitted = CARTClassifier(pruning=None, categorical_features=marked).fit(X, [1, 0, 0, 0])
        exec(fitted.to_python(), module)
        assert [module["predict"]({"x": cell}) for cell in X["x"]] == [1, 0, 0, 0]


def test_python_imports_only_the_standard_library():
    source = ast.parse(CARTClassifier(pruning=None).fit([[0], [1]], [0, 1]).to_python())
    modules = {node.module for node in ast.walk(source) if isinstance(node, ast.ImportFrom)}
    modules |= {node.names[0].name for node in ast.walk(source) if isinstance(node, ast.Import)}
    assert modules and modules <= sys.stdlib_module_names


def test_what_sql_cannot_say_is_refused():
    def fitted(X, tree=CARTClassifier):
        return tree(pruning=None).fit(pl.DataFrame(X), [0, 1, 2])

    plain = fitted({"x": [0, 1, 2]})
    for call, cause in [
        (lambda: plain.to_sql("oracle"), "dialect must be"),
        (lambda: plain.to_sql(output="proba"), "output must be"),
        (lambda: plain.to_sql(output="probability"), "one of 0, 1, 2"),
        (lambda: plain.to_sql(output="probability", of_class=5), "not 5"),
        (lambda: plain.to_sql(of_class=1), "only when"),
        (lambda: fitted({"x": [0, 1, 2]}, CARTRegressor).to_sql(output="probability"), "regression"),
        (lambda: fitted({"x": [0, 1, 2], "X": [1, 1, 1]}).to_sql("duckdb"), "only in case"),
        (lambda: fitted({"x": ["a\0", "b", "c"]}, ID3Classifier).to_sql(), "NUL"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_durations_are_read_as_seconds_where_the_database_has_them(postgres, duckdb):
    stays = pl.DataFrame({"stay": pl.Series([1000, 9000]).cast(pl.Duration("ms"))})
    model = CARTClassifier(pruning=None).fit(stays, ["short", "long"])
    rows = "(VALUES (INTERVAL '4 seconds'), (INTERVAL '1 hour')) AS t(stay)"
    for dialect, database in ("postgres", postgres), ("duckdb", duckdb):
        query = f"SELECT {model.to_sql(dialect=dialect)} FROM {rows}"
        assert database.execute(query).fetchall() == [("short",), ("long",)]
    with pytest.raises(ValueError, match="no type for durations"):
        model.to_sql(dialect="sqlite")


@pytest.mark.parametrize(
    ("trained", "scored"), [(["TRUE", "FALSE"], [True, False]), ([True, False], ["TRUE", "false"])]
)
def test_booleans_and_their_text_find_each_other(runner, trained, scored):
    model = CARTClassifier(pruning=None).fit(pl.DataFrame({"smoker": trained}), ["ill", "well"])
    new = pl.DataFrame({"smoker": scored})
    assert list(model.predict(new)) == ["ill", "well"]
    runner.check(model, new)

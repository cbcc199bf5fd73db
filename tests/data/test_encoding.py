import datetime as dt

import narwhals
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from secateur import CARTClassifier, CARTRegressor

DAYS = [dt.date(2024, 1, 1), dt.date(2024, 1, 11)]
NOON = [dt.datetime(2024, 1, 1, 12), dt.datetime(2024, 1, 1, 13)]
ORDER = ["low", "high"]


def grown(**settings):
    return CARTClassifier(pruning=None, **settings)


def with_blank(values):
    return [values[0]] * 3 + [values[1]] * 2 + [None]


COLUMNS = [
    ([1, 2], ["Int64", "float32", object, "int64[pyarrow]"], [pl.Int8, pl.Int128, pl.Decimal(5, 2)], "x < 1.5"),
    (["a", "b"], ["str", "string", object, "category"], [pl.String, pl.Categorical], "x = a"),
    ([False, True], ["boolean", object], [pl.Boolean], "x = False"),
    (ORDER, [pd.CategoricalDtype(ORDER, ordered=True)], [pl.Enum(ORDER)], "x <= low"),
    (DAYS, ["datetime64[s]", "datetime64[ns]", object, "date32[pyarrow]"], [pl.Date], "x < 2024-01-06"),
    (NOON, ["datetime64[us]", "datetime64[ns, UTC]"], [pl.Datetime("ms")], "x < 2024-01-01 12:30:00"),
    ([dt.timedelta(0), dt.timedelta(minutes=1)], ["timedelta64[ns]", object], [pl.Duration], "x < 30 s"),
    ([dt.time(0), dt.time(0, 1)], [object], [pl.Time], "x < 30 s"),
]


@pytest.mark.parametrize("n_copies", [1, 30])
@pytest.mark.parametrize(("values", "pandas_types", "polars_types", "test"), COLUMNS, ids=range(len(COLUMNS)))
def test_every_library_gives_the_same_tree_and_reads_the_others(values, pandas_types, polars_types, test, n_copies):
    cells, y = with_blank(values) * n_copies, list("qqqppq") * n_copies
    tables = [pd.DataFrame({"x": pd.Series(cells, dtype=dtype)}) for dtype in pandas_types]
    tables += [pa.Table.from_pandas(table) for table in tables]
    tables += [pl.DataFrame({"x": pl.Series(cells, dtype=dtype)}) for dtype in polars_types]
    for table in tables:
        model = grown().fit(table, y)
        assert model.nodes()["test"][1].removesuffix(" UTC") == test
        for other in tables:
            assert list(model.predict(other)) == y


@pytest.mark.parametrize("n_copies", [1, 30])
@pytest.mark.parametrize(
    "encode",
    [
        lambda cells: pa.array(cells, pa.string_view()),
        lambda cells: pa.array(cells).dictionary_encode("encode"),
        lambda cells: pa.array([{"a": 1.5, "b": 2.5}.get(cell, np.nan) for cell in cells]).dictionary_encode(),
        lambda cells: pa.chunked_array([pa.array(part).dictionary_encode() for part in (cells[:2], cells[2:])]),
    ],
    ids=["string_view", "null in the dictionary", "NaN in the dictionary", "two dictionaries"],
)
def test_arrows_rarer_categories_keep_their_blanks(encode, n_copies):
    X, y = pa.table({"x": encode(with_blank("ab") * n_copies)}), list("qqqppq") * n_copies
    np.testing.assert_array_equal(grown().fit(X, y).model_.encode(X)[:, 0], [0, 0, 0, 1, 1, np.nan] * n_copies)


@pytest.mark.parametrize("library", [pl, pd])
@pytest.mark.parametrize("wrap", [narwhals.from_native, narwhals.stable.v2.from_native])
def test_a_table_in_narwhals_is_matched_by_name(library, wrap):
    model = grown().fit(wrap(library.DataFrame({"a": [0, 1], "b": [1, 0]})), ["p", "q"])
    assert list(model.predict(wrap(library.DataFrame({"b": [1, 0], "a": [0, 1]})))) == ["p", "q"]


def test_lists_and_object_arrays_keep_their_numbers():
    rows = [[1.5, "a"], [2.5, "a"], [np.nan, "b"], [9.0, None]]
    for X in rows, np.array(rows, object):
        assert [column.kind for column in grown().fit(X, [0, 0, 1, 1]).model_.schema.columns] == ["number", "category"]


def test_bins_from_pandas_are_ordered_levels():
    X = pd.DataFrame({"age": pd.cut([5, 15, 25, 35], [0, 10, 20, 30, 40])})
    assert grown().fit(X, list("aabb")).nodes()["test"][1] == "age <= (10, 20]"


@pytest.mark.parametrize("marked", [["code"], [0], "code", [True]])
def test_numbers_can_be_marked_as_codes(marked):
    model = grown(categorical_features=marked).fit(pd.DataFrame({"code": [1, 2, 3] * 2}), list("aba") * 2)
    assert set(model.nodes()["test"][1:]) == {"code in {1, 3}", "code = 2"}
    for new in [2.0, 3.0], ["2", "3"]:
        assert list(model.predict(pd.DataFrame({"code": new}))) == ["b", "a"]


def test_identifiers_are_left_out_unless_named():
    X, y = pd.DataFrame({"name": [f"n{i}" for i in range(20)], "x": [0, 1] * 10}), [0, 1] * 10
    model = grown().fit(X, y)
    assert model.ignored_features_ == ["name"]
    assert list(model.predict(X[["x"]])) == y
    assert grown().fit(X[:19], y[:19]).ignored_features_ == []
    assert grown(categorical_features=["name"]).fit(X, y).ignored_features_ == []


def test_new_tables_are_matched_by_name_and_value():
    X = pd.DataFrame({"kind": pd.Categorical(["ash", "elm", "oak"] * 2), "noise": 0})
    model = grown().fit(X, list("AEO") * 2)
    new = pd.DataFrame({"extra": 1, "noise": 0, "kind": pd.Categorical(["oak", "ash"], ["yew", "oak", "ash"])})
    assert list(model.predict(new)) == ["O", "A"]
    assert len(model.predict(new[:0])) == 0
    with pytest.raises(ValueError, match="lacks 'noise'"):
        model.predict(new[["kind"]])


def test_a_column_that_changes_its_type_is_read_or_refused():
    model = grown().fit(pd.DataFrame({"x": [1, 2]}), ["a", "b"])
    assert list(model.predict(pd.DataFrame({"x": ["2", "1"]}))) == ["b", "a"]
    with pytest.raises(ValueError, match=r"'x' held numbers.*'tall'"):
        model.predict(pd.DataFrame({"x": ["tall"]}))


def test_a_row_of_no_weight_is_absent():
    X, y = pd.DataFrame({"x": [1, 1, 9, 9, 2], "kind": list("aabbc")}), list("ppqqr")
    weighted, without = CARTClassifier().fit(X, y, sample_weight=[1, 1, 1, 1, 0]), CARTClassifier().fit(X[:4], y[:4])
    assert list(weighted.classes_) == ["p", "q"]
    assert weighted.to_text() == without.to_text()


@pytest.mark.parametrize(
    "y", [[True, False], [7, -1], [2.0, 1.0], ["b", "a"], pl.Series(["b", "a"]), pd.Categorical([3, 1])]
)
def test_labels_come_back_as_they_were_given(y):
    answers = grown().fit([[0], [1]], y).predict([[0], [1]]).tolist()
    assert [(a, type(a)) for a in answers] == [(a, type(a)) for a in np.asarray(y).tolist()]


@pytest.mark.parametrize(
    ("estimator", "X", "y", "weights", "message"),
    [
        (CARTClassifier, [[1], [2], [3]], ["a", None, np.nan], None, "missing.* 2 of 3 rows"),
        (CARTClassifier, [[1], [2]], [0.5, 1.5], None, "continuous"),
        (CARTClassifier, np.zeros((1001, 1)), range(1001), None, "1,001 different values"),
        (CARTRegressor, [[1], [2]], ["a", "b"], None, "holds text"),
        (CARTRegressor, [[1], [2]], [0, 1e200], None, "Change its unit"),
        (CARTRegressor, [[1], [2]], [0, 1], [1, -1], "negative"),
        (CARTRegressor, pd.DataFrame({"x": []}), [], None, "no rows"),
        (CARTRegressor, pd.DataFrame({"x": [*range(12), "n/a"]}), range(13), None, "'x' holds numbers.*'n/a'"),
        (CARTRegressor, pl.DataFrame({"x": [[1], [2]]}), [0, 1], None, "lists"),
    ],
)
def test_bad_input_is_named(estimator, X, y, weights, message):
    with pytest.raises(ValueError, match=message):
        estimator().fit(X, y, sample_weight=weights)


def test_one_odd_cell_does_not_hide_the_other_codes():
    model = grown(categorical_features=[0]).fit(pd.DataFrame({"code": [1, 2, 3, 3]}), list("abcc"))
    assert list(model.predict(pd.DataFrame({"code": [1.0, 2.0, "x"]}))) == list("abc")


def test_codes_that_were_read_as_numbers_find_their_text_or_are_refused():
    new = pd.DataFrame({"site": [2, 1]})
    assert list(grown().fit(pd.DataFrame({"site": ["01", "02", "X", "X"]}), list("abcc")).predict(new)) == ["b", "a"]
    with pytest.raises(ValueError, match="no longer be told apart"):
        grown().fit(pd.DataFrame({"site": ["01", "1"]}), list("ab")).predict(new)
    with pytest.raises(ValueError, match="Give them as text"):
        grown(categorical_features=[0]).fit(pd.DataFrame({"site": [10**17 + 1, 10**17 + 2]}), list("ab"))


def test_dates_match_however_they_are_held():
    days = pd.to_datetime(["2020-01-01", "2021-01-01"])
    assert list(grown().fit(pd.DataFrame({"d": pd.Categorical(days)}), [0, 1]).predict(pd.DataFrame({"d": days}))) == [
        0,
        1,
    ]
    model = grown().fit(pd.DataFrame({"d": ["2020-01-01", "2021-01-01"]}), [0, 1])
    assert list(model.predict(pd.DataFrame({"d": ["2020-02-02", "2020-12-12"]}))) == [0, 1]
    with pytest.raises(ValueError, match=r"held dates.*'20210101'"):
        model.predict(pd.DataFrame({"d": ["2020-01-01", "20210101"]}))


def test_arrays_of_text_and_masked_arrays_keep_their_numbers():
    assert grown().fit(np.array([[1.5, "a"], [2.5, "a"]]), [0, 1]).nodes()["test"][1] == "x0 < 2"
    masked = np.ma.masked_equal([[1], [1], [3], [-99]], -99)
    assert grown().fit(masked, [0, 0, 1, 1]).nodes()["test"].tolist() == ["", "x0 < 2", "x0 >= 2"]

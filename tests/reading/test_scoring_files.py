"""Files read with a model's column types."""

import datetime as dt

import polars as pl
import pytest


def test_columns_take_the_models_names_and_types(read_text):
    kinds = {"Zip Code": "category", "age": "number", "visit_date": "date", "absent": "number"}
    table = read_text("AGE ,zipcode,Visit Date,id\n050,01,20240131,007\n", kinds).table
    assert table.to_dicts() == [{"age": 50, "Zip Code": "01", "visit_date": dt.date(2024, 1, 31), "id": "007"}]


@pytest.mark.parametrize(
    ("cell", "kind", "value"),
    [
        ("1.5", "number", 1.5),
        ("-3", "number", -3),
        ('"1,200"', "number", 1200),
        ("NA", "number", None),
        ('""', "date", None),
        ("45322", "date", dt.date(2024, 1, 31)),
        ("1.50", "category", "1.50"),
        ("Total", "category", "Total"),
        ("New York", "category", "New York"),
        ("x", "category", "x"),
    ],
)
def test_one_row_and_one_column(read_text, cell, kind, value):
    assert read_text(f"x\n{cell}\n", {"x": kind}).table.to_dicts() == [{"x": value}]


def test_an_empty_column_has_its_type(read_text):
    table = read_text("a,b,c,d\n,,,1\n", {"a": "number", "b": "date", "c": "category"}).table
    assert table.dtypes == [pl.Float64, pl.Date, pl.String, pl.String]


def test_categories_are_trimmed_but_not_merged(read_cells):
    cells = read_cells(["sick", "sick ", "SICK", "e\u0301"], kind="category").table["x"].to_list()
    assert cells == ["sick", "sick", "SICK", "é"]


@pytest.mark.parametrize(("kind", "good"), [("number", "1"), ("date", "2024-01-31")])
def test_an_odd_cell_is_refused(read_cells, kind, good):
    with pytest.raises(ValueError, match=f"'x' has 'soon' in line 3, which is not a {kind}"):
        read_cells([good, "soon"], kind=kind)
    with pytest.raises(ValueError, match="line 2"):
        read_cells(["soon"], kind=kind)


def test_other_columns_never_cause_an_error(read_text):
    table = read_text("x;note;note;when\n1;1,234;NA;01/02/2024\n", {"x": "number"}).table
    assert table.to_dicts() == [{"x": 1, "note": "1,234", "note (3)": "NA", "when": "01/02/2024"}]


def test_two_columns_for_one_name(read_text):
    assert read_text("Age,age\n1,2\n", {"age": "number"}).table.to_dicts() == [{"Age": "1", "age": 2}]
    with pytest.raises(ValueError, match="duplicate name 'age'"):
        read_text("Age,AGE\n1,2\n", {"age": "number"})


def test_a_last_row_of_the_category_total_is_scored(read_text):
    assert read_text("surgery,age\nPartial,50\nTotal,61\n", {"surgery": "category", "age": "number"}).table.height == 2

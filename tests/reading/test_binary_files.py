"""Workbooks and Parquet."""

import datetime as dt

import pandas as pd
import polars as pl
import pytest
import xlwt

from secateur.reading import Purpose, ReadOptions, read, read_table

ROWS = [["age", "bmi", "visit", "smoker"], [50, 26.125, dt.date(2024, 1, 31), True], [62, None, None, False]]
TABLE = [(50, 26.125, dt.date(2024, 1, 31), "TRUE"), (62, None, None, "FALSE")]


def test_workbook_with_a_title_and_margins(write_workbook):
    table = read_table(write_workbook(data=[[], [None, "Visits"], [], *([None, *row] for row in ROWS)]))
    assert (table.columns, table.rows()) == (ROWS[0], TABLE)


def test_open_document(tmp_path):
    # Given a Path and no engine, pandas writes Excel's format whatever the name.
    pd.DataFrame({"age": [50, 62], "城市": ["北京", "上海"]}).to_excel(tmp_path / "book.ods", index=False, engine="odf")
    assert b"opendocument" in (tmp_path / "book.ods").read_bytes()
    assert read_table(tmp_path / "book.ods").rows() == [(50, "北京"), (62, "上海")]


def test_old_excel(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    sheet.write_merge(0, 0, 0, 3, "Visits")
    for row, cells in enumerate(ROWS, start=2):
        for column, cell in enumerate(cells):
            if cell is not None:
                sheet.write(row, column, cell, xlwt.easyxf(num_format_str="DD/MM/YYYY" if column == 2 else "General"))
    book.save(tmp_path / "book.xls")
    table = read_table(tmp_path / "book.xls")
    assert (table.columns, table.rows()) == (ROWS[0], TABLE)


def test_header_row_is_the_sheets_row_number(write_workbook):
    path = write_workbook(data=[[], ["Patient", "Patient", "Visit", "Habit"], *ROWS])
    assert read_table(path, header_row=3).rows() == TABLE


def test_the_largest_visible_table_is_read(write_workbook):
    path = write_workbook(notes=[["a remark"]] * 50, data=ROWS, old=ROWS * 3, hidden=["old"])
    reading = read(path)
    assert (reading.table.rows(), reading.guesses) == (TABLE, [])
    assert "Read the sheet 'data'" in reading.notes[0]


def test_sheet_option(write_workbook):
    path = write_workbook(first=ROWS, second=[["a", "b"], [1, 2]])
    assert "--sheet" in read(path).guesses[0]
    assert [read_table(path, sheet=sheet).rows() for sheet in ("Second", 2, "2")] == [[(1, 2)]] * 3
    with pytest.raises(ValueError, match=r"no sheet 'x'\. The sheets are 'first', 'second'"):
        read_table(path, sheet="x")


def test_stored_numbers_do_not_follow_the_decimal_mark(write_workbook):
    path = write_workbook(data=[["x"], [1.234], ["2,5"], ["#DIV/0!"], [0.1 + 0.2], [7]])
    assert read_table(path)["x"].to_list() == pytest.approx([1.234, 2.5, None, 0.3, 7])


def test_cells_merged_down_a_column_fill_their_rows(write_workbook):
    path = write_workbook(data=[["ward", "age"], ["A", 1], [None, 2], ["B", 3], [None, 4]], merged=["A2:A3"])
    assert read_table(path)["ward"].to_list() == ["A", "A", "B", None]


def test_messages_give_the_sheets_row_number(write_workbook):
    with pytest.raises(ValueError, match="'about 3' in row 24"):
        read_table(write_workbook(data=[[], [], ["x"], *([number] for number in range(20)), ["about 3"]]))


def test_an_empty_workbook(write_workbook):
    for sheet in (None, "data"):
        with pytest.raises(ValueError, match="empty"):
            read_table(write_workbook(data=[]), sheet=sheet)


def test_parquet_keeps_its_types(tmp_path):
    table = pl.DataFrame(
        {"code": ["1", "NA"], "flag": [True, None], "size": pl.Series(["S", "L"], dtype=pl.Enum(["S", "L"]))}
    )
    table.write_parquet(tmp_path / "table[1].data")
    result = read_table(tmp_path / "table[1].data")
    assert (result.schema, result.rows()) == (table.schema, table.rows())


def test_na_option_in_parquet(tmp_path):
    day, never = dt.date(2024, 1, 31), dt.date(1900, 1, 1)
    table = pl.DataFrame({"n": [-999, 1], "x": [0.5, -999.0], "text": ["NA", "- "], "day": [never, day]})
    table.write_parquet(tmp_path / "table.parquet")
    result = read_table(tmp_path / "table.parquet", na=["-999", "-", "1900-01-01"])
    assert (result.schema, result.rows()) == (table.schema, [(None, 0.5, "NA", None), (1, None, None, day)])


def test_parquet_with_other_types_asked_for(tmp_path):
    path = tmp_path / "table.parquet"
    pd.DataFrame({"Code": [1.0, None], "age": ["50", "NA"], "day": ["2024-01-31", None]}, index=[7, 3]).to_parquet(path)
    table = read(path, purpose=Purpose({"code": "category", "age": "number", "day": "date"})).table
    assert table.to_dicts()[0] == {"code": "1", "age": 50, "day": dt.date(2024, 1, 31)}
    assert read(path, ReadOptions(categorical="code")).table["Code"].to_list() == ["1", None]

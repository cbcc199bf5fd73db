"""Numbers, dates, categories and missing values."""

import datetime as dt
import random

import polars as pl
import pytest

MANY = [str(number) for number in range(20, 50)]


@pytest.mark.parametrize(
    ("cells", "sep", "numbers"),
    [
        (["12,5", "1.234,5", "1\u202f234,5", "77.889"], ";", [12.5, 1234.5, 1234.5, 77889]),
        (["1,234.5", "1'234", "12,34,567", "1e3", " 7 "], ",", [1234.5, 1234, 1234567, 1000, 7]),
        (["1,234", "5"], ",", [1234, 5]),
        (["1.234", "0.500"], ";", [1.234, 0.5]),
        (["１２", "１．５", "−5", "(5)", "5.5-", "+5"], ",", [12, 1.5, -5, -5, -5.5, 5]),
        (["$1,200", "-$5", "($7.50)", "3"], ",", [1200, -5, -7.5, 3]),
        (["1.200,-", "300,– €", "-5,--", "45,50"], ";", [1200, 300, -5, 45.5]),
        (["1'200.-", "300.-"], ";", [1200, 300]),
        (["￥12", "13元"], ",", [12, 13]),
        (["12%", "0.7 %", "0.5"], ",", [0.12, 0.007, 0.5]),
        (["1", "inf", "-Infinity", "NaN"], ",", [1, float("inf"), float("-inf"), None]),
        (["0.1234567890123456", "1e-300"], ",", [0.1234567890123456, 1e-300]),
        (["1", "", "NA", "N/A", "n/a", "NULL", " ? ", "#N/A", "#DIV/0!"], ",", [1] + [None] * 8),
    ],
)
def test_numbers(read_cells, cells, sep, numbers):
    assert read_cells(cells, sep).table["x"].to_list() == numbers


def test_whole_numbers_are_integers(read_cells):
    assert read_cells(["12.0", "3"]).table["x"].dtype == pl.Int64


def test_the_other_decimal_mark_never_gives_categories_silently(read_cells):
    with pytest.raises(ValueError, match=r"'1\.5' in line 2, which is not a number.*--decimal"):
        read_cells(["1.5", "2.5"] * 3, decimal=",")
    assert "--decimal" in read_cells(["1,2", "2,3"] * 3, decimal=".").guesses[0]


def test_one_column_settles_the_decimal_mark_for_all(read_text):
    assert read_text("a;b\n1,234;2,5\n").table.row(0) == (1.234, 2.5)
    assert read_text("a;b\n1,234;2.5\n").table.row(0) == (1234, 2.5)


def test_decimal_option(read_cells):
    assert [read_cells(["1,234"], ";", decimal=mark).table["x"][0] for mark in ".,"] == [1234, 1.234]


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12", "3"],
        ["0", "1", "2", "3+"] * 5,
        ["110101199003071234", "11010119900307123X"],
        ["None", "无", "Na"],
        ["AA", "Aa", "aa", "AA"],
        ["AA", "Aa", "aa", "unknown"],
        ["10²", "①"],
        ["1.2.10", "1.3.11"],
        ["0-", "5-", "10-", "85"],
        ["18.5-", "24-", "28-"],
        ["18-25", "26-35"],
        ["Nan", "Inf"],
        ["true", "false"],
    ],
)
def test_categories_stay_as_typed(read_cells, cells):
    assert read_cells(cells).table["x"].to_list() == cells


def test_spellings_merge_into_the_commonest(read_cells):
    reading = read_cells(["SICK", "sick", "sick", "sick ", "ｓｉｃｋ", "sick.", "cafe\u0301", "café", "NA"])
    assert reading.table["x"].to_list() == ["sick"] * 6 + ["café"] * 2 + [None]
    assert reading.spellings == {"x": {"sick": ["SICK", "sick ", "ｓｉｃｋ", "sick."], "café": ["cafe\u0301"]}}
    assert "In 'x', read 'SICK' as 'sick'" in reading.notes[-1]


def test_identifiers_do_not_merge(read_cells):
    cells = ["aB3", "Ab3", *(f"k{number}" for number in MANY)]
    assert read_cells(cells).table["x"].to_list() == cells


def test_na_option(read_cells):
    assert read_cells(["-999", "-999.0", "NA", "4"], na="-999").table["x"].to_list() == [None, None, None, 4]
    assert read_cells(["NA", "EU", "", "-"], na=["", "-"]).table["x"].to_list() == ["NA", "EU", None, None]


def test_categorical_option(read_cells):
    assert read_cells(["1", "2", "NA"], categorical=" X").table["x"].to_list() == ["1", "2", None]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31",
        "2024/1/31",
        "2024.1.31",
        "2024年1月31日",
        "31.01.2024",
        "31/01/2024",
        "1/31/2024",
        "31 Jan 2024",
        "31-JAN-2024",
        "31JAN2024",
        "January 31, 2024",
        "２０２４－０１－３１",
        "2024-01-31 00:00:00",
    ],
)
def test_dates(read_cells, cell):
    assert read_cells([cell, ""]).table["x"].to_list() == [dt.date(2024, 1, 31), None]


@pytest.mark.parametrize(
    "cell", ["2024-01-31 14:30", "2024-01-31T14:30:00.000", "1/31/2024 2:30 PM", "2024-01-31T22:30:00+08:00"]
)
def test_times(read_cells, cell):
    assert read_cells([cell]).table["x"].to_list() == [dt.datetime(2024, 1, 31, 14, 30)]


def test_one_cell_settles_the_order_of_day_and_month(read_cells):
    assert read_cells(["01/02/2024", "13/02/2024"]).table["x"][0] == dt.date(2024, 2, 1)
    assert read_cells(["01/02/2024", "02/13/2024"]).table["x"][0] == dt.date(2024, 1, 2)


def test_date_format_applies_where_it_fits(read_text):
    table = read_text("a,b,c\n01/02/2024,2024-03-04,5\n", date_format="%m/%d/%Y").table
    assert table.row(0) == (dt.date(2024, 1, 2), dt.date(2024, 3, 4), 5)


def test_day_numbers_are_dates_only_under_such_a_name(read_text):
    reading = read_text("visit_date,update\n45322,45322\n")
    assert (reading.table.row(0), len(reading.guesses)) == ((dt.date(2024, 1, 31), 45322), 1)


@pytest.mark.parametrize("name", ["Sales to date", "year-to-date", "paidToDate", "balance_at_due_date", "到期日期金额"])
def test_an_amount_up_to_a_date_is_no_date(read_text, name):
    assert read_text(f"{name},to_date\n45322,45322\n").table.row(0) == (45322, dt.date(2024, 1, 31))


@pytest.mark.parametrize(
    ("cells", "sep", "message"),
    [
        ([*MANY, "about 25"], ",", "'x' has 'about 25' in line 32, which is not a number.*--na.*--categorical"),
        (["1", "2"] * 10 + ["l"], ",", "'l' in line 22"),
        (["kg", "70", "80", "75"], ",", "'kg' in line 2.*units.*delete it"),
        ([f"{number}.5" for number in MANY] + ["3,5"], ",", "'3,5' in line 32.*--decimal"),
        (["5", "1,234"], "\t", "'1,234' in line 3, which could be 1234 or 1.234.*--decimal"),
        (["1.234"], ";", "1.234 or 1234"),
        (["12%", "13"], ",", "'13' in line 3.*one unit"),
        (["$5", "€5"], ",", "'€5' in line 3.*one unit"),
        (["01/01/2024", "03/05/2024"], ",", r"line 3, which could be 3 May 2024 \(day first\) or 5 March.*%m/%d/%Y"),
        (["13/01/2024", "01/13/2024"], ",", "'01/13/2024' in line 3, which is not a date.*--date-format"),
        (["2024-01-31"] * 20 + ["2024-02-30"], ",", "'2024-02-30' in line 22"),
        (["31/01/24"], ",", "year first"),
    ],
)
def test_is_refused_with_the_cell(read_cells, cells, sep, message):
    with pytest.raises(ValueError, match=message):
        read_cells(cells, sep)


@pytest.mark.parametrize(
    ("cells", "sep", "guess"),
    [
        (MANY + ["-"] * 10, ",", "'-' in line 32, so it was read as categories"),
        (["2024-01-31", "2024-02-01", "unknown"], ",", "although it holds dates"),
        ([f"{number} kg" for number in MANY], ",", "remove the units"),
        (["1/31/99", "2/28/05"], ",", "two-digit years, read as 1999 to 2005"),
        (["1,2", "1,3"], ",", "decimal marks"),
        (["1,015"], ",", "For 1.015, use --decimal"),
        (["1.234"], "\t", "For 1234, use --decimal"),
    ],
)
def test_a_doubtful_column_is_a_guess(read_cells, cells, sep, guess):
    (found,) = read_cells(cells, sep).guesses
    assert guess in found


@pytest.mark.parametrize("marks", [",.", ".,", " ,", "'."])
def test_random_numbers_come_back_exactly(read_cells, marks):
    generator = random.Random(0)
    numbers = [round(generator.uniform(-1, 1) * 10 ** generator.randrange(9), 2) for _ in range(300)]
    cells = [f"{number:,.2f}".translate(str.maketrans(",.", marks)) for number in numbers]
    assert read_cells(cells, ";").table["x"].to_list() == numbers


def test_a_file_long_enough_for_threads(tmp_path, read_text):
    rows = pl.int_range(60_000, eager=True)
    table = pl.DataFrame({"n": rows, "x": rows / 8, "day": (rows % 900).cast(pl.Date), "k": "k" + (rows % 7).cast(str)})
    assert read_text(table.write_csv()).table.equals(table)


def test_a_rare_padded_number_is_no_code(read_cells):
    assert read_cells(["08", *MANY]).table["x"][0] == 8
    for codes in (["008", *MANY], [f"{ward:02}" for ward in range(1, 16)] * 2):
        assert read_cells(codes).table["x"].to_list() == codes


@pytest.mark.parametrize("kind", [None, "date"])
def test_a_year_with_a_month_is_no_fraction(read_text, kind):
    table = read_text("x,z\n2024.1,0.5\n2024.10,0.5\n", kind and {"x": kind}).table
    assert table["x"].to_list() == [dt.date(2024, 1, 1), dt.date(2024, 10, 1)]


@pytest.mark.parametrize("odd", ["24-01-31", "2024-02-30", "0024-01-31"])
def test_a_late_cell_among_plain_dates_is_checked(read_cells, odd):
    with pytest.raises(ValueError, match=f"'{odd}' in line 302"):
        read_cells(["2024-01-31"] * 300 + [odd])
    assert read_cells(["2024-01-31", "1900-01-01"], na="1900-01-01").table["x"][1] is None

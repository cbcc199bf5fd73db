"""Finding the column names above a table of words, and naming their row."""

import pytest

from secateur import read_table

ROWS = [("red", "ann", "yes"), ("blue", "bob", "no"), ("red", "cy", "no"), ("blue", "di", "yes"), ("red", "ed", "no")]


def lines(rows):
    return "".join(",".join(row) + "\n" for row in rows)


@pytest.mark.parametrize("end", ["\n", "\r\r\n"])
@pytest.mark.parametrize(
    ("top", "names", "rows"),
    [
        ("", ["Name:", "y"], [row[1:] for row in ROWS]),
        ("Exported by:,John\n", ["name", "y"], [row[1:] for row in ROWS]),
        ("Exported by,John\n", ["colour", "name", "y"], ROWS),
        ("Exported by,John,\n", ["colour", "name", "y"], ROWS),
        ("Exported by,John\n", ["name", "colour", "y"], [(name, colour, y) for colour, name, y in ROWS]),
        ("Exported by,John\n\n", ["name", "y"], [row[1:] for row in ROWS]),
        ("Exported by,John\n", ["name", "y"], [row[1:] for row in ROWS]),
    ],
)
def test_names_above_words(read_text, top, names, rows, end):
    table = read_text((top + lines([names, *rows])).replace("\n", end)).table
    assert (table.columns, table.rows()) == (names, rows)


@pytest.mark.parametrize("end", ["\n", "\r\r\n"])
def test_rs_short_header_above_words(read_text, end):
    text = lines([("colour", "y"), *((name, colour, y) for colour, name, y in ROWS)])
    table = read_text(text.replace("\n", end)).table
    assert (table.columns, table.rows()) == (["colour", "y"], [(colour, y) for colour, _, y in ROWS])


def test_a_first_row_of_new_levels_is_still_data(read_text):
    rows = [("green", "maybe"), *((colour, y) for colour, _, y in ROWS)]
    assert read_text(lines([("colour", "y"), *rows])).table.rows() == rows


@pytest.mark.parametrize("text", ["Name:,y\nann,a\nbob,b\n", "Exported by,John\na,b,c\nd,e,f\ng,h,i\n"])
def test_two_likely_headers_are_refused(read_text, text):
    with pytest.raises(ValueError, match=r"line 1 .* or in line 2 .*--header-row 1 or --header-row 2"):
        read_text(text)
    assert read_text(text, header_row=2).table.columns == text.splitlines()[1].split(",")


def test_lists_in_cells_are_not_taken_for_a_table_below_a_title(read_text):
    assert read_text("tags,y\n" + "a;b;c,0\nd;e;f,1\n" * 5).table.row(0, named=True) == {"tags": "a;b;c", "y": 0}
    with pytest.raises(ValueError, match="--sep"):
        read_text("Title\ntags,y\n" + "a;b;c,0\nd;e;f,1\n" * 5)


def test_a_name_with_a_colon_above_numbers(read_text):
    assert read_text("Name:,y\nann,1\nbob,0\n").table.to_dict(as_series=False) == {"Name:": ["ann", "bob"], "y": [1, 0]}


@pytest.mark.parametrize("n_rows", [2, 500])
def test_header_row_skips_whatever_is_above(read_text, n_rows):
    reading = read_text('"a,b,c\n' * 301 + "2023;2024\n" + "1;2,5\n" * n_rows, header_row=302)
    assert (reading.table.to_dicts(), reading.guesses) == ([{"2023": 1, "2024": 2.5}] * n_rows, [])


@pytest.mark.parametrize("row", [0, -1, 2, 9, "1", 10**30])
def test_a_header_row_that_cannot_be(read_text, row):
    with pytest.raises(ValueError, match="--header-row"):
        read_text("a,b\n\n1,2\n", header_row=row)


@pytest.mark.parametrize("n_items", [2, 6])
def test_a_header_of_two_rows_is_joined(read_text, write_workbook, n_items):
    items = [str(2020 + item) for item in range(n_items)]
    top = [["id", "BP", *[""] * (n_items - 1), "y"], ["", *items, ""]]
    rows = [[name, *[colour] * n_items, y] for colour, name, y in ROWS]
    last, y = "ABCDEFGH"[n_items : n_items + 2]
    book = write_workbook(data=top + rows, merged=["A1:A2", f"B1:{last}1", f"{y}1:{y}2"])
    for table in (read_text(lines(top + rows)).table, read_table(book)):
        assert (table.columns, table.height) == (["id", *(f"BP {item}" for item in items), "y"], len(ROWS))


def test_a_detail_above_two_columns_of_words_is_refused(read_text):
    text = "colour,y\n" + "red,yes\nblue,no\n" * 6
    assert read_text(text).table.height == 12
    with pytest.raises(ValueError, match="--header-row 1 or --header-row 2"):
        read_text("Site,Leeds\n" + text)


def test_one_column_with_many_names_points_to_sep(read_text):
    with pytest.raises(ValueError, match="--sep"):
        read_text("a b c\n1 2 x\n3 4 y\n", categorical="c")

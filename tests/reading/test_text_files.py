"""Encodings, separators and the place of the table in a text file."""

import gzip

import pytest

from secateur.reading import limits

CLEAN = "age,city,outcome\n50,Lisbon,well\n62,Porto,sick\n37,Faro,well\n"
TABLE = {"age": [50, 62, 37], "city": ["Lisbon", "Porto", "Faro"], "outcome": ["well", "sick", "well"]}
CHINESE = "年龄,性别,城市,结果\n37,女,北京,健康\n80,男,上海,患病\n56,男,广州,健康\n"
TRADITIONAL = "年齡,性別,城市,結果\n37,女,新竹,健康\n27,女,台北,患病\n55,男,台北,健康\n"

FORMS = {
    "byte order mark": "\ufeff" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "spaces": CLEAN.replace(",", "\xa0, "),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Clinic visits\n" + CLEAN,
    "padded title": "Clinic visits,,\n,,\n" + CLEAN,
    "title with a comma": "Visits, north\n\n" + CLEAN,
    "details": "Exported,2024-01-31\nBy,Ana\n" + CLEAN,
    "details with colons": "By:,Ana,\n" + CLEAN,
    "comment": "# north, south\n" + CLEAN,
    "empty lines": "\n" * 300 + CLEAN.replace("62", "  \n,,\n62") + "\n\n",
    "separator after each row": CLEAN.replace("\n", ",\n"),
    "separator after the header": CLEAN.replace("outcome", "outcome,"),
    "separator after the data": CLEAN.replace("l\n", "l,\n").replace("k\n", "k,\n"),
    "total": CLEAN + "149,Total,\n",
    "Chinese total": CLEAN + "合计：,,\n",
    "repeated header": CLEAN.replace("62", "age,city,outcome\n62"),
    "row names": ",age,city,outcome\n1,50,Lisbon,well\n2,62,Porto,sick\n3,37,Faro,well\n",
    "row names without a cell": "age,city,outcome\n1,50,Lisbon,well\n2,62,Porto,sick\n3,37,Faro,well\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_reads_like_the_clean_file(read_text, form):
    assert read_text(FORMS[form]).table.to_dict(as_series=False) == TABLE


def test_a_clean_file_has_no_notes(read_text):
    assert read_text(CLEAN).notes == []


def test_dropped_rows_are_reported(read_text):
    assert read_text("Visits\n" + CLEAN + "\n149,Total,\n").notes == [
        "Skipped 1 line above the column names: 'Visits'.",
        "Skipped 1 empty row (line 6).",
        "Skipped the last row (line 7), which is labelled 'Total'.",
    ]


@pytest.mark.parametrize(("text", "encoding"), [(CHINESE, "gbk"), (TRADITIONAL, "big5"), (CHINESE, "utf-16")])
def test_encodings(read_text, text, encoding):
    reading = read_text(text.encode(encoding))
    assert reading.table.equals(read_text(text).table)
    assert [text[:2] in guess and "--encoding" in guess for guess in reading.guesses] == [True] * (encoding != "utf-16")


@pytest.mark.parametrize("cell", ["São Paulo", "£5 note", "°C", "★★★", "≥5", "女", "naïve"])
def test_utf8_is_never_taken_for_another_encoding(read_text, cell):
    reading = read_text(f"x\n{cell}\n")
    assert (reading.table["x"].to_list(), reading.notes) == ([cell], [])


def test_encoding_option(read_text):
    assert read_text("x\n東京\n".encode("shift_jis"), encoding="shift_jis").table["x"].to_list() == ["東京"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        ("\n ,\n", {}, "empty"),
        ("a,b\n", {}, "no data rows"),
        ("a,b,a\n1,2,3\n", {}, "Columns 1 and 3 have the duplicate name 'a'"),
        (CLEAN + "1,2\n", {}, "Line 5 has 2 cells, but the header has 3"),
        (CLEAN + "1,2,3,\n", {}, "Line 5 has 4 cells"),
        (CLEAN.replace("Porto,", 'Porto,"'), {}, "line 3 has a quotation mark"),
        ("weight\n12,5\n13,5\n", {}, "--sep ';'"),
        ("a,b\n1,2,5\n", {"sep": ","}, "Line 2 has 3 cells"),
        ("<html><table>", {}, "HTML"),
        (gzip.compress(b"a,b"), {}, "compressed"),
        (CLEAN.encode("utf-16-le"), {}, "--encoding utf-16-le"),
        (CHINESE.encode("gbk"), {"encoding": "utf-8"}, "Line 1 is not utf-8"),
        ((CHINESE * 200).encode() + CHINESE.encode("gbk"), {"encoding": "utf-8"}, "Line 801 is not utf-8"),
        ((CHINESE * 200).encode() + CHINESE.encode("gbk"), {}, "not text in a known encoding"),
        (CLEAN, {"encoding": "klingon"}, "--encoding"),
        (CLEAN, {"sep": "::"}, "--sep"),
        ("^a$,y\n1,2\n", {}, "reads as a pattern"),
        ("@relation r\n@attribute a numeric\n@data\n1\n", {}, "ARFF"),
        (CLEAN, {"decimal": "comma"}, "--decimal"),
        (b"PK\x03\x04broken", {}, "damaged"),
        (b"PAR1\x15broken", {}, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_is_refused_with_the_cause(read_text, content, options, message):
    with pytest.raises(ValueError, match=message) as error:
        read_text(content, **options)
    assert "\n" not in str(error.value)


def test_total_as_a_category_is_kept(read_text):
    assert read_text("surgery,age\nTotal,50\nPartial,61\nTotal,70\n").table.height == 3
    assert read_text("surgery,outcome\nPartial,well\nTotal,sick\n").table.height == 2


def test_an_unnamed_column_with_values_is_kept(read_text):
    table = read_text("a,b,\n1,x,\n2,y,check\n3,z,\n").table
    assert table.to_dict(as_series=False) == {"a": [1, 2, 3], "b": ["x", "y", "z"], "column 3": [None, "check", None]}


def test_a_header_with_few_names_is_no_title(read_text):
    assert read_text("a,b,,,\n1,2,x,y,z\n5,6,x,y,z\n").table["a"].to_list() == [1, 5]


def test_two_likely_separators_are_refused(read_text):
    text = "Weight, kg;Height, cm\n1,5;2,5\n3,5;4,5\n"
    with pytest.raises(ValueError, match=r"split at ',' or at ';'.*--sep"):
        read_text(text)
    assert read_text(text, sep=";").table.rows() == [(1.5, 2.5), (3.5, 4.5)]


def test_a_file_with_no_header_is_doubted(read_text):
    assert "--header-row" in read_text(CLEAN.partition("\n")[2]).guesses[0]


def test_empty_lines_in_one_column_are_missing_values(read_text):
    assert read_text('x\n1\n\n3\n""\n\n').table["x"].to_list() == [1, None, 3, None]


@pytest.mark.parametrize("unit", ["bytes", "rows", "columns", "cells"])
def test_limits(read_text, monkeypatch, unit):
    monkeypatch.setitem(limits.LIMITS, unit, 2 if unit == "columns" else 300)
    with pytest.raises(ValueError, match=rf"limit of \d+ {unit}"):
        read_text(CLEAN + "50,Lisbon,well\n" * 400)


@pytest.mark.parametrize(
    "footer",
    [
        *(
            f"Total,270,{cell}\n"
            for cell in ("NA", "#DIV/0!", "55.5 €", "55.5元", "$ 900", "1\xa0900", "1'900", "9e+05")
        ),
        "Total,Total,12\n",
        "Total,270,55.5\nSource: the registry\n",
    ],
)
def test_a_total_is_skipped_however_its_cells_are_written(read_text, footer):
    body = "region,age,dose\n" + "north,40,1.5\nsouth,50,2.5\n" * 3
    assert read_text(body + footer).table.equals(read_text(body).table)


@pytest.mark.parametrize(
    ("details", "names"),
    [
        ("Exported by,John\n", "age,dose,y"),
        ("Exported by,John,\n", "age,dose,y"),
        ("Exported,2024-01-31\n\n", "age,y"),
        ("Site:,Leeds,Date:,2024-01-31\n\n", "age,dose,n,y"),
    ],
)
def test_details_above_a_narrow_table_are_skipped(read_text, details, names):
    body = f"{names}\n" + f"{'4,' * names.count(',')}a\n" * 5
    assert read_text(details + body).table.equals(read_text(body).table)


def test_no_row_is_deleted_for_being_like_a_guessed_header(read_text):
    assert read_text("1,a\n2,b\n" * 5).table.height == 9


@pytest.mark.parametrize("cells", [["1", "1-", "2", "2-"], ["００７", "０１２"]])
def test_grades_and_full_width_codes_stay_text(read_cells, cells):
    assert read_cells(cells * 3).table["x"].to_list()[: len(cells)] == cells

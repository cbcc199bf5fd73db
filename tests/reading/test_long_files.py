"""Past its first rows, a file is split by Polars and its plain numbers skip the typist. Neither may show."""

import random

import polars as pl
import pytest

from secateur.reading import body, columns, decoding, settling, survey


def long_file(odd_line, end="\n", line=301):
    lines = ["n,text,m", *(f"{row},plain,{row}" for row in range(400))]
    lines[line - 1] = odd_line
    return end.join(lines) + end


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("written", "cell"),
    [('"a,b"', "a,b"), ('"a\nb"', "a\nb"), ('5" cut', '5" cut'), (' "a"', "a"), ('"a ""b"""', 'a "b"'), ("", None)],
)
def test_quoting(read_text, written, cell, end):
    table = read_text(long_file(f"299,{written},", end) + end).table
    assert (table["n"].to_list(), table.row(299)) == (list(range(400)), (299, cell, None))


@pytest.mark.parametrize("line", [11, 301])
@pytest.mark.parametrize("text", ["9,x", "9,x,1,2", '9,"x,1', '9,"x,y"', "9,x,about 3", '9,"a"b"c",1'])
def test_a_fault_is_refused_wherever_it_is(read_text, text, line):
    with pytest.raises(ValueError, match=rf"(?i)line {line}\b"):
        read_text(long_file(text, line=line))


@pytest.mark.parametrize("n_rows", [20, 400])
def test_a_row_of_missing_values_is_no_empty_row(read_text, n_rows):
    rows = ["1,NA", "NA,NA", ",", *(f"{row},{row % 7}" for row in range(n_rows)), "NA,", ",", "1,2", "NA,NA"]
    reading = read_text("\n".join(["a,b", *rows]))
    assert reading.table.height == n_rows + 5
    assert f"Skipped 2 empty rows (line 4, {n_rows + 6})." in reading.notes


def test_lines_are_counted_through_cells_with_line_breaks(read_text):
    with pytest.raises(ValueError, match="'oops' in line 404"):
        read_text(long_file('299,"a\nb\nc",1') + "oops,x,1\n")


def test_another_encoding_past_the_detectors_sample_is_refused(read_text, monkeypatch):
    monkeypatch.setattr(decoding, "_SAMPLE_BYTES", 100)
    with pytest.raises(ValueError, match=r"Line 301 is not utf-8.*--encoding"):
        read_text(long_file("1,café,1").encode("cp1252"))
    for encoding in "utf-8", "utf-16", "utf-16-be":
        assert read_text(("\ufeffx\n" + "北京\n" * 99).encode(encoding)).table["x"].to_list() == ["北京"] * 99


def test_cells_that_all_differ(read_text):
    rows = pl.int_range(60_000, eager=True)
    table = pl.DataFrame({"id": "k" + rows.cast(str), "time": (rows * 10**6).cast(pl.Datetime), "price": rows})
    written = table.with_columns(pl.col("id") + " ", price="$" + rows.cast(str))
    assert read_text(written.write_csv()).table.equals(table)


CELLS = {
    "whole": lambda draw: str(draw.randrange(-50, 50_000)),
    "float": lambda draw: str(round(draw.gauss(0, 9), 2)),
    "thousands": lambda draw: f"{draw.uniform(1, 99):.3f}",
    "gaps": lambda draw: draw.choice(["1", "2.0", "", "NA"]),
    "text": lambda draw: draw.choice(["a", "B", '"c,d"', '"e\nf"', "é", ""]),
    "code": lambda draw: f"{draw.randrange(200):03}",
    "day": lambda draw: f"2024-01-{draw.randrange(1, 32):02}",
    "time": lambda draw: f"2024-01-31 {draw.randrange(24):02}:00:00",
    "day first": lambda draw: f"{draw.randrange(1, 29)}/02/2024",
    "visit date": lambda draw: str(draw.randrange(45_000, 46_000)),
}
ODD = ["007", " 007", '"007"', "1.5", " 7", "7 ", "+7", '"7"', "NA", "NaN", "?", "inf", "1e3", "-999", "-999.0", "x"]
ODD += ["", '""', " ", "1234567890123456", '"1,5"', "5%", '"a"b"c"', "\n", "\r", '"']


@pytest.mark.parametrize("seed", range(100))
def test_the_quick_ways_agree_with_the_slow(read_text, monkeypatch, seed):
    draw = random.Random(seed)
    names, sep = draw.sample(list(CELLS), 3), draw.choice(",,;\t")
    rows = [[CELLS[name](draw) for name in names] for _ in range(draw.choice([30, 260, 260, 260]))]
    for _ in range(draw.randrange(3)):
        draw.choice(rows[-50:])[draw.randrange(3)] = draw.choice(ODD)
    for extra in draw.sample([["", "", ""], names, [""]], draw.choice([0, 0, 1])):
        rows.insert(draw.randrange(len(rows)), extra)
    text = draw.choice(["\n", "\r\n"]).join(sep.join(row) for row in [names, *rows]) + draw.choice(["", "\n", "\n\n"])
    kinds = {names[0]: "category", names[1]: "number"}
    options = draw.choice([{}, {}, {"na": "-999"}, {"decimal": ","}, {"categorical": names[0]}, {"kinds": kinds}])

    def outcome():
        try:
            reading = read_text(text, sep=sep, **options)
        except ValueError as error:
            return str(error)
        return reading.table.schema, reading.table.rows(), reading.guesses

    monkeypatch.setattr(survey, "_BLOCK", 100)
    quick = outcome()
    monkeypatch.setattr(body.Body, "append_to", lambda *_: False)
    monkeypatch.setattr(columns, "settle", lambda *_: settling.Settled({}, None, []))
    monkeypatch.setattr(columns, "plain_dates", lambda *_: None)
    assert quick == outcome()

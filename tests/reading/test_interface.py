"""Sources, reports and names."""

import io
import logging

import pytest

from secateur.reading import GuessWarning, load_example, match_column, read_table


@pytest.mark.parametrize(
    ("name", "shape", "first"),
    [
        ("penguins", (344, 8), "Adelie"),
        ("loan", (15, 5), "青年"),
        ("watermelon", (17, 7), "青绿"),
        ("weather", (14, 5), "sunny"),
    ],
)
def test_examples(name, shape, first):
    table = load_example(name)
    assert (table.shape, table[0, 0]) == (shape, first)
    assert read_table(f"example:{name}").equals(table)


def test_an_unknown_example_lists_the_known():
    with pytest.raises(ValueError, match="loan, penguins, watermelon, weather"):
        load_example("iris")


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("a;b\n1,5;北京\n".encode())))
    assert read_table("-").rows() == [(1.5, "北京")]


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_table(tmp_path / "absent.csv")


def test_guesses_warn_and_repairs_are_logged(tmp_path, caplog):
    path = tmp_path / "table.csv"
    path.write_bytes("年龄,性别,城市\n37,女,北京\n\n80,男,上海\n".encode("gbk"))
    with caplog.at_level(logging.INFO, "secateur.reading"), pytest.warns(GuessWarning, match="GBK"):
        read_table(path)
    assert caplog.messages == ["Skipped 1 empty row (line 3)."]


@pytest.mark.parametrize(("typed", "column"), [("x", "x"), ("X", "X"), (" BODY mass", "body_mass"), ("年 龄", "年龄")])
def test_match_column(typed, column):
    assert match_column(typed, ["x", "X", "body_mass", "年龄"]) == column


@pytest.mark.parametrize(
    ("typed", "message"),
    [("outcom", "Did you mean 'outcome'"), ("zzz", "The columns are 'Age', 'AGE', 'outcome'"), ("age", "'Age', 'AGE'")],
)
def test_a_name_that_matches_no_single_column(typed, message):
    with pytest.raises(ValueError, match=message):
        match_column(typed, ["Age", "AGE", "outcome"])


def test_part_of_a_long_name_suggests_that_name():
    with pytest.raises(ValueError, match=r"Did you mean 'Died in 30 days'\?"):
        match_column("died", ["Admitted", "Died in 30 days"])

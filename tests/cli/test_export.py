import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

import secateur


@pytest.fixture
def tree(cli):
    cli("fit penguins.csv --target species --output m.json")
    return secateur.load("m.json")


def test_each_form_is_the_librarys(cli, tree):
    assert cli("export m.json --to rules").out == f"{tree.rules()}\n"
    assert cli("export m.json --to python").out == tree.to_python()
    assert cli("export m.json --to dot").out == tree.to_dot()
    assert cli("export m.json --to sql --dialect postgres --answer leaf").out == f"{tree.to_sql('postgres', 'leaf')}\n"
    assert cli("export m.json --to sql --of-class Gentoo").out.strip() == tree.to_sql(
        output="probability", of_class="Gentoo"
    )


@pytest.mark.parametrize(("name", "start"), [("t.png", b"\x89PNG"), ("t.pdf", b"%PDF"), ("t.SQL", b"CASE")])
def test_the_files_ending_says_what_to_write(cli, tree, name, start):
    assert cli(f"export m.json -o {name}").status == 0
    assert Path(name).read_bytes().startswith(start)


def test_a_picture_takes_names_and_a_depth(cli, tree):
    svg = cli("export m.json --to svg --max-depth 1 --name", "flipper_length_mm=Flipper (u=mm)").out
    assert "Flipper (u=mm)" in svg
    assert "bill_length_mm" not in svg


def test_sql_matches_the_spellings_of_the_training_file(cli):
    Path("t.csv").write_text("state,y\n" + "Sick,a\n" * 4 + "SICK,a\n" + "Well,b\n" * 9)
    cli("fit t.csv --target y --output m.json")
    with closing(sqlite3.connect(":memory:")) as db:
        assert db.execute(f"SELECT {cli('export m.json --to sql').out} FROM (SELECT 'SICK' state)").fetchone() == ("a",)
    assert "probability that y = b" in cli("export m.json --to sql --answer probability").err


def test_rules_for_a_spreadsheet_hold_no_formula(cli):
    Path("t.csv").write_text("=A1,y\n" + "1,=SUM(A1)\n2,b\n" * 9)
    cli("fit t.csv --target y --output m.json")
    assert cli("export m.json -o rules.csv").status == 0
    assert pl.read_csv("rules.csv").row(0)[1:4] == ("'=A1 < 1.5", "'=SUM(A1)", 9)


def test_mistakes_get_one_line_and_write_nothing(cli, tree):
    for options, cause in [
        ("", "Say what to write"),
        ("--to sql -o out.png", "ending"),
        ("--to rules -o out.xlsx", "ending"),
        ("--to sql -o m.json", "also an input"),
        ("--to python --dialect duckdb -o out", "only for --to sql"),
        ("--to sql --max-depth 2 -o out", "only for --to dot"),
        ("--to sql --answer probability -o out", "--of-class"),
        ("--to svg --name beak=Beak -o out", "beak"),
        ("--to svg --max-depth=-1 -o out", "--max-depth"),
    ]:
        status, out, err = cli(f"export m.json {options}")
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert cause in err
    assert not list(Path().glob("out*"))


def test_a_maximum_entropy_model_is_refused(cli):
    cli("fit example:weather --target class --algorithm maxent --output m.json")
    status, out, err = cli("export m.json --to rules")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "maximum-entropy" in err

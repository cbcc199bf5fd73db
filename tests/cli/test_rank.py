import json
from pathlib import Path

import numpy as np
import polars as pl
from pytest import approx


def test_the_table_gives_the_textbook_figures(cli):
    status, out, err = cli("rank example:weather --target class")
    assert (status, err) == (0, "")
    assert "entropy of 0.9403 bits" in out
    rows = [line.split()[:4] for line in out.splitlines() if "categories" in line]
    assert [row[0] for row in rows] == ["outlook", "humidity", "windy", "temperature"]
    assert rows[0][1:] == ["0.2467", "0.1564", "0.3429"]


def test_a_number_shows_its_cut_and_its_blanks(cli):
    out = cli("rank penguins.csv --target species").out
    assert "2  flipper_length_mm <= 206.5" in out


def test_json_is_sorted_as_asked(cli):
    found = json.loads(cli("rank penguins.csv --target species --by gain-ratio --ignore year --json").out)
    ratios = [feature["gain_ratio"] for feature in found["features"]]
    assert ratios == sorted(ratios, reverse=True)
    assert (found["n_rows"], len(ratios), list(found["left_out"])) == (344, 6, ["year"])
    assert found["features"][0]["threshold"] == 206.5


def test_identifiers_are_left_out_unless_asked_for(cli):
    rows = range(30)
    table = {"id": rows, "name": [f"n{i}" for i in rows], "x": [i % 3 for i in rows], "y": [i % 2 for i in rows]}
    pl.DataFrame(table).write_csv("t.csv")
    found = json.loads(cli("rank t.csv --target y --json").out)
    assert ([feature["feature"] for feature in found["features"]], list(found["left_out"])) == (["x"], ["id", "name"])
    assert "Few rows share each category of name" in cli("rank t.csv --target y --features name,x").out


def test_weights_count_as_rows(cli):
    Path("t.csv").write_text("x,y,n\na,p,3\nb,q,1\nc,r,0\n")
    found = json.loads(cli("rank t.csv --target y --weights n --json").out)
    assert (found["n_rows"], found["features"][0]["gain"]) == (2, approx(0.811278))


def test_an_infinite_cut_is_printed(cli):
    pl.DataFrame({"x": [-np.inf, 1.0], "y": ["p", "q"]}).write_parquet("t.parquet")
    assert json.loads(cli("rank t.parquet --target y --json").out)["features"][0]["threshold"] == "-inf"
    assert "x <= " in cli("rank t.parquet --target y").out


def test_a_wide_table_is_shortened(cli):
    pl.DataFrame(np.random.default_rng(0).integers(3, size=(20, 46))).write_csv("t.csv")
    assert "5 more columns" in cli("rank t.csv --target column_0").out
    assert "more columns" not in cli("rank t.csv --target column_0 --full").out


def test_a_quantity_is_refused(cli):
    status, out, err = cli("rank penguins.csv --target body_mass_g")
    assert (status, out) == (2, "")
    assert "--task classification" in err

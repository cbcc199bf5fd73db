import io
from pathlib import Path

import polars as pl
import pytest

import secateur
from secateur import load_example


def test_it_answers_as_the_library_does(cli):
    cli("fit penguins.csv --target species --output model.json")
    model, penguins = secateur.load("model.json"), load_example("penguins")
    penguins.select(reversed(penguins.columns)).rename(str.upper).write_csv("new.csv", separator=";")
    printed = pl.read_csv(io.StringIO(cli("predict model.json new.csv --proba --keep year").out))
    assert printed.columns[:3] == ["year", "prediction", "probability_Adelie"]
    assert printed["prediction"].to_list() == list(model.predict(penguins))
    assert printed[:, 2:].to_numpy() == pytest.approx(model.predict_proba(penguins))
    cli("predict model.json new.csv --output answers.parquet")
    assert pl.read_parquet("answers.parquet").equals(printed.select("prediction"))


def test_codes_stay_text_and_new_ones_are_counted(cli):
    Path("codes.csv").write_text("code,y\n" + "01,a\n1,b\nX,c\nX,c\n" * 10)
    Path("new.csv").write_text("code\n01\n1\nx\n7\n")
    cli("fit codes.csv --target y --output model.json")
    _, out, err = cli("predict model.json new.csv")
    assert out.split() == ["prediction", "a", "b", "c", "c"]
    assert "1 cell with a category that training never saw, such as '7'" in err


def test_a_label_is_never_a_formula(cli):
    Path("labels.csv").write_text("x,y\n" + "1,=1+1\n2,-5\n3,+\n" * 10)
    cli("fit labels.csv --target y --output model.json")
    assert cli("predict model.json labels.csv").out.split()[1:4] == ["'=1+1", "-5", "+"]


def test_a_failure_leaves_the_old_output(cli):
    cli("fit penguins.csv --target species --output model.json")
    load_example("penguins").drop("island").write_csv("short.csv")
    Path("answers.csv").write_text("old")
    status, _, err = cli("predict model.json short.csv --output answers.csv")
    assert (status, Path("answers.csv").read_text()) == (2, "old")
    assert "lacks 'island'" in err


def test_durations_in_parquet_can_be_scored(cli):
    stays = pl.Series([1000, 9000] * 10).cast(pl.Duration("ms"))
    pl.DataFrame({"stay": stays, "y": ["short", "long"] * 10}).write_parquet("stays.parquet")
    assert "stay < 5 s" in cli("fit stays.parquet --target y --validation stays.parquet --output model.json").out
    assert cli("predict model.json stays.parquet").out.split()[1:3] == ["short", "long"]


def test_explanations_are_the_librarys(cli):
    cli("fit penguins.csv --target species --output model.json")
    printed = pl.read_csv(io.StringIO(cli("predict model.json penguins.csv --explain").out))
    assert printed["explanation"].to_list() == list(secateur.load("model.json").explain(load_example("penguins")))

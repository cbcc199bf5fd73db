import csv
import io
import json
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


def test_answers_stay_in_line_with_the_file(cli):
    Path("old.csv").write_text("x,y\n" + "1,lo\n9,hi\n" * 10)
    Path("new.csv").write_text('Title\nx,id\n\n1,"a\nb"\n,\nx,id\n9,c\n\n')
    cli("fit old.csv --target y --output model.json")
    _, out, err = cli("predict model.json new.csv")
    assert list(csv.reader(io.StringIO(out))) == [["prediction"], [""], ["lo"], [""], [""], ["hi"]]
    assert "Left 3 rows of the output empty" in err
    cli("predict model.json new.csv --keep id --header-row 2 --output answers.parquet")
    assert pl.read_parquet("answers.parquet")["id"].to_list() == [None, "a\nb", None, None, "c"]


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


def test_a_file_read_as_one_column_is_told_of_sep(cli):
    cli("fit penguins.csv --target species --output model.json")
    load_example("penguins").write_csv("new.csv", separator=":")
    assert "name their separator with --sep" in cli("predict model.json new.csv").err
    assert cli("predict model.json new.csv --sep :").status == 0


def test_durations_in_parquet_can_be_scored(cli):
    stays = pl.Series([1000, 9000] * 10).cast(pl.Duration("ms"))
    pl.DataFrame({"stay": stays, "y": ["short", "long"] * 10}).write_parquet("stays.parquet")
    assert "stay < 5 s" in cli("fit stays.parquet --target y --validation stays.parquet --output model.json").out
    assert cli("predict model.json stays.parquet").out.split()[1:3] == ["short", "long"]


def test_explanations_are_the_librarys(cli):
    cli("fit penguins.csv --target species --output model.json")
    printed = pl.read_csv(io.StringIO(cli("predict model.json penguins.csv --explain").out))
    assert printed["explanation"].to_list() == list(secateur.load("model.json").explain(load_example("penguins")))


def answers(cli, training, scoring, *options):
    Path("old.csv").write_text(training)
    Path("new.csv").write_text(scoring)
    assert cli("fit old.csv --target y --output model.json", *options).status == 0
    status, out, err = cli("predict model.json new.csv")
    return err if status else out.split()[1:]


def test_the_model_keeps_the_options_that_read_its_file(cli):
    assert answers(cli, "x,y\n" + "1,lo\n9,hi\n9,hi\n-999,hi\n" * 10, "x\n-999\n1\n", "--na=-999") == ["hi", "lo"]
    assert answers(cli, "c,y\n" + "NA,a\nUS,b\nUS,b\n" * 10, "c\nNA\n", "--na", "") == ["a"]
    days = "d,y\n" + "01/02/2024,a\n01/09/2024,b\n" * 10
    assert answers(cli, days, "d\n02/10/2024\n", "--date-format", "%d/%m/%Y") == ["b"]
    assert answers(cli, days, "d\n2024-02-10\n", "--date-format", "%d/%m/%Y") == ["a"]


def test_the_decimal_mark_is_settled_by_unused_columns_or_by_training(cli):
    training = "p,q,y\n" + '"1,000","0,5",lo\n"9,000","0,5",hi\n' * 10
    assert answers(cli, training, training, "--ignore", "q")[:2] == ["lo", "hi"]
    assert answers(cli, training, 'p,n\n"2,000",1\n', "--ignore", "q") == ["lo"]
    assert answers(cli, training, "p,n\n8.5,1\n", "--ignore", "q") == ["hi"]
    assert "--decimal" in answers(cli, training, 'p,q\n"2,000",0.5\n', "--ignore", "q")


@pytest.mark.parametrize(
    ("low", "high", "cell", "is_refused"),
    [
        ("5%", "90%", "12", True),
        ("5", "90", "12%", True),
        ("$5", "$90", "€12", True),
        ("5%", "90%", "0.12", False),
        ("0.05", "0.9", "12%", False),
        ("$5", "$90", "12", False),
    ],
)
def test_a_column_stays_on_its_scale(cli, low, high, cell, is_refused):
    result = answers(cli, "p,y\n" + f"{low},lo\n{high},hi\n" * 10, f"p,n\n{cell},1\n")
    assert "in training, but here" in result if is_refused else result == ["lo"]


@pytest.mark.parametrize("notation", [[], {"na": "x"}, {"na": [1]}, {"decimal": ";"}, {"signs": [["a"]]}, {"signs": 1}])
def test_a_damaged_notation_is_refused(cli, notation):
    cli("fit penguins.csv --target species --output model.json")
    Path("model.json").write_text(json.dumps(json.loads(Path("model.json").read_text()) | {"notation": notation}))
    with pytest.raises(ValueError, match="damaged"):
        secateur.load("model.json")


def test_later_files_fold_spellings_as_training_does(cli):
    training = "c,y\n" + "U.S.,yes\nUK,no\nFR,other\nFR,other\n" * 10
    assert answers(cli, training, "c\nu.s\nＵＫ\n") == ["yes", "no"]
    Path("held.csv").write_text("c,y\nU.S,YES.\nＵＫ,no\nDE,noo\n")
    _, out, err = cli("fit old.csv --target y --validation held.csv")
    said = " ".join((out + err).split())
    assert "1 cell with a category that training never saw, such as 'DE'" in said
    assert "1 cell with a class that training never saw, such as 'noo'" in said
    assert "Read 3 rows" in said


@pytest.mark.parametrize("options", [("--ignore", "note"), ("--features", "A, b"), ("--categorical", "a, b,note")])
def test_options_get_past_a_bad_cell(cli, options):
    training = '"a, b",note,y\n' + "".join(f"{i % 2},{'x' if i == 7 else i},{'pq'[i % 2]}\n" for i in range(40))
    assert answers(cli, training, training, *options)[:2] == ["p", "q"]


def test_a_star_is_a_name_and_no_pattern(cli):
    name = "*"
    training = f"{name},a,y\n" + "u,1,p\nv,1,q\n,1,q\n" * 10
    assert answers(cli, training, training, "--validation", "old.csv")[:2] == ["p", "q"]
    assert cli("predict model.json new.csv --keep", name).out.split()[:2] == [f"{name},prediction", "u,p"]
    assert cli("fit old.csv --target y --ignore", name).status == cli("fit old.csv --target", name).status == 0
    pl.read_csv("old.csv").write_parquet("old.parquet")
    assert cli("predict model.json old.parquet --na u").status == 0


@pytest.mark.parametrize(("before", "now"), [(1, 0.01), (0.01, 1), (100, 0.1), (1, 1000)])
def test_numbers_on_another_scale_are_refused(cli, before, now):
    training = "p,y\n" + "".join(f"{p * before:g},{'lo' if p < 50 else 'hi'}\n" for p in range(5, 95))
    assert "--any-scale" in answers(cli, training, "p\n" + "".join(f"{p * now:g}\n" for p in range(11, 95, 4)))
    assert cli("predict model.json new.csv --any-scale").status == 0
    assert answers(cli, training, "p\n" + "".join(f"{p * before:g}\n" for p in range(5, 25))) == ["lo"] * 20


def test_codes_that_lost_their_zeros_find_their_levels(cli):
    training = "c,y\n" + "01,a\n02.50,b\n10,c\n10,c\n" * 10
    assert answers(cli, training, "c\n1\n2.5\n10\n") == ["a", "b", "c"]


@pytest.mark.parametrize("command", ["predict model.json -", "steps - --target species"])
def test_the_file_behind_standard_input_is_not_overwritten(cli, monkeypatch, command):
    cli("fit penguins.csv --target species --output model.json")
    with Path("penguins.csv").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert "is also an input" in cli(f"{command} --output penguins.csv").err


def test_thousands_read_as_fractions_are_refused_under_a_rare_test(cli):
    training = "p,y\n" + "".join(f"{p},{'lo' if p < 8500 else 'hi'}\n" for p in range(500, 9000, 20))
    assert "--any-scale" in answers(cli, training, "p,n\n" + "4.621,0.5\n6.947,0.5\n900,0.5\n" * 3)


def test_a_category_that_looks_like_a_missing_value_stays_one(cli):
    table = pl.DataFrame({"country": ["NA", " ?", "DE", "DE", None] * 10, "y": list("abccc") * 10})
    secateur.CARTClassifier().fit(table.drop("y"), table["y"]).save("model.json")
    Path("new.csv").write_text("id,country\n1,NA\n2,?\n3,\n4,N/A\n")
    _, out, err = cli("predict model.json new.csv")
    assert (out.split()[1:], err) == (list("abcc"), "Read 'N/A' as missing.\n")
    assert cli("predict model.json new.csv --na NA").out.split()[1:] == list("cbcc")


def test_and_it_changes_nothing_in_the_other_columns(cli):
    table = pl.DataFrame({"country": ["NA", "DE", "DE"] * 20, "grade": ["a", "", "a"] * 20, "age": [30, 40, 40] * 20})
    secateur.CARTClassifier(pruning=None).fit(table, list("pqr") * 20).save("model.json")
    Path("new.csv").write_text("country,grade,age\nNA,a,NA\nDE,a,NA\n")
    assert cli("predict model.json new.csv").out.split()[1:] == list("pr")
    table[:3].write_parquet("new.parquet")
    assert cli("predict model.json new.parquet").out.split()[1:] == list("pqr")

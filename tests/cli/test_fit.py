import json
import re
import signal
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import secateur
from secateur import CARTClassifier, load_example
from secateur.pruning import CostComplexity

FIT = "fit penguins.csv --target species"


def test_the_summary(cli):
    status, out, _ = cli("fit example:penguins --target species")
    assert status == 0
    for pattern in [
        r"344 rows",
        r"sex +11 +category: female, male",
        r"minimum, this tree",
        r"1 SE",
        r"flipper_length_mm < 206.5  \[214 rows\]",
        r"Cross-validated error \(10 folds\): \d\.\d% ± 0\.\d%, against 55.8% for always answering Adelie",
        r"bill_length_mm +\d\d\.\d% +█",
    ]:
        assert re.search(pattern, out), pattern


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("", {}),
        (
            "--minsplit 20 --minbucket 7 --cp 0.01 --xval 5",
            {"min_samples_split": 20, "min_samples_leaf": 7, "cp": 0.01, "cv": 5},
        ),
        (
            "--xval 0 --cp none --maxdepth 3 --criterion entropy",
            {"pruning": None, "cp": None, "max_depth": 3, "criterion": "entropy"},
        ),
        ("--select 1se --risk impurity", {"pruning": CostComplexity(select="1se", risk="impurity")}),
        ("--class-weight chinstrap=9", {"class_weight": {"Chinstrap": 9}}),
        ("--priors Gentoo=0.1,Adelie=0.2,Chinstrap=0.7", {"priors": [0.2, 0.7, 0.1]}),
        ("--loss-matrix 0,1,1;9,0,9;1,1,0", {"loss_matrix": [[0, 1, 1], [9, 0, 9], [1, 1, 0]]}),
    ],
)
def test_options_mean_what_the_parameters_do(cli, options, settings):
    penguins = load_example("penguins")
    expected = CARTClassifier(**settings).fit(penguins.drop("species"), penguins["species"])
    printed = json.loads(cli(f"{FIT} --json --output model.json {options}").out)
    assert (printed["task"], printed["n_rows"], printed["tree"]) == ("classification", 344, expected.to_text())
    assert secateur.load("model.json").cp_table_.to_dict() == expected.cp_table_.to_dict()


def test_weights_and_validation_rows(cli):
    table = load_example("penguins").with_columns(w=pl.int_range(344) % 3 + 1)
    train, test = table[::2], table[1::2]
    train.write_parquet("train.parquet")
    test.drop("w").with_columns(pl.col("species", "island").str.to_uppercase()).write_csv("test.csv")
    expected = CARTClassifier().fit(
        train.drop("species", "w"), train["species"], train["w"], X_val=test, y_val=test["species"]
    )
    cli("fit train.parquet --target species --weights w --validation test.csv --output model.json")
    assert secateur.load("model.json").cp_table_.to_dict() == expected.cp_table_.to_dict()


def test_it_says_what_it_left_out_and_which_task_it_chose(cli):
    table = load_example("penguins").with_row_index("patient_id").with_columns(name=pl.format("p{}", "patient_id"))
    table.write_csv("named.csv")
    out = cli("fit named.csv --target BODY_MASS_G --ignore year,sex").out
    for said in "Dropped 2 rows", "regression", "patient_id: it numbers", "sex, year: named in", "name: nearly every":
        assert said in out
    printed = json.loads(cli("fit named.csv --target year --features patient_id,name --json").out)
    assert (printed["task"], printed["columns"]) == ("classification", {"patient_id": "number", "name": "category"})


@pytest.mark.parametrize(
    ("options", "why"),
    [("--risk error", "No split predicted"), ("--cp 0.9", "as --cp asks"), ("--minsplit 999", "too few rows")],
)
def test_a_bare_root_says_why(cli, options, why):
    pl.DataFrame({"x": np.arange(200), "y": np.arange(200) % 3 == 0}).write_csv("noise.csv")
    assert why in " ".join(cli(f"fit noise.csv --target y {options}").out.split())


def test_a_huge_tree_is_shortened_unless_asked_for(cli):
    command = "fit penguins.csv --target body_mass_g --pruning none"
    assert len(cli(command).out.splitlines()) < 110
    assert len(cli(f"{command} --full").out.splitlines()) > 700


def test_each_printed_cp_prunes_to_its_row(cli):
    out = cli("fit penguins.csv --target body_mass_g --output model.json --full").out
    rows, model = re.findall(r"^ +([\d.e-]+) +\d+ +(\d+) +\d\.\d{4}", out, re.MULTILINE), secateur.load("model.json")
    assert len(rows) == len(model.cp_table_)
    assert all(model.prune(cp=float(cp)).get_n_leaves() == int(size) for cp, size in rows)


def test_show_and_prune(cli):
    fitted = json.loads(cli(f"{FIT} --output model.json --json").out)
    assert json.loads(cli("show model.json --json").out) == fitted
    assert "Tree (3 leaves" in cli("prune model.json --cp 0.1 --output small.json").out
    assert "Tree (3 leaves" in cli("show small.json").out
    assert (
        json.loads(cli("prune small.json --n-leaves 999 --json").out)["n_leaves"] == fitted["cp_table"][-1]["n_leaves"]
    )


def test_prune_says_when_there_is_no_tree_of_that_size(cli):
    cli(f"{FIT} --output model.json")
    assert "has 6 leaves, so this one has 5. The next has 8." in cli("prune model.json --n-leaves 6").err
    assert "There is none larger." in cli("prune model.json --n-leaves 99").err
    assert "No tree" not in cli("prune model.json --n-leaves 5").err


def test_names_can_be_typed_as_they_are_written(cli):
    assert json.loads(cli(f"{FIT} --algorithm C4.5 --cv 0 --json --output model.json").out)["algorithm"] == "c45"
    sql = cli("export model.json --to SQL --dialect PostgreSQL").out
    assert sql.strip() == secateur.load("model.json").to_sql("postgres")


@pytest.mark.parametrize(
    ("n_sick", "options", "is_advised"), [(10, "", True), (50, "", False), (10, "--priors sick=0.2,well=0.8", False)]
)
def test_a_rare_outcome_with_no_tree_is_told_of_class_weights(cli, n_sick, options, is_advised):
    y = np.where(np.arange(100) % (100 // n_sick) == 0, "sick", "well")
    pl.DataFrame({"x": range(100), "y": y}).write_csv("noise.csv")
    out = " ".join(cli(f"fit noise.csv --target y {options}").out.split())
    assert "No split predicted rows" in out
    assert ("The class sick is rare: try --class-weight balanced" in out) == is_advised


def test_ctrl_c_gets_one_word(cli, monkeypatch):
    monkeypatch.setattr(
        "secateur.cli.fit_command.fit_dataset", lambda *_: signal.default_int_handler(signal.SIGINT, None)
    )
    assert cli(f"{FIT} --output model.json") == (130, "", "Stopped.\n")
    assert not Path("model.json").exists()


def test_markup_in_a_table_is_printed_as_it_is(cli):
    pl.DataFrame({"[bold]x": ["[/red]", ":smile:"] * 10, "y": ["a", "b"] * 10}).write_csv("odd.csv")
    out = cli("fit odd.csv --target y").out
    assert "[bold]x = [/red]" in out
    assert "category: :smile:, [/red]" in out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit penguins.csv --target specie", "Did you mean 'species'"),
        ("fit nowhere.csv --target y", "nowhere.csv"),
        ("fit header.csv --target y", "no data rows"),
        ("fit penguins.csv", "--target"),
        (f"{FIT} --max-depth -1", "--max-depth must be"),
        (f"{FIT} --max-depth 2.5", "whole number"),
        (f"{FIT} --cp much", "--cp"),
        (f"{FIT} --priors 0.5,0.5", "--priors"),
        (f"{FIT} --task regression", "needs numbers"),
        (f"{FIT} --pruning none --select 1se", "--select has no effect"),
        (f"{FIT} --output penguins.csv", "also an input"),
        (f"{FIT} --output no/such/folder.json", "does not exist"),
        ("fit penguins.csv --target body_mass_g --criterion gini", "no meaning in regression"),
        (f"{FIT} --output tree.png", "use secateur export MODEL --output tree.png"),
        (f"{FIT} --output page.html", "use fit --report"),
        (f"{FIT} --algorithm C5.0", 'for --algorithm. Choose from: "cart", "c45"'),
        ("fit penguins.csv species", "No option takes 'species'"),
        ("predict nowhere.json penguins.csv --output answers.xlsx", "cannot write .xlsx"),
        ("show penguins.csv", "not a model file"),
        ("prune penguins.csv", "exactly one of"),
    ],
)
def test_a_mistake_gets_one_line(cli, command, message):
    Path("header.csv").write_text("x,y\n")
    status, out, err = cli(command)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err


def test_another_pruner_is_cross_validated_by_refitting_even_with_a_class_of_one_row(cli):
    Path("rare.csv").write_text("x,y\n" + "1,a\n2,b\n" * 20 + "3,rare\n")
    printed = json.loads(cli("fit rare.csv --target y --algorithm c45 --class-weight rare=5 --json").out)
    assert printed["validation"]["error"] == pytest.approx(1 / 41)


@pytest.mark.parametrize("algorithm", ["cart", "c45", "maxent"])
def test_the_report_names_the_file_but_not_its_folder(cli, algorithm, tmp_path):
    cli(f"fit {tmp_path / 'penguins.csv'} --target species --ignore year --algorithm {algorithm} --report page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "penguins.csv" in page
    assert "named in --ignore" in page
    assert str(tmp_path) not in page
    assert "also an input" in cli(f"{FIT} --report penguins.csv").err


def test_early_stopping_is_not_judged_by_the_rows_that_chose_its_splits(cli):
    assert json.loads(cli(f"{FIT} --pruning none --early-stopping --json").out)["validation"]["n_folds"] == 10


@pytest.mark.parametrize("pruning", ["none", "error-based", "reduced-error", "entropy-penalty", "cost-complexity"])
def test_with_a_validation_file_the_error_is_on_its_rows(cli, pruning):
    penguins = load_example("penguins")
    penguins[::2].write_csv("train.csv")
    penguins[1::2].write_csv("test.csv")
    command = f"fit train.csv --target species --algorithm id3 --pruning {pruning} --validation test.csv"
    score = json.loads(cli(f"{command} --output model.json --json").out)["validation"]
    assert score["n_folds"] == 0
    assert score["error"] == pytest.approx(
        1 - secateur.load("model.json").score(penguins[1::2], penguins["species"][1::2]), abs=0.006
    )


def test_rows_that_are_held_out_are_counted(cli):
    out = cli("fit example:watermelon --target 好瓜 --algorithm id3 --early-stopping").out
    assert "17 rows from" in out
    assert "4 of them are held out" in out


def test_record_numbers_are_left_out_and_counts_are_not(cli):
    identifiers = ["MRN", "Patient number", "Case #", "subject", "Medical record number", "住院号", "学号"]
    counts = ["Platelet number", "cases", "cost per patient", "account", "型号"]
    table = pl.DataFrame(dict.fromkeys(identifiers + counts, range(30)) | {"y": ["a", "b"] * 15})
    table.write_csv("t.csv")
    assert list(json.loads(cli("fit t.csv --target y --json").out)["left_out"]) == identifiers


@pytest.mark.parametrize("command", ["fit", "steps"])
def test_a_short_tables_row_names_are_pointed_out(cli, command):
    load_example("weather").with_columns(day=pl.format("D{}", pl.int_range(14))).write_csv("t.csv")
    assert cli(f"{command} t.csv --target class").out.count("Every row has its own day.") == 1
    for option in "--ignore day", "--features day,outlook":
        assert "Every row" not in cli(f"{command} t.csv --target class {option}").out


def test_a_list_never_hides_just_one_value(cli):
    pl.DataFrame({"five": list("abcde") * 6, "six": list("abcdef") * 5, "y": [0, 1] * 15}).write_csv("t.csv")
    out = cli("fit t.csv --target y").out
    assert "a, b, c, d, e\n" in out
    assert "a, b, c, d and 2 more\n" in out


@pytest.mark.parametrize(("n_ill", "is_doubted"), [(30, False), (8, True)])
def test_a_risk_group_is_called_chance_only_if_it_may_be(cli, n_ill, is_doubted):
    ill = np.r_[np.arange(100) < n_ill, np.arange(2900) < 90]
    pl.DataFrame({"frail": np.arange(3000) < 100, "ill": ill, "share": 1 / 3000}).write_csv("t.csv")
    for weights in "--ignore share", "--weights share":
        out = cli(f"fit t.csv --target ill --risk impurity {weights}").out
        assert "Tree (2 leaves" in out
        assert ("may be chance" in out) == is_doubted

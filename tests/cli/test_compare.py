import json
import shlex
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx

from secateur import load_example


def write_noisy(n_rows=400, flipped=0.2):
    rng = np.random.default_rng(0)
    X = rng.random((n_rows, 3))
    y = np.where((X[:, 0] > 0.5) ^ (rng.random(n_rows) < flipped), "yes", "no")
    pl.DataFrame(X).with_columns(y=y).write_csv("t.csv")


@pytest.mark.parametrize(
    ("options", "n_results"),
    [
        ("--target species --ignore year --cv 3 --seed 4", 10),
        ("--target sex --weights year --na -1 --cv 2 --n-jobs 1", 10),
        ("--target body_mass_g --cv 3", 3),
    ],
)
def test_each_command_reproduces_its_row(cli, options, n_results):
    found = json.loads(cli(f"compare penguins.csv --json {options}").out)
    assert len(found["results"]) == n_results
    for row in found["results"]:
        fitted = json.loads(cli("fit --json", *shlex.split(row["command"])[2:]).out)
        assert fitted.get("n_leaves") == row["n_leaves"]
        if "cost-complexity" not in row["command"]:
            # With that, fit reports the error on the rows that chose the tree.
            expected = row["held_out_error"], row["standard_error"], found["baseline"]["error"], found["n_folds"]
            assert tuple(fitted["validation"].values()) == approx(expected)


def test_noise_shows_overfitting_and_its_remedies(cli):
    write_noisy()
    found = json.loads(cli("compare t.csv --target y --json").out)
    unpruned, *pruned = (row for row in found["results"] if row["algorithm"] == "CART")
    assert unpruned["training_error"] == 0
    assert all(row["held_out_error"] < unpruned["held_out_error"] and row["n_leaves"] < 10 for row in pruned)
    assert "That gap is overfitting" in found["summary"]
    assert "clearly better" in found["summary"]
    assert "The lowest held-out error" in found["summary"]


def test_pure_noise_gets_no_winner(cli):
    write_noisy(flipped=0.5)
    summary = json.loads(cli("compare t.csv --target y --json --cv 3").out)["summary"]
    assert "Nothing here is clearly better than always answering" in summary
    assert "The lowest" not in summary


def test_the_weather_table_is_too_small_to_tell(cli):
    status, out, err = cli("compare example:weather --target class --cv 20")
    assert (status, err) == (0, "")
    words = " ".join(out.split())
    assert "(14 folds)" in words
    assert "baseline 35.7% 35.7% ± 12.8% 1" in words
    assert "With only 14 rows" in words
    assert "post-pruned ID3 --algorithm id3 --pruning reduced-error" in words


def test_a_class_of_one_row_is_always_missed(cli):
    pl.DataFrame({"x": range(50), "y": ["rare"] + ["common"] * 49}).write_csv("t.csv")
    found = json.loads(cli("compare t.csv --target y --json").out)
    assert len(found["results"]) == 10
    assert all(row["held_out_error"] >= 0.02 for row in found["results"])
    assert "rare outcome" in found["summary"]


def test_rows_of_no_weight_are_absent(cli):
    penguins = load_example("penguins").with_columns(w=pl.int_range(pl.len()) % 3)
    penguins.write_csv("all.csv")
    penguins.filter(pl.col("w") > 0).write_csv("some.csv")

    def figures(name):
        found = json.loads(cli(f"compare {name} --target species --weights w --cv 2 --json").out)
        return [row[key] for row in found["results"] for key in ("training_error", "held_out_error", "n_leaves")]

    assert figures("all.csv") == approx(figures("some.csv"))


def test_what_cannot_be_fitted_is_named_and_the_rest_goes_on(cli):
    Path("t.csv").write_text("x,y\n1,p\n2,q\n3,p\n")
    status, out, _ = cli("compare t.csv --target y")
    assert status == 0
    assert "Could not fit pre-pruned CART" in out
    assert "Unpruned" in out


def test_a_constant_target_has_nothing_to_learn(cli):
    Path("t.csv").write_text("x,y\n" + "".join(f"{i},0.1\n" for i in range(13)))
    assert "nothing to learn" in cli("compare t.csv --target y").out


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("x,y\n1,p\n", "", "at least two rows"),
        ("x,y\n1,p\n2,q\n", "--cv 1", "--cv must be a whole number of at least 2"),
        ("x,y\n1,p\n2,q\n", "--seed -1", "--random-state must be"),
        ("x,y,w\n1,p,1\n2,q,\n3,p,2\n", "--weights w", "weight is missing"),
    ],
)
def test_a_mistake_gets_one_line(cli, table, options, message):
    Path("t.csv").write_text(table)
    status, out, err = cli(f"compare t.csv --target y {options}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_single_leaf_is_not_praised_as_a_tree(cli):
    rng = np.random.default_rng(0)
    pl.DataFrame({"x": rng.random(1000), "y": rng.random(1000) < 0.2}).write_csv("t.csv")
    summary = json.loads(cli("compare t.csv --target y --json --cv 3").out)["summary"]
    assert "clearly better, but only by answering as the baseline does" in summary

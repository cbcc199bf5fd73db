import io
import json
import subprocess
import sys

import polars as pl
import pytest
from numpy.testing import assert_allclose

from secateur import MaxEntClassifier, load, load_example

FIT = "fit penguins.csv --target species --algorithm maxent"


def test_fit_show_and_predict_agree_with_python(cli):
    fitted = cli(f"{FIT} --l2 3 --output m.json")
    assert fitted.status == 0
    assert "Cross-validated error (10 folds)" in fitted.out
    shown = cli("show m.json")
    assert shown.out.split("Strongest features")[1] == fitted.out.split("Strongest features")[1]
    assert "island = Dream" in cli("show m.json --full").out.split("Constraints")[1]
    table = load_example("penguins")
    model = MaxEntClassifier(l2=3).fit(table.drop("species"), table["species"])
    answers = pl.read_csv(io.StringIO(cli("predict m.json penguins.csv --proba").out))
    assert answers["prediction"].to_list() == model.predict(table).tolist()
    assert_allclose(answers.drop("prediction"), model.predict_proba(table), atol=1e-9)
    assert load("m.json").get_params() == model.get_params()


def test_json_has_the_error_and_the_strongest_features(cli):
    found = json.loads(cli(f"{FIT} --json --validation penguins.csv --class-weight balanced").out)
    assert found["converged"]
    assert found["strongest_features"][0]["feature"] == "bill_length_mm"
    assert found["validation"]["error"] < 0.02
    assert found["validation"]["baseline"] == pytest.approx(1 - 152 / 344)


@pytest.mark.parametrize(("options", "words"), [("--l2 0", "No finite"), ("--solver gis --max-iter 2", "not converge")])
def test_falling_short_is_said(cli, options, words):
    result = cli(f"{FIT} --cv 0 {options}")
    assert result.status == 0
    assert words in result.err
    assert "not validated" in result.out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"{FIT} --max-depth 3", "--max-depth has a meaning only for a tree"),
        (f"{FIT} --select 1se", "--select has a meaning only for a tree"),
        (f"{FIT} --priors 0.2,0.3,0.5", "--priors has a meaning only for a tree"),
        (f"{FIT} --l2 -1", "--l2 must be"),
        (f"{FIT} --cv 1", "--cv must be"),
        ("fit penguins.csv --target species --l2 2", "--l2 has a meaning only with --algorithm maxent"),
        ("fit penguins.csv --target body_mass_g --algorithm maxent", "predicts only classes"),
        ("steps penguins.csv --target species --algorithm maxent", "grows no tree"),
        ("prune m.json --cp 0.1", "needs a tree"),
        ("predict m.json penguins.csv", "Use it in Python"),
    ],
)
def test_a_mistake_gets_one_line(cli, command, words):
    MaxEntClassifier().fit([{"a": 1}, {"b": 1}], [0, 1]).save("m.json")
    result = cli(command)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert words in result.err


def test_a_model_of_dicts_can_be_shown(cli):
    MaxEntClassifier().fit([{"goal": 1}, {"vote": 1}], ["sport", "politics"]).save("m.json")
    assert "goal" in cli("show m.json").out
    assert json.loads(cli("show m.json --json --full").out)["constraints"][2]["feature"] == "goal"


def test_fitting_needs_no_scikit_learn(cli):
    code = f"import sys, secateur.cli as c; sys.exit(c.run({FIT.split()}) or 'sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0

import json
import pickle
from dataclasses import asdict

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

import secateur
from secateur import CARTClassifier, MaxEntClassifier
from secateur.maxent.settings import MaxEntSettings
from tests.tables import mixed_table

X, Y = mixed_table(0, 200, 3, missing=0.1)
DICTS = X.to_dict("records")
COUNTS = sparse.csr_array(np.random.default_rng(0).poisson(0.3, (200, 8)))


def rises(x, y):
    return (x["smooth"] or 0) * y


def inputs(form):
    if form == "rules":
        return X, CARTClassifier(max_depth=2, pruning=None).fit(X, Y).rules()
    return {"table": X, "dicts": DICTS, "matrix": COUNTS}.get(form, X), [rises] if form == "functions" else None


def fitted(form):
    rows, features = inputs(form)
    return MaxEntClassifier(features=features).fit(rows, Y), rows


@parametrize_with_checks([MaxEntClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_command_line_has_the_estimators_defaults():
    assert MaxEntClassifier().get_params() == asdict(MaxEntSettings())


def test_constraints_name_each_feature_and_give_its_expectations():
    table = pd.DataFrame({"age": [20, 40, None, 60], "smokes": ["no", "yes", "yes", None]})
    model = MaxEntClassifier(l2=2, tol=1e-9).fit(table, list("abab"))
    found = model.constraints_
    assert found["feature"][::2].tolist() == ["(bias)", "age", "age is missing", "smokes = no", "smokes = yes"]
    assert found["class"].tolist() == ["a", "b"] * 5
    values = np.array([[1, 20, 0, 1, 0], [1, 40, 0, 0, 1], [1, 40, 1, 0, 1], [1, 60, 0, 0, 0]])
    probabilities = model.predict_proba(table)
    assert_allclose(found["empirical"], (values.T @ np.eye(2)[[0, 1, 0, 1]]).ravel() / 4)
    assert_allclose(found["model"], (values.T @ probabilities).ravel() / 4)
    assert_allclose((found["empirical"] - found["model"])[2:], 2 * found["weight"][2:] / 4, atol=1e-7)
    assert_allclose(np.diff(values @ found["weight"].reshape(5, 2)), np.diff(np.log(probabilities)))
    assert model.conditional_entropy_ == pytest.approx(-(probabilities * np.log2(probabilities)).sum() / 4)
    assert model.log_likelihood_ == pytest.approx(np.log(probabilities[range(4), [0, 1, 0, 1]]).sum())


def test_tables_and_dicts_with_blanks_are_interchangeable():
    by_table, by_dicts = (MaxEntClassifier(tol=1e-9).fit(rows, Y) for rows in (X, DICTS))
    expected = by_table.predict_proba(X)
    for model in by_table, by_dicts:
        for rows in DICTS, X[X.columns[::-1]], pl.from_pandas(X):
            assert_allclose(model.predict_proba(rows), expected, atol=1e-6)


def test_a_column_that_was_blank_in_training_may_hold_anything(tmp_path):
    table = pd.DataFrame({"note": pd.Series([None] * 4, dtype="string"), "n": [1, None, 3, 4]})
    MaxEntClassifier().fit(table, list("aabb")).save(tmp_path / "model.json")
    expected = MaxEntClassifier().fit(table[["n"]], list("aabb")).predict_proba(table)
    for note in "rare", 2.5, None:
        assert_allclose(secateur.load(tmp_path / "model.json").predict_proba(table.assign(note=note)), expected)


def test_in_dicts_an_absent_number_is_zero_and_a_blank_one_is_the_mean():
    model = MaxEntClassifier().fit([{"n": 2}, {"n": 6}, {}, {}], list("abaa"))
    absent, zero, blank, mean = model.predict_proba([{}, {"n": 0}, {"n": None}, {"n": 4}])
    assert_allclose([absent, blank], [zero, mean])
    assert abs(zero - mean).max() > 0.1


def test_dates_codes_and_identifiers_are_typed_as_for_a_tree():
    days = pd.date_range("2020-01-01", periods=40)
    table = pd.DataFrame({"day": days, "ward": np.arange(40) % 2, "name": [f"n{i}" for i in range(40)]})
    model = MaxEntClassifier(categorical_features=["ward"]).fit(table, np.arange(40) + np.arange(40) % 5 > 20)
    assert model.ignored_features_ == ["name"]
    assert model.constraints_["feature"][2::2].tolist() == ["day (days since 1970)", "ward = 0", "ward = 1"]
    assert model.predict(table.drop(columns="name"))[[0, -1]].tolist() == [False, True]
    coded = MaxEntClassifier(categorical_features=["ward"]).fit([{"ward": 1}, {"ward": 2}, {"ward": 3}], list("aba"))
    assert coded.predict_proba([{"ward": 2.0}])[0, 1] > coded.predict_proba([{"ward": 3}])[0, 1]


@pytest.mark.parametrize("form", ["table", "dicts", "matrix", "rules", "functions"])
def test_an_explanation_adds_up_to_the_answer(form):
    model, rows = fitted(form)
    lines, logs = model.explain(rows), np.sort(model.predict_log_proba(rows))
    assert_allclose(np.bincount(lines["row"], lines["log_odds"], 200), logs[:, -1] - logs[:, -2], atol=1e-9)
    assert_array_equal(lines["answer"], model.predict(rows)[lines["row"]])
    assert_allclose(np.bincount(lines["row"], abs(lines["share"]))[lines["row"]], 1)
    assert len(model.explain(rows[:0])) == len(model.predict(rows[:0])) == 0


@pytest.mark.parametrize("form", ["table", "dicts", "matrix", "rules", "functions"])
def test_a_model_survives_clone_pickle_and_rows_of_no_weight(form):
    model, rows = fitted(form)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(rows), model.predict_proba(rows))
    weighted, cut = clone(model).fit(rows, Y, np.arange(200) < 150), clone(model).fit(rows[:150], Y[:150])
    assert_allclose(weighted.predict_proba(rows), cut.predict_proba(rows))


def test_without_a_penalty_a_trees_rules_give_the_trees_probabilities():
    y = np.where(np.arange(200) % 2, Y, np.arange(200) % 3)
    tree = CARTClassifier(max_depth=2, min_samples_leaf=30, pruning=None).fit(X, y)
    model = MaxEntClassifier(features=tree.rules(), l2=0).fit(X, y)
    assert_allclose(model.predict_proba(X), tree.predict_proba(X), atol=1e-4)
    assert model.constraints_["feature"][3::3].tolist() == list(map(str, tree.rules()))


def test_functions_are_named_and_keep_their_own_expectations():
    model = MaxEntClassifier(features=[rises, lambda x, y: 5 + (y == 0)]).fit(X, Y)
    assert model.constraints_["feature"].tolist() == ["rises", "f1"]
    assert model.constraints_["empirical"][1] == pytest.approx(5 + np.mean(Y == 0))
    assert MaxEntClassifier(features={"up": rises}).fit(X, Y).strongest_features()["feature"].tolist() == ["up"]


def test_class_weights_multiply_the_rows_weights():
    by_class = MaxEntClassifier(class_weight={0: 3, 1: 1, 2: 0}).fit(X, Y)
    assert by_class.classes_.tolist() == [0, 1]
    assert_allclose(by_class.predict_proba(X), MaxEntClassifier().fit(X, Y, np.array([3, 1, 0])[Y]).predict_proba(X))


def test_the_strongest_feature_does_not_depend_on_its_unit():
    found = MaxEntClassifier().fit(X.assign(smooth=X["smooth"] * 1e4).drop(columns="coarse"), Y).strongest_features(1)
    assert (found["feature"][0], found["favours"][0], found["over"][0]) == ("smooth", 2, 0)


def test_the_plot_shows_the_history():
    model = MaxEntClassifier().fit(X, Y)
    assert_array_equal(
        model.plot_likelihood(Figure().subplots()).lines[0].get_ydata(), model.history_["log_likelihood"]
    )
    assert len(model.history_) == model.n_iter_ + 1


@pytest.mark.parametrize(
    ("options", "rows", "words"),
    [
        ({"solver": "newton"}, X, "solver"),
        ({"l2": -1}, X, "l2"),
        ({"tol": 0}, X, "tol"),
        ({"max_iter": 0.5}, X, "max_iter"),
        ({"features": ["smooth"]}, X, "features must be"),
        ({"features": [lambda x, y: x["smooth"]]}, X, "f0 gave None for row"),
        ({"features": [lambda x, y: "1"]}, X, "f0 gave '1'"),
        ({"categorical_features": [0]}, COUNTS, "sparse"),
        ({"categorical_features": ["nothing"]}, DICTS, "'nothing'"),
        ({}, X.assign(count=np.inf), "'count' holds inf"),
        ({}, [{"n": -np.inf}] * 200, "'n' holds -inf"),
        ({}, [{"words": ["a"]}] * 200, "'words' holds a list"),
        ({}, COUNTS * np.nan, "NaN"),
    ],
)
def test_a_mistake_is_named(options, rows, words):
    with pytest.raises(ValueError, match=words):
        MaxEntClassifier(**options).fit(rows, Y)


def test_text_for_a_number_is_refused_in_predict():
    with pytest.raises(ValueError, match="'count' held numbers"):
        fitted("dicts")[0].predict([{"count": "two"}])


@pytest.mark.parametrize("form", ["table", "dicts", "matrix", "rules"])
def test_a_saved_model_is_the_same_model(form, tmp_path):
    model, rows = fitted(form)
    model.save(tmp_path / "m.json")
    loaded = secateur.load(tmp_path / "m.json")
    assert_array_equal(loaded.predict_proba(rows), model.predict_proba(rows))
    for name in "constraints_", "history_":
        assert getattr(loaded, name).to_dict() == getattr(model, name).to_dict()
    assert_allclose(clone(loaded).fit(rows, Y).predict_proba(rows), model.predict_proba(rows))


def test_functions_cannot_be_saved(tmp_path):
    with pytest.raises(ValueError, match="they are code"):
        fitted("functions")[0].save(tmp_path / "m.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("form", ["table", "dicts", "matrix"])
def test_a_damaged_file_is_refused_or_still_answers(form, tmp_path):
    (model, rows), path = fitted(form), tmp_path / "m.json"
    model.save(path)
    document = json.loads(path.read_text())
    parts = [document, *(part for part in document.values() if isinstance(part, dict))]
    for part, key, good in [(each, *item) for each in parts for item in each.items()]:
        for bad in None, -1, 2**30, "inf", [], [[1]], good[:-1] if isinstance(good, list) else {}:
            part[key] = bad
            path.write_text(json.dumps(document))
            try:
                loaded = secateur.load(path)
            except ValueError as error:
                assert "m.json" in str(error)
            else:
                assert_allclose(loaded.predict_proba(rows).sum(axis=1), 1)
        part[key] = good


def test_a_file_of_version_1_keeps_its_meaning(tmp_path):
    (tmp_path / "m.json").write_text("""{
        "format": "secateur-model", "version": 1, "target": "y", "classes": ["a", "b"], "named": true,
        "settings": {"algorithm": "maxent", "task": "classification", "solver": "iis", "l2": 1, "tol": 1e-6,
                     "max_iter": 9, "class_weight": null, "categorical_features": null},
        "columns": [{"name": "c", "kind": "category", "levels": ["p"]}, {"name": "n", "kind": "number"}],
        "features": {"input": "table", "means": [10], "with_holes": ["n"]},
        "weights": [[0, 1], [0, 2], [0, 4], [0, 8]], "spreads": [0, 1, 1, 1],
        "constraints": {"empirical": [[0, 0], [0, 0], [0, 0], [0, 0]], "model": [[0, 0], [0, 0], [0, 0], [0, 0]]},
        "training": {"n_rows": 5, "entropy": 1, "ending": "converged"},
        "history": {"log_likelihood": [-1], "objective": [-1], "gap": [0]}}""")
    logs = secateur.load(tmp_path / "m.json").predict_log_proba(pd.DataFrame({"c": ["p", "q"], "n": [11, None]}))
    assert_allclose(logs[:, 1] - logs[:, 0], [1 + 2 + 4, 1 + 8])


def test_a_flag_that_always_means_one_class_is_found_in_a_large_table():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(12_000, 10)), rng.integers(2, size=12_000)
    X[:, 0] = y * (rng.random(12_000) < 0.1)
    with pytest.warns(ConvergenceWarning):
        assert not MaxEntClassifier(l2=0).fit(X, y).converged_


def test_a_model_of_dicts_refuses_a_table_that_lacks_one_of_its_numbers():
    model = MaxEntClassifier().fit([{"a": 49.0}, {"a": 51.0}], [0, 1])
    with pytest.raises(ValueError, match="lacks 'a'"):
        model.predict(pd.DataFrame({"A": [49.0]}))


def test_feature_functions_see_a_blank_as_none():
    X = pd.DataFrame({"a": [np.nan, np.nan, 1.0, 2.0]})
    model = MaxEntClassifier(features=[lambda x, y: x["a"] is None and y == 1]).fit(X, [1, 1, 0, 1])
    assert model.constraints_["empirical"] == pytest.approx([0.5])


def test_a_feature_that_ignores_the_class_is_pointed_out():
    with pytest.warns(UserWarning, match="blind never differs"):
        MaxEntClassifier(features={"blind": lambda x, y: x["a"] > 1}).fit([{"a": 1}, {"a": 2}], [0, 1])

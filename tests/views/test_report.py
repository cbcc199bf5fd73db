"""What the report holds. `test_browser.py` tries what it does."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier, load
from secateur.views.report import tree_page
from secateur.views.report.columns import Origin
from secateur.views.report.refitting import cross_validate
from tests.tables import mixed_table, random_weights

pytestmark = pytest.mark.filterwarnings("ignore:cv has no effect")  # it does here: it gives the report its folds


@pytest.fixture
def report(tmp_path):
    def written(tree, *arguments, **options):
        tree.report(tmp_path / "report.html", *arguments, **options)
        page = (tmp_path / "report.html").read_text(encoding="utf-8")
        return page, json.loads(re.search(r'application/json">(.*?)</script>', page)[1])

    return written


def confusion(page):
    return [float(count) for count in re.findall(r'--share: [\d.]+">([\d.]+)<', page)]


@pytest.mark.parametrize("kind", [CARTClassifier, CARTRegressor, C45Classifier, ID3Classifier])
def test_held_out_answers_are_those_of_fresh_fits(kind):
    X, y = mixed_table(5, n_classes=0 if kind is CARTRegressor else 3, missing=0.1)
    tree = kind(cv=KFold(4), max_depth=3, pruning=None)
    scored = cross_validate(tree.fit(X, y).model_, X, y, np.ones(len(y)), None, None)
    assert list(scored.rows) == list(range(len(y)))
    assert scored.answers == pytest.approx(cross_val_predict(tree, X, y, cv=KFold(4)))


def test_a_tree_that_memorises_noise_is_found_out(report):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(200, 2)), random.integers(2, size=200)
    counts = confusion(report(CARTClassifier(pruning=None).fit(X, y), X, y)[0])
    assert sum(counts) == 200
    assert counts[1] + counts[2] > 70


def test_the_users_groups_stay_together(report):
    groups = np.repeat(np.arange(40), 5)
    X, y = groups[:, None], groups % 2
    tree = CARTClassifier(cv=list(GroupKFold(5).split(X, y, groups))).fit(X, y)
    counts = confusion(report(tree, X, y)[0])
    assert counts[1] + counts[2] >= 80


def test_other_rows_are_not_called_held_out(report):
    X, y = mixed_table(6)
    tree = CARTClassifier(pruning=None).fit(X, y)
    page, data = report(tree, X, y[::-1])
    assert "On the rows given" in page and "On held-out rows" not in page
    assert confusion(page) == list(pd.crosstab(y[::-1], tree.predict(X)).to_numpy().ravel())
    assert not data["trees"][0]["details"]


@pytest.mark.parametrize(
    "tree",
    [
        CARTClassifier(class_weight="balanced", priors=[0.2, 0.3, 0.5], cv=3),
        CARTClassifier(pruning="reduced-error", cv=3),
        CARTClassifier(max_depth=0, class_weight={0: 0}),
        CARTRegressor(early_stopping=True, cv=3),
        C45Classifier(cv=3),
        ID3Classifier(max_depth=3, cv=3),
    ],
    ids=repr,
)
def test_the_training_rows_are_recognised_after_saving(report, tree, tmp_path):
    X, y = mixed_table(7, 80, n_classes=0 if isinstance(tree, CARTRegressor) else 3, missing=0.1)
    weights = random_weights(7, len(y)) * (np.arange(len(y)) > 4)
    tree.fit(X, y, weights).save(tmp_path / "model.json")
    page, data = report(load(tmp_path / "model.json"), X, y, weights)
    assert "On held-out rows" in page and "5 rows of weight 0" in page
    for shown in data["trees"]:
        rivals = {int(node): found["rivals"] for node, found in shown["details"].items() if found.get("rivals")}
        assert all(data["columns"][str(shown["column"][node])] in lines[0][0] for node, lines in rivals.items())


def test_forgotten_weights_are_an_error(report):
    X, y = mixed_table(8)
    with pytest.raises(ValueError, match="sample_weight"):
        report(CARTClassifier().fit(X, y, random_weights(8, len(y))), X, y)


def test_competing_splits_are_the_textbooks(report, watermelon):
    rivals = report(ID3Classifier().fit(*watermelon), *watermelon)[1]["trees"][0]["details"]["0"]["rivals"]
    assert rivals[:3] == [["纹理", "0.381", "chosen"], ["脐部", "0.289", ""], ["根蒂", "0.143", ""]]


def test_a_node_is_summarised_by_its_own_rows_unless_they_are_few(report):
    X = pd.DataFrame({"x": np.arange(26.0), "secret": [1.5] * 21 + [987654] * 5})
    y = X["x"] > 20
    page, data = report(CARTClassifier(max_surrogates=0).fit(X, y), X, y)
    details = data["trees"][0]["details"]
    assert details["1"] == {"rows": ["10 (5 to 15)", "1.5 (1.5 to 1.5)"]}
    assert details["2"] == {}
    assert "987654" not in page


def test_what_was_left_out_is_named_but_not_listed(tmp_path):
    X, y = mixed_table(9)
    X["patient"] = [f"Person {i}" for i in range(len(X))]
    origin = Origin("ward.csv", ["Dropped 2 rows."], {"no": "it numbers the rows"})
    tree_page.write_report(CARTClassifier(cv=2).fit(X, y).model_, tmp_path / "r.html", X, y, origin=origin)
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("ward.csv", "Dropped 2 rows.", "Left out no: it", "Left out patient"))
    assert "Person" not in page


def test_a_page_too_large_is_cut_down_and_says_so(report, monkeypatch):
    monkeypatch.setattr(tree_page, "_MOST_BYTES", 150_000)
    X, y = np.random.default_rng(0).normal(size=(2, 400, 1))
    page, data = report(CARTRegressor(pruning=None, cv=2).fit(X, y[:, 0]), X, y[:, 0])
    assert len(page.encode()) <= 150_000
    assert "the slider stops at" in page and "cut back" in page
    assert data["fittedLeaves"] == 400


def test_rows_that_pruning_merged_are_not_given_away(tmp_path):
    X, salaries = pd.DataFrame({"age": np.arange(40)}), np.random.default_rng(0).integers(200_000, 900_000, 40)
    CARTRegressor().fit(X, salaries).prune(n_leaves=1).report(tmp_path / "page.html", X, salaries)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "withheld" in page
    assert not [salary for salary in salaries if str(salary) in page]


def test_the_training_table_is_recognised_in_any_order_of_columns(tmp_path):
    X, y = mixed_table(0)
    model = ID3Classifier().fit(X, y)
    model.report(tmp_path / "same.html", X, y)
    model.report(tmp_path / "other.html", X[X.columns[::-1]].assign(id=1), y)
    assert (tmp_path / "other.html").read_bytes() == (tmp_path / "same.html").read_bytes()


def test_labels_that_the_model_lacks_are_refused(report):
    X, y = mixed_table(0)
    with pytest.raises(ValueError, match="not among the model's classes"):
        report(CARTClassifier().fit(X, y), X, y + 10)

import re

import numpy as np
import pytest
from scipy import sparse

from secateur import MaxEntClassifier
from secateur.export.wording import number
from secateur.views.report.maxent_page import write_maxent_report


@pytest.fixture
def report(tmp_path):
    def written(estimator, X, y):
        write_maxent_report(estimator.fit(X, y).model_, tmp_path / "report.html", X, y)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return written


def test_weights_constraints_and_convergence(report, penguins):
    estimator = MaxEntClassifier()
    page = report(estimator, *penguins[1:])
    assert all(f">{number(weight, 4)}<" in page for weight in estimator.constraints_["weight"])
    assert f"converged after {estimator.n_iter_} iterations" in page
    assert "On held-out rows" in page and "Scored: 344 rows" in page


def test_a_model_that_memorises_noise_is_found_out(report):
    y = np.random.default_rng(0).integers(2, size=60)
    page = report(MaxEntClassifier(l2=0.01), sparse.eye_array(60, format="csr"), y)
    assert float(re.search(r"<strong>([\d.]+)%", page)[1]) > 35


def test_other_rows_are_answered_as_given_even_if_they_are_as_many(tmp_path):
    X = np.random.default_rng(0).normal(size=(200, 1))
    y, weights = X[:, 0] > 0, np.arange(100) % 3
    estimator = MaxEntClassifier(class_weight="balanced").fit(X[:100], y[:100], weights)

    def page(X, y):
        estimator.report(tmp_path / "report.html", X, y, weights)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    assert "On held-out rows" in page(X[:100], y[:100])
    other = page(X[100:], ~y[100:])
    assert "On the rows given" in other and float(re.search(r"<strong>([\d.]+)%", other)[1]) > 80


def test_rules_that_have_seen_the_rows_are_not_called_held_out(report, penguins):
    tree, X, y = penguins
    page = report(MaxEntClassifier(features=tree.rules()), X, y)
    assert "may have seen" in page and "On held-out rows" not in page


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_functions_on_dicts_and_a_solver_that_falls_short(report):
    X, y = [{"n": i} for i in range(12)], ["<b>", "a", "a"] * 4
    features = {"<u>": lambda x, y: x["n"] * (y == "a"), "bias": lambda x, y: y == "a"}
    page = report(MaxEntClassifier("gis", features=features, max_iter=1), X, y)
    assert "did not converge" in page and "&lt;u&gt;" in page
    assert "<u>" not in page and "<b>" not in page

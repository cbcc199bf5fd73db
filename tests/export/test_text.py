import numpy as np
import pandas as pd
import pytest

from secateur import CARTClassifier, CARTRegressor


def test_a_classification_tree():
    X = pd.DataFrame({"age": [20, 30, 41.37, 41.39, 60, 70], "job": ["a", "b", "a", "a", "c", "a"]})
    assert CARTClassifier(pruning=None).fit(X, list("nnnyny")).to_text().splitlines() == [
        "all rows  [6 rows; n: 4 (66.7%), y: 2 (33.3%)]",
        "├─ age < 41.38 → n  [3 rows; n: 3 (100%)]",
        "└─ age >= 41.38  [3 rows]",
        "   ├─ job = a → y  [2 rows; y: 2 (100%)]",
        "   └─ job = c → n  [1 row; n: 1 (100%)]",
    ]


def test_a_regression_tree_cut_short():
    model = CARTRegressor(pruning=None).fit([[1], [2], [3], [4]], [1, 3, 10, 10])
    assert model.to_text(max_depth=1).splitlines()[1:] == [
        "├─ x0 < 2.5 …  [2 rows, sd 1; 2 leaves]",
        "└─ x0 >= 2.5 → 10  [2 rows, sd 0]",
    ]


@pytest.mark.parametrize(
    ("low", "high", "printed"),
    [
        (0.1, 0.2, "0.15"),
        (1 / 3, 1, "0.666667"),
        (2e-7, 3e-7, "2.5e-07"),
        (41.3800001, 41.3800003, "41.3800002"),
        (1_700_000_001, 1_700_000_002, "1700000002"),
        (1, 1 + 2**-52, "1.0000000000000002"),
        (5, np.inf, "inf"),
    ],
)
def test_a_threshold_has_six_digits_or_as_many_as_keep_rows_on_their_sides(low, high, printed):
    assert CARTClassifier(pruning=None).fit([[low], [high]], [0, 1]).nodes()["test"][1] == f"x0 < {printed}"


def test_control_characters_in_names_are_not_printed():
    X = pd.DataFrame({"two\nlines": ["\x1b[2J", "b"]})
    text = CARTClassifier(pruning=None).fit(X, [0, 1]).to_text()
    assert len(text.splitlines()) == 3
    assert "\x1b" not in text


def test_the_table_of_nodes():
    X = pd.DataFrame({"x": np.arange(6.0), "kind": list("pppqqq")})
    nodes = CARTClassifier(pruning=None).fit(X, list("aaabbb")).nodes()
    assert nodes.to_polars().row(2) == (2, 0, 1, True, "x >= 2.5", 3, 3, "b", 0, 1, 0, 0, "kind = q (100%)")
    assert nodes.to_pandas()["risk"].tolist() == [3, 0, 0]
    assert "<td>x &gt;= 2.5</td>" in nodes._repr_html_()
    assert len(repr(nodes).splitlines()) == 4

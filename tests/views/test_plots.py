import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from secateur.views import fonts
from tests.tables import mixed_table

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def ax():
    """Axes that are rendered at the end of the test, which is when a missing letter or a bad formula shows."""
    figure = Figure(layout="constrained")
    yield figure.subplots()
    figure.savefig(io.BytesIO(), format="png", dpi=40)


def cells(ax):
    """The middle of each cell of the regions, and what it shows."""
    mesh = ax.collections[0]
    corners = mesh.get_coordinates()
    return ((corners[1:, 1:] + corners[:-1, :-1]) / 2).reshape(-1, 2).data, mesh.get_array().ravel().data


def test_the_curve_marks_both_choices(penguins, ax):
    tree, table = penguins[0], penguins[0].cp_table_
    lines = {line.get_label().partition(":")[0]: line for line in tree.plot_cp(ax).lines}
    np.testing.assert_array_equal(lines["Cross-validated (10 folds) ± 1 SE"].get_ydata(), table["xerror"])
    best = table["xerror"].argmin()
    within = np.argmax(table["xerror"] <= table["xerror"][best] + table["xstd"][best])
    assert [lines[name].get_xdata()[0] for name in ("Minimum", "Within 1 SE")] == list(
        table["n_leaves"][[best, within]]
    )
    bars = np.array(ax.collections[0].get_segments())
    np.testing.assert_allclose(bars[:, 1, 1] - bars[:, 0, 1], 2 * table["xstd"])


def test_a_curve_with_no_validation_says_so(watermelon, ax):
    assert "not validated" in ID3Classifier().fit(*watermelon).plot_cp(ax).get_legend().get_texts()[0].get_text()


def test_importances_are_ranked(penguins, ax):
    tree = penguins[0]
    tree.plot_importance(ax, top=3)
    order = np.argsort(-tree.feature_importances_)[:3]
    assert [text.get_text() for text in ax.get_yticklabels()] == list(tree.feature_names_in_[order])
    assert [bar.get_width() for bar in ax.patches] == list(tree.feature_importances_[order])


@pytest.mark.parametrize("kind", [CARTClassifier, CARTRegressor, C45Classifier, ID3Classifier])
def test_regions_are_what_predict_says(kind, ax):
    X, y = mixed_table(4, n_classes=0 if kind is CARTRegressor else 3, missing=0.05)
    X = X[["smooth", "coarse"]]
    tree = kind(pruning=None).fit(X, y)
    middles, shown = cells(tree.plot_regions(X, y, ["coarse", 0], ax))
    assert len(set(shown)) > 2
    np.testing.assert_array_equal(shown, tree.predict(pd.DataFrame(middles, columns=["coarse", "smooth"])))


def test_regions_average_over_other_columns(ax):
    X = pd.DataFrame({"a": [0, 1] * 4, "b": 1.0, "hidden": [0] * 6 + [1] * 2})
    y = X["a"] + 8 * X["hidden"]
    _, shown = cells(CARTRegressor(pruning=None).fit(X, y).plot_regions(X, y, ["a", "b"], ax))
    assert list(shown) == [2, 3]
    assert "hidden" in ax.get_title("left")


def test_regions_of_dates_and_categories(ax):
    X = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=30), "kind": ["a", "b", None] * 10})
    y = X["day"] > "2024-01-15"
    CARTClassifier().fit(X, y).plot_regions(X, y, ax=ax)
    assert pd.Timestamp(ax.collections[0].get_coordinates()[0, 1, 0], unit="D") == pd.Timestamp("2024-01-15 12:00")
    assert [text.get_text() for text in ax.get_yticklabels()] == ["a", "b"]
    assert ax.get_title("left") == "20 of 30 rows are shown."


@pytest.mark.parametrize("features", [["island"], ["island", "island"], ["island", "beak"]])
def test_regions_need_two_known_columns(penguins, features):
    tree, X, y = penguins
    with pytest.raises(ValueError, match=r"two different|'beak'"):
        tree.plot_regions(X, y, features)


def test_users_text_is_no_formula(awkward, ax):
    X, y = pd.DataFrame({"$a_$": awkward, "n": range(len(awkward))}), pd.Series(awkward, name="$^$")
    ID3Classifier().fit(X, y).plot_regions(X, y, ax=ax)
    assert {text.get_text().replace(r"\$", "$") for text in ax.get_legend().get_texts()} == set(awkward)


def test_a_root_alone_can_be_plotted(ax):
    X, y = np.zeros((5, 2)), [0, 0, 0, 1, 1]
    tree = CARTClassifier().fit(X, y)
    assert not tree.plot_importance(ax).patches
    assert tree.plot_cp(ax) is tree.plot_regions(X, y, ax=ax)


@pytest.mark.skipif(bool(fonts.cover("纹理").lacking), reason="no Chinese font is installed")
def test_chinese_finds_its_font(watermelon, ax):
    ID3Classifier().fit(*watermelon).plot_regions(*watermelon, ax=ax)
    assert len(ax.xaxis.label.get_fontfamily()) > 1


def test_a_missing_font_is_named(watermelon, monkeypatch):
    monkeypatch.setattr(fonts, "installed", list)
    with pytest.warns(UserWarning, match="fonts-noto-cjk"):
        ID3Classifier().fit(*watermelon).plot_importance(Figure().subplots())

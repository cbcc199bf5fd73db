from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from secateur.views import fonts
from secateur.views.certainty import interval
from secateur.views.colours import distinct
from tests.tables import mixed_table

SVG = "{http://www.w3.org/2000/svg}"


def groups(svg):
    """The SVG's nodes and edges, by their names in DOT."""
    return {g.findtext(f"{SVG}title"): g for g in ElementTree.fromstring(svg.encode()).iter(f"{SVG}g")}


def texts(group):
    return [text.text for text in group.iter(f"{SVG}text")]


def all_text(svg):
    return "\n".join(texts(groups(svg)["tree"]))


def test_a_leaf_and_its_branch_say_what_the_tree_does():
    X = pd.DataFrame({"age": [41.37] * 10 + [41.39] * 30})
    drawn = groups(CARTClassifier().fit(X, ["well"] * 10 + ["sick"] * 27 + ["well"] * 3).to_svg())
    assert texts(drawn["node0"]) == ["age", "40 rows"]
    assert (texts(drawn["branch1"]), texts(drawn["branch2"])) == (["< 41.38"], ["≥ 41.38"])
    assert texts(drawn["node2"]) == ["sick", "30 rows", "90.0% (74–97%)"]
    marked = [name for name, group in drawn.items() if "->" in name and group.find(f"{SVG}ellipse") is not None]
    assert marked == ["branch2->node2"]


@pytest.mark.parametrize("kind", [CARTClassifier, CARTRegressor, C45Classifier, ID3Classifier])
def test_low_values_are_on_the_left(kind):
    X, y = mixed_table(1, n_classes=0 if kind is CARTRegressor else 3, missing=0.1)
    tree = kind(pruning=None, max_depth=4).fit(X, y)
    drawn, nodes = groups(tree.to_svg(max_depth=4)), tree.nodes()
    middles = {
        n: np.mean([float(t.get("x")) for t in drawn[f"branch{n}"].iter(f"{SVG}text")]) for n in nodes["node"][1:]
    }
    high = [n for n in middles if texts(drawn[f"branch{n}"])[0][0] in "≥>"]
    assert high
    for node in high:
        assert nodes["parent"][node - 1] == nodes["parent"][node]
        assert middles[node - 1] < middles[node]


def test_counts_are_the_tables_own_under_class_weights():
    tree = CARTClassifier(class_weight={1: 9}, max_depth=0, pruning=None).fit(np.zeros((10, 1)), [0] * 8 + [1] * 2)
    assert texts(groups(tree.to_svg())["node0"]) == ["1", "10 rows", "20.0% (5–51%)"]
    assert "class weights" in all_text(tree.to_svg())


def test_intervals_agree_with_scipy():
    X, y = mixed_table(2, n_classes=0)
    mean = CARTRegressor(max_depth=0).fit(X, y).model_
    assert interval(mean, 0) == pytest.approx(stats.ttest_1samp(y, 0).confidence_interval())
    share = CARTClassifier(max_depth=0).fit(X, y > -1).model_
    assert interval(share, 0) == pytest.approx(stats.binomtest((y > -1).sum(), len(y)).proportion_ci(method="wilson"))


@pytest.mark.filterwarnings("ignore:X still holds the target")
def test_users_text_stays_text(awkward):
    for text in awkward:
        X, y = pd.DataFrame({text: [text, "中"]}), pd.Series([text, "中"], name=text)
        drawn = groups(ID3Classifier().fit(X, y).to_svg())
        assert [texts(drawn[name])[0] for name in ("node0", "branch1", "node1")] == [text] * 3
        assert texts(drawn["tree"])[1] == text


def test_control_characters_leave_the_svg_well_formed():
    tree = ID3Classifier().fit(pd.DataFrame({"a\x00\x1b": ["\ufffe", ""]}), ["x\ny", " "])
    assert "'x\\ny'" in all_text(tree.to_svg())


def test_display_names(penguins):
    tree, _, _ = penguins
    shown = all_text(tree.to_svg(names={"flipper_length_mm": "Flipper (mm)", "Adelie": "Adélie", "species": "Kind"}))
    assert all(name in shown for name in ("Flipper (mm)", "Adélie", "Kind"))
    assert "Adelie" not in shown
    with pytest.raises(ValueError, match="'fliper'"):
        tree.to_svg(names={"fliper": "x"})


def test_large_trees_and_long_lists_are_shortened_and_say_so():
    X, y = mixed_table(3, n_rows=1500, n_classes=20, n_levels=60)
    svg = CARTClassifier(pruning=None).fit(X[["smooth"]], y).to_svg()
    assert sum(name.startswith("node") and "->" not in name for name in groups(svg)) <= 41
    assert all(words in all_text(svg) for words in ("Shortened", "leaves below", "8 other classes"))
    assert "more" in all_text(CARTClassifier(max_depth=1, pruning=None).fit(X[["kind"]], y % 2).to_svg())
    wide = ID3Classifier().fit(X[["kind"]], y)
    assert "and 48 smaller branches" in all_text(wide.to_svg())
    assert "Shortened" not in all_text(wide.to_svg(max_depth=1))


@pytest.mark.parametrize(
    ("ending", "start"), [("svg", b"<?xml"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF"), ("dot", b"dig")]
)
def test_draw_goes_by_the_ending(penguins, tmp_path, ending, start):
    penguins[0].draw(tmp_path / f"tree.{ending}")
    assert (tmp_path / f"tree.{ending}").read_bytes().startswith(start)


def test_draw_refuses_other_endings(penguins, tmp_path):
    with pytest.raises(ValueError, match=r"\.svg"):
        penguins[0].draw(tmp_path / "tree.jpg")


def test_with_no_chinese_font_only_svg_is_drawn(watermelon, tmp_path, monkeypatch):
    others = [path for path in fonts.installed() if ord("纹") not in fonts.letters_of(path)]
    monkeypatch.setattr(fonts, "installed", lambda: others)
    tree = ID3Classifier().fit(*watermelon)
    for name in "tree.png", "tree.pdf":
        with pytest.raises(ValueError, match="fonts-noto-cjk"):
            tree.draw(tmp_path / name)
    assert not list(tmp_path.iterdir())
    assert "纹理" in all_text(tree.to_svg())


@pytest.mark.parametrize("count", range(2, 13))
def test_colours_differ_in_grey(count):
    greys = sorted(np.dot(list(bytes.fromhex(colour[1:])), [0.299, 0.587, 0.114]) for colour in distinct(count))
    assert np.diff(greys).min() > (50 if count <= 3 else 8)


def test_a_notebook_shows_the_picture_once_fitted(penguins):
    assert penguins[0]._repr_mimebundle_()["image/svg+xml"] == penguins[0].to_svg()
    assert not hasattr(penguins[0], "_repr_html_")
    assert "CARTClassifier" in CARTClassifier()._repr_mimebundle_()["text/html"]


def test_risk_groups_show_the_risk_of_the_rare_class():
    X, y = pd.DataFrame({"exposed": [0] * 200 + [1] * 100}), ["well"] * 198 + ["ill"] * 32 + ["well"] * 70
    svg = CARTClassifier().fit(X, y).to_svg()
    assert "risk 30.0%" in svg
    assert "the risk that y = ill" in svg

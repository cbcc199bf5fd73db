"""The figures of Li Hang's chapter 5 and Zhou Zhihua's chapter 4. Where a book rounds twice, ours is the true one."""

import numpy as np
import polars as pl
import pytest

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier, load_example
from secateur.pruning import CostComplexity, EntropyPenalty, ReducedError
from tests.steps.reading import line, prose, scores, sections, table, tables

LOAN, MELONS = load_example("loan"), load_example("watermelon")
DENSITY = [697, 774, 634, 608, 556, 403, 481, 437, 666, 243, 245, 343, 639, 657, 360, 593, 719]
SUGAR = [460, 376, 264, 318, 215, 237, 149, 211, 91, 267, 57, 99, 161, 198, 370, 42, 103]
HOLES = {"色泽": [1, 5, 13], "根蒂": [9, 17], "敲声": [3, 12], "纹理": [8, 10], "脐部": [6, 15], "触感": [2, 11]}


def solved(tree, data, **more):
    return sections(tree.steps(data[:, :-1], data[:, -1], **more))


def set_3():
    return MELONS.select(pl.exclude("好瓜"), 密度=np.divide(DENSITY, 1000), 含糖率=np.divide(SUGAR, 1000), 好瓜="好瓜")


def pruning_example(tree):
    """Rearranged so that ties fall as the book settles them."""
    data = MELONS.select("脐部", pl.exclude("脐部", "好瓜"), pl.col("好瓜").replace({"是": "ripe", "否": "unripe"}))
    held = pl.Series(np.isin(np.arange(1, 18), [4, 5, 8, 9, 11, 12, 13]))
    return solved(tree, data.filter(~held), X_val=data.filter(held), y_val=data.filter(held)["好瓜"])


def test_loan_by_id3():
    found = solved(ID3Classifier(), LOAN)
    assert "Classes 否: 6, 是: 9. Entropy 0.971." in prose(found["Node 1"])
    assert line(found["Node 1"]) == "0.083 0.324 0.420 0.363"
    assert line(found["Node 1"], "conditional entropy") == "0.888 0.647 0.551 0.608"
    assert "9 rows: 1, 2, 3, 5, 6, 7, 13, 14, 15." in prose(found["Node 2"])
    assert scores(found["Node 2"]) == {"年龄": "0.252", "有工作": "0.918", "信贷情况": "0.474"}
    assert "A leaf, because its rows are of one class. It answers 是." in prose(found["Node 3"])
    assert "3 leaves and depth 2" in prose(found["The tree"])


def test_loan_by_c45():
    found = solved(C45Classifier(), LOAN)
    assert line(found["Node 1"], "split info") == "1.585 0.918 0.971 1.566"
    assert line(found["Node 1"], "gain ratio") == "0.052 0.352 0.433 0.232"
    assert list(scores(found["Node 1"], "").values()) == ["under the average", "", "best", ""]
    assert "The average gain of 4 candidates is 0.297." in prose(found["Node 1"])
    assert table(found["Collapsing"], "node")["errors as a leaf"] == ["6", "3"]
    assert table(found["Error-based pruning"], "E")["U(N, E)"][2:] == ["1.238", "1.238", "1.110"]  # N (1 - 0.25^(1/N))
    assert table(found["Error-based pruning"], "raised")["as a subtree"] == ["2.348", "3.586"]


def test_loan_by_cart():
    found = solved(CARTClassifier(categorical_split="one-vs-rest"), LOAN)
    assert scores(found["Node 1"], "Gini index") == {
        "年龄 = 青年": "0.440",
        "年龄 = 中年": "0.480",
        "年龄 = 老年": "0.440",
        "有工作 = 否": "0.320",
        "有自己的房子 = 否": "0.267",
        "信贷情况 = 非常好": "0.364",
        "信贷情况 = 好": "0.474",
        "信贷情况 = 一般": "0.320",
    }
    assert table(found["Round 1"], "g(t)")["g(t)"] == ["0.200", "0.200"]
    assert table(found["The sequence"], "alpha")["alpha"] == ["0.000", "0.200"]


def test_loan_with_a_threshold_on_the_gain():
    assert "0.419973, is under min_gain = 0.42" in prose(solved(ID3Classifier(min_gain=0.42), LOAN)["Node 1"])


def test_loan_by_the_entropy_penalty():
    found = table(solved(ID3Classifier(pruning=EntropyPenalty(9)), LOAN)["Pruning by the entropy penalty"], "node")
    assert found["tree's loss"] == ["27.000", "26.265"]
    assert found["if cut"] == ["26.265", "23.564"]  # 9 x 0.9183 + 2 x 9, and 15 x 0.9710 + 9


def test_regression_exercise():
    data = pl.DataFrame({"x": range(1, 11), "y": [4.5, 4.75, 4.91, 5.34, 5.8, 7.05, 7.9, 8.23, 8.7, 9.0]})
    root = solved(CARTRegressor(pruning=None), data)["Node 1"]
    assert "Squared error 27.632." in prose(root)
    cuts = table(root, "threshold")
    assert cuts["threshold"] == [f"x < {x}.5" for x in range(1, 10)]
    best = [cuts[name][4] for name in ("mean below", "mean above", "squared error", "")]
    assert best == ["5.060", "8.176", "3.359", "its best"]


def test_watermelon_2():
    found = solved(ID3Classifier(), MELONS)
    assert "Entropy 0.998." in prose(found["Node 1"])
    branches = table(found["Node 1"], "branch")
    assert branches["entropy"][:3] == ["0.918", "0.722", "1.000"]
    assert branches["rows"][2] == "1, 4, 6, 10, 13, 17"
    assert line(found["Node 1"]) == "0.108 0.143 0.141 0.381 0.289 0.006"
    assert line(found["Node 3"]) == "0.043 0.458 0.331 0.458 0.458"
    assert "The best is 根蒂, with the greatest gain, 0.458. It ties with 脐部, 触感." in prose(found["Node 3"])
    assert sum("no row comes here. It answers as its parent would: 是" in prose(each) for each in found.values()) == 1
    assert "9 leaves and depth 4" in prose(found["The tree"])


def test_watermelon_split_info():
    root = solved(C45Classifier(categorical_features=["编号"]), MELONS.with_row_index("编号", 1))["Node 1"]
    assert [scores(root, "split info")[name] for name in ("触感", "色泽", "编号")] == ["0.874", "1.580", "4.087"]
    assert scores(root)["编号"] == "0.998"
    assert scores(root, "")["编号"] == "ruled out: fewer than two branches reach min_samples_leaf = 2"


def test_watermelon_3():
    found = solved(ID3Classifier(), set_3())
    density, sugar = tables(found["Node 1"], "threshold")
    assert [density["threshold"][i] for i in (0, 1, -1)] == ["密度 <= 0.244", "密度 <= 0.294", "密度 <= 0.7465"]
    assert len(density["gain"]) == len(sugar["gain"]) == 16
    assert list(scores(found["Node 1"]).items())[-2:] == [("密度 <= 0.3815", "0.262"), ("含糖率 <= 0.126", "0.349")]
    assert "The best is 触感, with the greatest gain, 0.722. It ties with 密度 <= 0.56." in prose(found["Node 4"])


def test_watermelon_3_pays_for_its_thresholds_in_c45():
    root = solved(C45Classifier(), set_3())["Node 1"]
    assert scores(root, "MDL charge")["密度 <= 0.36"] == f"{np.log2(14) / 17:.3f}"
    assert tables(root, "threshold")[0][""].count("a side is under min_samples_leaf = 2") == 2


def test_watermelon_2_alpha():
    number = pl.int_range(1, 18)
    data = MELONS.with_columns(pl.when(~number.is_in(rows)).then(pl.col(name)) for name, rows in HOLES.items())
    found = solved(ID3Classifier(), data)
    colour = [scores(found["Node 1"], name)["色泽"] for name in ("known", "their entropy", "their gain")]
    assert colour == ["14/17", "0.985", "0.306"]
    assert line(found["Node 1"]) == "0.252 0.171 0.145 0.424 0.289 0.006"
    assert "Rows that lack 纹理: 8, 10." in prose(found["Node 1"])
    assert "3/15, 7/15, 5/15" in prose(found["Node 1"])
    assert "1, 2, 3, 4, 5, 6, 8 (7/15), 10 (7/15), 15." in prose(found["Node 3"])
    assert "14 leaves and depth 4" in prose(found["The tree"])


def test_watermelon_stopped_early():
    found = table(pruning_example(ID3Classifier(early_stopping=True))["Early stopping"], "node")
    assert found["tree's accuracy"] == ["42.9%", "71.4%", "71.4%"]
    assert found["accuracy if split"] == ["71.4%", "57.1%", "71.4%"]
    assert found[""] == ["split", "stop", "stop"]


@pytest.mark.parametrize(("ties", "n_cut"), [("keep", 2), ("prune", 4)])
def test_watermelon_pruned_afterwards(ties, n_cut):
    found = table(pruning_example(ID3Classifier(pruning=ReducedError(ties)))["Reduced-error pruning"], "node")
    assert found["tree's accuracy"] == ["42.9%", "57.1%", "57.1%", "71.4%", "71.4%"]
    assert found["accuracy if cut"] == ["57.1%", "57.1%", "71.4%", "71.4%", "42.9%"]
    assert found[""].count("make a leaf") == n_cut


def test_watermelon_subtree_chosen_by_validation_rows():
    found = pruning_example(ID3Classifier(pruning=CostComplexity()))
    assert "on the 7 validation rows" in prose(found["The sequence"])
    sequence = table(found["The sequence"], "alpha")
    chosen = sequence[""].index("chosen")
    assert (sequence["leaves"][chosen], sequence["validated error"][chosen]) == ("3", "0.286")


def test_weather():
    root = solved(C45Classifier(), load_example("weather"))["Node 1"]
    assert line(root) == "0.247 0.029 0.152 0.048"
    assert line(root, "gain ratio") == "0.156 0.019 0.152 0.049"

"""On untidy tables, the working agrees with the fitted tree and with the slow twins."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from secateur.growing.growth import grow_fragment
from secateur.learning.job import Job
from secateur.pruning import CostComplexity, EntropyPenalty, ErrorBased
from secateur.pruning.pessimism import Pessimism, estimated_errors
from secateur.steps.candidates import Search, meets
from secateur.steps.outline import Outline
from secateur.steps.trials import Trials
from tests import twins
from tests.steps.reading import prose, scores, sections, table, tables
from tests.tables import mixed_table, random_weights

TREES = [
    (ID3Classifier(), "entropy"),
    (C45Classifier(), "entropy"),
    (C45Classifier(mdl_correction=False, class_weight="balanced"), "entropy"),
    (CARTClassifier(min_samples_leaf=3), "gini"),
    (CARTClassifier(criterion="entropy", categorical_split="one-vs-rest"), "entropy"),
    (CARTClassifier(priors=[0.5, 0.3, 0.2]), "gini"),
    (CARTRegressor(), "squares"),
]
PRUNING = [
    {"pruning": None, "cp": 0.05},
    {"pruning": None, "early_stopping": True, "max_leaf_nodes": 6},
    {"pruning": CostComplexity(select="1se"), "cv": 3},
    {"pruning": CostComplexity(risk="impurity", alpha=0.02)},
    {"pruning": "reduced-error"},
    {"pruning": EntropyPenalty(3)},
    {"pruning": EntropyPenalty(rows="validation")},
    {"pruning": ErrorBased()},
]


def untidy(tree, seed=0, n_rows=70):
    X, y = mixed_table(seed, n_rows, 0 if isinstance(tree, CARTRegressor) else 3, missing=0.15)
    return X, y, random_weights(seed, n_rows)


@pytest.mark.parametrize(("tree", "criterion"), TREES, ids=str)
def test_every_search_is_the_one_that_grew_the_tree(tree, criterion):
    job = tree._job(Job.of, *untidy(tree), None, None)
    outline, trials = Outline(job, job.run(), 3, False), Trials.of(job)
    y = job.data.target if criterion == "squares" else job.data.target.astype(int)
    for node, rows in enumerate(outline.rows_by_node()):
        record, search = outline.tree.nodes[node], Search(outline, trials, node, rows)
        assert (len(rows.places), rows.weights.sum()) == (record["n_rows"], pytest.approx(record["weight"]))
        if not record["n_children"]:
            continue
        assert search.merit(search.winner) == pytest.approx(max(map(search.merit, search.candidates)))
        charge = search.contest.offers["penalty"][search.winner.column] if trials.c45 else 0
        assert search.winner.gain - charge == pytest.approx(record["gain"])
        own = y[rows.places]
        w = rows.weights * (1 if criterion == "squares" else job.data.outcome.split_factors[own])
        for each in search.candidates + [cut for column in search.columns.values() for cut in column.cuts()]:
            values = job.data.matrix[rows.places, each.column]
            parts = [~np.isnan(values), *(meets(values, branch) for branch in each.branches)]
            known, *branches = (twins.impurity(own[part], w[part], criterion) for part in parts)
            assert not branches or each.gain == pytest.approx(known - sum(branches), abs=1e-8)


@pytest.mark.parametrize("settings", PRUNING, ids=str)
@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier, CARTClassifier, CARTRegressor])
def test_every_pruner_ends_in_the_fitted_tree(kind, settings):
    tree = kind(**settings)
    X, y, weights = untidy(tree, 1, 50)
    if kind is CARTRegressor and isinstance(tree.pruning, EntropyPenalty | ErrorBased):
        with pytest.raises(ValueError, match="counts classes"):
            tree.steps(X, y)
        return
    steps = tree.steps(X, y, weights, depth=1)
    fitted = tree.fit(X, y, weights)
    assert f"It has {fitted.get_n_leaves()} lea" in prose(sections(steps)["The tree"])
    assert len(fitted.nodes()) > 40 or steps.blocks[-1].lines == fitted.to_text().splitlines()
    assert tables(steps.blocks, "node", "branch") or "only the root to choose" in str(steps)


@pytest.mark.parametrize("tree", [ID3Classifier(pruning="cost-complexity"), CARTRegressor(min_samples_leaf=3)], ids=str)
def test_each_round_cuts_the_least_g_at_the_pruners_alpha(tree):
    X, y, weights = untidy(tree, 2, 40)
    found = sections(tree.steps(X, y, weights, depth=99))
    alphas = tree.fit(X, y, weights).cp_table_["alpha"][::-1]
    assert len(alphas) > 3
    for number, alpha in enumerate(alphas[1:], 1):
        links = table(found[f"Round {number}"], "g(t)")
        g = np.array(links["g(t)"], float)
        assert g.min() == pytest.approx(alpha, rel=6e-3)
        assert set(g[np.array(links[""]) == "cut"]) == {g.min()}


def test_validation_accuracy_is_that_of_the_trees():
    (X, y), (X_val, y_val) = mixed_table(3, 60), mixed_table(3, 90)
    tree = CARTClassifier(pruning="reduced-error")
    found = table(sections(tree.steps(X, y, X_val=X_val, y_val=y_val, depth=99))["Reduced-error pruning"], "node")
    assert found["tree's accuracy"][0] == f"{CARTClassifier(pruning=None).fit(X, y).score(X_val, y_val):.1%}"
    last = found["tree's accuracy" if found[""][-1] == "keep" else "accuracy if cut"][-1]
    assert last == f"{tree.fit(X, y, X_val=X_val, y_val=y_val).score(X_val, y_val):.1%}"


@pytest.mark.parametrize(
    ("tree", "reason"),
    [
        (CARTClassifier(max_depth=1), "it is at max_depth = 1"),
        (CARTClassifier(min_samples_split=30), "is under min_samples_split = 30"),
        (C45Classifier(min_samples_leaf=12), "is under the 24 that two branches need with min_samples_leaf = 12"),
        (CARTClassifier(max_leaf_nodes=2), "max_leaf_nodes = 2 leaves no room"),
        (CARTClassifier(cp=0.3), "the price that cp = 0.3 sets"),
        (CARTRegressor(min_gain=50), "the best gain for each row"),
        (ID3Classifier(), "it weighs no more than one row"),
    ],
    ids=str,
)
def test_a_leaf_says_which_rule_stopped_it(tree, reason):
    assert reason in prose(tree.steps(*untidy(tree)[:2], depth=4).blocks)


def test_leaves_that_no_split_can_help():
    same = ID3Classifier().steps(pd.DataFrame({"a": ["x", "x"]}), ["no", "yes"])
    assert "no column is left that separates its rows. It answers no, the first of the" in prose(same.blocks)
    xor = pd.DataFrame({"a": list("xxyy"), "b": [0, 1, 0, 1]}), [0, 1, 1, 0]
    assert "no allowed split gains anything" in prose(ID3Classifier().steps(*xor).blocks)
    assert scores(C45Classifier().steps(*xor).blocks, "")["b <= 0"] == "ruled out: no gain"


def test_rows_keep_their_numbers_and_show_their_weights():
    steps = ID3Classifier().steps([[1], [2], [3], [4]], [0, 0, 1, 1], [1, 0, 2.5, 0.25])
    assert "3 rows, of weight 3.75: 1, 3 (2.5), 4 (1/4)." in prose(sections(steps)["Node 1"])


@pytest.mark.parametrize("n_weightless", [0, 3])
def test_held_out_rows_are_listed(n_weightless):
    X, y = mixed_table(0, 20)
    tree, weights = ID3Classifier(pruning="reduced-error"), np.arange(20) >= n_weightless
    said = prose(tree.steps(X, y, weights.astype(float), depth=0).blocks)
    held, grown = (re.search(start + r": ([\d, ]+)\.", said)[1].split(", ") for start in ("other rows", r"\d rows"))
    assert sorted(map(int, held + grown)) == list(range(n_weightless + 1, 21))
    assert ("Rows of weight 0 are skipped." in said) == bool(n_weightless)
    assert "Held out" not in str(tree.steps(X, y, X_val=X, y_val=y, depth=0))


@pytest.mark.parametrize(("N", "E"), [(0, 0), (6, 0), (0.4, 0), (3.4, 0.2), (0.8, 0.3), (1.3, 0.5), (2, 1.6), (15, 6)])
def test_the_printed_formulas_give_the_pruners_charge(N, E):
    blocks = sections(C45Classifier().steps([[0], [1]], [0, 1]))["Error-based pruning"]
    cases, pessimism = table(blocks, "case"), Pessimism.at(0.25)

    def by_hand(text, N, E):
        text = re.split(", (?:which|a straight)", text)[0].replace("^", "**").replace(" = ", " == ")
        text = re.sub(r"(?<=[\w)]) (?=[\w(])|(?<=\d)(?=N)|(?<=f)(?=\()", "*", text)
        names = {"N": N, "E": E, "c": 0.25, "z": pessimism.z, "f": (E + 0.5) / (N or 1), "otherwise": True}
        return eval(text, names | {"U": upper_end, "sqrt": np.sqrt, "max": max})

    def upper_end(N, E):
        rules = zip(cases["case"], cases["charge"], strict=True)
        return next(by_hand(charge, N, E) for case, charge in rules if by_hand(case, N, E))

    assert upper_end(N, E) == pytest.approx(estimated_errors(float(N), float(E), pessimism))


def test_thresholds_cost_no_search_each(monkeypatch):
    searches, search = [], Trials._search
    monkeypatch.setattr(Trials, "_search", lambda *given: searches.append(1) or search(*given))
    steps = ID3Classifier().steps(np.arange(200)[:, None], np.arange(200) % 2, depth=0, full=True)
    assert table(steps.blocks, "threshold")["size above"] == [str(n) for n in range(199, 0, -1)]
    assert len(searches) < 10


def test_surrogates_are_named_where_they_place_a_row():
    X = pd.DataFrame({"a": [1, 2, 3, np.nan, 5, 6, 7, 8], "b": [8, 7, 2.5, 6, 4, 3, 2, 1]})
    root = prose(sections(CARTClassifier(pruning=None).steps(X, [0, 0, 0, 1, 1, 1, 1, 1]))["Node 1"])
    assert "Rows that lack a: 4." in root
    assert "b >= 5 (agrees on 85.7%)" in root


def test_infinite_values_dates_and_identifiers():
    days = pd.date_range("2020-01-01", periods=20)
    X = pd.DataFrame({"x": [-np.inf] * 10 + [np.inf] * 10, "day": days, "name": [f"n{i}" for i in range(20)]})
    for tree in ID3Classifier(), C45Classifier(mdl_correction=False), CARTClassifier():
        steps = tree.steps(X, [0] * 10 + [1] * 10)
        assert "Left out as identifiers: name." in prose(steps.blocks)
        assert "It ties with day < 2020-01-1" in prose(steps.blocks)
        assert table(sections(steps)["Node 1"], "candidate", "branch")["size"] == ["10"] * 4


def test_a_large_tree_is_cut_short():
    X, y = mixed_table(0, 3000, missing=0.05, n_levels=100)
    for tree in ID3Classifier(), CARTClassifier(cv=2):
        text = str(tree.steps(X, y))
        assert 1 <= text.count("\nNode ") <= 20
        assert "are left out" in text
        assert len(text) < 100_000
    assert str(CARTClassifier(cv=2).steps(X, y, depth=1)).count("\nNode ") == 3


def test_full_shortens_nothing():
    X, y = mixed_table(0, 45)
    tree = CARTClassifier(pruning=None, max_depth=2)
    assert " more" in str(tree.steps(X, y))
    assert " more" not in str(steps := tree.steps(X, y, full=True))
    assert len(tables(steps.blocks, "threshold")[0]["gain"]) == 44


def test_the_estimator_is_left_as_it_was():
    X, y = mixed_table(0, 40)
    tree = CARTClassifier(random_state=np.random.RandomState(0))
    for _ in range(2):
        before = pickle.dumps(tree)
        tree.steps(X[:30], y[:30], depth=0)
        assert pickle.dumps(tree) == before
        tree.fit(X, y)
    with pytest.raises(ValueError, match="Make a list of it"):
        CARTClassifier(cv=iter([([0], [1])])).steps(X, y)
    with pytest.raises(ValueError, match="depth must be a whole number"):
        tree.steps(X, y, depth=-1)


@pytest.mark.parametrize("tree", [CARTRegressor(), C45Classifier()], ids=str)
def test_the_grower_is_not_compiled_again(tree):
    tree.steps(*untidy(tree), depth=0)
    assert len(getattr(grow_fragment, "signatures", ())) <= 2  # binary and multiway

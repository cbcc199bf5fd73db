from dataclasses import fields

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier, MaxEntClassifier, load_example
from secateur.learning.settings import ALGORITHMS, Settings
from secateur.pruning import CostComplexity
from tests.tables import mixed_table

TREES = [CARTClassifier(), CARTRegressor(), C45Classifier(), ID3Classifier()]


def failing_by_design(estimator):
    reason = "ID3 grows until its leaves are pure, and no class weight can change a pure leaf's answer."
    return {"check_class_weight_classifiers": reason} if isinstance(estimator, ID3Classifier) else {}


@parametrize_with_checks(TREES, expected_failed_checks=failing_by_design, xfail_strict=True)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", TREES)
def test_the_command_line_has_the_estimators_defaults(estimator):
    defaults = {field.name: field.default for field in fields(Settings)} | ALGORITHMS[estimator._preset["algorithm"]]
    assert estimator.get_params().items() <= defaults.items()


def test_a_grid_search_can_set_the_pruners_parameters():
    grid = {"tree__pruning__select": ["min", "1se"], "tree__max_depth": [1, 4]}
    search = GridSearchCV(Pipeline([("tree", CARTClassifier())]), grid, cv=3).fit(*mixed_table(0, 600, missing=0.1))
    assert search.best_params_["tree__max_depth"] == 4
    assert search.best_estimator_["tree"].pruning.select == search.best_params_["tree__pruning__select"]


@pytest.mark.parametrize(
    "bad",
    [
        {"max_depth": -1},
        {"min_samples_leaf": 0.5},
        {"cp": "0.1"},
        {"criterion": "mse"},
        {"pruning": "hard"},
        {"cv": 1},
        {"cv": [([0], [999])]},
        {"n_jobs": 0},
        {"priors": [0.9, 0.9]},
        {"priors": [1]},
        {"loss_matrix": [[1, 1], [1, 1]]},
        {"class_weight": {"nobody": 2}},
        {"categorical_features": ["nothing"]},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        CARTClassifier(**bad).fit(*mixed_table(0))


def test_a_bad_pruner_is_named():
    with pytest.raises(ValueError, match="select must be 'min' or '1se'"):
        CARTClassifier(pruning=CostComplexity(select="best")).fit(*mixed_table(0))


def test_class_weights_multiply_the_rows_weights():
    X, y = mixed_table(1, 200, 2)
    y = y * (np.arange(200) % 3 > 0)
    balanced = 100 / np.bincount(y)
    by_row = CARTClassifier().fit(X, y, sample_weight=balanced[y])
    for class_weight in "balanced", dict(enumerate(balanced)):
        by_class = CARTClassifier(class_weight=class_weight).fit(X, y)
        assert by_class.nodes().to_dict() == by_row.nodes().to_dict()
        assert "200 rows; 0: 136 (68.0%), 1: 64 (32.0%); reweighted, 0: 50.0%" in by_class.to_text()


def test_priors_set_the_probabilities_and_losses_the_answer():
    model = CARTClassifier(priors=[0.8, 0.2], loss_matrix=[[0, 1], [5, 0]]).fit(np.zeros((4, 1)), list("abbb"))
    assert model.predict_proba([[0]])[0] == pytest.approx([0.8, 0.2])
    assert model.predict([[0]]) == ["b"]


@pytest.mark.parametrize("unused", [{"cv": 3}, {"validation_fraction": 0.5}])
def test_a_parameter_that_has_no_effect_is_pointed_out(unused):
    with pytest.warns(UserWarning, match=f"{next(iter(unused))} has no effect"):
        C45Classifier(**unused).fit(*mixed_table(0))


@pytest.mark.filterwarnings("error")
def test_the_log_probability_of_an_absent_class_is_minus_infinity():
    tree = CARTClassifier(pruning=None).fit([[0], [0], [0], [1]], [0, 0, 1, 1], sample_weight=[1, 1, 1, 5])
    assert tree.predict_log_proba([[0], [1]]) == pytest.approx(np.array([np.log([2 / 3, 1 / 3]), [-np.inf, 0]]))


@pytest.mark.parametrize("estimator", [CARTClassifier(), MaxEntClassifier()])
@pytest.mark.parametrize("library", ["to_pandas", "to_arrow", "clone"])
def test_a_target_left_among_the_columns_is_pointed_out(estimator, library):
    penguins = load_example("penguins")
    with pytest.warns(UserWarning, match="X still holds the target, 'species'"):
        estimator.fit(getattr(penguins, library)(), penguins["species"])


@pytest.mark.filterwarnings("error")
def test_a_target_that_is_only_named_after_a_column_is_not():
    penguins = load_example("penguins").to_pandas().convert_dtypes()
    for y in penguins["year"] > 2007, (penguins["sex"] == "male").fillna(False):
        assert CARTClassifier().fit(penguins, y).score(penguins, y) > 0.95


def test_a_lazy_table_is_refused_with_the_remedy():
    penguins = load_example("penguins")
    with pytest.raises(TypeError, match=r"X\.collect\(\)"):
        CARTClassifier().fit(penguins.lazy(), penguins["species"])

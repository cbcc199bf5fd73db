"""The names that users rely on exist, and are documented where `help` looks."""

import inspect
import re

import pytest

import secateur
from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier, MaxEntClassifier, info, pruning
from secateur.cli import run
from secateur.export.rules import Rules

MODULES = {
    secateur: "CARTClassifier CARTRegressor C45Classifier ID3Classifier MaxEntClassifier max_entropy_distribution "
    "load load_example read_table info pruning",
    pruning: "CostComplexity EntropyPenalty ErrorBased ReducedError",
    info: "entropy joint_entropy conditional_entropy mutual_information information_gain gain_ratio gini_index gini "
    "rank_features",
}

TREE = (
    "fit predict apply decision_path score get_n_leaves get_depth feature_importances_ ignored_features_ cp_table_ "
    "risk_ prune nodes rules explain steps to_text to_dot to_svg draw plot_cp plot_importance plot_regions report "
    "to_python to_sql save"
)
MEMBERS = {
    CARTRegressor: TREE,
    **dict.fromkeys([CARTClassifier, C45Classifier, ID3Classifier], f"{TREE} predict_proba"),
    MaxEntClassifier: "fit predict predict_proba score constraints_ save",
    **{getattr(pruning, name): "get_params" for name in MODULES[pruning].split()},
}

EVERY_TREE = (
    "max_depth min_samples_split min_samples_leaf cp max_leaf_nodes min_gain early_stopping pruning cv "
    "validation_fraction random_state n_jobs categorical_features"
)
PARAMETERS = {
    CARTClassifier: f"{EVERY_TREE} class_weight criterion categorical_split max_surrogates priors loss_matrix",
    CARTRegressor: f"{EVERY_TREE} max_surrogates",
    C45Classifier: f"{EVERY_TREE} class_weight mdl_correction",
    ID3Classifier: f"{EVERY_TREE} class_weight",
    MaxEntClassifier: "solver l2 features tol max_iter class_weight",
    pruning.CostComplexity: "select risk alpha",
    pruning.EntropyPenalty: "alpha rows",
    pruning.ReducedError: "ties",
    pruning.ErrorBased: "confidence subtree_raising",
    CARTClassifier.fit: "X y sample_weight X_val y_val",
    CARTClassifier.steps: "X y sample_weight X_val y_val",
    CARTClassifier.prune: "cp alpha n_leaves",
    CARTClassifier.plot_regions: "X y features",
    CARTClassifier.report: "path X y",
    CARTClassifier.to_sql: "dialect output",
    info.entropy: "x probabilities base",
    info.conditional_entropy: "y given base",
    secateur.max_entropy_distribution: "outcomes constraints",
}

OPTIONS = {
    "fit": "target algorithm output report json max-depth minsplit minbucket maxdepth cp xval select risk class-weight "
    "priors loss-matrix weights validation task ignore features",
    "predict": "output proba explain",
    "show": "",
    "prune": "cp",
    "export": "to",
    "steps": "target",
    "rank": "target",
    "compare": "target",
}


def name_of(owner):
    return owner.__name__


@pytest.mark.parametrize("owner", MODULES | MEMBERS, ids=name_of)
def test_each_name_exists_and_has_a_docstring(owner):
    found = {name: getattr(owner, name) for name in (MODULES | MEMBERS)[owner].split()}
    # A dataclass with no docstring is given its signature as one.
    assert [name for name, each in found.items() if not each.__doc__ or each.__doc__.startswith(f"{name}(")] == []


@pytest.mark.parametrize("owner", [*MEMBERS, Rules], ids=name_of)
def test_each_method_has_a_signature_though_some_of_its_types_are_imported_late(owner):
    methods = [method for name, method in inspect.getmembers(owner, inspect.isfunction) if name[0] != "_"]
    assert methods
    assert all("self" in inspect.signature(method).parameters for method in methods)


@pytest.mark.parametrize("module", MODULES, ids=name_of)
def test_each_name_is_exported(module):
    assert set(MODULES[module].split()) <= set(module.__all__)


@pytest.mark.parametrize("function", PARAMETERS, ids=name_of)
def test_each_parameter_exists(function):
    assert set(PARAMETERS[function].split()) <= set(inspect.signature(function).parameters)


@pytest.mark.parametrize("classifier", [CARTClassifier, C45Classifier, ID3Classifier, MaxEntClassifier])
def test_a_fit_notes_its_classes_and_columns(classifier):
    weather = secateur.load_example("weather")
    X, y = weather.drop("class"), weather["class"]
    model = classifier().fit(X, y)
    assert list(model.classes_) == sorted(set(y))
    assert (list(model.feature_names_in_), model.n_features_in_) == (X.columns, X.width)


@pytest.mark.parametrize("command", OPTIONS)
def test_each_command_explains_its_options(command, capsys):
    assert run([command, "--help"]) == 0
    shown = capsys.readouterr().out
    assert f"secateur {command}" in shown
    assert set(OPTIONS[command].split()) <= set(re.findall(r"--([\w-]+)", shown))

"""From the options of `fit` to a model."""

import re
from dataclasses import asdict, replace
from typing import Any

from ..growing.grower import Progress
from ..learning.job import Job
from ..learning.model import TreeModel
from ..learning.settings import ALGORITHMS, Settings
from ..pruning.pruners import PRUNERS, Pruner
from .dataset import Dataset
from .description import Description
from .options import Classes, Growing, Pruning

_CLASSIFICATION_ONLY = ("criterion", "class_weight", "priors", "loss_matrix")
_BELONGS_TO = dict.fromkeys(("criterion", "categorical_split", "max_surrogates", "priors", "loss_matrix"), "cart") | {
    "mdl_correction": "c45"
}


def fit_dataset(settings: Settings, dataset: Dataset, progress: Progress = lambda share: None) -> TreeModel:
    model = Job.of(settings, dataset.X, dataset.y, dataset.weights, dataset.X_val, dataset.y_val, progress).run().model
    return replace(model, schema=dataset.as_read(model.schema))


def given_options(options: Any) -> dict[str, Any]:
    return {name: value for name, value in asdict(options).items() if value is not None}


def settings_for(dataset: Description, growing: Growing, pruning: Pruning, classes: Classes) -> Settings:
    """An option that would have no effect is refused."""
    if growing.algorithm == "maxent":
        raise ValueError("algorithm maxent grows no tree, and this command needs one. Use cart, c45 or id3.")
    given = given_options(growing) | given_options(classes)
    for name, value in given.items():
        if dataset.task == "regression" and name in _CLASSIFICATION_ONLY:
            raise ValueError(f"{name} has no meaning in regression. Drop it, or add --task classification.")
        if _BELONGS_TO.get(name, growing.algorithm) != growing.algorithm:
            raise ValueError(f"{name} has a meaning only with --algorithm {_BELONGS_TO[name]}.")
        if name.startswith("min_samples") and value % 1 == 0:
            given[name] = int(value)
    if growing.cp is not None:
        given["cp"] = None if growing.cp.lower() == "none" else _numbers("cp", growing.cp, "0.01", count=1)[0]
    if given_options(classes):
        given |= class_settings(classes, dataset.labels)
    given |= {
        name: value for name, value in given_options(pruning).items() if name in ("random_state", "validation_fraction")
    }
    given |= {"cv": pruning.cv} if pruning.cv else {}
    given |= {"pruning": _pruner(pruning, growing.algorithm), "categorical_features": dataset.categorical or None}
    settings = Settings(task=dataset.task, **ALGORITHMS[growing.algorithm] | given)
    if pruning.validation_fraction is not None and (pruning.validation or not settings.needs_validation_rows):
        raise ValueError("validation_fraction has no effect here, since no rows need to be held out. Drop it.")
    if pruning.validation and pruning.cv:
        raise ValueError("cv has no effect with --validation, whose rows take the place of the folds. Drop one.")
    return settings


def _pruner(options: Pruning, algorithm: str) -> Pruner | None:
    name = options.pruning or ALGORITHMS[algorithm].get("pruning", Settings.pruning)
    if name == "cost-complexity" and options.cv == 0 and options.validation is None and options.alpha is None:
        if options.pruning or options.select or options.risk:
            raise ValueError("cv 0 leaves cost-complexity pruning nothing to choose by. Add --alpha or --validation.")
        name = None
    pruner = PRUNERS[name]() if name in PRUNERS else None
    for option, value in given_options(options).items():
        owners = [each for each, kind in PRUNERS.items() if option in kind().get_params()]
        if pruner and pruner.name in owners:
            pruner.set_params(**{option: value})
        elif owners:
            raise ValueError(f"{option} has no effect without --pruning {' or '.join(owners)}.")
    return pruner


def _numbers(name: str, text: str, example: str, count: int | None = None) -> list[float]:
    try:
        numbers = [float(part) for part in re.split(r"[\s,;\[\]]+", text) if part]
    except ValueError:
        numbers = []
    if not numbers or count not in (None, len(numbers)):
        raise ValueError(f"{name} cannot be {text!r}. Write it like {example}.")
    return numbers


def _by_class(name: str, text: str, labels: list[Any]) -> dict[Any, float]:
    """Reads `yes=5,no=1`, or a number for each class in sorted order."""
    example = ",".join(f"{label}={1 / len(labels):.2g}" for label in labels[:5])
    pairs = re.findall(r"""\s*["']?(.+?)["']?\s*[=:]\s*([-+.\deE]+)\s*(?:,|$)""", text.strip("{} "))
    if not pairs:
        return dict(zip(labels, _numbers(name, text, example, len(labels)), strict=True))
    spelled = {str(label).casefold(): label for label in labels} | {str(label): label for label in labels}
    values = {}
    for typed, value in pairs:
        if typed not in spelled and typed.casefold() not in spelled:
            raise ValueError(f"{name} names {typed!r}, which is not one of the classes {labels}.")
        values[spelled[typed if typed in spelled else typed.casefold()]] = _numbers(name, value, example, 1)[0]
    if not re.search(r"[=:]\s*[-+.\deE]+[\s,}]*$", text):
        raise ValueError(f"{name} cannot be {text!r}. Write it like {example}.")
    return values


def class_settings(options: Classes, labels: list[Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    n = len(labels)
    if options.class_weight not in (None, "balanced"):
        settings["class_weight"] = _by_class("class_weight", str(options.class_weight), labels)
    if options.priors is not None:
        priors = _by_class("priors", options.priors, labels)
        if len(priors) < n:
            raise ValueError(f"priors needs a share for each of the classes {labels}.")
        settings["priors"] = [priors[label] for label in labels]
    if options.loss_matrix is not None:
        example = f'"0,1;5,0", with a row and a column for each of {labels}'
        losses = _numbers("loss_matrix", options.loss_matrix, example, n * n)
        settings["loss_matrix"] = [losses[start : start + n] for start in range(0, n * n, n)]
    return settings

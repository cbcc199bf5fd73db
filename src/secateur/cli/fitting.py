"""From the options of `fit` to a model."""

import re
from dataclasses import asdict
from typing import Any

from ..learning.fitting import fit_tree
from ..learning.model import TreeModel
from ..learning.settings import Settings
from ..pruning.pruners import PRUNERS, Pruner
from .dataset import Dataset
from .options import Classes, Growing, Pruning
from .terminal import working

_CLASSIFICATION_ONLY = ("criterion", "class_weight", "priors", "loss_matrix")


def fit_dataset(dataset: Dataset, growing: Growing, pruning: Pruning, classes: Classes) -> TreeModel:
    try:
        settings = settings_for(dataset, growing, pruning, classes)
        with working("Growing") as progress:
            return fit_tree(settings, dataset.X, dataset.y, dataset.weights, dataset.X_val, dataset.y_val, progress)
    except ValueError as error:  # the library names a parameter first, and in Python's spelling
        name, _, rest = str(error).partition(" ")
        if name.rstrip(",") in asdict(growing) | asdict(pruning) | asdict(classes):
            raise ValueError(f"{_option(name)} {rest}") from None
        raise


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _given(options: Any) -> dict[str, Any]:
    return {name: value for name, value in asdict(options).items() if value is not None}


def settings_for(dataset: Dataset, growing: Growing, pruning: Pruning, classes: Classes) -> Settings:
    given = _given(growing) | _given(classes)
    if dataset.task == "regression" and (misplaced := [name for name in _CLASSIFICATION_ONLY if name in given]):
        raise ValueError(f"{misplaced[0]} has no meaning in regression. Drop it, or add --task classification.")
    if growing.cp is not None:
        given["cp"] = None if growing.cp.lower() == "none" else _numbers("cp", growing.cp, "0.01", count=1)[0]
    if dataset.task == "classification" and _given(classes):
        given |= _class_settings(classes, sorted(dataset.y.unique().to_list()))
    given |= {name: value for name, value in _given(pruning).items() if name in ("cv", "random_state")}
    if pruning.cv == 0:
        del given["cv"]
    return Settings(
        **given, task=dataset.task, pruning=_pruner(pruning), categorical_features=dataset.categorical or None
    )


def _pruner(options: Pruning) -> Pruner | None:
    own = {name: value for name, value in _given(options).items() if name in ("select", "risk", "alpha")}
    has_nothing_to_go_by = options.cv == 0 and options.validation is None and options.alpha is None
    if options.pruning == "none" or has_nothing_to_go_by:
        if own or options.pruning not in (None, "none"):
            raise ValueError(f"{next(iter(own), 'pruning')} has no effect with --pruning none or --cv 0. Drop one.")
        return None
    return PRUNERS[options.pruning or "cost-complexity"](**own)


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


def _class_settings(options: Classes, labels: list[Any]) -> dict[str, Any]:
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

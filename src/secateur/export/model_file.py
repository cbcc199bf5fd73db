"""The model file: JSON, which loading only reads and never runs. `docs/model-file.md` describes it."""

import json
from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..data.parsing import Kind, plain
from ..data.schema import Column, Schema
from ..data.target import MAX_CLASSES, class_array
from ..files import FilePath, replacing
from ..learning.model import TreeModel
from ..learning.settings import Settings
from ..pruning.pruners import PRUNERS, Pruner
from ..pruning.sequence import Sequence
from ..tree.outcome import Outcome
from ..version import __version__
from .tree_json import require, to_array, to_list, tree_from_json, tree_to_json

FORMAT = "secateur-model"
VERSION = 1
MAX_BYTES = 4 << 30


def save_model(model: TreeModel, path: FilePath) -> None:
    outcome, sequence = model.tree.outcome, model.sequence
    document = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"secateur {__version__}",
        "settings": _settings_to_json(model),
        "target": model.target_name,
        "classes": None if model.classes is None else model.classes.tolist(),
        "named": model.schema.is_named,
        "columns": [_column_to_json(column) for column in model.schema.columns],
        "outcome": {field.name: to_list(getattr(outcome, field.name)) for field in fields(outcome)},
        "tree": tree_to_json(model.tree),
        "validation": {"risk": sequence.risk, "n_folds": model.n_folds}
        | {name: to_list(sequence.table[name]) for name in ("xerror", "xstd") if name in sequence.table},
        "grown": None if sequence.grown is model.tree else tree_to_json(sequence.grown),
    }
    with replacing(path) as file:
        for i, (key, value) in enumerate(document.items()):  # a line a part, so that the short ones can be read
            text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
            file.write(f'{"," if i else "{"}\n"{key}": {text}'.encode(errors="backslashreplace"))
        file.write(b"\n}\n")
        if file.seekable() and file.tell() > MAX_BYTES:
            raise ValueError(f"The model takes over {MAX_BYTES >> 30} GB. Grow a smaller tree, with a greater cp.")


def load_model(path: FilePath) -> TreeModel:
    if Path(path).stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than a model file can be ({MAX_BYTES >> 30} GB).")
    try:
        document = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError):
        raise ValueError(f"{path} is not a model file, or it is cut short. Save the model again.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{path} is not a secateur model. Make one with `secateur fit --output` or `save`.")
    if isinstance(document.get("version"), int) and document["version"] > VERSION:
        raise ValueError(
            f"{path} is in format {document['version']}, newer than this secateur reads. Upgrade secateur."
        )
    try:
        return _model_from_json(document)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ValueError(f"{path} is damaged: {fault}. Save the model again.") from None


def _model_from_json(document: dict[str, Any]) -> TreeModel:
    require(document["version"] == VERSION, "its version is unknown")
    settings = _settings_from_json(document["settings"])
    schema = Schema(tuple(map(_column_from_json, document["columns"])), bool(document["named"]))
    require(0 < len(set(schema.names)) == len(schema.names), "its columns are not all different")
    classes = None if settings.task == "regression" else class_array(list(_labels(document["classes"])))
    n_classes = 0 if classes is None else len(classes)
    require(classes is None or 0 < n_classes <= MAX_CLASSES, "it has no classes, or too many")
    outcome = _outcome_from_json(document["outcome"], n_classes)
    read_tree = partial(tree_from_json, schema=schema, outcome=outcome, is_multiway=settings.algorithm != "cart")
    tree = read_tree(document["tree"])
    grown = tree if document["grown"] is None else read_tree(document["grown"])
    validation = document["validation"]
    require(validation["risk"] in ("error", "impurity"), "its risk is unknown")
    sequence = Sequence.of(grown, validation["risk"], settings.cp)
    if "xerror" in validation:
        shape = (len(sequence.table),)
        sequence = sequence.validated(*(to_array(validation[n], np.float64, shape, n) for n in ("xerror", "xstd")))
    n_folds = int(to_array(validation["n_folds"], np.intp, (), "n_folds"))
    return TreeModel(settings, schema, str(document["target"]), classes, tree, sequence, n_folds)


def _outcome_from_json(stored: dict[str, Any], n: int) -> Outcome:
    risk_factors = to_array(stored["risk_factors"], np.float64, (n,), "risk_factors")
    require(risk_factors > 0, "a prior is 0")
    split_factors = to_array(stored["split_factors"], np.float64, (n,), "split_factors")
    weight_factors = to_array(stored["weight_factors"], np.float64, (n,), "weight_factors")
    loss = to_array(stored["loss"], np.float64, (n, n) if stored["loss"] else (0, 0), "loss")
    return Outcome(weight_factors, risk_factors, split_factors, loss)


def _labels(values: Any) -> tuple[Any, ...]:
    require(
        isinstance(values, list) and all(isinstance(v, str | int | float) for v in values), "a level is not a value"
    )
    require(len(set(values)) == len(values), "a level is listed twice")
    return tuple(values)


def _column_to_json(column: Column) -> dict[str, Any]:
    return {key: value for key, value in column._asdict().items() if value or key == "name"}


def _column_from_json(stored: dict[str, Any]) -> Column:
    require(isinstance(stored["name"], str), "a column's name is not text")
    levels, spellings = _labels(stored.get("levels", [])), tuple(map(tuple, stored.get("spellings", [])))
    require(
        all(type(text) is str and type(i) is int and 0 <= i < len(levels) for text, i in spellings), "a spelling is bad"
    )
    return Column(stored["name"], Kind(stored["kind"]), levels, str(stored.get("unit", "")), spellings)


def _settings_to_json(model: TreeModel) -> dict[str, Any]:
    stored = {field.name: getattr(model.settings, field.name) for field in fields(Settings)}
    # A splitter or a generator is code, which a model file does not hold. Neither is needed to use the model.
    if not isinstance(stored["cv"], int | np.integer):
        stored["cv"] = max(model.n_folds, 2)
    if not isinstance(stored["random_state"], int | np.integer):
        stored["random_state"] = None
    if isinstance(stored["pruning"], Pruner):
        stored["pruning"] = {"name": stored["pruning"].name} | stored["pruning"].get_params()
    if isinstance(stored["class_weight"], Mapping):  # JSON's keys are all text
        stored["class_weight"] = [[plain(label), weight] for label, weight in stored["class_weight"].items()]
    return json.loads(json.dumps(stored, default=_builtin))  # type: ignore[no-any-return]


def _builtin(value: Any) -> Any:
    return np.asarray(value).tolist() if hasattr(value, "__array__") else list(value)


def _settings_from_json(stored: dict[str, Any]) -> Settings:
    if isinstance(stored["pruning"], dict):
        stored["pruning"] = PRUNERS[stored["pruning"].pop("name")](**stored["pruning"])
    if isinstance(stored["class_weight"], list):
        stored["class_weight"] = dict(stored["class_weight"])
    settings = Settings(**stored)
    settings.check()
    return settings

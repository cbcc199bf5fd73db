"""A maximum-entropy model as JSON, and back. Everything is checked before it reaches a kernel."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np

from ...arrays import Floats
from ...data.parsing import Kind
from ...learning.model import TreeModel
from ...maxent.design import LARGEST
from ...maxent.features.dicts import DictFeatures
from ...maxent.features.matrices import MatrixFeatures, RuleFeatures
from ...maxent.features.tables import TableFeatures
from ...maxent.model import ENDINGS, Features, MaxEntModel
from ...maxent.settings import MaxEntSettings
from ..maxent_tables import HISTORY
from ..rules import Rules
from .arrays import require, to_array, to_list
from .schema import (
    classes_from_json,
    labels_from_json,
    parameters_from_json,
    parameters_to_json,
    schema_from_json,
    schema_to_json,
)

TreeWriter = Callable[[TreeModel], dict[str, Any]]
TreeReader = Callable[[dict[str, Any]], TreeModel]


def maxent_to_json(model: MaxEntModel, write_tree: TreeWriter) -> dict[str, Any]:
    features = _features_to_json(model.features, write_tree)
    settings = {f.name: getattr(model.settings, f.name) for f in fields(MaxEntSettings) if f.name != "features"}
    return {
        "settings": parameters_to_json({"algorithm": "maxent", "task": "classification"} | settings),
        "target": model.target_name,
        "classes": model.classes.tolist(),
        **features,
        "weights": to_list(model.centred_weights),
        "constraints": {"empirical": to_list(model.empirical), "model": to_list(model.expected)},
        "spreads": to_list(model.spreads),
        "training": {"n_rows": model.n_rows, "entropy": model.entropy, "ending": model.ending},
        "history": dict(zip(HISTORY, to_list(model.history.T), strict=True)),
    }


def _features_to_json(features: Features, write_tree: TreeWriter) -> dict[str, Any]:
    if isinstance(features, TableFeatures):
        holes = [features.schema.names[column] for column in sorted(features.with_holes)]
        stored = {"input": "table", "means": to_list(features.centres), "with_holes": holes}
        return schema_to_json(features.schema) | {"features": stored}
    if isinstance(features, DictFeatures):
        stored = {field.name: getattr(features, field.name) for field in fields(features)}
        return {"features": {"input": "dicts"} | stored | {"means": to_list(features.means)}}
    if isinstance(features, MatrixFeatures):
        return {"features": {"input": "matrix", "n_columns": features.n_columns}}
    if isinstance(features, RuleFeatures) and type(features.rules) is Rules:
        return {"features": {"input": "rules", "model": write_tree(features.rules.model)}}
    raise ValueError(
        "A model with your own feature functions cannot be saved: they are code, and a model file holds none, so "
        "that it is safe to open. Use pickle, with functions defined at the top of a module."
    )


def maxent_from_json(document: dict[str, Any], read_tree: TreeReader) -> MaxEntModel:
    stored = parameters_from_json(document["settings"])
    require(stored.pop("task") == "classification" and "features" not in stored, "its settings are unknown")
    classes, features = classes_from_json(document["classes"]), _features_from_json(document, read_tree)
    stored["features"] = features.rules if isinstance(features, RuleFeatures) else None
    settings = MaxEntSettings(**{name: value for name, value in stored.items() if name != "algorithm"})
    settings.check()
    n_terms = 1 + features.n_columns if isinstance(features, MatrixFeatures) else len(features.terms)
    shape, training, history = (n_terms, len(classes)), document["training"], document["history"]
    require(training["ending"] in ENDINGS, "its ending is unknown")
    require(len(history["gap"]) > 0, "its history is empty")
    return MaxEntModel(
        settings=settings,
        features=features,
        target_name=str(document["target"]),
        classes=classes,
        centred_weights=_numbers(document["weights"], shape, "weights"),
        empirical=_numbers(document["constraints"]["empirical"], shape, "empirical"),
        expected=_numbers(document["constraints"]["model"], shape, "model"),
        spreads=to_array(document["spreads"], np.float64, (n_terms,), "spreads"),
        n_rows=int(to_array(training["n_rows"], np.intp, (), "n_rows")),
        entropy=float(to_array(training["entropy"], np.float64, (), "entropy")),
        history=np.column_stack([_numbers(history[name], (len(history["gap"]),), name) for name in HISTORY]),
        ending=training["ending"],
    )


def _features_from_json(document: dict[str, Any], read_tree: TreeReader) -> Features:
    stored = document["features"]
    require(stored["input"] in ("table", "dicts", "matrix", "rules"), "its input is unknown")
    if stored["input"] == "rules":
        return RuleFeatures(Rules(read_tree(stored["model"])))
    if stored["input"] == "matrix":
        return MatrixFeatures(int(to_array(stored["n_columns"], np.intp, (), "n_columns")))
    holes = _names(stored["with_holes"])
    if stored["input"] == "table":
        schema = schema_from_json(document)
        require(
            all(not c.levels or c.kind in (Kind.CATEGORY, Kind.ORDERED) for c in schema.columns), "a number has levels"
        )
        numeric = {c.name: i for i, c in enumerate(schema.columns) if c.kind in (Kind.NUMBER, Kind.DATE)}
        require(set(holes) <= set(numeric), "with_holes names something that is not a number")
        means = _numbers(stored["means"], (len(numeric),), "means")
        return TableFeatures(schema, means, frozenset(numeric[name] for name in holes))
    numbers, levels = _names(stored["numbers"]), tuple(map(tuple, stored["levels"]))
    require(set(holes) <= set(numbers), "with_holes names something that is not a number")
    require(all(type(name) is str and isinstance(v, str | int | float) for name, v in levels), "a level is not a value")
    require(len(set(levels)) == len(levels), "a level is listed twice")
    n_centred = int(to_array(stored["n_centred"], np.intp, (), "n_centred"))
    require(n_centred <= len(numbers), "n_centred is out of range")
    return DictFeatures(numbers, _numbers(stored["means"], (len(numbers),), "means"), n_centred, holes, levels)


def _names(values: Any) -> tuple[str, ...]:
    names = labels_from_json(values)
    require(all(isinstance(name, str) for name in names), "a name is not text")
    return names


def _numbers(values: Any, shape: tuple[int, ...], what: str) -> Floats:
    numbers: Floats = to_array(values, np.float64, shape, what, may_be_infinite=True)
    require(np.abs(numbers) < LARGEST**2, f"{what} is out of range")
    return numbers

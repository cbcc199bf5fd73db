"""What the files of all kinds of model share: columns, classes and parameters, as JSON and back."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...data.parsing import Kind, plain
from ...data.schema import Column, Schema
from ...data.target import MAX_CLASSES, class_array
from ...notation import Notation
from .arrays import require


def schema_to_json(schema: Schema) -> dict[str, Any]:
    document = {"named": schema.is_named, "columns": [_column_to_json(column) for column in schema.columns]}
    if schema.notation is None:
        return document
    return document | {"notation": {key: value for key, value in schema.notation._asdict().items() if value}}


def schema_from_json(document: dict[str, Any]) -> Schema:
    notation = _notation_from_json(document["notation"]) if "notation" in document else None
    schema = Schema(tuple(map(_column_from_json, document["columns"])), bool(document["named"]), notation)
    require(0 < len(set(schema.names)) == len(schema.names), "its columns are not all different")
    return schema


def classes_from_json(values: Any) -> NDArray[Any]:
    classes = class_array(list(labels_from_json(values)))
    require(0 < len(classes) <= MAX_CLASSES, "it has no classes, or too many")
    return classes


def parameters_to_json(parameters: dict[str, Any]) -> dict[str, Any]:
    if isinstance(parameters["class_weight"], Mapping):  # JSON's keys are all text
        pairs = [[plain(label), weight] for label, weight in parameters["class_weight"].items()]
        parameters = parameters | {"class_weight": pairs}
    return json.loads(json.dumps(parameters, default=_builtin))  # type: ignore[no-any-return]


def parameters_from_json(stored: dict[str, Any]) -> dict[str, Any]:
    return stored | ({"class_weight": dict(stored["class_weight"])} if isinstance(stored["class_weight"], list) else {})


def labels_from_json(values: Any) -> tuple[Any, ...]:
    require(
        isinstance(values, list) and all(isinstance(v, str | int | float) for v in values), "a level is not a value"
    )
    require(len(set(values)) == len(values), "a level is listed twice")
    return tuple(values)


def _column_to_json(column: Column) -> dict[str, Any]:
    return {key: value for key, value in column._asdict().items() if value or key == "name"}


def _column_from_json(stored: dict[str, Any]) -> Column:
    require(isinstance(stored["name"], str), "a column's name is not text")
    levels, spellings = labels_from_json(stored.get("levels", [])), tuple(map(tuple, stored.get("spellings", [])))
    require(
        all(type(text) is str and type(i) is int and 0 <= i < len(levels) for text, i in spellings), "a spelling is bad"
    )
    return Column(stored["name"], Kind(stored["kind"]), levels, str(stored.get("unit", "")), spellings)


def _notation_from_json(stored: dict[str, Any]) -> Notation:
    require(isinstance(stored, dict), "its notation is bad")
    na, signs, fractions = (stored.get(key, []) for key in ("na", "signs", "fractions"))
    date_format, decimal = stored.get("date_format"), stored.get("decimal")
    require(
        all(
            isinstance(part, list | tuple) and all(type(text) is str for text in part)
            for part in (na, fractions, *signs)
        )
        and all(len(pair) == 2 for pair in signs)
        and (date_format is None or (type(date_format) is str and "%" in date_format))
        and decimal in (None, ".", ","),
        "its notation is bad",
    )
    return Notation(tuple(na), date_format, decimal, tuple(map(tuple, signs)), tuple(fractions))


def _builtin(value: Any) -> Any:
    return np.asarray(value).tolist() if hasattr(value, "__array__") else list(value)

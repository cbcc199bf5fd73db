"""The words on a branch and in a node, for the picture and the report alike."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from ..data.parsing import Kind
from ..data.schema import Column, Schema
from ..export.text import answer, deviation
from ..export.wording import bounds, label, level_list, number
from ..learning.model import TreeModel
from ..tree.conditions import Among, Condition

Names = Mapping[str, str] | None


def renamed(model: TreeModel, names: Names) -> TreeModel:
    """The model with display names for some columns, the target or classes. It is for showing, not for predicting."""
    if not names:
        return model
    shown = {str(name): str(text) for name, text in names.items()}
    classes = [] if model.classes is None else [str(name) for name in model.classes]
    known = {*model.schema.names, model.target_name, *classes}
    if unknown := [name for name in shown if name not in known]:
        raise ValueError(f"names has {unknown[0]!r}, which is not a column, the target or a class of this model.")
    columns = tuple(column._replace(name=shown.get(column.name, column.name)) for column in model.schema.columns)
    return replace(
        model,
        schema=Schema(columns, model.schema.is_named),
        target_name=shown.get(model.target_name, model.target_name),
        classes=np.array([shown.get(name, name) for name in classes], object) if classes else None,
    )


def shortened(text: str, longest: int) -> str:
    """Cut in the middle, since long names often differ only at one end."""
    return text if len(text) <= longest else f"{text[: longest * 2 // 3]}…{text[-(longest // 3 - 1) :]}"


def branch_text(condition: Condition, schema: Schema, max_levels: int) -> str:
    """A test's condition without its column, which the node above it names."""
    column = schema.columns[condition.column]
    if isinstance(condition, Among):
        return level_list(condition, column, max_levels)
    ((sign, value),) = bounds(condition, column)
    return f"{ {'<=': '≤', '>=': '≥'}.get(sign, sign) } {value}"


def value_text(code: float, column: Column) -> str:
    """One value of a column, from the model's code for it."""
    if math.isnan(code):
        return "missing"
    if column.levels:
        return label(column.levels[int(code)])
    if column.kind is Kind.DATE:
        return str(np.datetime64(int(code), "us").astype("datetime64[s]")).removesuffix("T00:00:00").replace("T", " ")
    return number(code)


def quantity(model: TreeModel, value: float, rounding: Callable[[float], int] = round) -> str:
    """A value of a regression's target, to three digits of the target's spread, or of the value if that is smaller."""
    spread = deviation(model, 0)
    if not 1e-6 < spread < 1e12:
        return number(value, 6 if spread else 15)
    scale = min(spread, abs(value)) if abs(value) > spread * 1e-9 else spread
    decimals = max(0, 2 - math.floor(math.log10(scale)))
    return f"{rounding(value * 10**decimals) / 10**decimals:,.{decimals}f}".replace("-", "−")


def short_answer(model: TreeModel, node: int) -> str:
    return quantity(model, model.tree.answers[node]) if model.classes is None else answer(model, node)

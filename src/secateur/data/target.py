"""The column to predict, and the rows' weights."""

from collections.abc import Mapping
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats
from .parsing import Kind, Parsed, as_category, parse, plain
from .schema import match_levels
from .source import as_array, refuse_dask

MAX_CLASSES = 1_000
_EXTREME = 1e60
"""Beyond this, or its inverse, the fourth powers in a standard error leave the range of float64."""


def parse_target(y: Any, n_rows: int) -> Parsed:
    is_series = not isinstance(y, np.ndarray) and nw.dependencies.is_into_series(y)
    column = nw.from_native(y, series_only=True) if is_series else as_array(y)
    if len(column.shape) != 1:
        raise ValueError(f"y should be a 1d array, one value a row, but its shape is {column.shape}.")
    if len(column) != n_rows:
        raise ValueError(f"X and y have inconsistent numbers of samples: {n_rows:,} and {len(column):,}.")
    parsed = parse(column, "y", may_mix=True)
    if not np.isfinite(parsed.values).all():
        n_missing = np.count_nonzero(np.isnan(parsed.values))
        if n_missing:
            raise ValueError(f"y is missing (NaN or null) in {n_missing:,} of {n_rows:,} rows. Drop those rows.")
        raise ValueError("y holds infinity. Drop those rows.")
    return parsed


def target_name(y: Any) -> str:
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else "y"


def as_numbers(parsed: Parsed) -> Floats:
    values = parsed.values
    if parsed.kind is not Kind.NUMBER:
        if not parsed.levels or any(isinstance(level, str) for level in parsed.levels):
            held = f"text, such as {parsed.levels[0]!r}" if parsed.levels else "dates"
            raise ValueError(f"A regression tree predicts a number, but the target holds {held}. Use a classifier.")
        values = np.array(parsed.levels, np.float64)[values.astype(np.intp)]
    low, high = values.min(), values.max()
    if max(-low, high) > _EXTREME or 0 < high - low < 1 / _EXTREME:
        raise ValueError(f"The target runs from {low:g} to {high:g}, which is too extreme to square. Change its unit.")
    return np.array(values)


def learn_classes(parsed: Parsed, counted: Flags, y: Any) -> tuple[NDArray[Any], Floats]:
    """The classes of the rows that count, sorted, and each row's position among them or just past them."""
    distinct = np.unique(parsed.values[counted])
    if parsed.kind is Kind.NUMBER and (distinct != distinct.round()).any():
        raise ValueError(
            "Unknown label type: the target is continuous, and a classifier needs classes. Use regression."
        )
    _check_count(len(distinct), is_number=parsed.kind is Kind.NUMBER)
    if parsed.kind is Kind.NUMBER:
        if np.abs(distinct).max() > 2**53:
            raise ValueError("The classes are numbers too large to tell apart in float64. Give them as text.")
        dtype = as_array(y[:1] if isinstance(y, list | tuple) else y).dtype
        classes = distinct.astype(dtype if dtype.kind in "iuf" else np.int64)
        return classes, np.searchsorted(distinct, parsed.values).astype(np.float64)
    parsed = as_category(parsed)
    labels = sorted((parsed.levels[int(code)] for code in np.unique(parsed.values[counted])), key=_text_last)
    return class_array(labels), match_levels(parsed, labels, len(labels))


def merged_classes(listed: NDArray[Any]) -> tuple[NDArray[Any], Floats]:
    """The classes of several parts of a table, each once and sorted, and the position of each that was listed."""
    labels = sorted(set(listed.tolist()), key=_text_last)
    _check_count(len(labels), is_number=listed.dtype.kind in "iuf")
    positions = {label: float(i) for i, label in enumerate(labels)}
    return np.array(labels, listed.dtype), np.array([positions[label] for label in listed.tolist()])


def _check_count(n_classes: int, *, is_number: bool) -> None:
    if n_classes > MAX_CLASSES:
        raise ValueError(
            f"The target has {n_classes:,} different values, and the limit is {MAX_CLASSES:,} classes. "
            + ("If it is a quantity, use regression." if is_number else "Is it an identifier?")
        )


def _text_last(label: Any) -> tuple[bool, Any]:
    return isinstance(label, str), label


def class_array(labels: list[Any]) -> NDArray[Any]:
    return np.array(labels, object if any(isinstance(label, str) for label in labels) else None)


def class_positions(parsed: Parsed, classes: NDArray[Any]) -> Floats:
    """Each row's position in `classes`, or one past the end for a class that is not there."""
    return match_levels(as_category(parsed), map(plain, classes.tolist()), len(classes))


def parse_weights(sample_weight: Any, n_rows: int) -> Floats:
    weights = as_weights(sample_weight, n_rows)
    if sample_weight is not None:
        check_weights(weights.max(initial=0))
    return weights


def as_weights(sample_weight: Any, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.broadcast_to(1.0, n_rows)
    refuse_dask(sample_weight)
    try:
        weights = np.array(np.asarray(sample_weight), np.float64)
    except TypeError, ValueError:
        raise ValueError("The weights must be numbers.") from None
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but there are {n_rows:,} rows.")
    n_bad = np.count_nonzero(~(np.isfinite(weights) & (weights >= 0)))
    if n_bad:
        raise ValueError(f"The weight is missing, negative or infinite in {n_bad:,} rows. Give each 0 or more.")
    return weights


def check_weights(greatest: float) -> None:
    if not greatest:
        raise ValueError("Every weight is zero, so there is nothing to learn from.")
    if not 1 / _EXTREME < greatest < _EXTREME:
        raise ValueError(f"Weights of about {greatest:g} are too extreme to square. Change their unit.")


def class_totals(labels: Floats, weights: Floats, n_classes: int) -> Floats:
    return np.bincount(labels.astype(np.intp), weights, n_classes)[:n_classes].astype(np.float64)


def weighed(weights: Floats, labels: Floats, factors: Floats) -> Floats:
    """Each weight times its class's factor. A row of no class weighs nothing."""
    return weights * np.append(factors, 0).take(labels.astype(np.intp))  # type: ignore[no-any-return]


def class_factors(class_weight: Any, classes: NDArray[Any], totals: Floats) -> Floats:
    """What `class_weight` multiplies each class's rows by."""
    if not isinstance(class_weight, Mapping):
        return totals.sum() / (len(classes) * totals)
    labels = classes.tolist()
    unknown = [label for label in class_weight if label not in labels]
    # A class may be absent from a fold; but if another then has no weight, the name is more likely misspelt.
    if unknown and any(label not in class_weight for label in labels):
        raise ValueError(f"class_weight names {unknown[0]!r}, which is not one of the classes {labels}.")
    return np.array([class_weight.get(label, 1) for label in labels], np.float64)

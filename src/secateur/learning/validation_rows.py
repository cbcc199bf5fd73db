"""The validation rows that a user gives."""

from functools import partial
from typing import Any

import numpy as np

from ..arrays import Cells, Floats
from ..data.source import Source
from ..data.target import as_numbers, class_positions, class_totals, parse_target
from ..parts import Parts, Whole
from ..pruning.validation import HeldOut
from .summary import Summary


def validation_rows(data: Summary, X_val: Any, y_val: Any) -> Whole[HeldOut] | None:
    if not are_given(X_val, y_val):
        return None
    rows = encode_rows(data, X_val, y_val)
    return Whole(reweighted(class_emphasis(data, Whole(rows)), rows))


def are_given(X_val: Any, y_val: Any) -> bool:
    if (X_val is None) != (y_val is None):
        raise ValueError("Validation rows need both X_val and y_val.")
    return X_val is not None


def encode_rows(data: Summary, X: Any, y: Any) -> HeldOut:
    source = Source(X)
    target = np.empty(0)
    if source.n_rows:
        parsed = parse_target(y, source.n_rows)
        target = as_numbers(parsed) if data.classes is None else class_positions(parsed, data.classes)
    return HeldOut(Cells.of(data.schema.encode(source)), target, np.ones(len(target)), np.arange(len(target)))


def class_emphasis(data: Summary, rows: Parts[HeldOut]) -> Floats | None:
    """Check the rows, and find the weight of one in each class, and last in a class that training lacked."""
    counts = rows.total(partial(_class_counts, data.outcome.n_classes))
    if not counts.any():
        raise ValueError("There are no validation rows.")
    if data.classes is None:
        return None
    if not counts[:-1].any():
        raise ValueError(f"No validation row has one of the training classes, {data.classes.tolist()}.")
    factors = np.append(data.outcome.weight_factors, 1.0)
    if not (counts * factors).any():
        raise ValueError("class_weight gives every validation row a weight of zero.")
    if (data.outcome.risk_factors != 1).any():  # the priors' factors start from the training rows' class shares
        here, there = counts * factors / (counts @ factors), np.append(data.class_weights, 0) / data.weight
        factors *= np.divide(there, here, out=np.ones(len(here)), where=here * there > 0)
    return factors


def _class_counts(n_classes: int, rows: HeldOut) -> Floats:
    return class_totals(rows.target, rows.weights, n_classes + 1) if n_classes else np.array([len(rows.target)], float)


def reweighted(emphasis: Floats | None, rows: HeldOut) -> HeldOut:
    return rows if emphasis is None else rows._replace(weights=emphasis[rows.target.astype(np.intp)])

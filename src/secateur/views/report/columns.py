"""What was read and left out, and what some rows are like, without giving any row away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...arrays import Floats
from ...data.parsing import Kind
from ...data.schema import Column, Schema
from ...export.wording import counted, label, percent
from ..captions import shortened, value_text

FEWEST_ROWS = 10
"""A summary of fewer rows would come close to listing them."""
_COLUMNS_SHOWN, _LEVELS_SHOWN = 200, 3


@dataclass(frozen=True)
class Origin:
    """Where the table came from, as far as the caller knows."""

    source: str = ""
    notes: Sequence[str] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Columns, each with the reason."""
    model_path: str = "model.json"
    """For the `prune` command that the page shows."""


def digest(column: Column, values: Floats, weights: Floats) -> str:
    """The median and quartiles, or the commonest categories; and the share that is missing."""
    is_known = ~np.isnan(values)
    missing = "" if is_known.all() else f"{percent(weights[~is_known].sum() / weights.sum())} missing"
    is_known &= values >= 0 if column.levels else True
    known, weights = values[is_known], weights[is_known]
    if len(known) < FEWEST_ROWS:
        return missing
    if column.levels:
        totals = np.bincount(known.astype(np.intp), weights)
        common = [code for code in np.argsort(-totals, kind="stable")[:_LEVELS_SHOWN] if totals[code]]
        text = ", ".join(f"{shortened(value_text(k, column), 40)} {percent(totals[k] / totals.sum())}" for k in common)
    else:
        uneven = weights if np.ptp(weights) else None
        quartiles = np.quantile(known, [0.25, 0.5, 0.75], method="inverted_cdf", weights=uneven)
        low, middle, high = (value_text(value, column) for value in quartiles)
        text = f"{middle} ({low} to {high})"
    return f"{text}; {missing}" if missing else text


def table_read(schema: Schema, matrix: Floats, weights: Floats, origin: Origin) -> dict[str, Any]:
    used, rows = np.flatnonzero(schema.is_used), np.flatnonzero(weights)
    columns = []
    for i in used[:_COLUMNS_SHOWN]:
        column, values = schema.columns[i], matrix[rows, i]
        kind = f"{column.kind}, {counted(len(column.levels), 'level')}" if column.levels else str(column.kind)
        lacks = np.isnan(values)
        text = digest(column, values[~lacks], weights[rows][~lacks])
        columns.append((label(column.name), kind, int(lacks.sum()), text))
    reason = "nearly every row has its own value, as an identifier does"
    identifiers = {column.name: reason for column in schema.columns if column.kind is Kind.IDENTIFIER}
    left_out: dict[str, list[str]] = {}
    for name, why in {**origin.left_out, **identifiers}.items():
        left_out.setdefault(why, []).append(label(name))
    weightless = [f"Left out {counted(len(weights) - len(rows), 'row')} of weight 0."] * (len(rows) < len(weights))
    return {
        "source": origin.source,
        "n_rows": len(rows),
        "n_columns": len(used),
        "notes": [*origin.notes, *weightless],
        "columns": columns,
        "left_out": left_out,
    }

"""Every column of a table, scored and put in order."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..checks import check_choice
from ..data.parsing import Kind, Level
from ..data.schema import Column, Schema, learn_schema
from ..data.source import Source
from ..table import Table
from ..tree.conditions import Threshold
from .scores import Score, Target, score

_BEST_FIRST = {"gain": -1, "gain_ratio": -1, "gini_index": 1}
_DIGITS = 10
"""Scores that agree this far are tied, and the first column wins."""
_NOT_SCORED = Score(math.nan, math.nan, math.nan, 0, 0, None)


class Ranking(NamedTuple):
    schema: Schema
    scores: dict[int, Score]
    """By the column's place in the schema, best first. Identifiers are last."""
    by: str
    target: Target

    def table(self) -> Table:
        columns = [self.schema.columns[place] for place in self.scores]
        scores = dict(zip(Score._fields, zip(*self.scores.values(), strict=True), strict=True))
        names = {"feature": [column.name for column in columns], "kind": [column.kind.value for column in columns]}
        thresholds = np.array(list(map(_in_own_terms, scores["threshold"], columns, strict=True)), object)
        return Table({**names, **scores, "threshold": thresholds})


def rank_columns(
    X: Any,
    y: Any,
    by: str,
    sample_weight: Any,
    categorical_features: Any,
    progress: Callable[[float], None] = lambda share: None,
) -> Ranking:
    check_choice("by", by, _BEST_FIRST)
    source = Source(X)
    if not source.n_rows or not source.n_columns:
        raise ValueError(f"The table has no {'columns' if source.n_rows else 'rows'} to rank.")
    target = Target.of(y, source.n_rows, sample_weight)
    if not target.is_kept.all():
        source = source.take(np.flatnonzero(target.is_kept))
    schema, matrix = learn_schema(source, categorical_features)
    scores = []
    for values, n_levels, is_used in zip(matrix.T, schema.n_levels, schema.is_used, strict=True):
        scores.append(score(np.ascontiguousarray(values), int(n_levels), target) if is_used else _NOT_SCORED)
        progress(1 / source.n_columns)
    keys = np.round([_BEST_FIRST[by] * getattr(each, by) for each in scores], _DIGITS)
    return Ranking(schema, {place: scores[place] for place in np.argsort(keys, kind="stable").tolist()}, by, target)


def _in_own_terms(threshold: Threshold | None, column: Column) -> Level | None:
    """A number's midpoint; or the last date or level on the low side."""
    if threshold is None:
        return None
    if column.kind is Kind.ORDERED:
        return column.levels[int(threshold.low)]
    if column.kind is Kind.DATE:
        return str(np.datetime_as_string(np.datetime64(int(threshold.low), "us"), "auto"))
    return threshold.written

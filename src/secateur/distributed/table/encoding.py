"""Parse each partition on its own, agree on the columns and classes, and encode every partition by them."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...data.parsing import Kind, Parsed, as_category, parse
from ...data.schema import Schema, positions_of, recode
from ...data.source import Source
from ...data.target import (
    as_numbers,
    as_weights,
    check_weights,
    class_factors,
    class_positions,
    class_totals,
    learn_classes,
    merged_classes,
    parse_target,
    weighed,
)
from ...learning.settings import Settings
from ...maxent.settings import MaxEntSettings
from ..spread import Spread, started
from .columns import Sighting, column_from, merged, sighted
from .frames import as_frame, by_partition


class Targets(NamedTuple):
    """A number or a class's position for each row of a partition, and its weight."""

    values: Floats
    weights: Floats


@dataclass(frozen=True)
class Encoded:
    """The rows whose weight is not 0. Their targets are kept apart, so that reading them spares the matrix."""

    schema: Schema
    classes: NDArray[Any] | None
    factors: Floats
    """What `class_weight` has multiplied each class's weights by."""
    matrices: Spread[Floats]
    targets: Spread[Targets]


class _Parsed(NamedTuple):
    """A partition in codes of its own."""

    columns: list[Parsed]
    classes: NDArray[Any]
    totals: Floats
    """The weight of each of those classes."""
    targets: Targets
    n_given: int


class _Survey(NamedTuple):
    columns: list[Sighting]
    classes: NDArray[Any]
    totals: Floats
    greatest_weight: float
    n_given: int


def encode(
    X: Any, y: Any, sample_weight: Any, settings: Settings | MaxEntSettings, *, keeps_every_class: bool = True
) -> Encoded:
    """The user's own graph is computed once. A tree keeps a class whose `class_weight` is 0, with no rows."""
    X, task, class_weight = as_frame(X), settings.task, settings.class_weight
    blank = Source(X._meta)
    if not blank.n_columns:
        raise ValueError("The table has no columns to learn from.")
    marked = positions_of(settings.categorical_features, blank.names)
    parsed = by_partition(partial(_parse, task, marked, class_weight), X, y, sample_weight)
    survey = parsed.total(partial(_survey, blank.names), combine=_joined)
    if not survey.n_given:
        raise ValueError("The table has no rows to learn from.")
    check_weights(survey.greatest_weight)
    schema = Schema(tuple(map(column_from, survey.columns)), blank.is_named)
    classes, factors = None if task == "regression" else survey.classes, np.ones(len(survey.classes))
    if classes is not None and class_weight is not None:
        factors = class_factors(class_weight, classes, survey.totals)
        check_weights(factors.max() * survey.greatest_weight)
        if not keeps_every_class:
            classes, factors = classes[factors > 0], factors[factors > 0]
    pairs = parsed.tasks(partial(_encode, schema, classes, factors), parsed.each(_checksum))
    futures = started(pair[i] for pair in pairs for i in range(2))
    return Encoded(schema, classes, factors, Spread(futures[::2]), Spread(futures[1::2]))


def _parse(task: str, marked: set[int], class_weight: Any, X: Any, y: Any, sample_weight: Any = None) -> _Parsed:
    try:
        weights = as_weights(sample_weight, len(X))
        target = parse_target(y, len(X))
    except ValueError as error:
        raise ValueError(f"{error} That is in one partition, and others may have more.") from None
    source = Source(X)
    classes, totals, values, counted = np.empty(0), np.empty(0), np.zeros(len(X)), weights > 0
    if counted.any() and task == "regression":
        values = as_numbers(target)
    elif counted.any():
        classes, values = learn_classes(target, counted, y)
        totals = class_totals(values, weights, len(classes))
        if isinstance(class_weight, Mapping):
            counted = weighed(weights, values, np.array([class_weight.get(k, 1) for k in classes.tolist()])) > 0
    if not counted.all():
        source = source.take(np.flatnonzero(counted))
    columns = [parse(source.column(i), name, may_mix=i in marked) for i, name in enumerate(source.names)]
    for i in marked:
        columns[i] = as_category(columns[i])._replace(is_text=False)  # and so is neither dates nor an identifier
    return _Parsed(columns, classes, totals, Targets(values[counted], weights[counted]), len(X))


def _survey(names: list[str], part: _Parsed) -> _Survey:
    greatest = float(part.targets.weights.max(initial=0))
    return _Survey(
        list(map(sighted, names, part.columns, strict=True)), part.classes, part.totals, greatest, part.n_given
    )


def _joined(one: _Survey, other: _Survey) -> _Survey:
    classes, totals = one.classes, one.totals
    if both := [each.classes for each in (one, other) if len(each.classes)]:
        classes, labels = merged_classes(np.concatenate(both))
        totals = class_totals(labels, np.append(one.totals, other.totals), len(classes))
    greatest = max(one.greatest_weight, other.greatest_weight)
    return _Survey(
        list(map(merged, one.columns, other.columns, strict=True)),
        classes,
        totals,
        greatest,
        one.n_given + other.n_given,
    )


def _checksum(part: _Parsed) -> int:
    return zlib.crc32(part.targets.weights.data, zlib.crc32(part.targets.values.data))


def _encode(
    schema: Schema, classes: NDArray[Any] | None, factors: Floats, part: _Parsed, checksum: int
) -> tuple[Floats, Targets]:
    """If a worker dies with one of the two, both are made again, and they must still go with the other."""
    if _checksum(part) != checksum:
        raise ValueError(
            "A worker was lost, and its partition came back with other rows, or in another order. "
            "Write the table to Parquet, and fit to those files."
        )
    return _encode_columns(schema, part), _encode_targets(classes, factors, part)


def _encode_targets(classes: NDArray[Any] | None, factors: Floats, part: _Parsed) -> Targets:
    values, weights = part.targets
    if classes is None or not len(values):
        return part.targets
    labels = class_positions(parse_target(part.classes, len(part.classes)), classes)[values.astype(np.intp)]
    return Targets(labels, weighed(weights, labels, factors))


def _encode_columns(schema: Schema, part: _Parsed) -> Floats:
    matrix = np.zeros((len(part.targets.values), len(schema.columns)), order="F")
    for i, column in enumerate(schema.columns):
        if column.kind is not Kind.IDENTIFIER:
            matrix[:, i] = recode(part.columns[i], column)
    return matrix

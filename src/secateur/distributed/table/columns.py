"""One schema from partitions that each know only their own kinds and levels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...data.parsing import Kind, Level, Parsed, with_dates
from ...data.schema import MAX_LEVELS, Column, column_of, is_identifier


class Sighting(NamedTuple):
    """What some partitions hold in one column."""

    name: str
    kind: Kind
    levels: Sequence[Level] | None
    """None once they are past the limit."""
    unit: str
    is_text: bool
    is_dates: bool
    """It is text, and all of it ISO dates."""
    n_values: int
    n_levels: int
    """Summed over the partitions, so a level counts once for each that has it."""


def sighted(name: str, parsed: Parsed) -> Sighting:
    n_values = len(parsed.values) - int(np.count_nonzero(np.isnan(parsed.values)))
    is_dates = parsed.is_text and with_dates(parsed._replace(values=np.empty(0))).kind is Kind.DATE
    return Sighting(
        name, parsed.kind, parsed.levels, parsed.unit, parsed.is_text, is_dates, n_values, len(parsed.levels)
    )


def merged(one: Sighting, other: Sighting) -> Sighting:
    if not (one.n_values and other.n_values):  # a partition of blanks can be of any kind
        return other if other.n_values else one
    if (one.kind, one.unit) != (other.kind, other.unit):
        here, there = (f"{each.kind} ({each.unit})" if each.unit else each.kind for each in (one, other))
        raise ValueError(
            f"Column {one.name!r} is of the kind {here} in some partitions and {there} in others. "
            "Give it one type with `astype`."
        )
    return one._replace(
        levels=_levels_of_both(one, other),
        is_dates=one.is_dates and other.is_dates,
        n_values=one.n_values + other.n_values,
        n_levels=one.n_levels + other.n_levels,
    )


def _levels_of_both(one: Sighting, other: Sighting) -> Sequence[Level] | None:
    if one.levels is None or other.levels is None:
        return None
    if one.levels == other.levels:  # declared ones keep their order
        return one.levels
    if one.kind is Kind.ORDERED:
        raise ValueError(
            f"Column {one.name!r} is ordered, but its partitions list different levels. "
            "Give it one list with `astype(pandas.CategoricalDtype(levels, ordered=True))`."
        )
    levels = {*one.levels, *other.levels}
    if len({isinstance(level, str) for level in levels}) > 1:  # as in memory, a mixed column is all text
        levels = set(map(str, levels))
    return sorted(levels) if len(levels) <= MAX_LEVELS else None


def column_from(seen: Sighting) -> Column:
    """As `learn_schema` would decide, on the whole column."""
    if seen.is_dates:
        return Column(seen.name, Kind.DATE)
    if seen.is_text and is_identifier(seen.n_levels if seen.levels is None else len(seen.levels), seen.n_values):
        return Column(seen.name, Kind.IDENTIFIER)
    if seen.levels is None:
        raise ValueError(f"Column {seen.name!r} has over {MAX_LEVELS:,} categories, which is the limit. Leave it out.")
    return column_of(seen.name, seen.kind, seen.levels, seen.unit)

"""Settles the columns of plain numbers, which need none of the typist's questions."""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from .dates import names_a_date
from .grid import Column
from .missing import missing_markers, missing_numbers
from .numbers import narrow
from .options import ReadOptions
from .plain_numbers import Parsed, find_plain

_SHORT = 20_000  # In longer columns the typist's cost for each column no longer shows.
_WITH_COMMA = r"^\PL*\d[,，]\d\PL*元?$"
_FITS_A_NUMBER = re.compile(r"(%\w)*\.?(%\w)*")  # A date format such as %Y%m%d.


class Settled(NamedTuple):
    numbers: dict[str, pl.Series]
    decimal: str | None
    """The decimal mark, if these numbers show it."""
    markers: list[str]


def settle(
    columns: list[Column], parsed: Parsed | None, wanted: Collection[str], may_be_dates: bool, options: ReadOptions
) -> Settled:
    """Takes the plain numbers among the `wanted` columns, and leaves text in all the others."""
    markers = missing_markers(options)
    candidates = {column.position: column for column in columns if column.name in wanted}
    if may_be_dates:
        may_all_be_dates = _FITS_A_NUMBER.fullmatch(options.date_format or "none")
        candidates = {at: c for at, c in candidates.items() if not (may_all_be_dates or names_a_date(c.name))}

    numbers: dict[int, pl.Series] = {}
    shows_point, found = False, []
    if parsed:
        numbers = {at: column.cells for at, column in candidates.items() if at in parsed.plain.numbers}
        shows_point, found = not parsed.plain.with_decimal_point.isdisjoint(numbers), parsed.plain.markers
    elif columns and columns[0].stored is not None:
        numbers = {at: c.stored for at, c in candidates.items() if c.stored is not None and _is_all_stored(c)}
    elif columns and len(columns[0].cells) <= _SHORT:
        plain, positions = find_plain([column.cells for column in candidates.values()], markers), list(candidates)
        numbers = {positions[at]: values for at, values in plain.numbers.items()}
        shows_point, found = bool(plain.with_decimal_point), plain.markers

    is_point = options.decimal == "." or (options.decimal is None and shows_point and not _has_commas(columns, numbers))
    codes = missing_numbers(markers)
    numbers = {
        at: values
        for at, values in numbers.items()
        if (is_point or values.dtype.is_integer() or candidates[at].stored is not None) and _is_ordinary(values, codes)
    }
    unsettled = [column for column in columns if column.cells.dtype != pl.String and column.position not in numbers]
    if parsed and unsettled:
        texts = parsed.reread([column.position for column in unsettled], unsettled[0].lines)
        for column, text in zip(unsettled, texts, strict=True):
            column.cells = text
    named = {candidates[at].name: narrow(values) for at, values in numbers.items()}
    return Settled(named, "." if is_point else None, found if any(map(pl.Series.has_nulls, named.values())) else [])


def _is_all_stored(column: Column) -> bool:
    return column.stored is not None and column.stored.null_count() == column.cells.null_count() < len(column.cells)


def _has_commas(columns: list[Column], numbers: Collection[int]) -> bool:
    starts = [c.cells.head(1000) for c in columns if c.position not in numbers and c.cells.dtype == pl.String]
    return bool(starts) and pl.concat(starts).str.contains(_WITH_COMMA).any()


def _is_ordinary(numbers: pl.Series, missing: list[float]) -> bool:
    """Whether there is no NaN, no code for a missing value, none as long as an identifier, and no year with a month."""
    largest = numbers.max()
    return (
        isinstance(largest, int | float)
        and largest < 1e15
        and (numbers.dtype.is_integer() or math.isfinite(numbers.sum()))
        and not (numbers.dtype.is_float() and 1900 < largest < 2100 and (numbers > 1900).all())
        and not any((numbers == code).any() for code in missing)
    )

"""The cells that stand for a missing value."""

from collections.abc import Iterable

import polars as pl

from .options import ReadOptions, listed
from .text import blank_out, tidy

# Exact spellings: None, 无 and Na are often categories.
USUAL_MARKERS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", r"\N", "?", "？"]
USUAL_MARKERS += ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]


def missing_markers(options: ReadOptions, levels: Iterable[object] = ()) -> list[str]:
    """The user's markers add to the usual ones, unless the empty cell is among them: then they are the whole list."""
    own = [tidy(marker) for marker in listed(options.na)]
    taken = {tidy(level) for level in levels if isinstance(level, str)} - {""}
    return own if "" in own else own + [marker for marker in USUAL_MARKERS if marker not in taken]


def missing_numbers(markers: list[str]) -> list[float]:
    """A marker such as -999 also stands for -999.0."""
    return pl.Series(markers).cast(pl.Float64, strict=False).drop_nulls().drop_nans().to_list()


def empty_missing_numbers(numbers: pl.Series, markers: list[str]) -> pl.Series:
    numbers = blank_out(numbers, numbers.is_nan())
    return blank_out(numbers, numbers.is_in(codes)) if (codes := missing_numbers(markers)) else numbers

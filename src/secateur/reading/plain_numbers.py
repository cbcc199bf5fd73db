"""Finds, in one pass over all the columns, those that hold only numbers written as a program would write them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .text import blank_out

_PLAIN = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]+)?$"
_MAY_BE_THOUSANDS = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}([eE]|$)"


class Plain(NamedTuple):
    numbers: dict[int, pl.Series]
    """By the column's position. They are integers if no cell has a point or an exponent."""
    with_decimal_point: set[int]
    """The columns with a point that can be nothing else, unlike that of 1.234."""
    markers: list[str]
    """How these columns write a missing value, besides an empty cell."""


class Parsed(NamedTuple):
    """The columns of a long file that were split straight into numbers."""

    plain: Plain
    """What their first rows showed."""
    reread: Callable[[list[int], pl.Series], list[pl.Series]]
    """Gives their text, for some positions and lines."""


def find_plain(columns: list[pl.Series], markers: list[str]) -> Plain:
    """The columns are laid end to end, since in a wide table the calls to Polars would cost more than the work."""
    if not columns or not (n_rows := len(columns[0])):
        return Plain({}, set(), [])

    def in_any_row(flags: pl.Series) -> NDArray[np.bool_]:
        return np.asarray(flags.fill_null(False).to_numpy().reshape(-1, n_rows).any(axis=1))

    written = pl.concat(columns, rechunk=True)
    is_marker = written.is_in(markers)
    cells = blank_out(written, is_marker)
    is_plain = in_any_row(cells.is_not_null()) & ~in_any_row(~cells.str.contains(_PLAIN))
    floats, integers = cells.cast(pl.Float64, strict=False), cells.cast(pl.Int64, strict=False)
    is_float = in_any_row(floats.is_not_null() & integers.is_null())
    numbers = {
        position: (floats if is_float[position] else integers).slice(position * n_rows, n_rows)
        for position in np.flatnonzero(is_plain).tolist()
    }
    has_point = in_any_row(cells.str.contains(".", literal=True) & ~cells.str.contains(_MAY_BE_THOUSANDS))
    found = written.filter(is_marker & pl.Series(is_plain.repeat(n_rows))).unique(maintain_order=True)
    return Plain(numbers, set(np.flatnonzero(is_plain & has_point).tolist()), list(filter(None, found)))

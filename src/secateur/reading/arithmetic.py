"""Checks whether a row's numbers were worked out from the rows above it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from ..arrays import Flags, Floats
from .grid import Grid
from .header import is_value, is_word
from .numbers import parse_numbers
from .text import is_blank, present, trim


def is_sum(grid: Grid, row: int, cells: list[str]) -> bool:
    """With no label to go by, every number must be a sum, or in a row with gaps a mean, and too well for chance."""
    n_terms, is_gappy = 0, has_gap(grid, row, cells)
    for number, above in _numbers(grid, row, cells):
        is_mean = is_gappy and abs(number) >= 1000 * _last_place(number) and _is_new_mean(number, above)
        if is_mean or _is_large_sum(number, above):
            n_terms += int(np.count_nonzero(above))
        elif not _rounds_to(above.sum(), number):
            return False
    return n_terms >= (3 if is_gappy and not any(map(is_word, cells)) else 10)


def is_statistic(grid: Grid, row: int, cells: list[str], kind: str | None) -> bool:
    """For a row labelled as a "total", an "average" or another kind, most numbers must agree, or one large sum."""
    votes, is_whole = [], True
    for number, above in _numbers(grid, row, cells):
        if _is_large_sum(number, above):
            return True
        if not len(above):  # Below text, it can only be a count.
            votes.append(number == row)
        elif number in above and len(np.unique(above)) <= 2:  # Such a flag agrees by chance.
            continue
        elif kind == "total":
            votes.append(_rounds_to(above.sum(), number) or _is_new_mean(number, above))
        elif len(above) > 1:
            statistics: list[float] = [above.mean(), np.median(above)]
            if kind != "average":
                statistics = [above.std(ddof=1), above.min(), above.max(), len(above)]
            votes.append(any(_rounds_to(statistic, number) for statistic in statistics))
        is_whole &= number % 1 == 0
    may_be_chance = len(votes) == 1 and is_whole and is_like_data(grid, row, cells)
    return 2 * sum(votes) > len(votes) and not may_be_chance


def is_like_data(grid: Grid, row: int, cells: list[str]) -> bool:
    """Whether the row has no unusual gap, and no number far above those of its column."""
    pairs = _numbers(grid, row, cells)
    return not has_gap(grid, row, cells) and not any(abs(n) > 2 * abs(a).max(initial=1) for n, a in pairs if len(a))


def are_subtotals(grid: Grid, labelled: pl.Series) -> Flags | None:
    """Whether each `labelled` row sums its group or all the rows so far, or `None` if such rows are data."""
    is_labelled = labelled.to_numpy()
    agrees = np.zeros(is_labelled.sum(), bool)
    for column in grid.cells:
        numbers = _as_numbers(column).to_numpy()
        totals, terms = numbers[is_labelled], np.where(is_labelled | ~np.isfinite(numbers), 0, numbers)
        so_far = terms.cumsum()[is_labelled]
        fits = np.isclose(totals, so_far, 1e-3, 0) | np.isclose(totals, np.diff(so_far, prepend=0), 1e-3, 0)
        # In a column of 0 and 1, many rows fit by chance.
        if 2 * fits.sum() > len(fits) and (abs(totals[fits]) > abs(terms).max()).any():
            agrees |= fits
    return agrees if agrees.any() else None


def _numbers(grid: Grid, row: int, cells: list[str]) -> Iterator[tuple[float, Floats]]:
    """Each number of the row, NaN for a date, with the numbers above it. Lazy: most rows fail at their first."""
    for column, cell in zip(grid.cells, cells, strict=True):
        if is_value(cell):
            if not present(_as_numbers(column.slice(row, 1))):
                yield np.nan, np.empty(0)
                continue
            numbers = _as_numbers(column.head(row + 1)).to_numpy()
            yield float(numbers[-1]), numbers[:-1][np.isfinite(numbers[:-1])]


def _as_numbers(cells: pl.Series) -> pl.Series:
    """With the decimal mark that reads more of them, since the file's is not yet known."""
    if cells.dtype != pl.String:
        return cells.cast(pl.Float64)
    with_point = parse_numbers(trim(cells), ".")
    return (
        with_point
        if present(with_point) == present(cells)
        else max(with_point, parse_numbers(trim(cells), ","), key=present)
    )


def has_gap(grid: Grid, row: int, cells: list[str]) -> bool:
    """Whether the row is empty in a column that is nearly always filled just above it."""
    start = max(row - 100, 0)
    above = (column[start:row] for column, cell in zip(grid.cells, cells, strict=True) if not cell)
    return any(10 * is_blank(column).sum() < len(column) for column in above)


def _is_large_sum(number: float, terms: Floats) -> bool:
    """Whether it is their sum and larger than each, which no ordinary row is. Fractions may be shown rounded."""
    if not len(terms) or not abs(number) > max(terms.max(), -terms.min()):
        return False
    slack = 1e-3 * abs(number) if (terms % 1).any() else 0
    return bool(abs(terms.sum() - number) <= slack) or (_last_place(number) < 1 and _rounds_to(terms.sum(), number))


def _is_new_mean(number: float, terms: Floats) -> bool:
    return len(terms) > 1 and _rounds_to(terms.mean(), number) and number not in terms


def _rounds_to(exact: float, shown: float) -> bool:
    return bool(abs(exact - shown) <= 0.501 * _last_place(shown))


def _last_place(number: float) -> float:
    return next((10.0**-digits for digits in range(6) if round(number, digits) == number), 1e-6)

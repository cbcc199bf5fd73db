"""Finds the row of column names below any title."""

import heapq
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import pairwise, product
from typing import NamedTuple

from .grid import Grid
from .missing import USUAL_MARKERS
from .names import loose
from .notes import Notes, count, quote, quote_some
from .numbers import SIGN
from .options import ReadOptions

_COLONS = (":", "：")
_MOST_DETAIL_ROWS = 8
_DETAIL = re.compile(r"(?i)\w+ed (by|on|at|from|for)|导出.*|制表.*")
_VALUE = re.compile(rf"([-+−(]|{SIGN} ?)*\d[\d.,:/\-' )]*([eE][-+]?\d+)? ?{SIGN}?\)?")  # Loosely, a number or a date.


class Header(NamedTuple):
    names: list[str]
    is_sure: bool


def rows_to_search(width: int) -> int:
    return max(20, min(100, 20_000 // max(width, 1)))


def is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(unicodedata.normalize("NFKC", cell)))


def is_word(cell: str) -> bool:
    """Text that is neither a value nor a usual way to write a missing one."""
    return bool(re.search(r"\w", cell)) and not is_value(cell) and cell not in USUAL_MARKERS


def take_header(grid: Grid, expected: Collection[str], options: ReadOptions, notes: Notes) -> Header:
    """Removes the header and all above it from `grid`. `expected` names help to find it."""
    _drop_top(grid, options.header_row)
    rows = grid.rows(0, rows_to_search(len(grid.cells)))
    places = [f"{grid.unit} {line}" for line in grid.lines.head(len(rows))]
    position, is_sure = 0 if options.header_row else _find_by_names(rows, expected), True
    if position is None:
        position = _find_by_shape(rows, grid.widths.head(len(rows)).to_list())
        if grid.separator and not options.sep:
            _refuse_split_cells(rows, position, grid.separator)
        position = _weigh_neighbours(rows, position, places)
        is_sure = _check_choice(rows, position, places[position], notes)
    if (
        position
        and not options.header_row
        and not all(rows[position])
        and _join(rows, position - 1, rows[position - 1])
    ):
        position -= 1
    if above := [" ".join(filter(None, row)) for row in rows[:position] if any(row)]:
        notes.repair(f"Skipped {count(len(above), grid.unit)} above the column names: {quote_some(above, 2)}.")
    names = rows[position][: grid.widths[position]]
    while not options.header_row and (joined := _join(rows, position, names)):
        names, position = joined, position + 1
        notes.repair(
            f"Joined {places[position]} to the column names above it: {quote_some(list(filter(None, names)))}."
        )
    names = [re.sub(r"\s*[\r\n]\s*", " ", name) for name in names]
    grid.keep_rows(slice(position + 1, None))
    return Header(names, is_sure)


def _join(rows: list[list[str]], position: int, names: list[str]) -> list[str] | None:
    """The names of a header of two rows, where some of `names` span several columns and the others both rows."""
    if position + 2 >= len(rows):
        return None
    upper, lower, below = rows[position], rows[position + 1], [row for row in rows[position + 2 :] if any(row)]
    used = [at for at in range(len(names)) if upper[at] or lower[at] or any(row[at] for row in below)]
    spanned = {at for at in used if not upper[at]}
    if not spanned or used[0] in spanned or not all(lower[at] and lower[at - 1] for at in spanned):
        return None
    single = [at for at in used if at not in spanned and at + 1 not in spanned]
    # A workbook repeats a merged name in the lower row. Elsewhere that cell is empty, unlike those of the data.
    spans_both = [lower[at] == upper[at] or (not lower[at] and all(row[at] for row in below)) for at in single]
    is_repeated = any(lower[at] == upper[at] for at in single)
    if not is_repeated and (not any(spans_both) or any(lower[at] for at in single)):
        return None
    joined, group = list(names), ""
    for at in used:
        group = names[at] or group
        joined[at] = group if lower[at] in ("", upper[at]) else f"{group} {lower[at]}"
    return joined


def _drop_top(grid: Grid, header_row: int | None) -> None:
    """Drops the rows above the one that the user names, or else the empty ones."""
    if header_row:
        grid.keep_rows(grid.lines >= header_row)
        if header_row not in grid.lines.head(1) or not any(grid.rows(0, 1)[0]):
            raise ValueError(f"--header-row {header_row} names a {grid.unit} that is empty or past the end.")
    elif not any(map(any, grid.rows(0, 1))):
        filled = ~grid.blank_rows()
        if not filled.any():
            raise ValueError("The file is empty.")
        grid.keep_rows(slice(filled.arg_true()[0], None))


def _find_by_names(rows: list[list[str]], expected: Collection[str]) -> int | None:
    keys = {loose(name) for name in expected}
    matches = [len(keys.intersection(map(loose, filter(None, row)))) for row in rows] if keys else [0]
    return matches.index(max(matches)) if max(matches) else None


def _find_by_shape(rows: list[list[str]], widths: list[int]) -> int:
    """The first row that fills over half of the table's width, unless it is one of the export's details."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = min(heapq.nlargest(2, filter(None, filled)))  # Not the most: one row may have a remark in the margin.
    first_full = next(position for position, cells in enumerate(filled) if cells >= usual)
    if first_full and _ends_details(rows[:first_full], rows[first_full]):
        return first_full
    if (position := _find_below_details(rows, filled, usual)) is not None:
        return position
    for position, row in enumerate(rows):
        is_detail = filled[position] <= 2 and row[0].endswith(_COLONS) and not "".join(row[1:]).endswith(_COLONS)
        is_comment = row[0].startswith("#") and widths[position] != widths[first_full]
        is_beside_row_names = usual == 2 and filled[position] == 1 and not row[0]
        if usual > 1 and (is_detail or is_comment):
            continue
        # However few its names are, a row of them right above numbers is no title.
        below = rows[position + 1] if position + 1 < len(rows) else []
        is_above_data = filled[position] > 1 and not any(map(is_value, row)) and any(map(is_value, below))
        if 2 * filled[position] > usual or is_beside_row_names or is_above_data:
            return position
    return first_full


def _find_below_details(rows: list[list[str]], filled: list[int], usual: int) -> int | None:
    """A full row of words right above values, if the rows before it are too narrow for it or are set apart from it."""
    for position in range(1, min(_MOST_DETAIL_ROWS, len(rows) - 1)):
        if sum(map(is_word, rows[position])) >= usual and any(map(is_value, rows[position + 1])):
            are_pairs = max(filled[:position]) <= 2 < usual and all(row[0] for row in rows[:position] if any(row))
            is_no_header = any(is_value(cell) or cell.endswith(_COLONS) for cell in rows[0])
            return position if are_pairs or (is_no_header and not filled[position - 1]) else None
    return None


def _ends_details(above: list[list[str]], row: list[str]) -> bool:
    """Whether `row` is all words, below an empty row or below pairs such as "Exported, 2024-01-31"."""
    if any(map(is_value, row)):
        return False
    in_pairs = all(sum(map(bool, detail)) <= 2 for detail in above)
    return not any(above[-1]) or (in_pairs and any(is_value(cell) for detail in above for cell in detail))


def _refuse_split_cells(rows: list[list[str]], position: int, separator: str) -> None:
    """A table cut at the wrong character may look regular, but has the right one in every row, from its header on."""
    last_skipped = [at for at in range(position) if any(rows[at])][-1:]
    for other, start in [*product(";\t", [position]), *product(",|", last_skipped)]:
        counts = {"".join(row).count(other) for row in rows[start:] if any(row)}
        if other != separator and len(counts) == 1 and 0 not in counts:
            raise ValueError(f"The lines can be split at {separator!r} or at {other!r}. Name the separator with --sep.")


def _weigh_neighbours(rows: list[list[str]], position: int, places: list[str]) -> int:
    """In a table of words, shape cannot tell "Exported by, John" from a header. What the columns repeat can."""
    filled = [at for at, row in enumerate(rows) if any(row)]
    order = filled.index(position)
    for upper, lower in pairwise(filled[max(order - 1, 0) : order + 2]):
        n_upper, n_lower = (sum(map(bool, rows[at])) for at in (upper, lower))
        below = [row for row in rows[lower + 1 :] if any(row)]
        if n_upper < 2 or not rows[upper][0]:
            continue
        if lower == position and sum(map(is_word, rows[upper])) >= n_lower and any(map(is_value, rows[lower])):
            return upper
        if any(is_value(cell) for row in [rows[lower], *below] for cell in row):
            continue
        is_set_apart = lower > upper + 1 and any(rows[min(lower + 1, len(rows) - 1)])
        is_doubted = (
            upper == position and n_upper == 2 and (n_lower > 2 or is_set_apart or _DETAIL.fullmatch(rows[upper][0]))
        )
        is_full_title = lower == position and n_upper >= n_lower - 1 and not any(map(is_value, rows[upper]))
        may_be_detail = upper == position and n_upper == n_lower == 2 and _stands_alone(rows[lower], below)
        if not (is_doubted or is_full_title or may_be_detail):
            continue
        is_data = _is_like_data(rows[lower], below) if is_doubted or is_full_title else None
        if is_data is not None:
            return upper if is_data else lower
        if lower == upper + 1 and (is_doubted or n_upper >= n_lower):
            first, second = (places[at].split()[-1] for at in (upper, lower))
            one, other = (f"{places[at]} ({quote_some(list(filter(None, rows[at])), 3)})" for at in (upper, lower))
            raise ValueError(
                f"The column names could be in {one} or in {other}. Use --header-row {first} or --header-row {second}."
            )
    return position


def _is_like_data(row: list[str], below: list[list[str]]) -> bool | None:
    """Whether the row's cells come again in the columns of few levels, or `None` if those do not say."""
    recurring, new = 0, 0
    for cell, column in zip(row, zip(*below, strict=True), strict=False):
        uses = Counter(filter(None, column))
        recurring += cell in uses
        new += bool(cell) and cell not in uses and 10 * list(uses.values()).count(1) < uses.total()
    return None if recurring == new else recurring > new


def _stands_alone(row: list[str], below: list[list[str]]) -> bool:
    """Whether none of the row's cells comes again, though in some column every other cell does, many times."""
    columns = [Counter(filter(None, column)) for column in zip(*below, strict=True)]
    is_new = not any(cell in uses for cell, uses in zip(row, columns, strict=False))
    return is_new and any(len(uses) > 1 and min(uses.values()) >= 5 for uses in columns)


def _check_choice(rows: list[list[str]], position: int, place: str, notes: Notes) -> bool:
    """Whether the chosen row is surely no data, which would be lost. Speaks up if it may be."""
    names = [name for name in rows[position] if name]
    values = [name for name in names if is_value(name)]
    skipped = any(map(any, rows[:position]))
    if skipped and values == names:
        raise ValueError(
            f"Found no column names: {place} holds only numbers, and the rows above it have too few cells. "
            "Name their row with --header-row. If there is one column with decimal commas, use --sep ';'."
        )
    if values or (skipped and not any(is_value(cell) for row in rows[position + 1 :] for cell in row)):
        notes.guess(
            f"Took {place} for the column names, such as {quote((values or names)[0])}. "
            "If that row is data, add a row of names to the file, or point to theirs with --header-row."
        )
        return False
    return True

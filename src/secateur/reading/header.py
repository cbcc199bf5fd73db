"""Finds the row of column names below any title."""

import heapq
import re
import unicodedata
from collections.abc import Collection

from .grid import Grid
from .missing import USUAL_MARKERS
from .names import loose
from .notes import Notes, count, quote, quote_some
from .numbers import SIGN
from .text import tidy

_ROWS_SEARCHED = 100
_COLONS = (":", "：")
_MOST_DETAIL_ROWS = 8
_VALUE = re.compile(rf"([-+−(]|{SIGN} ?)*\d[\d.,:/\-' )]*([eE][-+]?\d+)? ?{SIGN}?\)?")  # Loosely, a number or a date.


def is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(unicodedata.normalize("NFKC", cell)))


def is_word(cell: str) -> bool:
    """Text that is neither a value nor a usual way to write a missing one."""
    return bool(re.search(r"\w", cell)) and not is_value(cell) and cell not in USUAL_MARKERS


def take_header(grid: Grid, expected: Collection[str], notes: Notes) -> list[str]:
    """Removes the header and all above it from `grid`, and returns its cells. `expected` names help to find it."""
    rows = [[tidy(cell or "") for cell in row] for row in grid.rows(0, _ROWS_SEARCHED)]
    position = _find_by_names(rows, expected)
    if position is None:
        position = _find_by_shape(rows, grid.widths.head(_ROWS_SEARCHED).to_list())
        _check_choice(rows, position, f"{grid.unit} {grid.lines[position]}", notes)
    if above := [" ".join(filter(None, row)) for row in rows[:position] if any(row)]:
        notes.repair(f"Skipped {count(len(above), grid.unit)} above the column names: {quote_some(above, 2)}.")
    names = [re.sub(r"\s*[\r\n]\s*", " ", name) for name in rows[position][: grid.widths[position]]]
    grid.keep_rows(slice(position + 1, None))
    return names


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


def _check_choice(rows: list[list[str]], position: int, place: str, notes: Notes) -> None:
    """Speaks up when the chosen row may be data, which would be lost."""
    names = [name for name in rows[position] if name]
    values = [name for name in names if is_value(name)]
    skipped = any(map(any, rows[:position]))
    if skipped and values == names:
        raise ValueError(
            f"Found no column names: {place} holds only numbers, and the rows above it have too few cells. "
            "Name each column in the first row. If there is one column with decimal commas, use --sep ';'."
        )
    if values or (skipped and not any(is_value(cell) for row in rows[position + 1 :] for cell in row)):
        notes.guess(
            f"Took {place} for the column names, such as {quote((values or names)[0])}. "
            "If that row is data, put a row of names at the top of the file."
        )

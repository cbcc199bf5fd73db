"""Finds the row of column names below any title."""

import re
from collections.abc import Collection

from .grid import Grid
from .names import loose
from .notes import Notes, count, quote, quote_some
from .text import tidy

_ROWS_SEARCHED = 100
_VALUE = re.compile(r"[-+−($€£¥￥]*\d[\d.,:/\- %)]*")  # Loosely, a number or a date.


def is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell))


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
    filled = [sum(map(bool, row)) for row in rows]
    # The second fullest row, so that one remark in the margin does not count.
    usual = sorted(filter(None, filled))[-2:][0]
    full_width = widths[filled.index(usual)]

    # Export details can fill most of a narrow table's width, but they end where a fuller row of words begins.
    first_full = next(position for position, cells in enumerate(filled) if cells >= usual)
    if first_full and not any(map(is_value, rows[first_full])):
        set_apart = not filled[first_full - 1]
        if set_apart or (
            max(filled[:first_full]) <= 2
            and any(is_value(row[-1 + n]) for row, n in zip(rows, filled[:first_full], strict=False) if n)
        ):
            return first_full

    for position, row in enumerate(rows):
        is_remark = (
            row[0].endswith((":", "：")) and filled[position] <= 2 and not "".join(row[1:]).endswith((":", "："))
        )
        is_comment = row[0].startswith("#") and widths[position] != full_width
        names_one_column = usual == 2 and not row[0] and filled[position] == 1  # Beside R's row names.
        if (2 * filled[position] > usual or names_one_column) and not (usual > 1 and (is_remark or is_comment)):
            return position
    return first_full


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

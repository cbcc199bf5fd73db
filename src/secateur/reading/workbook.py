"""Splits a sheet of an Excel or OpenDocument workbook into cells."""

import contextlib
import io
from typing import Any

import polars as pl
import python_calamine as calamine

from .grid import Grid, transpose
from .limits import check_limit, check_shape
from .names import match_name
from .notes import Notes, count, quote, quote_some

_Rows = list[list[Any]]


def split_workbook(data: bytes, sheet: str | int | None, notes: Notes) -> Grid:
    check_limit(len(data), "bytes of workbook")
    try:
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            chosen = _largest_sheet(book, notes) if sheet is None else _open(book, _named_sheet(book, sheet))
            rows: _Rows = chosen.to_python(empty_as_none=True)
            _fill_merged_cells(rows, chosen, notes)
    except calamine.PasswordError:
        raise ValueError("The workbook is protected by a password. Save a copy without one.") from None
    except calamine.CalamineError as error:
        raise ValueError(
            f"The file is damaged, too large or not a workbook ({' '.join(str(error).split())}). "
            "Save the table again, in a new workbook or as CSV."
        ) from None

    first_row = (chosen.start or (0, 0))[0] + 1
    numbers = [[cell if type(cell) in (int, float) else None for cell in row] for row in rows]
    return Grid(
        cells=transpose([[_as_text(cell) for cell in row] for row in rows], chosen.width, pl.String),
        lines=pl.int_range(first_row, first_row + len(rows), eager=True),
        widths=pl.repeat(chosen.width, len(rows), eager=True),
        stored=transpose(numbers, chosen.width, pl.Float64),
    )


def _open(book: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:  # OpenDocument
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_shape(sheet.height, sheet.width)
    return sheet


def _named_sheet(book: calamine.CalamineWorkbook, sheet: str | int) -> str:
    names = book.sheet_names
    by_position = {str(position): name for position, name in enumerate(names, start=1)}
    if sheet not in names and str(sheet) in by_position:
        return by_position[str(sheet)]
    return match_name(str(sheet), names, "sheet")


def _largest_sheet(book: calamine.CalamineWorkbook, notes: Notes) -> calamine.CalamineSheet:
    sheets = [
        _open(book, sheet.name)
        for sheet in book.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet and sheet.visible == calamine.SheetVisibleEnum.Visible
    ]
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise ValueError("The workbook's visible sheets are empty. To read a hidden one, name it with --sheet.")
    if len(sheets) == 1:
        return sheets[0]
    # A column of notes loses to any table, however long the notes are.
    largest = max(sheets, key=lambda sheet: (sheet.width > 1 and sheet.height > 1, _filled_cells(sheet)))
    others = [sheet for sheet in sheets if sheet is not largest]
    tell = notes.guess if any(sheet.width > 1 and sheet.height > 1 for sheet in others) else notes.repair
    tell(
        f"Read the sheet {quote(largest.name)}, which has the largest table, "
        f"and not {quote_some([sheet.name for sheet in others])}. Choose another with --sheet."
    )
    return largest


def _filled_cells(sheet: calamine.CalamineSheet) -> int:
    return sum(len(row) - row.count("") for row in sheet.iter_rows())


def _fill_merged_cells(rows: _Rows, sheet: calamine.CalamineSheet, notes: Notes) -> None:
    """A cell merged over several rows belongs to each of them, but the file keeps it only in the first."""
    first_row, first_column = sheet.start or (0, 0)
    filled = 0
    with contextlib.suppress(calamine.MergedCellsNotSupported):
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            # A block that is wide as well is a title.
            if left == right and 0 <= top - first_row < len(rows) and 0 <= left - first_column < sheet.width:
                for row in rows[top - first_row + 1 : bottom - first_row + 1]:
                    row[left - first_column] = rows[top - first_row][left - first_column]
                    filled += 1
    if filled:
        notes.repair(f"Filled {count(filled, 'cell')} from the merged cell above.")


def _as_text(cell: object) -> str | None:
    """A cell as the spreadsheet would write it to a CSV file."""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e20 else f"{cell:.15g}"
    return None if cell is None else str(cell)

"""Finds the table in a grid of cells: its rows of data and its named columns."""

import re
from collections.abc import Mapping

import polars as pl

from .footer import drop_footer
from .grid import Column, Grid
from .header import Header
from .names import loose, make_distinct, respell
from .notes import Notes, count, quote
from .options import Kind
from .text import is_blank

_UNNAMED = re.compile(r"|Unnamed: \d+")  # The second is how pandas saves an empty name that it has read.


def find_columns(
    grid: Grid, header: Header, expected: Mapping[str, Kind] | None, categorical: list[str], notes: Notes
) -> list[Column]:
    """The columns of the rows below the header. `expected` holds a model's columns when they are to be scored."""
    names = header.names
    _drop_blank_rows(grid, len(names), notes)
    if header.is_sure:  # If the names may be a row of data, so may the rows like it.
        _drop_repeated_headers(grid, names, notes)
    if expected is None:
        categories = {loose(part) for text in categorical for part in (text, *text.split(","))}
    else:
        categories = set(map(loose, names)) - {loose(name) for name in expected if expected[name] != "category"}
    drop_footer(grid, names, categories, notes)
    if grid.lines.is_empty():
        raise ValueError("The file has column names but no data rows.")
    names = _fit_names_to_rows(grid, names, notes)

    kept = _name_columns(grid, names, notes)
    if not kept:
        raise ValueError("The file has no named column. Put the column names in the first row.")
    final_names = make_distinct(respell(list(kept.values()), expected or ()), expected)
    return [
        Column(name, grid.cells[at], grid.lines, grid.unit, grid.stored[at] if grid.stored else None, at)
        for at, name in zip(kept, final_names, strict=True)
    ]


def _drop_blank_rows(grid: Grid, n_names: int, notes: Notes) -> None:
    blank = grid.blank_rows()
    if n_names == 1:  # With one column, an empty line among the values is how a missing value is written.
        blank = (grid.widths == 0).cum_min(reverse=True)
        grid.widths = grid.widths.clip(1)
    if blank.any():
        lines = grid.lines.filter(blank)
        listed = ", ".join(map(str, lines.head(5))) + ", ..." * (len(lines) > 5)
        notes.repair(f"Skipped {count(len(lines), 'empty row')} ({grid.unit} {listed}).")
        grid.drop_data_rows(blank)


def _drop_repeated_headers(grid: Grid, names: list[str], notes: Notes) -> None:
    if len(names) > 1 and (repeats := grid.rows_matching(names)).any():
        grid.drop_data_rows(repeats)
        notes.repair(f"Skipped {count(int(repeats.sum()), 'row')} in which the column names are repeated.")


def _fit_names_to_rows(grid: Grid, names: list[str], notes: Notes) -> list[str]:
    """One name for each cell of a row. Rows may differ from the header only if all do so alike, for a known reason."""
    width = grid.widths[0]
    alike = (grid.widths == width).all() and width <= len(grid.cells)
    if alike and not any(names[width:]) and all(is_blank(column).all() for column in grid.cells[len(names) : width]):
        return (names + [""] * width)[:width]
    if alike and width == len(names) + 1 > 2 and len(grid.lines) > 1 and _is_row_names(grid.cells[0]):
        notes.guess("The header is one name short, as R writes it. Check that each name is above the right column.")
        return ["", *names]
    row = (grid.widths != len(names)).arg_true()[0]
    raise ValueError(
        f"Line {grid.lines[row]} has {count(grid.widths[row], 'cell')}, but the header has {len(names)}. "
        f"Correct or delete the line (a cell that holds {grid.separator!r} needs quotation marks), "
        "or use --sep or --header-row."
    )


def _is_row_names(cells: pl.Series) -> bool:
    return not is_blank(cells).any() and cells.n_unique() == len(cells)


def _name_columns(grid: Grid, names: list[str], notes: Notes) -> dict[int, str]:
    """The names of the columns worth keeping, by position."""
    kept: dict[int, str] = {}
    n_empty = 0
    for position, (name, cells) in enumerate(zip(names, grid.cells, strict=False)):
        if not _UNNAMED.fullmatch(name):
            kept[position] = name
        elif is_blank(cells).all():
            n_empty += 1
        elif position == n_empty and _is_row_names(cells):
            label = quote(str(cells[0]))
            notes.repair(f"Left out the first column, which has no name and labels the rows ({label}, ...).")
        else:
            kept[position] = f"column {position + 1}"
            notes.guess(f"Column {position + 1} has no name and is called {quote(kept[position])}.")
    if n_empty:
        notes.repair(f"Left out {count(n_empty, 'empty column')} with no name.")
    return kept

"""The two forms that a file takes on its way to a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import polars as pl

from .plain_numbers import Parsed
from .text import is_blank, tidy, trim


@dataclass
class Grid:
    """Every row of a file as text, titles and empty rows included."""

    cells: list[pl.Series]  # One series a column: text, unless it is among the `parsed`.
    lines: pl.Series  # Where each row starts in the file, from 1.
    widths: pl.Series  # How many cells each row has in the file.
    separator: str | None = None  # A workbook has none,
    stored: list[pl.Series] | None = None  # but it stores some cells as numbers, which no decimal mark can change.
    parsed: Parsed | None = None
    places: pl.Series | None = None  # Each row's place below the column names, from 0, once some have been dropped.

    @property
    def unit(self) -> str:
        return "line" if self.separator else "row"

    def rows(self, start: int, length: int) -> list[list[str]]:
        """Some rows, trimmed, with an empty text for an empty cell."""
        rows = zip(*(column.slice(start, length).to_list() for column in self.cells), strict=True)
        return [["" if cell is None else tidy(str(cell)) for cell in row] for row in rows]

    def rows_matching(self, texts: list[str]) -> pl.Series:
        """True for the rows that start with `texts`. Each column is searched only in the rows still in doubt."""
        matching = pl.repeat(False, len(self.lines), eager=True)
        pairs = sorted(zip(self.cells, texts, strict=False), key=lambda pair: pair[0].dtype == pl.String)
        if not pairs:
            return matching
        rows = _may_hold(*pairs[0]).arg_true()
        for column, text in pairs:
            if rows.is_empty():
                return matching
            rows = rows.filter(trim(column.gather(rows).cast(pl.String)).fill_null("") == text)
        return matching.scatter(rows, True)

    def blank_rows(self) -> pl.Series:
        # A row wider than the grid has been cut, and what it lost may not be blank.
        blank = self.rows_matching([""] * len(self.cells)) & (self.widths <= len(self.cells))
        if self.parsed and self.parsed.plain.markers and blank.any():  # As a number, NA looks like an empty cell.
            texts = self.parsed.reread(list(self.parsed.plain.numbers), self.lines.filter(blank))
            blank.scatter(blank.arg_true(), pl.select(pl.all_horizontal(map(is_blank, texts))).to_series())
        return blank

    def extend(self, parts: Sequence[Grid]) -> None:
        grids = [self, *parts]
        self.cells = [pl.concat(column) for column in zip(*(grid.cells for grid in grids), strict=True)]
        self.lines, self.widths = pl.concat(grid.lines for grid in grids), pl.concat(grid.widths for grid in grids)

    def keep_rows(self, wanted: pl.Series | slice) -> None:
        def cut(column: pl.Series) -> pl.Series:
            return column[wanted] if isinstance(wanted, slice) else column.filter(wanted)

        self.lines, self.widths = cut(self.lines), cut(self.widths)
        if self.places is not None:
            self.places = cut(self.places)
        for columns in (self.cells, self.stored or []):
            for position, column in enumerate(columns):  # In place, so that memory never holds two tables.
                columns[position] = cut(column)

    def release(self) -> Parsed | None:
        """Lets go of the cells and of `parsed`, so that their memory is freed as soon as they are typed."""
        parsed, self.parsed, self.cells = self.parsed, None, []
        return parsed

    def drop_data_rows(self, unwanted: pl.Series) -> None:
        if self.places is None:
            self.places = pl.int_range(len(self.lines), dtype=pl.UInt32, eager=True)
        self.keep_rows(~unwanted)


@dataclass
class Column:
    """The cells below one name, and where they came from."""

    name: str
    cells: pl.Series
    lines: pl.Series
    unit: str
    stored: pl.Series | None = None
    position: int = 0


def _may_hold(cells: pl.Series, text: str) -> pl.Series:
    """A quick test that passes every cell that is `text` once trimmed."""
    if cells.dtype != pl.String:
        return cells.is_null()
    may_be_padded = (cells < "!") | (cells > "~")
    return (may_be_padded | cells.str.starts_with(text) if text else may_be_padded).fill_null(not text)


def transpose(rows: Sequence[Sequence[object]], width: int, dtype: type[pl.DataType]) -> list[pl.Series]:
    """Exactly `width` columns: short rows are padded and long ones cut."""
    padded = zip_longest(range(width), *(row[:width] if len(row) > width else row for row in rows))
    return [pl.Series(column[1:], dtype=dtype) for column in padded]

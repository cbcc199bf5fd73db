"""The two forms that a file takes on its way to a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import polars as pl


@dataclass
class Grid:
    """Every row of a file as text, titles and empty rows included."""

    cells: list[pl.Series]  # One series a column.
    lines: pl.Series  # Where each row starts in the file, from 1.
    widths: pl.Series  # How many cells each row has in the file.
    separator: str | None = None  # A workbook has none,
    stored: list[pl.Series] | None = None  # but it stores some cells as numbers, which no decimal mark can change.

    @property
    def unit(self) -> str:
        return "line" if self.separator else "row"

    def rows(self, start: int, length: int) -> list[tuple[str | None, ...]]:
        return list(zip(*(column.slice(start, length).to_list() for column in self.cells), strict=True))

    def keep_rows(self, wanted: pl.Series | slice) -> None:
        def cut(column: pl.Series) -> pl.Series:
            return column[wanted] if isinstance(wanted, slice) else column.filter(wanted)

        self.lines, self.widths = cut(self.lines), cut(self.widths)
        for columns in (self.cells, self.stored or []):
            for position, column in enumerate(columns):  # In place, so that memory never holds two tables.
                columns[position] = cut(column)


@dataclass
class Column:
    """The cells below one name, and where they came from."""

    name: str
    cells: pl.Series
    lines: pl.Series
    unit: str
    stored: pl.Series | None = None


def transpose(rows: Sequence[Sequence[object]], width: int, dtype: type[pl.DataType]) -> list[pl.Series]:
    """Exactly `width` columns: short rows are padded and long ones cut."""
    padded = zip_longest(range(width), *(row[:width] if len(row) > width else row for row in rows))
    return [pl.Series(column[1:], dtype=dtype) for column in padded]

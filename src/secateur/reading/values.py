"""A column reduced to what typing has to look at."""

from functools import cached_property

import polars as pl

from .grid import Column
from .notes import quote
from .text import blank_out, nearly_all_differ, plain, present, tidy_all

_SAMPLE_SIZE = 5000


def parse_bare(cells: pl.Series, mark: str) -> pl.Series:
    """The numbers with no sign of a unit and no thousands separator; null for the other cells."""
    if mark == ",":
        cells = blank_out(cells, cells.str.contains(".", literal=True)).str.replace(",", ".", literal=True)
    return cells.cast(pl.Float64, strict=False)


class Values:
    """The different cells of a column in order of appearance, trimmed, and null for a missing value.

    Typing looks at each spelling once, and `expand` carries its results back to the rows. The exceptions are bare
    numbers and cells that nearly all differ: taking them whole is quicker than finding the different ones.
    """

    def __init__(self, column: Column, markers: list[str]) -> None:
        self.name = column.name
        self._column = column
        self.bare_numbers: pl.Series | None = None
        self.bare_mark: str | None = None  # Their decimal mark.
        self.stored = column.stored
        if not self._take_bare_numbers(markers):
            self._take_spellings(markers)

    def _take_bare_numbers(self, markers: list[str]) -> bool:
        self.raw = self._column.cells
        start = self.raw.head(50)
        mark = "," if start.str.contains(",", literal=True).any() else "."
        if not (parse_bare(start, mark).is_not_null() | start.is_in(markers)).all():
            return False
        self._empty_missing(self.raw, markers)
        numbers = parse_bare(self.cells, mark)
        if numbers.null_count() == self.cells.null_count():
            self.bare_numbers, self.bare_mark = numbers, mark
        return self.bare_numbers is not None

    def _take_spellings(self, markers: list[str]) -> None:
        if not nearly_all_differ(self.raw):
            self.raw = self._column.cells.unique(maintain_order=True)
            if self.stored is not None:
                self.stored = self.stored.gather(self._column.cells.arg_unique())
        self._empty_missing(tidy_all(self.raw), markers)

    def _empty_missing(self, cells: pl.Series, markers: list[str]) -> None:
        missing = cells.is_in(markers)
        self.cells = blank_out(cells, missing)
        self.markers_found: list[str] = (
            cells.filter(missing).unique(maintain_order=True).to_list() if missing.any() else []
        )

    @property
    def are_rows(self) -> bool:
        return len(self.raw) == len(self._column.cells)

    @cached_property
    def uses(self) -> pl.Series:
        """In how many rows each cell stands."""
        if self.are_rows:
            return pl.ones(len(self.raw), pl.UInt32, eager=True)
        return self._column.cells.unique_counts()

    @property
    def n_present(self) -> int:
        """The rows with a value."""
        return self.count(self.cells.is_not_null()) if self.markers_found else present(self._column.cells)

    def count(self, where: pl.Series) -> int:
        """The rows with a value for which `where` is true."""
        if self.are_rows:
            return int((where & self.cells.is_not_null()).sum())
        return int(self.uses.filter(where & self.cells.is_not_null()).sum())

    def share(self, where: pl.Series) -> float:
        """The same, as a share of the rows with a value."""
        n_cells = (where & self.cells.is_not_null()).sum()
        if n_cells in (0, present(self.cells)):  # The usual cases need no pass over the rows.
            return float(n_cells > 0)
        return self.count(where) / self.n_present

    def often_match(self, pattern: str, share: float = 0.5) -> bool:
        """Whether this share of the rows with a value do. An even sample stands for many cells that all differ."""
        if self.are_rows and present(self.cells) > 10 * _SAMPLE_SIZE:
            sample = self.cells.drop_nulls().gather_every(present(self.cells) // _SAMPLE_SIZE)
            return plain(sample).str.contains(pattern).sum() >= share * len(sample)
        return self.share(plain(self.cells).str.contains(pattern)) >= share

    def unread(self, parsed: pl.Series) -> pl.Series:
        """True where a cell has a value and `parsed` has none."""
        return parsed.is_null() & self.cells.is_not_null()

    def point_at(self, where: pl.Series) -> str:
        """The start of a message about the first cell for which `where` is true."""
        column, position = self._column, where.arg_true()[0]
        line = column.lines[(column.cells == self.raw[position]).arg_true()[0]]
        return f"Column {quote(self.name)} has {quote(self.cells[position])} in {column.unit} {line}"

    def expand(self, results: pl.Series) -> pl.Series:
        """One result for each row, given one for each cell."""
        rows = self._column.cells
        if len(results) == len(rows):
            return results
        if results.dtype == pl.String and results.equals(self.raw):
            return rows
        return rows.replace_strict(self.raw, results, return_dtype=results.dtype)

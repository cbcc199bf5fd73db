"""Has Polars read the body of a long file, where it is sure to give what the standard library's reader would."""

import io
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from .grid import Grid
from .limits import check_shape
from .plain_numbers import Parsed, Plain, find_plain
from .survey import Survey


@dataclass(frozen=True)
class Body:
    """The lines of `data` from `first_line` on. The first of them has `width` cells."""

    data: bytes
    separator: str
    first_line: int
    width: int

    def append_to(self, grid: Grid, markers: list[str]) -> bool:
        """Adds the rows to `grid`, unless one has another width or is not quoted by the rules."""
        if not 1 < self.width <= len(grid.cells) or self.separator == " " or not self.separator.isascii():
            return False
        start = sum(map(len, islice(io.BytesIO(self.data), self.first_line - 1)))
        above = self.data[:start]
        if above.count(b"\r") != above.count(b"\r\n"):
            return False
        survey = Survey(self.data, start, self.separator)
        n_lines = survey.count("\n")
        check_shape(self.first_line - 1 + n_lines, len(grid.cells))

        plain = find_plain(grid.cells[: self.width], markers)
        with ThreadPoolExecutor(1) as pool:  # NumPy looks while Polars reads.
            is_irregular = pool.submit(lambda: survey.has_lone_returns() or survey.has_stray_quotes())
            n_codes = pool.submit(survey.count_leading_zeros if plain.numbers else int)
            missing = {str(position): marker for position in plain.numbers for marker in plain.markers[:1]}
            rows = self._read(plain.numbers, null_values=missing or None)
        if is_irregular.result():
            return False
        # Numbers take half the memory of their text, but Polars reads 007 as 7 and fails at a word.
        if plain.numbers and (rows is None or (n_codes.result() and n_codes.result() != _count_codes(rows))):
            plain, rows = Plain({}, set(), []), self._read()
        if rows is None:
            return False
        end = self.data[-1000:]
        blank_lines = max(end[len(end.rstrip(b"\r\n")) :].count(b"\n") - 1, 0)
        n_rows = rows.height - blank_lines
        columns = rows.head(n_rows).get_columns()
        lines = self._lines(columns, n_lines - blank_lines)
        if lines is None or self._has_short_rows(columns, survey, n_lines):
            return False

        if plain.numbers:
            grid.parsed = Parsed(plain, partial(self._reread, grid.cells, pl.concat([grid.lines, lines])))
        columns += [pl.Series(dtype=pl.String).clear(n_rows)] * (len(grid.cells) - self.width)
        grid.cells = [plain.numbers.get(position, cells) for position, cells in enumerate(grid.cells)]
        grid.extend([Grid(columns, lines, pl.repeat(self.width, n_rows, dtype=pl.UInt32, eager=True))])
        return True

    def _read(self, numbers: dict[int, pl.Series] | None = None, **options: Any) -> pl.DataFrame | None:
        schema = {str(at): numbers[at].dtype if numbers and at in numbers else pl.String() for at in range(self.width)}
        skipped = self.first_line - 1
        try:
            return pl.read_csv(
                self.data, has_header=False, separator=self.separator, skip_lines=skipped, schema=schema, **options
            )
        except pl.exceptions.PolarsError:
            return None

    def _lines(self, columns: list[pl.Series], n_lines: int) -> pl.Series | None:
        """Where each row starts, if the rows account for all the lines."""
        n_rows = len(columns[0])
        lines = pl.int_range(self.first_line, self.first_line + n_rows, dtype=pl.UInt32, eager=True)
        if n_rows == n_lines:
            return lines
        breaks = _count_in_rows(columns, "\n")
        return lines + breaks.cum_sum() - breaks if n_rows + breaks.sum() == n_lines else None

    def _has_short_rows(self, columns: list[pl.Series], survey: Survey, n_lines: int) -> bool:
        """Polars pads them silently, so account for every separator."""
        if not columns[-1].has_nulls():
            return False
        n_full = len(columns[0])
        if (n_empty := survey.count_empty_lines()) and not _count_in_rows(columns, "\n").sum():  # None is in a cell.
            n_full = n_lines - n_empty
        extra = survey.count(self.separator) - n_full * (self.width - 1)
        return extra != (_count_in_rows(columns, self.separator).sum() if survey.has_quotes else 0)

    def _reread(
        self, head: list[pl.Series], lines: pl.Series, positions: list[int], kept: pl.Series
    ) -> list[pl.Series]:
        """The text of some columns, in those of the `lines` that were `kept`."""
        rows = self._read(columns=positions)
        assert rows is not None
        texts = [pl.concat([head[position], rows[str(position)]]).head(len(lines)) for position in positions]
        if len(kept) == len(lines):
            return texts
        places = lines.search_sorted(kept)
        return [text.gather(places) for text in texts]


def _texts(columns: Iterable[pl.Series]) -> list[pl.Series]:
    return [column for column in columns if column.dtype == pl.String]


def _count_codes(rows: pl.DataFrame) -> int:
    """The cells of text that start as 007 does."""
    seconds = (text.filter(text.str.starts_with("0")).str.slice(1, 1) for text in _texts(rows))
    return sum(int(((second >= "0") & (second <= "9")).sum()) for second in seconds)


def _count_in_rows(columns: list[pl.Series], text: str) -> pl.Series:
    counts = (column.str.count_matches(text, literal=True).fill_null(0) for column in _texts(columns))
    return sum(counts, start=pl.zeros(len(columns[0]), pl.UInt32, eager=True))

"""Splits CSV and its relatives into cells.

The standard library's reader defines the result. Polars, many times faster, takes over after the first rows when
the rest is regular (`body`).
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import dropwhile, islice

import polars as pl

from .decoding import undecodable
from .grid import Grid, transpose
from .header import rows_to_search
from .limits import check_shape
from .notes import Notes, count
from .text import tidy

_BATCH_CELLS = 20_000  # Larger batches keep the garbage collector busy.
_SAMPLE_BYTES = 50_000
_SAMPLE_LINES = 100

_Row = tuple[int, list[str]]  # A row's first line, and its cells.


class TextFile:
    """UTF-8 `data`, split in two steps: how the body is best read depends on the rows just below the column names."""

    def __init__(self, data: bytes, separator: str | None, first_line: int) -> None:
        if b"\r\r\n" in data[:_SAMPLE_BYTES]:  # Python's csv module writes these on Windows, unless told not to.
            data = data.replace(b"\r\r\n", b"\r\n")
        sample = data[:_SAMPLE_BYTES].decode("utf-8-sig", errors="ignore")
        _refuse_other_formats(sample)
        declared = re.match(r'[\r\n]*"?sep=([^"\r\n])"?[,;\t]*[\r\n]', sample, re.IGNORECASE)
        self._data = data
        self._separator = separator or (declared[1] if declared else _find_separator(data, first_line))
        rows = _split_exactly(data, self._separator, first_line)
        self._rows = dropwhile(lambda row: not tidy("".join(row[1])), rows)
        if declared and first_line == 1:
            next(self._rows, None)

    def head(self) -> Grid:
        rows = list(islice(self._rows, 1))
        rows += islice(self._rows, 2 * rows_to_search(len(rows[0][1]) if rows else 1))
        width = max((len(cells) for _, cells in rows), default=0)
        check_shape(len(rows), width)
        return self._as_grid(rows, width)

    def complete(self, grid: Grid, markers: list[str], notes: Notes) -> None:
        """Adds the other rows to what is left of the head."""
        width = len(grid.cells)
        if following := next(self._rows, None):
            from .body import Body

            if not Body(self._data, self._separator, following[0], len(following[1])).append_to(grid, markers):
                parts = [self._as_grid([following], width)]
                while batch := list(islice(self._rows, _BATCH_CELLS // (width + 1) + 100)):
                    parts.append(self._as_grid(batch, width))
                    check_shape(batch[-1][0], width)
                grid.extend(parts)
        lines = grid.lines
        if len(lines) and lines[-1] - lines[0] >= len(lines):
            spanning = lines.diff(null_behavior="drop") > 1
            notes.repair(
                f"Quotation marks join several lines into one row in {count(int(spanning.sum()), 'place')}, "
                f"first in line {lines[spanning.arg_true()[0]]}."
            )

    def _as_grid(self, rows: list[_Row], width: int) -> Grid:
        return Grid(
            cells=transpose([cells for _, cells in rows], width, pl.String),
            lines=pl.Series([line for line, _ in rows], dtype=pl.UInt32),
            widths=pl.Series([len(cells) for _, cells in rows], dtype=pl.UInt32),
            separator=self._separator,
        )


def _refuse_other_formats(sample: str) -> None:
    if re.search(r"(?ims)^@relation\b.*^@attribute\b", sample):
        raise ValueError("The file is in Weka's ARFF format, which is not read. Save it from Weka as CSV.")
    if re.match(r'\s*(<(\?xml|!doctype|html|table|meta)|(\[\s*)?\{\s*")', sample, re.IGNORECASE):
        raise ValueError("The file holds HTML, XML or JSON, not a table. Save it as CSV or as an Excel workbook.")
    if re.search(r"(\0[^\0]){3}", sample) or sample.startswith("%PDF-"):
        raise ValueError(
            "The file is not text, a workbook or Parquet. If it is UTF-16, say so with --encoding utf-16-le."
        )


def _lines_of(data: bytes, first_line: int, errors: str) -> Iterator[str]:
    return islice(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors, newline=""), first_line - 1, None)


def _find_separator(data: bytes, first_line: int) -> str:
    from clevercsv import Detector

    lines = dropwhile(str.isspace, _lines_of(data, first_line, "ignore"))
    sample = "\n".join(line.rstrip("\r\n") for line in islice(lines, _SAMPLE_LINES))
    dialect = Detector().detect(sample[:_SAMPLE_BYTES].replace("\0", ""), delimiters=",;\t|")
    if dialect is None:
        raise ValueError("It is unclear what separates the columns. Name the separator with --sep.")
    return dialect.delimiter or ","  # A file of one column has none.


def _split_exactly(data: bytes, separator: str, first_line: int) -> Iterator[_Row]:
    # Unless it is strict, the reader lets a stray quotation mark swallow the rows after it.
    reader = csv.reader(_lines_of(data, first_line, "strict"), delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except UnicodeDecodeError:
        raise undecodable(data, "utf-8") from None
    except csv.Error as error:
        too_long = f", or a cell of over {csv.field_size_limit():,} characters" if "limit" in str(error) else ""
        raise ValueError(
            f"The row in line {line} has a quotation mark that is not closed at the end of its cell{too_long}. "
            "Correct it, or name the right separator with --sep."
        ) from None

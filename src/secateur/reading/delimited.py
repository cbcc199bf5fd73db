"""Splits CSV and its relatives into cells.

The standard library's reader defines the result. Polars, many times faster, takes over after the first rows when
the rest is regular.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import dropwhile, islice

import polars as pl

from .decoding import undecodable
from .grid import Grid, transpose
from .limits import check_shape
from .notes import Notes, count
from .text import tidy

_HEAD_ROWS = 200
_BATCH_CELLS = 20_000  # Larger batches keep the garbage collector busy.
_SAMPLE_BYTES = 50_000
_SAMPLE_LINES = 100

_Row = tuple[int, list[str]]  # A row's first line, and its cells.


def split_text(data: bytes, separator: str | None, notes: Notes) -> Grid:
    """The cells of UTF-8 `data`."""
    sample = data[:_SAMPLE_BYTES].decode("utf-8-sig", errors="ignore").lstrip("\r\n")
    _refuse_other_formats(sample)
    declared = re.match(r'"?sep=([^"\r\n])"?[,;\t]*[\r\n]', sample, re.IGNORECASE)
    separator = separator or (declared[1] if declared else _find_separator(sample, notes))

    rows = dropwhile(lambda row: not tidy("".join(row[1])), _split_exactly(data, separator))
    head = list(islice(rows, bool(declared), _HEAD_ROWS))
    width = max((len(cells) for _, cells in head), default=0)
    check_shape(len(head), width)
    parts = [_as_part(head, width)]
    if following := next(rows, None):
        from .quick_split import split_quickly

        quick = split_quickly(data, separator, following[0], len(following[1]), width)
        if quick is not None:
            parts.append(quick)
        else:
            parts.append(_as_part([following], width))
            while batch := list(islice(rows, _BATCH_CELLS // (width + 1) + 100)):
                parts.append(_as_part(batch, width))
                check_shape(batch[-1][0], width)
    lines, widths, *cells = pl.concat(parts, how="diagonal").get_columns()
    if len(lines) and lines[-1] - lines[0] >= len(lines):
        spanning = lines.diff(null_behavior="drop") > 1
        notes.repair(
            f"Quotation marks join several lines into one row in {count(int(spanning.sum()), 'place')}, "
            f"first in line {lines[spanning.arg_true()[0]]}."
        )
    return Grid(cells, lines, widths, separator)


def _refuse_other_formats(sample: str) -> None:
    if re.search(r"(?ims)^@relation\b.*^@attribute\b", sample):
        raise ValueError("The file is in Weka's ARFF format, which is not read. Save it from Weka as CSV.")
    if re.match(r'\s*(<(\?xml|!doctype|html|table|meta)|(\[\s*)?\{\s*")', sample, re.IGNORECASE):
        raise ValueError("The file holds HTML, XML or JSON, not a table. Save it as CSV or as an Excel workbook.")
    if re.search(r"(\0[^\0]){3}", sample) or sample.startswith("%PDF-"):
        raise ValueError(
            "The file is not text, a workbook or Parquet. If it is UTF-16, say so with --encoding utf-16-le."
        )


def _find_separator(sample: str, notes: Notes) -> str:
    from clevercsv import Detector

    lines = re.split(r"\r\n?|\n", sample.replace("\0", ""))[:_SAMPLE_LINES]
    dialect = Detector().detect("\n".join(lines), delimiters=",;\t|")
    if dialect is None:
        raise ValueError("It is unclear what separates the columns. Name the separator with --sep.")
    separator = dialect.delimiter or ","  # A file of one column has none.
    for rival in ";\t":
        if rival != separator and all(rival in line for line in lines if line):
            notes.guess(f"Split the lines at {separator!r}, but each also holds {rival!r}. To split there, use --sep.")
    return separator


def _split_exactly(data: bytes, separator: str) -> Iterator[_Row]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", newline="")
    # Unless it is strict, the reader lets a stray quotation mark swallow the rows after it.
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except UnicodeDecodeError:
        raise undecodable(data, "utf-8") from None
    except csv.Error as error:
        too_long = f", or a cell of over {csv.field_size_limit():,} characters" if "limit" in str(error) else ""
        raise ValueError(
            f"The row in line {line} has a quotation mark that is not closed at the end of its cell{too_long}. "
            "Correct it, or name the right separator with --sep."
        ) from None


def _as_part(rows: list[_Row], width: int) -> pl.DataFrame:
    columns = transpose([cells for _, cells in rows], width, pl.String)
    return pl.DataFrame(
        {
            "line": pl.Series([line for line, _ in rows], dtype=pl.UInt32),
            "width": pl.Series([len(cells) for _, cells in rows], dtype=pl.UInt32),
            **{str(position): column for position, column in enumerate(columns)},
        }
    )

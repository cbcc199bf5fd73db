"""The ways in: a path goes to a typed table."""

import logging
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from ..notation import Notation
from .columns import Spellings, Typed, type_columns
from .decoding import to_utf8
from .delimited import TextFile
from .folder import Folder
from .header import take_header
from .layout import find_columns
from .listing import is_many
from .missing import missing_markers
from .notes import GuessWarning, Notes
from .options import Purpose, ReadOptions, listed
from .parquet import read_parquet, type_parquet
from .scales import check_scales, notation_of
from .source import EXAMPLE_PREFIX, read_bytes

_log = logging.getLogger("secateur.reading")

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COMPRESSED_STARTS = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a")


@dataclass(frozen=True)
class Reading:
    """A table, and what was done to get it."""

    table: pl.DataFrame
    notes: list[str]
    """Each repair, as a sentence."""
    spellings: Spellings
    """Column, then kept spelling, then the file's other spellings of it."""
    notation: Notation
    guesses: list[str] = field(default_factory=list)
    """The notes that the user should check."""
    places: pl.Series | None = None
    """If rows among the data were skipped, the place of each kept row below the column names, from 0."""


def read(
    path: str | os.PathLike[str] | Folder,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (it is frozen)
    purpose: Purpose = Purpose(),  # noqa: B008 (so is this)
) -> Reading:
    """Read a table and keep the notes about it, without warning or logging.

    A model's column that the file lacks is left for the caller to report.
    """
    notes = Notes()
    if trained := purpose.trained:
        na = [*trained.na, *listed(options.na)]
        options = replace(options, na=na, date_format=options.date_format or trained.date_format)
    typed, places = _read_columns(path, options, purpose, notes)
    if trained:
        check_scales(typed, trained, notes)
    table = pl.DataFrame(typed.columns)
    return Reading(table, notes.sentences, typed.spellings, notation_of(typed, options), notes.guesses, places)


def _read_columns(
    path: str | os.PathLike[str] | Folder, options: ReadOptions, purpose: Purpose, notes: Notes
) -> tuple[Typed, pl.Series | None]:
    if isinstance(path, Folder) or is_many(path):
        folder = path if isinstance(path, Folder) else Folder.open(path)
        notes.extend(Notes(folder.notes))
        return type_parquet(folder.load(), options, purpose, notes, folder.first_row), None
    data = read_bytes(path)
    if isinstance(path, str) and path.startswith(EXAMPLE_PREFIX):
        options = replace(options, encoding="utf-8", sep=",")  # Spares the import of both detectors.
    if not data:
        raise ValueError("The file is empty.")
    # By content, since exports named .xls are often text, and standard input has no name.
    if data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"\0PAR1")):
        return read_parquet(data, options, purpose, notes), None
    if data.startswith(_COMPRESSED_STARTS):
        raise ValueError("The file is compressed. Unpack it first.")
    is_workbook = data.startswith(_WORKBOOK_STARTS)
    for name in ("sep", "encoding") if is_workbook else ("sheet",):
        if getattr(options, name) is not None:  # No error, since it may be meant for the command's other file.
            notes.guess(f"--{name} has no effect on a {'workbook' if is_workbook else 'text file'}.")
    if is_workbook:
        from .workbook import split_workbook

        grid = split_workbook(data, options.sheet, notes)
        header = take_header(grid, purpose.kinds or (), options, notes)
    else:
        text = TextFile(to_utf8(data, options.encoding, notes), options.sep, options.header_row or 1)
        grid = text.head()
        header = take_header(grid, purpose.kinds or (), options, notes)
        text.complete(grid, missing_markers(options), notes)
        del text
    del data  # It holds as much memory as the table will.
    columns = find_columns(grid, header, purpose.kinds, listed(options.categorical), notes)
    return type_columns(columns, grid.separator, options, purpose, notes, grid.release()), grid.places


def read_table(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    na: str | Sequence[str] | None = None,
    date_format: str | None = None,
    categorical: str | Sequence[str] | None = None,
    header_row: int | None = None,
) -> pl.DataFrame:
    """Read a CSV, TSV, Excel, OpenDocument or Parquet file as a table of numbers, dates and categories.

    A choice that the file does not settle gives a `GuessWarning`. Every other repair is logged to `secateur.reading`
    at level INFO. A file that cannot be read safely raises a `ValueError` that names the cause and the fix.

    Parameters
    ----------
    path
        A file, a folder or glob of Parquet files, `"-"` for standard input, or `"example:NAME"` for a bundled table.
    encoding
        The encoding of a text file, such as `"gbk"`.
    sep
        The character between cells.
    decimal
        The decimal mark, `"."` or `","`.
    sheet
        A workbook's sheet, by name or by position from 1.
    na
        More spellings of a missing value. With `""` among them, they replace the usual ones.
    date_format
        A `strftime` pattern such as `"%d/%m/%Y"`, used for each column that it fits.
    categorical
        Columns to read as categories whatever they hold.
    header_row
        The line or row, from 1, that holds the column names. All above it is skipped.
    """
    reading = read(path, ReadOptions(encoding, sep, decimal, sheet, na, date_format, categorical, header_row))
    for note in reading.notes:
        if note in reading.guesses:
            warnings.warn(note, GuessWarning, stacklevel=2)
        else:
            _log.info(note)
    return reading.table


def load_example(name: str) -> pl.DataFrame:
    """A bundled table: `"penguins"`, or the textbooks' `"loan"`, `"watermelon"` and `"weather"`."""
    return read(EXAMPLE_PREFIX + name).table

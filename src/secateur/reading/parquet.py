"""Reads Parquet, whose declared types are kept unless a model or the user asks for others."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from .columns import Typed, type_columns
from .grid import Column
from .limits import check_shape
from .missing import empty_missing_numbers
from .names import make_distinct, match_columns, respell
from .notes import Notes
from .options import Kind, Purpose, ReadOptions, listed
from .text import blank_out, tidy, trim

ROW_LABELS = ("__index_level_0__", "__null_dask_index__")
ROW_LABELS_NOTE = "Left out the row labels that pandas saved."


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError, PermissionError:
        raise
    except pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError:
        raise ValueError(f"{name} is damaged or incomplete. Export it again.") from None


def read_parquet(data: bytes, options: ReadOptions, purpose: Purpose, notes: Notes) -> Typed:
    with reporting_damage("The Parquet file"):
        scan = pl.scan_parquet(io.BytesIO(data))
        check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        table = scan.collect()
    if labels := [name for name in ROW_LABELS if name in table.columns]:
        table = table.drop(labels)
        notes.repair(ROW_LABELS_NOTE)
    if table.is_empty():
        raise ValueError("The file has no data rows.")
    return type_parquet(table, options, purpose, notes)


def type_parquet(
    table: pl.DataFrame, options: ReadOptions, purpose: Purpose, notes: Notes, first_row: int = 0
) -> Typed:
    kinds = purpose.kinds
    table.columns = make_distinct(respell([tidy(name) for name in table.columns], kinds or ()), kinds)

    wanted: dict[str, Kind] = dict.fromkeys(match_columns(listed(options.categorical), table.columns), "category")
    wanted |= kinds or {}
    rows = pl.int_range(table.height, eager=True) + first_row + 1
    used = purpose.used(table.columns)
    columns = {values.name: _without_markers(values, options) if values.name in used else values for values in table}
    to_parse: list[Column] = []
    for values in columns.values():
        kind = wanted.get(values.name)
        if kind == "category":
            columns[values.name] = _as_text(values)
        elif (kind == "number" and not values.dtype.is_numeric() and values.dtype not in (pl.Duration, pl.Time)) or (
            kind == "date" and not values.dtype.is_temporal()
        ):
            to_parse.append(Column(values.name, _as_text(values), rows, "row", position=len(to_parse)))
    parsing = ReadOptions(decimal=options.decimal, na=options.na, date_format=options.date_format)
    parsed = type_columns(to_parse, None, parsing, Purpose(wanted, purpose.trained), notes)
    return parsed._replace(columns=list((columns | {values.name: values for values in parsed.columns}).values()))


def _without_markers(values: pl.Series, options: ReadOptions) -> pl.Series:
    """Parquet has its own missing value, so only the markers that the user names are looked for."""
    markers = [tidy(marker) for marker in listed(options.na)]
    if markers and values.dtype.is_numeric():
        return blank_out(values, empty_missing_numbers(values.cast(pl.Float64), markers).is_null())
    if markers and values.dtype in (pl.String, pl.Categorical, pl.Enum, pl.Date):
        return blank_out(values, trim(values.cast(pl.String)).is_in(markers))
    return values


def _as_text(values: pl.Series) -> pl.Series:
    try:
        if values.dtype.is_float():  # pandas stores whole-number codes as floats once one is missing.
            return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        return values.cast(pl.String)
    except pl.exceptions.PolarsError:
        raise ValueError(f"Column {values.name!r} holds {values.dtype}, not single values. Leave it out.") from None

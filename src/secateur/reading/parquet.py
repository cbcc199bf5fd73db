"""Reads Parquet, whose declared types are kept unless a model or the user asks for others."""

import io
from collections.abc import Mapping

import polars as pl

from .columns import type_columns
from .grid import Column
from .limits import check_shape
from .names import make_distinct, match_column, respell
from .notes import Notes
from .options import Kind, ReadOptions, listed
from .text import tidy

_PANDAS_ROW_LABELS = "__index_level_0__"


def read_parquet(data: bytes, options: ReadOptions, kinds: Mapping[str, Kind] | None, notes: Notes) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        table = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise ValueError("The Parquet file is damaged or incomplete. Export it again.") from None
    if _PANDAS_ROW_LABELS in table.columns:
        table = table.drop(_PANDAS_ROW_LABELS)
        notes.repair("Left out the row labels that pandas saved.")
    if table.is_empty():
        raise ValueError("The file has no data rows.")
    table.columns = make_distinct(respell([tidy(name) for name in table.columns], kinds or ()), kinds)

    wanted: dict[str, Kind] = {match_column(name, table.columns): "category" for name in listed(options.categorical)}
    wanted |= kinds or {}
    rows = pl.int_range(1, table.height + 1, eager=True)
    retyped, to_parse = [], []
    for values in table:
        kind = wanted.get(values.name)
        if kind == "category":
            retyped.append(_as_text(values))
        elif (kind == "number" and not values.dtype.is_numeric() and values.dtype not in (pl.Duration, pl.Time)) or (
            kind == "date" and not values.dtype.is_temporal()
        ):
            to_parse.append(Column(values.name, _as_text(values), rows, "row"))
    parsing = ReadOptions(decimal=options.decimal, na=options.na, date_format=options.date_format)
    parsed, _ = type_columns(to_parse, None, parsing, wanted, notes)
    return table.with_columns(*retyped, *parsed)


def _as_text(values: pl.Series) -> pl.Series:
    try:
        if values.dtype.is_float():  # pandas stores whole-number codes as floats once one is missing.
            return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        return values.cast(pl.String)
    except pl.exceptions.PolarsError:
        raise ValueError(f"Column {values.name!r} holds {values.dtype}, not single values. Leave it out.") from None

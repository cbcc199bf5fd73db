"""One column of any table library, as numbers or as codes into a list of levels."""

import datetime as dt
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from enum import StrEnum
from numbers import Real
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from .codes import coded

DAY = 86_400_000_000
"""In microseconds."""
_FEW_ROWS = 100
"""Up to this many cells, a Python dict is quicker than a call to the table's library."""
Level = str | int | float | bool
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?", re.ASCII)


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    """Held as microseconds since 1970, in UTC if it has a time zone."""
    CATEGORY = "category"
    ORDERED = "ordered"
    IDENTIFIER = "identifier"
    """Text that names its rows, and is left out."""


class Parsed(NamedTuple):
    kind: Kind
    values: Floats
    """Numbers, or positions in `levels`. NaN is missing."""
    levels: Sequence[Level] = ()
    is_text: bool = False
    """Its levels were found in it, and not declared."""
    unit: str = ""


def parse(column: nw.Series[Any] | NDArray[Any], name: str, *, may_mix: bool = False) -> Parsed:
    """With `may_mix`, a column of numbers that holds some text is a category, and not a mistake."""
    if isinstance(column, np.ndarray):
        return _parse_array(column, name, may_mix)
    if column.implementation.is_polars():
        column = column.alias("cells")  # Polars would take a name such as ^a$ for a pattern
    dtype = column.dtype
    if dtype.is_numeric():
        is_usual = type(dtype) in (nw.Float64, nw.Int64)  # for a few rows, a cast takes longer than all the rest
        return Parsed(Kind.NUMBER, np.asarray((column if is_usual else column.cast(nw.Float64)).to_numpy(), np.float64))
    if dtype == nw.Datetime:
        instants = np.asarray(column.dt.timestamp("us").cast(nw.Float64).to_numpy(), np.float64)
        return Parsed(Kind.DATE, instants, unit="UTC" if getattr(dtype, "time_zone", None) else "")
    if dtype == nw.Date and not column.implementation.is_pandas():
        return _parse_array(column.to_numpy(), name, may_mix)
    if dtype.is_nested():
        raise ValueError(f"Column {name!r} holds lists or records. Leave it out, or make a column of each part.")
    if column.implementation.is_pandas():
        return _parse_pandas(column.to_native(), dtype == nw.String, name, may_mix)
    if column.implementation.is_pyarrow() and dtype == nw.Categorical:
        return _parse_dictionary(column.to_native().combine_chunks())
    if column.implementation.is_pyarrow() and dtype == nw.String:  # Arrow cannot search its type string_view
        column = nw.from_native(column.to_native().cast("large_string"), series_only=True)
    if dtype == nw.Enum:
        levels = column.cat.get_categories().to_list()
        return Parsed(Kind.ORDERED, _positions(column, levels), levels)
    if dtype in (nw.String, nw.Categorical, nw.Boolean):  # a Polars categorical declares no levels of its own
        text = column.cast(nw.String) if dtype == nw.Categorical else column
        levels = sorted({*(text if len(text) <= _FEW_ROWS else text.unique()).to_list()} - {None})
        return Parsed(Kind.CATEGORY, _positions(text, levels), levels, is_text=dtype == nw.String)
    return _parse_array(column.to_numpy(), name, may_mix)


def _positions(column: nw.Series[Any], levels: list[Any]) -> Floats:
    if not levels:
        return np.full(len(column), np.nan)
    if len(column) <= _FEW_ROWS:
        return _places_among(levels, column.to_list())
    codes = column.replace_strict(levels, [float(i) for i in range(len(levels))], return_dtype=nw.Float64)
    return np.asarray(codes.to_numpy(), np.float64)


def _parse_dictionary(column: Any) -> Parsed:
    """Arrow's categories, among which may be a null or NaN."""
    labels = [None if is_missing(label) else plain(label) for label in column.dictionary.to_pylist()]
    levels = [label for label in dict.fromkeys(labels) if label is not None]
    codes = column.indices.cast("int64").fill_null(-1).to_numpy()
    kind = Kind.ORDERED if column.type.ordered else Kind.CATEGORY
    return Parsed(kind, _looked_up(_places_among(levels, labels), codes), levels)


def _places_among(levels: Sequence[Level], labels: list[Any]) -> Floats:
    position = {level: float(i) for i, level in enumerate(levels)}
    return np.array([position.get(label, np.nan) for label in labels])


def _parse_pandas(column: Any, is_text: bool, name: str, may_mix: bool) -> Parsed:
    if column.dtype.name == "category":
        levels = [plain(level) for level in column.cat.categories.tolist()]
        kind = Kind.ORDERED if column.cat.ordered else Kind.CATEGORY
        return Parsed(kind, _looked_up(np.arange(len(levels)), column.cat.codes.to_numpy()), levels)
    if column.dtype.kind == "O" and not is_text:
        return _parse_array(column.to_numpy(object, na_value=None), name, may_mix)
    if column.dtype.kind in "mM":
        return _parse_array(column.to_numpy(), name, may_mix)
    codes, distinct = column.factorize()
    return _parse_distinct(distinct.tolist(), codes, name, may_mix)


def _parse_array(column: NDArray[Any], name: str, may_mix: bool) -> Parsed:
    if column.dtype.kind in "iuf":
        return Parsed(Kind.NUMBER, column.astype(np.float64, copy=False))
    if column.dtype.kind == "M":
        return Parsed(Kind.DATE, (column.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "us"))
    if column.dtype.kind == "m":
        return Parsed(Kind.NUMBER, column / np.timedelta64(1, "s"), unit="s")
    if column.dtype.kind == "U" and not may_mix:  # NumPy makes text of the numbers in rows that also hold text
        with suppress(ValueError):
            return Parsed(Kind.NUMBER, column.astype(np.float64))
    cells, seen = column.tolist(), dict[Any, int]()
    try:
        codes = [seen.setdefault(cell, len(seen)) for cell in cells]
    except TypeError:  # a cell that cannot be hashed
        seen.clear()
        codes = [seen.setdefault(None if is_missing(cell) else plain(cell), len(seen)) for cell in cells]
    return _parse_distinct(list(seen), np.array(codes, np.intp), name, may_mix)


def _parse_distinct(distinct: list[Any], codes: NDArray[Any], name: str, may_mix: bool) -> Parsed:
    """Type a column by its distinct Python values. A code of -1 is missing."""
    cells = distinct if set(map(type, distinct)) == {str} else [None if is_missing(c) else c for c in distinct]
    present = [cell for cell in cells if cell is not None]
    types = set(map(type, present))
    if all(map(_is_number, types)):
        return Parsed(Kind.NUMBER, _looked_up(np.array(cells, np.float64), codes))
    if all(issubclass(each, dt.date | np.datetime64) for each in types):
        instants = np.array([_in_utc(cell) for cell in cells], "datetime64[us]")
        return Parsed(Kind.DATE, _looked_up(_parse_array(instants, name, may_mix).values, codes))
    if types <= {dt.time, dt.timedelta}:
        return Parsed(
            Kind.NUMBER, _looked_up(np.array([_seconds(cell) for cell in cells], np.float64), codes), unit="s"
        )
    if not may_mix and len(types) > 1:
        _refuse_text_among_numbers(present, name)
    labels = cells if types == {str} else [None if cell is None else plain(cell) for cell in cells]
    if len(types) > 1:
        labels = [None if label is None else str(label) for label in labels]
    levels = sorted({label for label in labels if label is not None})
    values = _looked_up(_places_among(levels, labels), codes)
    return Parsed(Kind.CATEGORY, values, levels, is_text=isinstance(levels[0], str))


def _refuse_text_among_numbers(present: list[Any], name: str) -> None:
    text = [cell for cell in present if isinstance(cell, str)]
    if text and sum(_is_number(type(cell)) for cell in present) > max(10, len(text)):
        raise ValueError(
            f"Column {name!r} holds numbers but also the text {text[0]!r}. Make that cell a number or missing, "
            "or name the column in categorical_features."
        )


def _looked_up(lookup: NDArray[Any], codes: NDArray[Any]) -> Floats:
    return np.append(lookup, np.nan).take(codes)


def _is_number(cell_type: type) -> bool:
    return cell_type is not bool and issubclass(cell_type, Real | Decimal)


def is_missing(cell: Any) -> bool:
    return cell is None or type(cell).__name__ == "NAType" or (cell != cell) is True or (cell != cell) is np.True_


def _in_utc(cell: Any) -> Any:
    return cell.astimezone(dt.UTC).replace(tzinfo=None) if getattr(cell, "tzinfo", None) else cell


def _seconds(cell: dt.time | dt.timedelta | None) -> float | None:
    if isinstance(cell, dt.time):
        return 3600 * cell.hour + 60 * cell.minute + cell.second + cell.microsecond / 1e6
    return None if cell is None else cell.total_seconds()


def plain(level: Any) -> Level:
    """A level as a value that JSON can hold. A whole float is an integer, since a blank cell makes floats of codes."""
    if isinstance(level, np.number | np.bool_):
        level = level.item()
    if isinstance(level, float) and level.is_integer():
        return int(level)
    if isinstance(level, dt.date | np.datetime64):
        return str(np.datetime_as_string(np.datetime64(_in_utc(level), "us"), "auto"))
    if isinstance(level, float) and not math.isfinite(level):
        return str(level)
    return level if type(level) in (str, int, float, bool) else str(level)


def as_category(parsed: Parsed) -> Parsed:
    """Take the values of a column of numbers or dates as its levels."""
    if parsed.kind in (Kind.CATEGORY, Kind.ORDERED):
        return parsed._replace(kind=Kind.CATEGORY)
    distinct, places = coded(parsed.values)
    codes = _looked_up(np.arange(len(distinct)), places)
    if parsed.kind == Kind.DATE:
        return Parsed(Kind.CATEGORY, codes, [plain(day) for day in distinct.astype("datetime64[us]")])
    if (np.abs(distinct[np.isfinite(distinct)]) > 2**53).any():
        raise ValueError(f"Codes as large as {distinct[-1]:.0f} cannot be told apart as numbers. Give them as text.")
    return Parsed(Kind.CATEGORY, codes, [plain(level) for level in distinct.tolist()])


def translate(codes: Floats, lookup: Floats) -> Floats:
    """Replace each code by its entry in `lookup`. Missing stays missing."""
    return np.append(lookup, np.nan).take(np.fmin(codes, len(lookup)).astype(np.intp))


def with_dates(parsed: Parsed) -> Parsed:
    """Text that holds nothing but ISO dates is dates. As a category, it would have no answer for a new day."""
    if parsed.is_text and parsed.levels and all(_ISO_DATE.fullmatch(str(level)) for level in parsed.levels):
        with suppress(ValueError):  # such as a 13th month
            days = _parse_array(np.array(parsed.levels, "datetime64[us]"), "", may_mix=False)
            return Parsed(Kind.DATE, translate(parsed.values, days.values))
    return parsed

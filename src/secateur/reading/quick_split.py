"""Has Polars split the body of a long file, and checks that no row is short or lost."""

import io
from itertools import islice

import numpy as np
import polars as pl

from .limits import check_shape

_BLOCK = 1 << 18


def split_quickly(data: bytes, separator: str, start: int, width: int, widest: int) -> pl.DataFrame | None:
    """The rows from line `start` on, or `None` unless each is one line of `width` cells, quoted by the rules."""
    n_lines = _count(data, "\n") + (not data.endswith(b"\n"))
    check_shape(n_lines, widest)
    if not 1 < width <= widest or separator == " " or not separator.isascii():
        return None
    if b"\r" in data and _count(data, "\r") != _count(data, "\r\n"):
        return None
    quoted = b'"' in data
    if quoted and _count(data, ' "') and any(_count(data, before + ' "') for before in (separator, " ", "\n")):
        return None  # Polars would keep these quotation marks as text.
    schema = {str(position): pl.String for position in range(width)}
    try:
        body = pl.read_csv(data, has_header=False, separator=separator, skip_lines=start - 1, schema=schema)
    except pl.exceptions.PolarsError:
        return None

    end = data[-1000:]
    blank_lines = max(end[len(end.rstrip(b"\r\n")) :].count(b"\n") - 1, 0)
    body = body.head(body.height - blank_lines)
    if start - 1 + body.height + blank_lines != n_lines:
        return None  # A line break in a cell, or a stray quotation mark that Polars let swallow rows.
    if body[:, -1].has_nulls():  # Polars pads short rows silently, so account for every separator.
        in_file = _count(data, separator, sum(map(len, islice(io.BytesIO(data), start - 1))))
        counts = pl.sum_horizontal(pl.all().str.count_matches(separator, literal=True).sum())
        if in_file != body.height * (width - 1) + (body.select(counts).item() if quoted else 0):
            return None
    lines = pl.int_range(start, start + body.height, dtype=pl.UInt32)
    return body.with_columns(line=lines, width=pl.lit(width, pl.UInt32))


def _count(data: bytes, text: str, offset: int = 0) -> int:
    """`data.count(text)`, several times faster."""
    codes = np.frombuffer(data, np.uint8, offset=offset)
    total = 0
    for start in range(0, len(codes) - len(text) + 1, _BLOCK):
        length = min(_BLOCK, len(codes) - len(text) + 1 - start)
        found = codes[start : start + length] == ord(text[0])
        for shift, character in enumerate(text[1:], start=start + 1):
            found &= codes[shift : shift + length] == ord(character)
        total += int(np.count_nonzero(found))
    return total

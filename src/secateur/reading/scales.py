"""Keeps a file to score on the scale of the training file: 12% is not 12."""

import polars as pl

from ..notation import Notation
from .columns import Typed
from .notes import Notes, quote
from .options import ReadOptions, listed


def notation_of(typed: Typed, options: ReadOptions) -> Notation:
    fractions = [column.name for column in typed.columns if column.dtype.is_float() and _are_fractions(column)]
    signs = tuple(sorted(typed.signs.items()))
    return Notation(tuple(listed(options.na)), options.date_format, typed.decimal, signs, tuple(fractions))


def _are_fractions(numbers: pl.Series) -> bool:
    ends = (end() for part in (numbers.head(100), numbers) for end in (part.min, part.max))  # These pass over NaN.
    return not any(abs(end) > 1 for end in ends if isinstance(end, int | float))


def check_scales(typed: Typed, trained: Notation, notes: Notes) -> None:
    signs = dict(trained.signs)
    for column in typed.columns:
        name, before, now = column.name, signs.get(column.name), typed.signs.get(column.name)
        if before == now or not column.dtype.is_numeric() or column.is_null().all():
            continue
        if before == "%" and not now and _are_fractions(column):
            notes.guess(f"Column {quote(name)} was in % in training. Its numbers were read as fractions: 0.5 is 50%.")
        elif (before and now) or before == "%" or (now == "%" and name not in trained.fractions):
            there, here = (f"in {sign}" if sign else "in plain numbers" for sign in (before, now))
            raise ValueError(
                f"Column {quote(name)} was {there} in training, but here it is {here}. Write it the same way."
            )

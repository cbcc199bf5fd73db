"""Types all the columns of a file."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import polars as pl

from .categories import merge_spellings, other_spellings
from .dates import plain_dates
from .decimal_mark import judge_decimal_mark
from .grid import Column
from .missing import missing_markers
from .names import match_columns
from .notes import Notes, quote_some
from .options import Purpose, ReadOptions, listed
from .plain_numbers import Parsed
from .settling import settle
from .text import blank_out
from .typist import Typist
from .values import Values

Spellings = dict[str, dict[str, list[str]]]


class Typed(NamedTuple):
    columns: list[pl.Series]
    spellings: Spellings
    decimal: str | None
    signs: dict[str, str]


def type_columns(
    columns: list[Column],
    separator: str | None,
    options: ReadOptions,
    purpose: Purpose,
    notes: Notes,
    parsed: Parsed | None = None,
) -> Typed:
    """Empties `columns` to free their text early."""
    names, kinds = [column.name for column in columns], purpose.kinds
    used, forced = purpose.used(names), set(match_columns(listed(options.categorical), names))
    may_be_numbers = used - forced if kinds is None else {name for name in kinds if kinds[name] == "number"}
    markers = missing_markers(options)
    settled = settle(columns, parsed, may_be_numbers, kinds is None, options)
    del parsed  # It holds the whole file.
    typed = settled.numbers | {column.name: _untouched(column) for column in columns if column.name not in used}
    signs: dict[str, str] = {}

    may_be_dates = used - forced if kinds is None else {name for name in kinds if kinds[name] == "date"}
    has_own_dates = options.date_format or any(marker[:4].isdigit() for marker in markers)

    date_notes = {name: Notes() for name in may_be_dates - typed.keys() if not has_own_dates}

    def take_one(column: Column) -> Values | None:
        name = column.name
        if name in date_notes and (dates := plain_dates(name, column.cells, date_notes[name])) is not None:
            typed[name] = dates
            return None
        return Values(column, missing_markers(options, purpose.levels.get(name, ())))

    def type_one(values: Values) -> tuple[pl.Series, dict[str, list[str]], Notes]:
        typist = Typist(mark or ".", options.date_format, markers, Notes(), signs, options.decimal is not None)
        if kinds is not None:
            results = typist.as_kind(values, kinds[values.name])
        else:
            results = merge_spellings(values, typist.notes) if values.name in forced else typist.infer(values)
        return values.expand(results), other_spellings(values, results), typist.notes

    # Polars works on a series with one thread, but lets other threads run. Short columns are not worth the switching.
    is_long = any(len(column.cells) > 50_000 for column in columns)
    spellings = {}
    with ThreadPoolExecutor(pl.thread_pool_size() if is_long else 1) as pool:
        # Here and below, the longest jobs go first, so that no thread is left to finish one alone.
        untyped = sorted((c for c in columns if c.name not in typed), key=lambda c: -len(c.cells[0] or ""))
        taken = {values.name: values for values in pool.map(take_one, untyped) if values}
        pending = [taken.pop(name) for name in names if name in taken]
        del untyped
        found = settled.markers + [marker for values in pending for marker in values.markers_found if marker]
        if found:
            notes.repair(f"Read {quote_some(list(dict.fromkeys(found)))} as missing.")
        mark = options.decimal or settled.decimal
        if mark is None:
            voters = set(names) - used - forced
            unused = list(pool.map(partial(Values, markers=markers), (c for c in columns if c.name in voters)))
            trained = purpose.trained.decimal if purpose.trained else None
            numeric = [values for values in pending if values.name in may_be_numbers]
            mark = judge_decimal_mark(numeric, unused, separator, trained, notes)
        pending.sort(key=lambda values: -len(values.cells))
        outcomes = {values.name: pool.submit(type_one, values) for values in pending}
        columns.clear()
        pending.clear()
        for name in names:
            if name not in outcomes:
                notes.extend(date_notes.get(name, Notes()))
                continue
            series, others, column_notes = outcomes[name].result()
            typed[name] = series
            notes.extend(column_notes)
            if others:
                spellings[name] = others

    if options.date_format and kinds is None and not any(column.dtype.is_temporal() for column in typed.values()):
        notes.guess(f"No column has dates that fit --date-format {options.date_format}.")
    return Typed([typed[name].alias(name) for name in names], spellings, mark, signs)


def _untouched(column: Column) -> pl.Series:
    cells = column.cells.str.strip_chars_start(" ")  # One of the two splitters drops these.
    return blank_out(cells, cells == "")

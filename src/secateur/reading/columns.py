"""Decides whether each column holds numbers, dates or categories."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from . import dates
from .categories import merge_spellings, other_spellings
from .grid import Column
from .missing import empty_missing, empty_missing_numbers, missing_markers
from .names import match_column
from .notes import Notes, quote, quote_some
from .numbers import check_units, judge_decimal_mark, narrow, parse_numbers
from .options import Kind, ReadOptions, listed
from .text import blank_out, present

Spellings = dict[str, dict[str, list[str]]]

_NEARLY_ALL = 0.9
_FEW_LEVELS = 10
_CODE = r"^(0[0-9]|[0-9]{16,}[xX]?$)"  # A leading zero, or more digits than any measurement has.


def type_columns(
    columns: list[Column], separator: str | None, options: ReadOptions, kinds: Mapping[str, Kind] | None, notes: Notes
) -> tuple[list[pl.Series], Spellings]:
    """The typed columns and their merged spellings. Empties `columns`, to free each text as soon as it is typed."""
    names = [column.name for column in columns]
    markers = missing_markers(options)
    forced = {match_column(name, names) for name in listed(options.categorical)} if kinds is None else set()
    may_be_numbers = [
        column
        for column in columns
        if (kinds.get(column.name) == "number" if kinds is not None else column.name not in forced)
    ]
    mark = options.decimal or judge_decimal_mark(
        (replace(column, cells=empty_missing(column.cells, markers)[0]) for column in may_be_numbers), separator, notes
    )
    del may_be_numbers
    typist = _Typist(mark, options.date_format, markers, notes)

    typed, spellings = [], {}
    markers_found: dict[str, None] = {}
    columns.reverse()
    while columns:
        column = columns.pop()
        raw = column.cells
        if kinds is not None and column.name not in kinds:
            typed.append(blank_out(raw, raw == "").alias(column.name))
            continue
        column.cells, found = empty_missing(raw, markers)
        markers_found |= dict.fromkeys(found)
        if kinds is not None:
            values = typist.as_kind(column, kinds[column.name])
        else:
            values = typist.as_categories(column) if column.name in forced else typist.infer(column)
        if values.dtype == pl.String and (others := other_spellings(raw, values)):
            spellings[column.name] = others
        typed.append(values.alias(column.name))
    if markers_found:
        notes.repair(f"Read {quote_some(list(markers_found))} as missing.")
    return typed, spellings


@dataclass
class _Typist:
    mark: str
    date_format: str | None
    markers: list[str]
    notes: Notes

    def as_kind(self, column: Column, kind: Kind) -> pl.Series:
        if kind == "category":
            return column.cells.str.normalize("NFC")
        if kind == "number":
            return self._as_numbers(
                column, parse_numbers(column, self.mark), "Correct it, or mark it as missing with --na."
            )
        if not present(column.cells):
            return column.cells.cast(pl.Date)
        if (given := self._as_given_dates(column)) is not None:
            return given
        if (serials := dates.from_serial_numbers(column, parse_numbers(column, self.mark), self.notes)) is not None:
            return serials
        return dates.choose_reading(column, dates.date_readings(column), self.notes)

    def as_categories(self, column: Column) -> pl.Series:
        return merge_spellings(replace(column, cells=column.cells.str.normalize("NFC")), self.notes)

    def infer(self, column: Column) -> pl.Series:
        if not present(column.cells):
            self.notes.repair(f"Column {quote(column.name)} has no values.")
            return column.cells.cast(pl.Float64)
        for attempt in (self._as_given_dates, self._try_dates, self._try_numbers):
            if (values := attempt(column)) is not None:
                return values
        return self.as_categories(column)

    def _as_given_dates(self, column: Column) -> pl.Series | None:
        if self.date_format is None or not dates.fits(column, self.date_format):
            return None
        return dates.choose_reading(column, {self.date_format: dates.parse_dates(column, self.date_format)}, self.notes)

    def _try_dates(self, column: Column) -> pl.Series | None:
        if not dates.looks_like_dates(column) or not (readings := dates.date_readings(column)):
            return None
        odd = column.cells.is_not_null()
        for reading in readings.values():
            odd &= reading.is_null()
        share = 1 - odd.sum() / present(column.cells)
        if share >= _NEARLY_ALL:
            return dates.choose_reading(column, readings, self.notes)
        if share >= 0.5:
            self._doubt_categories(column, odd, "dates")
        return None

    def _try_numbers(self, column: Column) -> pl.Series | None:
        numbers = parse_numbers(column, self.mark)
        either = numbers
        if present(numbers) < present(column.cells):  # A column with the other decimal mark is no set of categories.
            either = numbers.fill_null(parse_numbers(column, "," if self.mark == "." else "."))
        if not either.is_finite().any() or self._holds_codes(column, numbers):
            return None
        odd = numbers.is_null() & column.cells.is_not_null()
        if odd.any() and not self._is_stray_text(column, either, odd):
            return None
        if (
            dates.names_a_date(column.name)
            and (days := dates.from_serial_numbers(column, numbers, self.notes)) is not None
        ):
            return days
        advice = "Correct it, mark it as missing with --na, or read the column as categories with --categorical."
        return self._as_numbers(column, numbers, advice)

    def _holds_codes(self, column: Column, numbers: pl.Series) -> bool:
        codes = column.cells.str.contains(_CODE) & numbers.is_not_null()
        if column.stored is not None:
            codes &= column.stored.is_null()
        if codes.any():
            tell = self.notes.repair if (numbers == numbers.floor()).all() else self.notes.guess
            tell(f"{column.point_at(codes)}, which looks like a code, so the column was read as text.")
        return bool(codes.any())

    def _is_stray_text(self, column: Column, numbers: pl.Series, odd: pl.Series) -> bool:
        """Whether the `odd` cells are slips among numbers, rather than levels such as 0, 1, 2 and 3+."""
        share = present(numbers) / present(column.cells)
        many_numbers = numbers.drop_nulls().n_unique() > _FEW_LEVELS
        alone = odd.sum() == 1
        is_unit = alone and odd[0] and not column.cells[0][0].isdigit() and present(numbers) > 2
        if is_unit or (share >= _NEARLY_ALL and (many_numbers or alone)):
            return True
        if (share >= 0.5 and (many_numbers or alone)) or (many_numbers and column.cells.filter(odd).n_unique() <= 3):
            self._doubt_categories(column, odd, "numbers")
        return False

    def _doubt_categories(self, column: Column, odd: pl.Series, what: str) -> None:
        self.notes.guess(
            f"{column.point_at(odd)}, so it was read as categories although it holds {what}. "
            "If such cells mean a missing value, say so with --na."
        )

    def _as_numbers(self, column: Column, numbers: pl.Series, advice: str) -> pl.Series:
        if (odd := numbers.is_null() & column.cells.is_not_null()).any():
            first = replace(column, cells=column.cells.filter(odd).head(1), stored=None)
            if present(parse_numbers(first, "," if self.mark == "." else ".")):
                advice = f"The decimal mark in this file is {self.mark!r}: correct the cell, or use --decimal."
            raise ValueError(f"{column.point_at(odd)}, which is not a number. {advice}")
        numbers = empty_missing_numbers(numbers, self.markers)
        check_units(column, numbers, self.notes)
        return narrow(numbers)

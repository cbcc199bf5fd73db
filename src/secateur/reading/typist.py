"""Decides whether a column holds numbers, dates or categories."""

import re
from dataclasses import dataclass

import polars as pl

from . import dates
from .categories import merge_spellings
from .missing import empty_missing_numbers
from .notes import Notes, quote
from .numbers import OTHER_MARK, check_units, find_codes, narrow, parse_numbers, read_numbers
from .options import Kind
from .text import plain, present
from .values import Values

_NEARLY_ALL = 0.9
_FEW_LEVELS = 10
_MOST_BANDS = 25
_AMOUNT_LIKE = r"^\PL*\d|^\pL{3,9} \d"
_WITH_UNIT = r"^[0-9]+([.,][0-9]+)? ?([\pL°℃][\pL/]{0,5})$"


@dataclass(frozen=True)
class Typist:
    """Each method gives one result for each of a column's `Values`."""

    mark: str
    date_format: str | None
    markers: list[str]
    notes: Notes
    signs: dict[str, str]
    """Receives the % or currency sign of each column that has one."""
    is_mark_given: bool

    def as_kind(self, values: Values, kind: Kind) -> pl.Series:
        if kind == "category":
            return values.cells
        numbers = read_numbers(values, self.mark)
        if kind == "number":
            return self._as_numbers(values, numbers, "Correct it, or mark it as missing with --na.")
        if not present(values.cells):
            return pl.repeat(None, len(values.cells), dtype=pl.Date, eager=True)
        if (given := self._try_given_dates(values)) is not None:
            return given
        if (days := dates.from_day_numbers(values, numbers, self.notes)) is not None:
            return days
        return dates.choose_reading(values, dates.date_readings(values), self.notes)

    def infer(self, values: Values) -> pl.Series:
        if not present(values.cells):
            self.notes.repair(f"Column {quote(values.name)} has no values.")
            return values.cells.cast(pl.Float64)
        if values.bare_numbers is not None or _may_hold_amounts(values):
            for attempt in (self._try_given_dates, self._try_dates, self._try_numbers):
                if (typed := attempt(values)) is not None:
                    return typed
        return merge_spellings(values, self.notes)

    def _try_given_dates(self, values: Values) -> pl.Series | None:
        if self.date_format is None:
            return None
        reading = dates.parse_dates(values.cells, self.date_format)
        if values.share(reading.is_not_null()) < 0.5:
            return None
        return dates.choose_reading(values, {self.date_format: reading}, self.notes)

    def _try_dates(self, values: Values) -> pl.Series | None:
        if dates.are_months(values):
            return dates.choose_reading(values, {dates.MONTH: dates.parse_dates(values.cells, dates.MONTH)}, self.notes)
        if not dates.looks_like_dates(values) or not (readings := dates.date_readings(values)):
            return None
        readable = pl.select(pl.any_horizontal(reading.is_not_null() for reading in readings.values())).to_series()
        share = values.share(readable)
        if share >= _NEARLY_ALL:
            return dates.choose_reading(values, readings, self.notes)
        if share >= 0.5:
            self._doubt_categories(values, ~readable & values.cells.is_not_null(), "dates")
        return None

    def _try_numbers(self, values: Values) -> pl.Series | None:
        numbers = either = read_numbers(values, self.mark)
        odd = values.unread(numbers)
        if odd.any():  # A column with the other decimal mark is no set of categories.
            either = numbers.fill_null(read_numbers(values, OTHER_MARK[self.mark]))
        if not either.is_finite().any():
            self._doubt_units(values)
            return None
        if values.bare_numbers is None and _are_bands(values.cells, either):
            self.notes.repair(f"Read {quote(values.name)} as categories: its dashes are no minus signs.")
            return None
        if self._holds_codes(values, numbers) or (odd.any() and not self._is_stray_text(values, either, odd)):
            return None
        if dates.names_a_date(values.name):
            days = dates.from_day_numbers(values, numbers, self.notes)
            if days is not None:
                return days
        advice = "Correct it, mark it as missing with --na, or read the column as categories with --categorical."
        return self._as_numbers(values, numbers, advice)

    def _as_numbers(self, values: Values, numbers: pl.Series, advice: str) -> pl.Series:
        if (odd := values.unread(numbers)).any():
            if present(parse_numbers(values.cells.filter(odd).head(1), OTHER_MARK[self.mark])):
                advice = f"The decimal mark of this file is {self.mark!r}. Correct the cell, or use --decimal."
            elif odd[0] and values.count(odd) == 1 and present(numbers):
                advice = (
                    "If that row holds units or more names, delete it, or take the names from it with --header-row. "
                    f"If it is data: {advice[0].lower()}{advice[1:]}"
                )
            raise ValueError(f"{values.point_at(odd)}, which is not a number. {advice}")
        numbers = empty_missing_numbers(numbers, self.markers)
        if sign := check_units(values, numbers, self.notes):
            self.signs[values.name] = sign
        return narrow(numbers)

    def _holds_codes(self, values: Values, numbers: pl.Series) -> bool:
        codes = find_codes(values, numbers)
        if codes.any() and _are_padded_amounts(values, numbers, codes):
            self.notes.guess(f"{values.point_at(codes)}, which was read as a number. For codes, use --categorical.")
            return False
        if codes.any():
            # Among fractions, 05 may be a slip of the hand, or a diagnosis beside 250.01.
            tell = self.notes.repair if (numbers == numbers.floor()).all() else self.notes.guess
            tell(f"{values.point_at(codes)}, which looks like a code, so the column was read as text.")
        return bool(codes.any())

    def _is_stray_text(self, values: Values, numbers: pl.Series, odd: pl.Series) -> bool:
        """Whether the `odd` cells are slips among numbers, rather than levels such as 0, 1, 2 and 3+."""
        is_number = numbers.is_not_null()
        share = values.share(is_number)
        many_numbers = numbers.drop_nulls().n_unique() > _FEW_LEVELS
        alone = values.count(odd) == 1
        is_unit = alone and odd[0] and not any(map(str.isdigit, values.cells[0][:2])) and values.count(is_number) > 2
        if is_unit or (share >= _NEARLY_ALL and (many_numbers or alone)):
            return True
        if share == 1:  # All are numbers, with the other decimal mark.
            if self.is_mark_given and self.mark == ",":  # "1,2" may be two answers, but 1.5 is meant as a number.
                return True
            self.notes.guess(
                f"{values.point_at(odd)}, but the decimal mark is {self.mark!r}, so it was read as categories. "
                "If these are numbers, correct them or use --decimal."
            )
        elif (share >= 0.5 and (many_numbers or alone)) or (many_numbers and odd.sum() <= 3):
            self._doubt_categories(values, odd, "numbers")
        return False

    def _doubt_categories(self, values: Values, odd: pl.Series, what: str) -> None:
        self.notes.guess(
            f"{values.point_at(odd)}, so it was read as categories although it holds {what}. "
            "If such cells mean a missing value, say so with --na."
        )

    def _doubt_units(self, values: Values) -> None:
        if (
            present(values.cells) > _FEW_LEVELS
            and values.share(united := values.cells.str.contains(_WITH_UNIT)) >= _NEARLY_ALL
        ):
            self.notes.guess(
                f"{values.point_at(united)}, so it was read as categories. If these are amounts, remove the units."
            )


def _may_hold_amounts(values: Values) -> bool:
    """Numbers and dates have digits. A long column of free text or identifiers is spared the attempts to read it."""
    if values.are_rows and len(values.cells) > 50_000:
        return values.often_match(_AMOUNT_LIKE, share=0.01)
    return values.cells.str.contains(r"\d").any()


def _are_padded_amounts(values: Values, numbers: pl.Series, codes: pl.Series) -> bool:
    """A rare 08 among many numbers is an age or the like. Longer codes, and those that number the rows, are not."""
    n_numbers = numbers.drop_nulls().n_unique()
    return (
        (values.cells.filter(codes).str.len_chars() == 2).all()
        and n_numbers > _FEW_LEVELS
        and values.share(~codes) >= _NEARLY_ALL
        and (n_numbers < values.n_present or values.count(codes) == 1)
    )


def _are_bands(cells: pl.Series, numbers: pl.Series) -> bool:
    """Whether a last dash is no accountant's minus, as in the ages 0-, 5- and 10-, or the grades 1 and 1-."""
    if numbers.head(1000).n_unique() > _MOST_BANDS or numbers.n_unique() > _MOST_BANDS:
        return False
    written = set(plain(cells.filter(numbers.is_not_null())))
    starts = {cell[:-1].rstrip() for cell in written if re.fullmatch(r"\d+([.,]\d+)? ?-", cell)}
    are_grades = len(written) <= _FEW_LEVELS and not starts.isdisjoint(written)
    return are_grades or "0" in starts or len(starts) == len(written)

"""Reads numbers however they are written, and judges a file's decimal mark."""

from collections.abc import Iterable

import polars as pl

from .grid import Column
from .notes import Notes, quote
from .text import blank_out, plain, present

CURRENCY = "[$€£¥₹₩元]"
_NUMBER_LIKE = rf"^[-+( ]*{CURRENCY}?[-+( ]*[\d.,' ]*\d[.,]?([eE][-+]?\d+)?[ )]*(%|{CURRENCY})?\)?$"


def parse_numbers(column: Column, mark: str) -> pl.Series:
    """The cells as numbers with `mark` for the decimal mark; null where a cell is not one."""
    cells = column.cells
    simple = cells if mark == "." else cells.str.replace_many([",", "."], [".", "not a decimal mark"])
    numbers = simple.cast(pl.Float64, strict=False)
    if column.stored is not None:
        numbers = blank_out(column.stored, cells.is_null()).fill_null(numbers)
    if numbers.null_count() == cells.null_count():
        return numbers
    spellings = cells.filter(numbers.is_null()).drop_nulls().unique()
    spellings = spellings.filter(plain(spellings).str.contains(_NUMBER_LIKE))
    if spellings.is_empty():
        return numbers
    values = _parse_formatted(plain(spellings), mark)
    return numbers.fill_null(cells.replace_strict(spellings, values, default=None, return_dtype=pl.Float64))


def _parse_formatted(cells: pl.Series, mark: str) -> pl.Series:
    """Numbers with thousands separators, a currency, a percent sign, or brackets for a minus."""
    group = "," if mark == "." else "."
    whole = rf"\d*|[1-9]\d{{0,2}}([{group}' ]\d{{3}})+|[1-9]\d?([{group}]\d\d)+[{group}]\d{{3}}"  # Last: 12,34,567.
    bare = cells.str.replace(rf" *({CURRENCY}|%) *", "").str.replace(r"^\( *(.*?) *\)$", "-$1")
    valid = bare.str.contains(rf"^[-+]?({whole})([{mark}]\d*)?([eE][-+]?\d+)?$")
    digits = bare.str.replace_all(f"[{group}' ]", "").str.replace(mark, ".", literal=True)
    # As an exponent, since 0.7 / 100 is not 0.007.
    digits = (digits + "e-2").zip_with(cells.str.contains("%", literal=True), digits)
    return blank_out(digits.cast(pl.Float64, strict=False), ~valid)


def judge_decimal_mark(columns: Iterable[Column], separator: str | None, notes: Notes) -> str:
    """The mark that the most different values need. `1,234` and `1.234` fit both, and take no side."""
    votes = {".": 0, ",": 0}
    in_doubt: list[tuple[Column, pl.Series]] = []
    for column in columns:
        written = column.cells if column.stored is None else blank_out(column.cells, column.stored.is_not_null())
        marked = written.filter(written.str.contains("[.,．，]")).unique(maintain_order=True).head(1000)
        if marked.is_empty() or not _mostly_numbers(column.cells):
            continue
        point, comma = (parse_numbers(Column("", marked, column.lines, ""), mark) for mark in ".,")
        votes["."] += present(blank_out(point, comma.is_not_null()))
        votes[","] += present(blank_out(comma, point.is_not_null()))
        if (point != comma).any():
            in_doubt.append((column, marked.filter(point != comma).head(1)))

    if in_doubt and (votes["."] > 0) == (votes[","] > 0):
        return _settle_doubt(in_doubt, separator, votes[","] > 0, notes)
    if votes[","] <= votes["."]:
        return "."
    # Where commas also separate the columns, "1,2" may as well be two answers to one question.
    tell = notes.guess if separator == "," else notes.repair
    tell("Read commas in numbers as decimal marks (12,5 is 12.5). If they are not, use --decimal '.'.")
    return ","


def _mostly_numbers(cells: pl.Series) -> bool:
    sample = cells.drop_nulls().gather_every(present(cells) // 1000 + 1)
    return 2 * plain(sample).str.contains(_NUMBER_LIKE).sum() >= len(sample)


def _settle_doubt(in_doubt: list[tuple[Column, pl.Series]], separator: str | None, mixed: bool, notes: Notes) -> str:
    """Files separated by commas use decimal points; those separated by semicolons often do not."""
    if separator == "," and not mixed:
        return "."
    with_comma = [(column, cell) for column, cell in in_doubt if "," in plain(cell)[0]]
    column, cell = (with_comma or in_doubt)[0]
    point, comma = (parse_numbers(Column("", cell, column.lines, ""), mark)[0] for mark in ".,")
    if with_comma or mixed or separator == ";":
        raise ValueError(
            f"{column.point_at(column.cells == cell[0])}, which could be {point:.15g} or {comma:.15g}. "
            "Use --decimal '.' for the first or --decimal ',' for the second."
        )
    notes.guess(f"Read {quote(cell[0])} in {quote(column.name)} as {point:.15g}. For {comma:.15g}, use --decimal ','.")
    return "."


def check_units(column: Column, numbers: pl.Series, notes: Notes) -> None:
    """Refuses a column whose numbers are on different scales, and reports the signs that were taken off."""
    signed = column.cells.str.contains(f"[%％＄￥(（]|{CURRENCY}")
    if not signed.any():
        return
    signs = plain(column.cells).str.extract(f"(%|{CURRENCY})").replace("元", "¥")
    first = signs.drop_nulls().first()
    other = signs != first if first else signs.is_not_null()
    if first == "%":  # Beside 12%, a bare 0.13 is a fraction, but a bare 13 could be either.
        other = other.fill_null(numbers.abs() > 1)
    if other.any():
        raise ValueError(f"{column.point_at(other)}, but other cells are in {first}. Write them all in one unit.")
    row = signed.arg_true()[0]
    notes.repair(f"Read {quote(column.name)} as numbers: {quote(column.cells[row])} is {numbers[row]:.15g}.")


def narrow(numbers: pl.Series) -> pl.Series:
    """Integers when all the numbers are whole, so that 12 and 12.0 give the same table."""
    numbers = numbers.fill_nan(None)
    whole = (numbers == numbers.floor()) & (numbers.abs() <= 2**53)
    return numbers.cast(pl.Int64) if present(numbers) and whole.all() else numbers

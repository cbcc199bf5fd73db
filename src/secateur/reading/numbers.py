"""Reads numbers however they are written."""

import polars as pl

from .notes import Notes, quote
from .text import blank_out, plain, present
from .values import Values, parse_bare

OTHER_MARK = {".": ",", ",": "."}

SIGN = "[%$€£¥₹₩元]"
_NUMBER_LIKE = rf"^[-+( ]*{SIGN}?[-+( ]*[0-9.,' ]*[0-9][.,]?([eE][-+]?[0-9]+)?[- )]*{SIGN}?\)?$"


def looks_like_numbers(values: Values) -> bool:
    return values.often_match(_NUMBER_LIKE)


def read_numbers(values: Values, mark: str) -> pl.Series:
    """The cells as numbers with `mark` for the decimal mark; null where a cell is not one."""
    numbers = values.bare_numbers
    if numbers is None or mark != values.bare_mark:
        numbers = parse_numbers(values.cells, mark)
    if values.stored is None:
        return numbers
    return blank_out(values.stored, values.cells.is_null()).fill_null(numbers)


def parse_numbers(cells: pl.Series, mark: str) -> pl.Series:
    numbers = parse_bare(cells, mark)
    if numbers.null_count() == cells.null_count():
        return numbers
    rest = plain(blank_out(cells, numbers.is_not_null()))
    positions = rest.str.contains(_NUMBER_LIKE).arg_true()
    return numbers.scatter(positions, _parse_formatted(rest.gather(positions), mark)) if len(positions) else numbers


def _parse_formatted(cells: pl.Series, mark: str) -> pl.Series:
    """Numbers with thousands separators, a currency, a percent sign, or an accountant's minus: (5) or 5-."""
    group = OTHER_MARK[mark]
    thousands = rf"[1-9]\d{{0,2}}([{group}' ]\d{{3}})+"
    lakhs = rf"[1-9]\d?([{group}]\d\d)+[{group}]\d{{3}}"  # 12,34,567
    unsigned = cells.str.replace(rf" *{SIGN} *", "").str.replace(rf"(\d)[{mark}]--?(\)?)$", "$1$2")  # 5,- has no cents.
    unsigned = unsigned.str.replace(r"^\((.*)\)$|^(.*)-$", "-$1$2")
    valid = unsigned.str.contains(rf"^[-+]?(\d*|{thousands}|{lakhs})([{mark}]\d*)?([eE][-+]?\d+)?$")
    digits = unsigned.str.replace_all(f"[{group}' ]", "").str.replace(mark, ".", literal=True)
    # As an exponent, since 0.7 / 100 is not 0.007.
    digits = (digits + "e-2").zip_with(cells.str.contains("%", literal=True), digits)
    return blank_out(digits.cast(pl.Float64, strict=False), ~valid)


def find_codes(values: Values, numbers: pl.Series) -> pl.Series:
    """True for the numbers with a leading zero, or with more digits than any measurement has."""
    cells = values.cells if values.bare_numbers is not None else plain(values.cells)
    # Comparisons are several times quicker than a regular expression, which is left the few cells that they pick.
    picked = ((cells.str.starts_with("0") & ((numbers >= 1) | (numbers == 0))) | (numbers >= 1e15)).arg_true()
    picked = picked.filter(cells.gather(picked).str.contains(r"^(0[0-9]|[0-9]{16,}$)"))
    codes = pl.repeat(False, len(cells), eager=True).scatter(picked, True)
    return codes if values.stored is None else codes & values.stored.is_null()


def check_units(values: Values, numbers: pl.Series, notes: Notes) -> str | None:
    """The column's % or currency sign. Refuses numbers on different scales, and reports how signs were read."""
    if values.bare_numbers is not None:
        return None
    cells = plain(blank_out(values.cells, numbers.is_null()))
    if not (signed := cells.str.contains(rf"\(|-$|{SIGN}")).any():
        return None
    units = cells.str.extract(f"({SIGN})").replace("元", "¥")
    for unit in units.drop_nulls().head(1):
        # Beside 12%, a bare 0.13 is a fraction, but a bare 13 could be either.
        other = (units != unit).fill_null(numbers.abs() > 1 if unit == "%" else False)
        if other.any():
            raise ValueError(f"{values.point_at(other)}, but other cells are in {unit}. Write them all in one unit.")
    first = signed.arg_true()[0]
    notes.repair(f"Read {quote(values.name)} as numbers: {quote(values.cells[first])} is {numbers[first]:.15g}.")
    return next(iter(units.drop_nulls().head(1)), None)


def narrow(numbers: pl.Series) -> pl.Series:
    """Integers when all the numbers are whole, so that 12 and 12.0 give the same table."""
    if numbers.dtype.is_integer() or any(number and number % 1 for number in numbers.head(20).to_list()):
        return numbers
    is_whole = present(numbers) and (numbers == numbers.floor()).all()
    return numbers.cast(pl.Int64) if is_whole and numbers.is_between(-(2**53), 2**53).all() else numbers

"""Reads dates, with or without a time of day."""

import datetime as dt
import re

import polars as pl

from .notes import Notes, quote
from .text import blank_out, plain, present
from .values import Values

# %B takes short and long month names alike.
_YEAR_FIRST = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%Y-%B-%d"]
_YEAR_LAST = [f"%{a}{mark}%{b}{mark}%Y" for mark in "/.-" for a, b in ("dm", "md")]
_YEAR_LAST += ["%d %B %Y", "%d-%B-%Y", "%d/%B/%Y", "%d%B%Y", "%B %d, %Y", "%B %d %Y"]
_SHORT_YEAR = [pattern.replace("%Y", "%y") for pattern in _YEAR_LAST + _YEAR_FIRST[:4]]
MONTH = "%Y.%m"
_FORMATS = [*_YEAR_FIRST, *_YEAR_LAST, *_SHORT_YEAR, "%Y%m%d", MONTH]
# Whole seconds come first, since %.f makes parsing ten times slower.
_TIMES = [" %H:%M:%S", "T%H:%M:%S", " %H:%M:%S%.f", "T%H:%M:%S%.f", " %H:%M", "T%H:%M", "", " %I:%M:%S %p", " %I:%M %p"]
_TIMES += ["T%H:%M:%S%.f%#z", " %H:%M:%S%.f%#z"]
_PLAIN_FORMATS = ["%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", *_YEAR_LAST[:6]]
_PLAIN_DATE = r"^(\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d)?|\d\d?[-/.]\d\d?[-/.]\d{4})$"

_DATE_LIKE = (
    r"^(\d{1,4}[-/年]\d\d?[-/月]\d{1,4}|\d{4}\.\d\d?\.\d\d?|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d"
    r"|\d{1,4}[-/ ]?[A-Za-z]{3,9}[-/ ]?\d{1,4}|[A-Za-z]{3,9} \d\d?,? \d{2,4})(日|[ T]|$)"
)
_NAMES_A_DATE = re.compile(r"(?<![A-Za-z])(?i:date|dob)(?![a-z])|[a-z]Date|日期")
# "Sales to date" and "amount at due date" are amounts.
_NAMES_AN_AMOUNT = re.compile(
    r"(?i)\w +(to|at|on|by|per|since|until|till|before|after|as of)\b.*\bdate\b|日期.*[额額量价價]"
)
_SAMPLE_SIZE = 200


def parse_dates(cells: pl.Series, pattern: str) -> pl.Series:
    """The cells as `pattern` reads them, followed by any time of day; null where a cell does not fit."""
    cells, pattern = plain(cells), plain(pl.Series([pattern]))[0]
    if pattern == MONTH:  # Without a day, Polars wants two digits for the month.
        cells, pattern = cells + ".1", MONTH + ".%d"
    if "%B" in pattern:
        cells = cells.str.replace(r"(?i)\bsept\b", "Sep")
    has_times = not re.search("%[HITR]", pattern) and _holds_colon(cells)
    dates = pl.repeat(None, len(cells), dtype=pl.Datetime("us"), eager=True)
    for time in _TIMES if has_times else [""]:
        if present(dates) == present(cells):
            break
        unread = blank_out(cells, dates.is_not_null())
        try:
            read = unread.str.to_datetime(pattern + time, time_unit="us", strict=False, cache=False)
        except pl.exceptions.PolarsError:
            raise ValueError(f"--date-format takes a pattern such as %d/%m/%Y, not {quote(pattern)}.") from None
        read = read.dt.replace_time_zone(None)
        dates = dates.fill_null(read) if present(dates) else read
    # %Y would read 24 as the year 24.
    return blank_out(dates, (dates < dt.datetime(1000, 1, 1)) | (dates > dt.datetime.max))


def plain_dates(name: str, cells: pl.Series, notes: Notes) -> pl.Series | None:
    """The dates, if the first cells show one format and all fit it. This spares the slower typist."""
    start = cells.head(_SAMPLE_SIZE).drop_nulls()
    if start.is_empty() or not start.str.contains(_PLAIN_DATE).all():
        return None

    def parse(part: pl.Series, pattern: str) -> pl.Series:
        return part.str.strptime(pl.Datetime("us") if "%H" in pattern else pl.Date, pattern, strict=False, cache=False)

    patterns = [
        pattern for pattern in _PLAIN_FORMATS if pattern[2] in start[0] and not parse(start, pattern).has_nulls()
    ]
    if len(patterns) != 1 or present(dates := parse(cells, patterns[0])) < present(cells):
        return None
    extremes = pl.concat([dates.to_frame().min(), dates.to_frame().max()]).to_series()
    if not extremes.dt.year().is_between(1000, 9999).all():
        return None
    _report_format(name, start[0], dates.head(_SAMPLE_SIZE).drop_nulls()[0], patterns[0], notes)
    return dates if dates.dtype == pl.Date else _without_midnight(dates)


def _report_format(name: str, cell: str, date: dt.date, pattern: str, notes: Notes) -> None:
    if pattern not in _PLAIN_FORMATS[:3]:
        notes.repair(f"Read {quote(name)} as dates: {quote(cell)} is {date:%Y-%m-%d}.")


def _holds_colon(cells: pl.Series) -> bool:
    return any(part.str.contains(":", literal=True).any() for part in (cells.head(_SAMPLE_SIZE), cells))


def looks_like_dates(values: Values) -> bool:
    return values.bare_numbers is None and values.often_match(_DATE_LIKE)


def are_months(values: Values) -> bool:
    """As numbers, 2024.10 would be 2024.1, and come before 2024.9."""
    cells = values.cells
    return (
        values.stored is None
        and all(part.str.contains(r"^(19|20)\d\d\.([1-9]|1[0-2])$").all() for part in (cells.head(), cells))
        and cells.str.len_bytes().drop_nulls().n_unique() == 2
    )


def date_readings(values: Values) -> dict[str, pl.Series]:
    """The cells under each format that reads some of them, the format that reads the most rows first."""
    sample = values.cells.drop_nulls().gather_every(present(values.cells) // _SAMPLE_SIZE + 1)
    readings = {}
    written = set("".join(plain(sample)))
    for pattern in _FORMATS:
        if written.issuperset(re.sub("%.| ", "", pattern)) and present(parse_dates(sample, pattern)):
            readings[pattern] = parse_dates(values.cells, pattern)
            if pattern in _YEAR_FIRST and not values.unread(readings[pattern]).any():
                return {pattern: readings[pattern]}
    complete = {pattern: dates for pattern, dates in readings.items() if present(dates) == present(values.cells)}
    return complete or dict(sorted(readings.items(), key=lambda reading: -values.share(reading[1].is_not_null())))


def choose_reading(values: Values, readings: dict[str, pl.Series], notes: Notes) -> pl.Series:
    """The one reading that fits every cell."""
    pattern, dates = next(iter(readings.items()), ("", values.cells.clear(len(values.cells))))
    if (unread := values.unread(dates)).any():
        like = f" like {quote(values.cells.filter(dates.is_not_null())[0])}" if present(dates) else ""
        raise ValueError(
            f"{values.point_at(unread)}, which is not a date{like}. "
            "Correct it, mark it as missing with --na, or give the format with --date-format."
        )
    for rival_pattern, rival in list(readings.items())[1:]:
        if rival.null_count() == dates.null_count() and (differs := rival != dates).any():
            one, other = (f"{reading.filter(differs)[0]:%d %B %Y}".lstrip("0") for reading in (dates, rival))
            raise ValueError(
                f"{values.point_at(differs)}, which could be {one} ({_first_part(pattern)} first) or {other} "
                f"({_first_part(rival_pattern)} first). Use --date-format {pattern} or --date-format {rival_pattern}."
            )
    row = dates.is_not_null().arg_true()[0]
    if "%y" in pattern:
        years = dates.dt.year()
        notes.guess(
            f"Column {quote(values.name)} has two-digit years, read as {years.min()!s} to {years.max()!s}. "
            "If that is wrong, save the dates with four-digit years."
        )
    _report_format(values.name, values.cells[row], dates[row], pattern, notes)
    if re.search(r":\d\d(\.\d+)? ?[-+]\d\d", values.cells[row]):
        notes.repair(f"Converted the times in {quote(values.name)} to UTC.")
    return _without_midnight(dates)


def _first_part(pattern: str) -> str:
    return {"d": "day", "m": "month", "B": "month"}.get(pattern[1], "year")


def _without_midnight(dates: pl.Series) -> pl.Series:
    return dates.cast(pl.Date) if all((part.dt.time() == dt.time()).all() for part in (dates.head(), dates)) else dates


def names_a_date(name: str) -> bool:
    words = re.sub(r"[-_.]|(?<=[a-z])(?=[A-Z])", " ", name)
    return bool(_NAMES_A_DATE.search(name)) and not _NAMES_AN_AMOUNT.search(words)


def from_day_numbers(values: Values, numbers: pl.Series, notes: Notes) -> pl.Series | None:
    """The dates that a spreadsheet means by `numbers`, if all the cells are day counts from 1927 to 2099."""
    if not 0 < present(numbers) == present(values.cells) or not numbers.is_between(10_000, 73_050).all():
        return None
    seconds = ((numbers - 25_569) * 86_400).round().cast(pl.Int64)  # Day 25,569 is 1 January 1970.
    dates = (seconds * 1_000_000).cast(pl.Datetime("us"))
    row = dates.is_not_null().arg_true()[0]
    notes.guess(
        f"Read {quote(values.name)} as a spreadsheet's day numbers: {values.cells[row]} is {dates[row]:%Y-%m-%d}. "
        "If they are not dates, rename the column."
    )
    return _without_midnight(dates)

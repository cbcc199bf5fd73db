"""Judges from all the columns whether a file writes 12.5 or 12,5."""

from collections.abc import Iterable

import polars as pl

from .notes import Notes, quote
from .numbers import OTHER_MARK, looks_like_numbers, parse_numbers
from .text import blank_out, plain
from .values import Values

_CELLS_ASKED = 1000

_Doubt = tuple[Values, str]  # A cell such as 1,234 that either mark reads, differently.


def judge_decimal_mark(
    columns: list[Values], unused: list[Values], separator: str | None, trained: str | None, notes: Notes
) -> str | None:
    """The mark that the most different values need, if any value has one.

    What `columns` leave in doubt is settled by the `unused` columns and by the mark of the `trained` model's file.
    """
    written = {values for values in columns + unused if values.bare_mark != "." and looks_like_numbers(values)}
    numeric = [values for values in columns + unused if values.bare_mark == "." or values in written]
    if separator == "," and trained != "," and not any(values.cells.str.contains("[,，]").any() for values in written):
        return "." if any(values.cells.head(_CELLS_ASKED).str.contains("[.．]").any() for values in numeric) else None
    used = set(columns)
    for_point, for_comma, doubts = _poll(values for values in numeric if values in used)
    if not (for_point or for_comma):
        for_point, for_comma, _ = _poll(values for values in numeric if values not in used)
        if not doubts:  # Either mark gives the same numbers.
            return None if bool(for_point) == bool(for_comma) else "." if for_point else ","
        if trained and not (for_point or for_comma):
            return _as_trained(doubts, separator, trained, notes)
        if trained:
            is_backed = for_point if trained == "." else for_comma
            return trained if is_backed else _settle(doubts, separator, True, notes)
    if doubts and bool(for_point) == bool(for_comma):
        return _settle(doubts, separator, bool(for_point), notes)
    if for_point >= for_comma:
        return "."
    # Where commas also separate the columns, "1,2" may as well be two answers to one question.
    tell = notes.guess if separator == "," else notes.repair
    tell("Read commas in numbers as decimal marks (12,5 is 12.5). If they are not, use --decimal '.'.")
    return ","


def _poll(columns: Iterable[Values]) -> tuple[int, int, list[_Doubt]]:
    for_point = for_comma = 0
    doubts = []
    for values in columns:
        cells = values.cells if values.stored is None else blank_out(values.cells, values.stored.is_not_null())
        marked = _with_marks(cells)
        if marked.is_empty():
            continue
        point, comma = parse_numbers(marked, "."), parse_numbers(marked, ",")
        for_point += int((point.is_not_null() & comma.is_null()).sum())
        for_comma += int((comma.is_not_null() & point.is_null()).sum())
        if (differs := point != comma).any():
            doubts.append((values, marked.filter(differs)[0]))
    return for_point, for_comma, doubts


def _with_marks(cells: pl.Series) -> pl.Series:
    """Some of the different cells that hold a point or a comma. The start of a long column usually has enough."""
    for part in (cells.head(10 * _CELLS_ASKED), cells):
        marked = part.filter(part.str.contains("[.,．，]"))
        if len(marked) >= _CELLS_ASKED or len(part) == len(cells):
            break
    return marked.unique(maintain_order=True).head(_CELLS_ASKED)


def _as_trained(doubts: list[_Doubt], separator: str | None, trained: str, notes: Notes) -> str:
    """The training file's mark, though in a file separated by commas a bare 1.234 is hardly ever a thousand."""
    mark = "." if separator == "," and all(values.bare_mark == "." for values, _ in doubts) else trained
    values, cell = doubts[0]
    number, other = (parse_numbers(pl.Series([cell]), each)[0] for each in (mark, OTHER_MARK[mark]))
    notes.guess(
        f"Read {quote(cell)} in {quote(values.name)} as {number:.15g}. The training file's decimal mark is "
        f"{trained!r}. For {other:.15g}, use --decimal {OTHER_MARK[mark]!r}."
    )
    return mark


def _settle(doubts: list[_Doubt], separator: str | None, mixed: bool, notes: Notes) -> str:
    """Files separated by commas use decimal points; those separated by semicolons often do not."""
    with_comma = [(values, cell) for values, cell in doubts if "," in plain(pl.Series([cell]))[0]]
    values, cell = (with_comma or doubts)[0]
    point, comma = (parse_numbers(pl.Series([cell]), mark)[0] for mark in ".,")
    if mixed or separator == ";" or (with_comma and separator != ","):
        raise ValueError(
            f"{values.point_at(values.cells == cell)}, which could be {point:.15g} or {comma:.15g}. "
            "Use --decimal '.' for the first or --decimal ',' for the second."
        )
    if with_comma or separator != ",":
        notes.guess(f"Read {quote(cell)} in {quote(values.name)} as {point:.15g}. For {comma:.15g}, use --decimal ','.")
    return "."

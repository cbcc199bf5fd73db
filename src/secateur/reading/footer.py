"""Drops what is written below the data: notes, and rows of totals or other statistics."""

import re
from collections.abc import Callable, Collection

import polars as pl

from .arithmetic import are_subtotals, has_gap, is_like_data, is_statistic, is_sum
from .grid import Grid
from .header import is_word
from .names import loose
from .notes import Notes, count, quote
from .text import trim

_MOST_ROWS = 20
_TOTAL = r"(grand |sub-? ?)?totals?|sum|(zwischen)?summe|gesamt|[合总總小]\s*[计計]|[总總]和|汇总"
_AVERAGE = r"mean|average|avg|median|mittelwert|平均[值数數]?|均值|中位[数數]"
_OTHER = r"n|count|s\.?d|std\.? ?(dev)?|min(imum)?|max(imum)?|[标標][准準]差|最[大小]值"
_LABEL = re.compile(
    rf"(?i)(?:(?P<total>{_TOTAL})|(?P<average>{_AVERAGE})|(?P<other>{_OTHER}))\.?\s*(?:[(（].*[)）])?\s*[:：]?"
)
_HOLDS_TOTAL = rf"(?i)(^|[^a-z])({_TOTAL})($|[^a-z])"  # Excel writes "North Total".
_NOTE = r"(?i)^((data )?sources?|(foot)?notes?|abbreviations|quelle|[备備]?[注註]|说明|.{0,2}[来來]源|制表.?)\s*[:：]"
_NOTE += r"|^[*†‡#©]+ ?\w+ \w|^\(\d+ (rows?|行)"

_Rows = dict[int, list[str]]  # By their place in the grid.


def drop_footer(grid: Grid, names: list[str], categories: Collection[str], notes: Notes) -> None:
    """In the columns known to be `categories`, by their `loose` names, a label is no reason to doubt a row."""
    if len(names) < 2 or len(grid.lines) < 2:
        return
    tail = _tail(grid)
    if _drop_notes(grid, tail, next((at for at, name in enumerate(names) if name), 0), notes):
        tail = _tail(grid)
    if _drop_subtotals(grid, tail, names, categories, notes):
        tail = _tail(grid)
    _drop_statistics(grid, tail, names, categories, notes)


def _tail(grid: Grid) -> _Rows:
    """The last rows, but never the first one."""
    first = len(grid.lines) - min(len(grid.lines) - 1, _MOST_ROWS, 3 + 2000 // len(grid.cells))
    return dict(enumerate(grid.rows(first, len(grid.lines) - first), first))


def _text_columns(grid: Grid) -> list[int]:
    return [at for at, column in enumerate(grid.cells) if column.dtype == pl.String]


def _last_run(tail: _Rows, fits: Callable[[list[str]], bool]) -> _Rows:
    misfit = next((row for row in reversed(tail) if not fits(tail[row])), -1)
    return {row: cells for row, cells in tail.items() if row > misfit}


def _drop_notes(grid: Grid, tail: _Rows, at: int, notes: Notes) -> bool:
    """A note fills only the first column, `at`. So does a row of which nothing is known but its name."""
    for row, cells in _last_run(tail, lambda cells: is_word(cells[at]) and sum(map(bool, cells)) == 1).items():
        above, text = grid.cells[at].head(row), cells[at]
        if not has_gap(grid, row, cells) or (above == text).any():
            continue
        is_set_apart = grid.places is not None and grid.places[row - 1] == row - 1 and grid.places[row] > row
        is_total = (label := _LABEL.fullmatch(text)) and label["total"]
        is_worded = re.search(_NOTE, text) and not above.str.contains(_NOTE).any()
        is_long = len(cells) > 2 and len(text) > 10 and (2 * above.str.len_chars() < len(text)).all()
        if is_set_apart or is_total or is_worded or is_long:
            _drop_from(grid, row, f"which is the note {quote(text)}", notes)
            return True
    return False


def _drop_statistics(grid: Grid, tail: _Rows, names: list[str], categories: Collection[str], notes: Notes) -> None:
    """The first row that proves to be one takes those beneath it along."""
    labels = _last_labels(grid, tail)
    doubt = None
    for row, found in sorted(labels.items()):
        if found is None:
            reason = "which sums up the rows above" if is_sum(grid, row, tail[row]) else None
        else:
            at, label = found
            reason = (
                f"which is labelled {quote(label[0])}" if is_statistic(grid, row, tail[row], label.lastgroup) else None
            )
            if not (reason or loose(_name(names, at)) in categories or is_like_data(grid, row, tail[row])):
                doubt = doubt or _refusal(grid, names, row, at)
        if reason:
            _drop_from(grid, row, reason, notes)
            return
    if doubt:
        raise doubt


def _last_labels(grid: Grid, tail: _Rows) -> dict[int, tuple[int, re.Match[str]] | None]:
    """The last rows that may be statistics, each with its label and that label's column, if it has one."""
    labels: dict[int, tuple[int, re.Match[str]] | None] = {}
    for row, cells in reversed(tail.items()):
        words = {cells[at]: at for at in _text_columns(grid) if is_word(cells[at])}
        if len(words) > 1:
            break
        word, at = words.popitem() if words else ("", 0)
        if label := _LABEL.fullmatch(word):
            # "Total" is also a category, as in total or partial gastrectomy.
            if (trim(grid.cells[at].head(row)).str.to_lowercase() == word.lower()).any():
                break
            labels[row] = at, label
        elif has_gap(grid, row, cells):
            labels[row] = None
        else:  # A full row with no label can be a sum only if it is the last.
            labels = labels or {row: None}
            break
    named = [row for row, found in labels.items() if found]
    is_name = len(named) == 1 and (found := labels[named[0]]) and found[1].lastgroup == "other"
    return dict.fromkeys(labels) if is_name else labels  # Alone, Max is a person and SD a state.


def _drop_subtotals(grid: Grid, tail: _Rows, names: list[str], categories: Collection[str], notes: Notes) -> bool:
    """The last group has one too, so a table that ends with no total is spared the search."""
    texts = _text_columns(grid)
    ends = (at for cells in tail.values() for at in texts if re.search(_HOLDS_TOTAL, cells[at]))
    if (at := next(ends, None)) is None:
        return False
    labelled = grid.cells[at].str.contains(_HOLDS_TOTAL).fill_null(False)
    if labelled.sum() < 2 or (agrees := are_subtotals(grid, labelled)) is None:
        return False
    rows = labelled.arg_true()
    if not agrees.all() and loose(_name(names, at)) not in categories:
        raise _refusal(grid, names, rows.filter(~pl.Series(agrees))[0], at)
    rows = rows.filter(pl.Series(agrees))
    notes.repair(f"Skipped {count(len(rows), 'row')} of totals, first in {grid.unit} {grid.lines[rows[0]]}.")
    grid.drop_data_rows(pl.repeat(False, len(labelled), eager=True).scatter(rows, True))
    return True


def _drop_from(grid: Grid, row: int, reason: str, notes: Notes) -> None:
    place, n_beneath = f"{grid.unit} {grid.lines[row]}", len(grid.lines) - row - 1
    notes.repair(
        f"Skipped {place}, {reason}, and {count(n_beneath, 'row')} beneath it."
        if n_beneath
        else f"Skipped the last row ({place}), {reason}."
    )
    grid.keep_rows(slice(0, row))


def _name(names: list[str], at: int) -> str:
    return (names[at] if at < len(names) else "") or f"column {at + 1}"


def _refusal(grid: Grid, names: list[str], row: int, at: int) -> ValueError:
    return ValueError(
        f"Column {quote(_name(names, at))} has {quote(grid.cells[at][row])} in {grid.unit} {grid.lines[row]}, but "
        "that row's numbers do not follow from the rows above. If it is a summary, delete it. If it is data, name "
        "the column in --categorical."
    )

"""Turning an offer, which knows only places in a list, into a split that knows values."""

import math

from ..arrays import Cells, Ints, Record
from ..jit import step
from ..tree.records import SUBSET
from ..tree.routing import cell
from .lists import Entries, row_of
from .search import run_end


@step
def begin_split(split: Record, column: int, kind: int) -> None:
    split["column"], split["kind"] = column, kind
    split["first_side"] = split["n_sides"] = 0
    split["threshold"] = split["low"] = split["high"] = 0.0
    split["agreement"] = split["credit"] = 1.0


@step
def record_threshold(split: Record, cells: Cells, rows: Entries, entries: Entries, cut: int) -> None:
    low = cell(cells, rows[row_of(entries[cut - 1])], split["column"])
    high = cell(cells, rows[row_of(entries[cut])], split["column"])
    middle = (low + high) / 2
    if math.isinf(middle):  # perhaps only the sum overflowed
        middle = low / 2 + high / 2
    split["low"], split["high"] = low, high
    split["threshold"] = middle if low < middle else high


@step
def record_subset(
    split: Record, cells: Cells, rows: Entries, entries: Entries, branches: Ints, sides: Ints, first_side: int
) -> int:
    """List the level of each run that has a branch. Returns where the list ends in `sides`."""
    start, run, end = 0, 0, first_side
    while start < len(entries):
        if branches[run] >= 0:
            sides[end] = 2 * int(cell(cells, rows[row_of(entries[start])], split["column"])) + branches[run]
            end += 1
        start, run = run_end(entries, start), run + 1
    split["kind"], split["first_side"], split["n_sides"] = SUBSET, first_side, end - first_side
    return end

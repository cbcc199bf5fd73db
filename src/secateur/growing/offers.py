"""What the searches of both kinds of tree do with a column's list."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Record
from ..jit import at, inlined, signed, step, viewing
from .criteria import MASS, SIZE, SLOTS, SQUARES, add, clear
from .lists import MISSING, NEW_VALUE, Entries, row_of, run_end
from .tally import Tally, add_rows
from .workspace import KNOWN, WHOLE


class Site(NamedTuple):
    """The node being grown, and its stretch of the workspace."""

    node: Record
    depth: int
    stake: float
    """Its children's."""
    start: int
    lists: Entries
    rows: Entries
    weights: Floats
    moves: Entries
    spare: Entries


@viewing
def list_of(site: Site, column: int) -> Entries:
    return site.lists[column, site.start : site.start + len(site.rows)]


@inlined
def survey(entries: Entries, offer: Record) -> None:
    """Count a list's known values and runs. A column with a single value is retired for the whole subtree."""
    offer["gain"] = 0.0
    offer["n_known"] = offer["n_runs"] = 0
    if entries[0] & MISSING:
        return
    n_missing = n_starts = np.uint32(0)
    for i in range(len(entries)):
        n_missing = np.uint32(n_missing + (entries[i] & MISSING))
        n_starts = np.uint32(n_starts + (entries[i] & (MISSING | NEW_VALUE) == NEW_VALUE))
    n_known, n_runs = len(entries) - signed(n_missing) // MISSING, signed(n_starts)
    if n_runs == 1:
        entries[0] |= MISSING
    else:
        offer["n_known"], offer["n_runs"] = n_known, n_runs


@step
def leave_out(missing: Entries, tally: Tally, stats: Floats) -> None:
    """Work out the statistics of the rows that have a column, from those that lack it."""
    known = stats[KNOWN, : tally.width]
    clear(known)
    add(known, stats[WHOLE], 1.0)
    add_rows(known, missing, tally, -1.0)


@inlined
def _fill_one_slot(entries: Entries, tally: Tally, buckets: Floats) -> None:
    level, end, total, mass = len(buckets), len(entries), 0.0, 0.0
    for i in range(len(entries) - 1, -1, -1):  # backwards, so that a run ends on its own flag
        entry = entries[at(i)]
        total += tally.amounts[row_of(entry)]
        if not tally.unweighted:
            mass += tally.masses[row_of(entry)]
        if entry & NEW_VALUE:
            level -= 1
            bucket = buckets[at(level)]
            bucket[MASS], bucket[SIZE], bucket[SLOTS] = end - i if tally.unweighted else mass, end - i, total
            end, total, mass = i, 0.0, 0.0


@step
def fill_buckets(entries: Entries, tally: Tally, buckets: Floats) -> None:
    """There is one bucket for each run."""
    if tally.criterion == SQUARES:
        _fill_one_slot(entries, tally, buckets)
        return
    start = level = 0
    while start < len(entries):
        end = run_end(entries, start)
        clear(buckets[level, : tally.width])
        add_rows(buckets[level], entries[start:end], tally, 1.0)
        start, level = end, level + 1

"""Dividing a node's stretch of the workspace between two children that share no row."""

from ..arrays import Floats, Records
from ..jit import at, inlined, signed, step
from .lists import MISSING, ROW_SHIFT, SECOND_SHIFT, Entries, copy_entries, divide, row_of
from .offers import Site
from .tally import Tally


@inlined
def _move_rows(rows: Entries, branches: Entries, moves: Entries, spare: Entries) -> int:
    """Put the rows of branch 0 before those of branch 1, and note each row's move. Returns how many come first."""
    n_second = 0
    for i in range(len(rows)):
        branch, n_first = signed(branches[i]), i - n_second
        moves[i] = (n_first + branch * (n_second - n_first)) << ROW_SHIFT | branch << SECOND_SHIFT
        rows[at(n_first)] = spare[at(n_second)] = rows[i]
        n_second += branch
    copy_entries(spare, rows[len(rows) - n_second :])
    return len(rows) - n_second


@inlined
def _move_weights(weights: Floats, moves: Entries, n_first: int, spare: Floats) -> None:
    for i in range(len(weights)):
        branch = signed(moves[i]) >> SECOND_SHIFT
        spare[at(row_of(moves[i] ^ branch << SECOND_SHIFT) + branch * n_first)] = weights[i]
    for i in range(len(weights)):
        weights[i] = spare[i]


@step
def halve_rows(site: Site, tally: Tally) -> int:
    """Divide the rows by their branches, which are in `tally.slots`. Returns how many take the first."""
    n_first = _move_rows(site.rows, tally.slots, site.moves, site.spare)
    if not tally.unweighted:
        _move_weights(site.weights, site.moves, n_first, tally.amounts)
    return n_first


@step
def halve_lists(lists: Entries, start: int, n_first: int, moves: Entries, offers: Records, spare: Entries) -> None:
    for column in range(len(lists)):
        entries = lists[column, start : start + len(moves)]
        if entries[0] & MISSING:
            entries[n_first] = MISSING
            continue
        if offers[column]["n_runs"] == len(entries):  # two calls, so that each is compiled for its own case
            divide(entries, moves, entries, spare, False)
        else:
            divide(entries, moves, entries, spare, True)
        copy_entries(spare, entries[n_first:])

"""Dividing a node's stretch of the workspace among its children."""

import numpy as np

from ..arrays import Floats, Ints, Records
from ..jit import at, signed, step
from .lists import MISSING, NEW_VALUE, ROW_SHIFT, Entries, copy_entries, divide, divide_distinct, row_of

NOWHERE = np.uint32((1 << 32) - 1)
"""The branch of a row that no single branch takes."""


@step
def mark_by_cut(entries: Entries, cut: int, branches: Entries) -> None:
    for i in range(len(entries)):
        branches[row_of(entries[i])] = i >= cut


@step
def mark_by_run(entries: Entries, branch_of_run: Ints, branches: Entries) -> None:
    run = -1
    for i in range(len(entries)):
        run += entries[i] & NEW_VALUE
        branches[row_of(entries[i])] = branch_of_run[at(run)]


@step
def halve_rows(rows: Entries, weights: Floats, branches: Entries, moves: Entries, spare: Floats) -> int:
    """Put the rows of branch 0 before those of branch 1, and note each row's move. Returns how many come first.

    `branches` is used up.
    """
    n_second = 0
    for i in range(len(rows)):
        branch, row, weight = signed(branches[i]), rows[i], weights[i]
        n_first = i - n_second
        moves[i] = (n_first + branch * (n_second - n_first)) << ROW_SHIFT | branch
        rows[at(n_first)] = branches[at(n_second)] = row
        weights[at(n_first)] = spare[at(n_second)] = weight
        n_second += branch
    n_first = len(rows) - n_second
    for i in range(n_second):
        rows[at(n_first + i)], weights[at(n_first + i)] = branches[i], spare[i]
    return n_first


@step
def halve_lists(lists: Entries, start: int, n_first: int, moves: Entries, offers: Records, spare: Entries) -> None:
    for column in range(len(lists)):
        entries = lists[column, start : start + len(moves)]
        if entries[0] & MISSING:
            entries[n_first] = MISSING
            continue
        if offers[column]["n_runs"] == len(entries):
            divide_distinct(entries, moves, entries, spare)
        else:
            divide(entries, moves, entries, spare)
        copy_entries(spare, entries[n_first:])

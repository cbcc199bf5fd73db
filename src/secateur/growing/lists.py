"""A column's rows in order of value: the format, and dividing such a list among a node's children.

An entry is 4 bytes: the row's number within its node, and two flags. Missing values come last. Columns are sorted
once, at the root, and dividing keeps the order, so the search never looks at a value.
"""

import numpy as np
from numpy.typing import NDArray

from ..jit import inlined, kernel, signed, step

Entries = NDArray[np.uint32]

NEW_VALUE = 1
"""The entry starts a run."""
MISSING = 2
"""On the first entry, this also retires a column that has nothing more to offer."""
ROW_SHIFT = 2


@inlined
def row_of(entry: int) -> int:
    return signed(entry) >> ROW_SHIFT


@inlined
def count_runs(entries: Entries) -> int:
    count = np.uint32(0)
    for i in range(len(entries)):
        count = np.uint32(count + (entries[i] & NEW_VALUE))
    return signed(count)


@inlined
def copy_entries(source: Entries, target: Entries) -> None:
    for i in range(len(target)):
        target[i] = source[i]


@step
def divide_distinct(entries: Entries, moves: Entries, first: Entries, second: Entries) -> None:
    """`divide` for a list with no tie and no missing value, whose flags need no care."""
    n_second = np.uintp(0)
    for i in range(len(entries)):
        move = moves[row_of(entries[i])]
        first[np.uintp(i) - n_second] = second[n_second] = move | NEW_VALUE
        n_second += np.uintp(move & 1)


@step
def divide(entries: Entries, moves: Entries, first: Entries, second: Entries) -> None:
    """Deal a list into two. A row's move is its entry in the child, with the child's number in place of the flags.

    `first` may be `entries` itself. Each entry is written to both and kept by one, which avoids a branch that the
    processor could not predict; so both need room for one entry more than they keep.
    """
    n_second = np.uintp(0)
    first_starts = second_starts = 0  # whether the child's next entry will start a run
    for i in range(len(entries)):
        entry = signed(entries[i])
        move = signed(moves[entry >> ROW_SHIFT])
        child = move & 1
        moved = move - child + (entry & MISSING)
        first_starts |= entry & NEW_VALUE
        second_starts |= entry & NEW_VALUE
        first[np.uintp(i) - n_second] = moved | first_starts
        second[n_second] = moved | second_starts
        first_starts &= child
        second_starts &= child ^ 1
        n_second += np.uintp(child)


@kernel
def select_rows(lists: Entries, n_rows: int, moves: Entries, selected: Entries, spare: Entries) -> None:
    """Copy into `selected` the entries that `moves` gives to the first child: a fold, without sorting again."""
    for column in range(len(lists)):
        divide(lists[column, :n_rows], moves, selected[column], spare)

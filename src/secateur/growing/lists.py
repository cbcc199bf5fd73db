"""A column's rows in order of value: the format, and dividing such a list among a node's children.

An entry is 4 bytes: the row's number within its node, and two flags. Missing values come last. Columns are sorted
once, at the root, and dividing keeps the order, so the search never looks at a value.
"""

import numpy as np
from numpy.typing import NDArray

from ..jit import at, inlined, kernel, signed, step

Entries = NDArray[np.uint32]

NEW_VALUE = 1
"""The entry starts a run."""
MISSING = 2
"""On the first entry, this also retires a column that has nothing more to offer."""
ROW_SHIFT = 2
_ONE = np.uintp(1)
SECOND_SHIFT = 31
"""A row's *move* is its entry in its child, without flags, and with this bit set if that is the second child."""
_ENTRY_BITS = np.uint32((1 << SECOND_SHIFT) - 1)
NOWHERE = np.uint32((1 << 32) - 1)
"""The branch of a row that no single branch takes."""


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
def run_end(entries: Entries, start: int) -> int:
    end = start + 1
    while end < len(entries) and not entries[at(end)] & NEW_VALUE:
        end += 1
    return end


@inlined
def copy_entries(source: Entries, target: Entries) -> None:
    for i in range(len(target)):
        target[i] = source[i]


# The three ways to deal a list into two write each entry to both and keep it in one, which avoids a branch that the
# processor could not predict. So both need room for one entry more than they keep. `first` may be `entries` itself.


@step
def divide(entries: Entries, moves: Entries, first: Entries, second: Entries) -> None:
    n_first = n_second = np.uintp(0)
    first_flags = second_flags = np.uintp(NEW_VALUE)  # a run's flag waits for the child's next entry
    for i in range(len(entries)):
        move, flags = np.uintp(moves[row_of(entries[i])]), np.uintp(entries[i] & (NEW_VALUE | MISSING))
        first_flags |= flags
        second_flags |= flags
        first[n_first], second[n_second] = move | first_flags, move | second_flags
        to_second = move >> np.uintp(SECOND_SHIFT)
        first_flags &= to_second
        second_flags &= to_second ^ _ONE
        n_first += to_second ^ _ONE
        n_second += to_second


@step
def divide_distinct(entries: Entries, moves: Entries, first: Entries, second: Entries) -> None:
    """For a list with no tie and no missing value, in which every entry starts a run."""
    n_first = n_second = np.uintp(0)
    for i in range(len(entries)):
        move = np.uintp(moves[row_of(entries[i])])
        first[n_first] = second[n_second] = move | np.uintp(NEW_VALUE)
        n_first += _ONE - (move >> np.uintp(SECOND_SHIFT))
        n_second += move >> np.uintp(SECOND_SHIFT)


@step
def divide_long_runs(entries: Entries, n_known: int, moves: Entries, first: Entries, second: Entries) -> None:
    """For a list of few runs, where it pays to stop at the end of each and set the flags there."""
    i = n_first = n_second = np.uintp(0)
    while i < np.uintp(len(entries)):
        is_known = bool(i < np.uintp(n_known))
        first_start, second_start, last = n_first, n_second, np.uintp(n_known if is_known else len(entries)) - _ONE
        entry = entries[i]
        while True:
            move = np.uintp(moves[row_of(entry)])
            first[n_first] = second[n_second] = move
            n_first += _ONE - (move >> np.uintp(SECOND_SHIFT))
            n_second += move >> np.uintp(SECOND_SHIFT)
            if i == last:
                break
            entry = entries[i + _ONE]
            if entry & NEW_VALUE:
                break
            i += _ONE
        i += _ONE
        _flag_run(first[first_start:n_first], is_known)
        _flag_run(second[second_start:n_second], is_known)


@inlined
def _flag_run(run: Entries, is_known: bool) -> None:
    if is_known and len(run):
        run[0] |= NEW_VALUE
    for i in range(0 if is_known else len(run)):
        run[i] |= MISSING


@inlined
def take_second(second: Entries, target: Entries) -> None:
    for i in range(len(target)):
        target[i] = second[i] & _ENTRY_BITS


@kernel
def select_rows(lists: Entries, start: int, moves: Entries, selected: Entries, spare: Entries) -> None:
    """Copy into `selected` the entries that `moves` gives to the first child: a fold, without sorting again."""
    for column in range(len(lists)):
        if lists[column, start] & MISSING:
            selected[column, 0] = MISSING
        else:
            divide(lists[column, start : start + len(moves)], moves, selected[column], spare)

"""A column's rows in order of value: the format, and dividing such a list among a node's children.

An entry is 4 bytes: the row's number within its node, and two flags. Missing values come last. Columns are sorted
once, at the root, and dividing keeps the order, so the search never looks at a value.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..jit import at, inlined, kernel, signed
from .packs import PACK, WHOLE_PACK, append, flagged, having, load, look_up

Entries = NDArray[np.uint32]
_Dealt = tuple[int, int, int, int]
"""How many entries each child has, and whether the next that each gets starts a run."""

NEW_VALUE = 1
"""The entry starts a run."""
MISSING = 2
"""On the first entry, this also retires a column that has nothing more to offer."""
ROW_SHIFT = 2
SECOND_SHIFT = 31
"""A row's *move* is its entry in its child, without flags, and with this bit set if that is the second child."""
_TO_SECOND = 1 << SECOND_SHIFT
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


@inlined
def _run_starts(starts: int, others: int, is_waiting: int) -> tuple[int, int]:
    """Which of a child's entries in a pack start a run, and whether a run is then still waiting for its first.

    A start on one of the other child's entries is carried, by the addition, to the next of this child's own.
    """
    starts, carriers = starts | is_waiting, others & WHOLE_PACK >> 1
    reached = (starts & carriers) + carriers | starts
    return reached, (reached & others) >> PACK - 1


@inlined
def _deal_pack(
    pack: Any, live: int, moves: Entries, first: Entries, second: Entries, has_ties: bool, dealt: _Dealt
) -> _Dealt:
    n_first, n_second, first_waits, second_waits = dealt
    moved = look_up(moves, pack, ROW_SHIFT)
    to_second = having(moved, _TO_SECOND)
    to_first = to_second ^ WHOLE_PACK
    first_starts = second_starts = WHOLE_PACK
    if has_ties:
        first_starts, first_waits = _run_starts(having(pack, NEW_VALUE), to_second, first_waits)
        second_starts, second_waits = _run_starts(having(pack, NEW_VALUE), to_first, second_waits)
        moved = flagged(moved, MISSING, having(pack, MISSING))
    n_first = append(first, n_first, flagged(moved, NEW_VALUE, first_starts), to_first & live)
    moved = flagged(moved, _TO_SECOND, WHOLE_PACK)
    n_second = append(second, n_second, flagged(moved, NEW_VALUE, second_starts), to_second & live)
    return n_first, n_second, first_waits, second_waits


@inlined
def divide(entries: Entries, moves: Entries, first: Entries, second: Entries, has_ties: bool) -> None:
    """Deal a list into two, each with room for one entry more than it gets. `first` may be `entries` itself.

    Without `has_ties`, every entry must start a run, and none be missing.
    """
    dealt, n_whole = (0, 0, 1, 1), len(entries) // PACK * PACK
    for start in range(0, n_whole, PACK):
        dealt = _deal_pack(load(entries, start, WHOLE_PACK), WHOLE_PACK, moves, first, second, has_ties, dealt)
    if n_whole < len(entries):
        live = (1 << len(entries) - n_whole) - 1
        _deal_pack(load(entries, n_whole, live), live, moves, first, second, has_ties, dealt)


@kernel
def select_rows(lists: Entries, start: int, moves: Entries, selected: Entries, spare: Entries) -> None:
    """Copy into `selected` the entries that `moves` gives to the first child: a fold, without sorting again."""
    for column in range(len(lists)):
        if lists[column, start] & MISSING:
            selected[column, 0] = MISSING
        else:
            divide(lists[column, start : start + len(moves)], moves, selected[column], spare, True)

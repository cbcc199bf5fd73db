"""Sorting each column, once.

A value's top bits and its row number are packed into one integer, because NumPy sorts integers with vector
instructions, several times faster than it finds an order.
"""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells, Floats
from ..jit import kernel, signed
from ..tree.routing import cell
from ..workers import Workers
from .lists import MISSING, NEW_VALUE, ROW_SHIFT, Entries

Keys = NDArray[np.uint64]

_SIGN = np.uint64(1 << 63)
_ALL_BITS = np.uint64((1 << 64) - 1)
_KEYS_AT_ONCE = 1 << 18


def sort_columns(matrix: Floats, lists: Entries, workers: Workers) -> None:
    """Fill `lists` with each column's entries."""
    n_rows, n_columns = matrix.shape
    cells = Cells.of(matrix)
    # Neighbouring columns of a row-major table share cache lines, so a few are read together.
    width = max(_KEYS_AT_ONCE // n_rows, 1 if cells.row_step == 1 else min(4, n_columns // max(2, workers.count)), 1)

    def sort_from(first: int) -> None:
        block = lists[first : first + width]
        for offset in _sort(cells, n_rows, first, block):
            # Values that differ only in their last bits: their ranks are in the same order, and far apart.
            values = matrix[:, first + offset]
            ranks = np.where(np.isnan(values), np.nan, np.unique(values, return_inverse=True)[1])
            _sort(Cells.of(ranks[:, None]), n_rows, 0, block[offset : offset + 1])

    workers.map(sort_from, list(range(0, n_columns, width)))


def _sort(cells: Cells, n_rows: int, first: int, lists: Entries) -> list[int]:
    """Sort the columns from `first` on into `lists`. Returns the lists that it gave up on."""
    keys = np.empty((len(lists), n_rows), np.uint64)
    dropped = np.zeros(len(lists), np.uint64)
    row_mask = np.uint64((1 << n_rows.bit_length()) - 1)
    _pack(cells, first, row_mask, keys, dropped)
    keys.sort()
    _unpack(cells, first, row_mask, keys, dropped, lists)
    return np.flatnonzero(dropped).tolist()


@kernel
def _pack(cells: Cells, first: int, row_mask: np.uint64, keys: Keys, dropped: Keys) -> None:
    """Make keys that sort as the values do, and note in `dropped` the bits that made way for the row numbers."""
    n_columns, n_rows = keys.shape
    for start in range(0, n_rows, 512):
        for offset in range(n_columns):
            lost = np.uint64(0)
            for row in range(start, min(start + 512, n_rows)):
                value = cell(cells, row, first + offset) + 0.0  # turns -0.0 into 0.0
                bits = np.float64(value).view(np.uint64)
                lost |= bits
                key = bits ^ (np.uint64(np.int64(bits) >> 63) | _SIGN) if value == value else _ALL_BITS
                keys[offset, np.uintp(row)] = key & ~row_mask | np.uint64(row)
            dropped[offset] |= lost & row_mask


@kernel
def _unpack(cells: Cells, first: int, row_mask: np.uint64, keys: Keys, dropped: Keys, lists: Entries) -> None:
    """Turn sorted keys into entries, ordering by value those whose keys tie. Clears `dropped` where it succeeds."""
    n_columns, n_rows = keys.shape
    for offset in range(n_columns):
        column, entries, exact = first + offset, lists[offset], dropped[offset] == 0
        previous, tie_start, moves_left = np.uint64(0), 0, 8 * n_rows
        for i in range(n_rows):
            row, top = signed(keys[offset, i] & row_mask), keys[offset, i] | row_mask
            if top == _ALL_BITS:
                entries[i] = row << ROW_SHIFT | MISSING
            elif exact or top != previous:
                entries[i] = row << ROW_SHIFT | (top != previous)
                previous, tie_start = top, i
            elif moves_left > 0:
                value, at = cell(cells, row, column), i
                while at > tie_start and cell(cells, entries[at - 1] >> ROW_SHIFT, column) > value:
                    entries[at] = entries[at - 1]
                    at -= 1
                repeats = at > tie_start and cell(cells, entries[at - 1] >> ROW_SHIFT, column) == value
                entries[at] = row << ROW_SHIFT | (0 if repeats else NEW_VALUE)
                moves_left -= i - at
        if moves_left > 0:
            dropped[offset] = 0

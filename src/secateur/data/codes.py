"""Numbering the different values in a column of numbers. If they are few, that needs no sorting."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices
from ..jit import at, kernel, signed

_FEW = 1024
_SLOT_BITS = 13
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Coded(NamedTuple):
    distinct: Floats
    """In rising order, without NaN."""
    codes: Indices
    """Each row's place in `distinct`, or one past the end if it is missing."""


def coded(values: Floats) -> Coded:
    if found := coded_if_few(values):
        return found
    distinct, codes = np.unique(values, return_inverse=True)
    return Coded(distinct[~np.isnan(distinct)], codes)


def coded_if_few(values: Floats) -> Coded | None:
    """Gives up as soon as it has met too many values."""
    bits = np.ascontiguousarray(values).view(np.uint64)
    bits.flags.writeable = False
    seen, codes = np.empty(_FEW, np.uint64), np.empty(len(values), np.intp)
    n_seen = _number_as_met(bits, np.full(1 << _SLOT_BITS, -1, np.intp), seen, codes)
    if n_seen < 0:
        return None
    distinct, places = np.unique(seen[:n_seen].view(np.float64), return_inverse=True)  # merges zeros, and NaNs
    return Coded(distinct[~np.isnan(distinct)], places.take(codes))


@kernel
def _number_as_met(bits: NDArray[np.uint64], slots: Indices, seen: NDArray[np.uint64], codes: Indices) -> int:
    """By a hash table. Returns how many values there are, or -1 if `seen` cannot hold them."""
    n_seen = 0
    for row in range(len(bits)):
        value = bits[row]
        slot = signed((value ^ value >> np.uint64(32)) * _SPREAD >> np.uint64(64 - _SLOT_BITS))
        while slots[at(slot)] >= 0 and seen[at(slots[at(slot)])] != value:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[at(slot)] < 0:
            if n_seen == len(seen):
                return -1
            slots[slot], seen[n_seen] = n_seen, value
            n_seen += 1
        codes[row] = slots[at(slot)]
    return n_seen

"""The best way to part the levels of a category in two.

Each search works on buckets, one for each level present. It returns the best gain, having written each bucket's
branch to the notes, or 0 if no split gains more than `bar`.
"""

import math
from typing import NamedTuple

from ...arrays import TIE, Floats, Ints
from ...jit import step
from ..criteria import MASS, SIZE, SLOTS, add, clear, purity_of_sides

MAX_EXHAUSTIVE_LEVELS = 12
_CLASSES_TO_ORDER_BY = 8
_MAX_SWEEPS = 10


class Parting(NamedTuple):
    """One category at one node."""

    criterion: int
    tolerance: float
    min_leaf: float
    purity: float
    known: Floats
    buckets: Floats
    side: Floats
    """The statistics of branch 0 in the split being tried."""


@step
def _gain(parting: Parting) -> float:
    side, known = parting.side, parting.known
    if min(side[SIZE], known[SIZE] - side[SIZE]) < parting.min_leaf:
        return 0.0
    return purity_of_sides(parting.criterion, side, known) - parting.purity


@step
def one_against_the_rest(parting: Parting, bar: float, branches: Ints) -> float:
    best, chosen = 0.0, -1
    for level in range(len(branches)):
        clear(parting.side)
        add(parting.side, parting.buckets[level], 1.0)
        gain = _gain(parting)
        if gain > bar:
            best, chosen, bar = gain, level, gain + parting.tolerance
    if chosen >= 0:
        for level in range(len(branches)):
            branches[level] = level != chosen
    return best


@step
def every_subset(parting: Parting, bar: float, branches: Ints) -> float:
    """Tries the subsets in Gray-code order, in which each differs from the last by one level."""
    clear(parting.side)
    best, chosen = 0.0, 0
    for count in range(1, 1 << (len(branches) - 1)):
        level = 0
        while not count >> level & 1:
            level += 1
        subset = count ^ (count >> 1)
        add(parting.side, parting.buckets[level], 1.0 if subset >> level & 1 else -1.0)
        gain = _gain(parting)
        if gain > bar:
            best, chosen, bar = gain, subset, gain + parting.tolerance
    if chosen:
        for level in range(len(branches)):
            branches[level] = (chosen >> level ^ chosen) & 1
    return best


@step
def _range_of(position: float, n_ranges: int) -> int:
    """Weights so small that they round to 0 give NaN, which must not become an index."""
    return int(position) if 0 < position < n_ranges else 0


@step
def _sort_roughly(keys: Floats, low: float, high: float, order: Ints, counts: Ints) -> None:
    """A counting sort into as many equal ranges as there are levels. It leaves the exact sort few surprises."""
    scale = (len(order) - 1) / (high - low) if high > low else 0.0
    for place in range(len(order)):
        counts[place] = 0
    for level in range(len(order)):
        counts[_range_of((keys[level] - low) * scale, len(order))] += 1
    start = 0
    for place in range(len(order)):
        counts[place], start = start, start + counts[place]
    for level in range(len(order)):
        place = _range_of((keys[level] - low) * scale, len(order))
        order[counts[place]] = level
        counts[place] += 1


@step
def _sort_levels(keys: Floats, tolerance: float, order: Ints) -> None:
    """A Shell sort by key, in which levels with equal keys keep their order."""
    gap = 1
    while gap < len(order) // 3:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, len(order)):
            level, place = order[i], i
            while place >= gap:
                other = order[place - gap]
                lead = keys[other] - keys[level]
                if lead < -tolerance or (lead <= tolerance and other < level):
                    break
                order[place] = other
                place -= gap
            order[place] = level
        gap //= 3


@step
def best_cut(parting: Parting, order: Ints, bar: float, branches: Ints) -> float:
    """Tries the cuts of the buckets in this order."""
    clear(parting.side)
    best, chosen = 0.0, 0
    for cut in range(1, len(order)):
        add(parting.side, parting.buckets[order[cut - 1]], 1.0)
        gain = _gain(parting)
        if gain > bar:
            best, chosen, bar = gain, cut, gain + parting.tolerance
    if chosen:
        for place in range(len(order)):
            branches[order[place]] = place >= chosen
    return best


@step
def in_order_of_mean(
    parting: Parting, slot: int, bar: float, branches: Ints, keys: Floats, order: Ints, counts: Ints
) -> float:
    """Tries the cuts of the levels sorted by one slot's mean. For regression or two classes, the best is one."""
    low, high = math.inf, -math.inf
    for level in range(len(order)):
        keys[level] = parting.buckets[level, slot] / parting.buckets[level, MASS]
        low, high = min(low, keys[level]), max(high, keys[level])
    _sort_roughly(keys, low, high, order, counts)
    _sort_levels(keys, TIE * max(-low, high), order)
    return best_cut(parting, order, bar, branches)


@step
def is_leading_class(known: Floats, slot: int) -> bool:
    """Whether to start a search from this class: with many classes, only the heaviest few are worth the time."""
    heavier = 0
    for other in range(SLOTS, len(known)):
        lead = (known[other] - known[slot]) / known[MASS]
        heavier += lead > TIE or (lead >= -TIE and other < slot)
    return heavier < _CLASSES_TO_ORDER_BY


@step
def move_single_levels(parting: Parting, best: float, branches: Ints) -> float:
    """Improve a split by moving one level at a time to the other side, for as long as that helps."""
    clear(parting.side)
    n_first = 0
    for level in range(len(branches)):
        add(parting.side, parting.buckets[level], 1.0 - branches[level])
        n_first += 1 - branches[level]
    for _ in range(_MAX_SWEEPS):
        before = best
        for level in range(len(branches)):
            sign = 2 * branches[level] - 1
            add(parting.side, parting.buckets[level], float(sign))
            gain = _gain(parting)
            if gain > best + parting.tolerance and 0 < n_first + sign < len(branches):
                best = gain
                branches[level] = 1 - branches[level]
                n_first += sign
            else:
                add(parting.side, parting.buckets[level], -float(sign))
        if best == before:
            break
    return best

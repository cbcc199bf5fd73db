"""The best cut of a sorted list.

Both scans take the list a block at a time. From a block's sums they bound the gain of every cut inside it, and look
at single rows only if that bound beats the best so far. Most blocks are skipped, and the result is exact.

The bound rests on the *drift* of a slot: how far the low side's sum is from its fair share of the whole. For squared
error and Gini, gain = sum of drift^2 x (1 / low mass + 1 / high mass).

A scan tries the cuts that leave from `first` to `last` entries on the low side. It returns the best gain, its cut and
the mass on its low side; or zeros if none gains more than `bar`. A later cut must beat an earlier one by the tolerance.
"""

import math

from ..arrays import Floats
from ..jit import at, inlined, step
from .criteria import ENTROPY, MASS, SLOTS, SQUARES, add, clear, purity, purity_of_terms, term, x_log2_x
from .lists import NEW_VALUE, Entries, count_runs, row_of
from .tally import Tally
from .workspace import WORKING

BLOCK = 32


@inlined
def has_cut(entries: Entries, start: int) -> bool:
    return count_runs(entries[start + 1 : start + BLOCK + 1]) > 0


@inlined
def block_sum(entries: Entries, start: int, values: Floats) -> float:
    total = 0.0
    for i in range(0, BLOCK, 4):  # four at a time, so that each addition need not wait for the last
        a, b = values[row_of(entries[at(start + i)])], values[row_of(entries[at(start + i + 1)])]
        c, d = values[row_of(entries[at(start + i + 2)])], values[row_of(entries[at(start + i + 3)])]
        total += (a + b) + (c + d)
    return total


@inlined
def block_sums(entries: Entries, start: int, values: Floats) -> tuple[float, float]:
    """The sum of a block's values, and of their magnitudes."""
    total = magnitude = 0.0
    for i in range(start, min(start + BLOCK, len(entries)), 4):  # unrolled in full, this would run out of registers
        a, b = values[row_of(entries[at(i)])], values[row_of(entries[at(i + 1)])]
        c, d = values[row_of(entries[at(i + 2)])], values[row_of(entries[at(i + 3)])]
        total += (a + b) + (c + d)
        magnitude += (abs(a) + abs(b)) + (abs(c) + abs(d))
    return total, magnitude


@step
def _two_class_purity(low_first: float, low_mass: float, known: Floats) -> float:
    """Under entropy, of both sides of a cut."""
    high_first, high_mass = known[SLOTS] - low_first, known[MASS] - low_mass
    low = x_log2_x(low_first) + x_log2_x(low_mass - low_first) - x_log2_x(low_mass)
    return low + x_log2_x(high_first) + x_log2_x(high_mass - high_first) - x_log2_x(high_mass)


@inlined
def _block_summary(entries: Entries, start: int, tally: Tally, mean: float) -> tuple[float, float, float]:
    """A block's sum, its mass, and the length of the range that the drift can cover within it."""
    mass = float(BLOCK) if tally.unweighted else block_sum(entries, start, tally.masses)
    if tally.criterion == SQUARES and not (tally.unweighted and tally.imbalance < 1):
        total, magnitude = block_sums(entries, start, tally.amounts)
        return total, mass, magnitude + abs(mean) * mass
    total = block_sum(entries, start, tally.amounts)  # amounts of two values: their magnitude follows from their sum
    if tally.criterion == ENTROPY:
        return total, mass, total * (1 - mean) + (mass - total) * mean
    return total, mass, mass * (1 - tally.imbalance**2) / math.sqrt(2) + tally.imbalance * total + abs(mean) * mass


@step
def scan_one_slot(
    entries: Entries, first: int, last: int, tally: Tally, known: Floats, bar: float
) -> tuple[float, int, float]:
    """For squared error, and for two classes.

    Their entropy gains at most what squared error does, over p (1 - p) ln 2, so logarithms are taken only where that
    clears the bar. The gain is convex, so in a block it is greatest at a corner: neither class, either one, or both.
    """
    whole_mass, by_entropy = known[MASS], tally.criterion == ENTROPY
    mean = known[SLOTS] / whole_mass
    scale = (mean * (1 - mean) * math.log(2) if by_entropy else 1.0) / whole_mass
    unsplit = purity(ENTROPY, known) if by_entropy else 0.0
    best, best_cut, best_mass = 0.0, 0, 0.0
    low_sum = low_mass = 0.0
    for start in range(0, last, BLOCK):
        if start > 0 and start + BLOCK < last:
            total, mass, reach = _block_summary(entries, start, tally, mean)
            drift, end_mass = abs(low_sum + total / 2 - mean * (low_mass + mass / 2)) + reach / 2, low_mass + mass
            span = min(low_mass * (whole_mass - low_mass), end_mass * (whole_mass - end_mass))
            skip = drift * drift < bar * scale * span or not has_cut(entries, start)
            if by_entropy and not skip:
                skip = True
                for corner in range(4):
                    more_first, more_second = total * (corner & 1), (mass - total) * (corner >> 1)
                    corner_mass = low_mass + more_first + more_second
                    skip &= _two_class_purity(low_sum + more_first, corner_mass, known) - unsplit < bar
            if skip:
                low_sum += total
                low_mass = end_mass
                continue
        scaled_bar = bar * scale
        for i in range(start, min(start + BLOCK, last)):
            row = row_of(entries[at(i)])
            low_sum += tally.amounts[row]
            low_mass += 1.0 if tally.unweighted else tally.masses[row]
            drift, span = low_sum - mean * low_mass, low_mass * (whole_mass - low_mass)
            if drift * drift > scaled_bar * span and entries[i + 1] & NEW_VALUE and i + 1 >= first and span > 0:
                gain = drift * drift / span * whole_mass
                if by_entropy:
                    gain = _two_class_purity(low_sum, low_mass, known) - unsplit
                if gain > bar:
                    best, best_cut, best_mass, bar = gain, i + 1, low_mass, gain + tally.tolerance
                    scaled_bar = bar * scale
    return best, best_cut, best_mass


@inlined
def _count_block(entries: Entries, start: int, tally: Tally, stats: Floats, block: Floats) -> None:
    """Sum a block's classes. Four rows go to four vectors, so that none waits for the sum before it."""
    for i in range(start, start + BLOCK, 4):
        for lane in range(4):
            row = row_of(entries[at(i + lane)])
            stats[WORKING + 2 + lane, tally.slots[row]] += 1.0 if tally.unweighted else tally.masses[row]
    mass = 0.0
    for slot in range(SLOTS, len(block)):
        total = 0.0
        for lane in range(4):
            total += stats[WORKING + 2 + lane, slot]
            stats[WORKING + 2 + lane, slot] = 0.0
        block[slot] = total
        mass += total
    block[MASS] = mass


@inlined
def _gain_bound(criterion: int, low: Floats, block: Floats, known: Floats) -> float:
    """No cut inside the block gains more than this."""
    low_mass, high_mass = low[MASS], known[MASS] - low[MASS] - block[MASS]
    if high_mass <= 0:
        return math.inf
    bound, per_mass = 0.0, 1 / known[MASS]
    for slot in range(SLOTS, len(known)):
        share = known[slot] * per_mass
        drift = low[slot] - share * low_mass
        drift = max(drift + (1 - share) * block[slot], share * (block[MASS] - block[slot]) - drift)
        if criterion != ENTROPY:
            bound += drift * drift
        elif share > 0:
            # With e the fair share and x what a side holds, x ln(x / e) - x + e <= (x - e)^2 / (e + min(x, e)).
            on_low = max(2 * share * low_mass - drift, share * low_mass)
            on_high = max(2 * share * high_mass - drift, share * high_mass)
            bound += drift * drift * (on_low + on_high) / (on_low * on_high)
    return bound / math.log(2) if criterion == ENTROPY else bound * (1 / low_mass + 1 / high_mass)


@step
def scan_classes(
    entries: Entries, first: int, last: int, tally: Tally, known: Floats, bar: float, stats: Floats
) -> tuple[float, int, float]:
    """For any number of classes."""
    criterion, whole = tally.criterion, purity(tally.criterion, known)
    low, block = stats[WORKING, : len(known)], stats[WORKING + 1, : len(known)]
    clear(low)
    best, best_cut, best_mass = 0.0, 0, 0.0
    for start in range(0, last, BLOCK):
        if start > 0 and start + BLOCK < last:
            _count_block(entries, start, tally, stats, block)
            if _gain_bound(criterion, low, block, known) < bar or not has_cut(entries, start):
                add(low, block, 1.0)
                continue
        low_mass, low_terms, high_terms = low[MASS], 0.0, 0.0
        for slot in range(SLOTS, len(known)):  # afresh for each block, so that rounding does not build up
            low_terms += term(criterion, low[slot])
            high_terms += term(criterion, known[slot] - low[slot])
        for i in range(start, min(start + BLOCK, last)):
            row = row_of(entries[at(i)])
            slot, mass = tally.slots[row], tally.masses[row]
            before, after = low[slot], low[slot] + mass
            low[slot] = after
            low_mass += mass
            low_terms += term(criterion, after) - term(criterion, before)
            high_terms += term(criterion, known[slot] - after) - term(criterion, known[slot] - before)
            if entries[at(i + 1)] & NEW_VALUE:
                high_mass = known[MASS] - low_mass
                sides = purity_of_terms(criterion, low_terms, low_mass)
                gain = sides + purity_of_terms(criterion, high_terms, high_mass) - whole
                if gain > bar and i + 1 >= first and high_mass > 0:
                    best, best_cut, best_mass, bar = gain, i + 1, low_mass, gain + tally.tolerance
        low[MASS] = low_mass
    return best, best_cut, best_mass

"""The best cut of a sorted list.

Both scans take the list a block at a time. From a block's sums they bound the gain of every cut inside it, and look
at single rows only if that bound beats the best so far. Most blocks are skipped, and the result is exact.

The bound rests on the *drift* of a slot: how far the low side's sum is from its fair share of the whole. For squared
error and Gini, gain = sum of drift^2 x (1 / low mass + 1 / high mass).

A scan tries the cuts that leave from `first` to `last` entries on the low side. It returns the best gain and its
cut, or a cut of 0 if none gains more than `bar`. A later cut must beat an earlier one by the tolerance.
"""

import math

from ..arrays import Floats
from ..jit import at, inlined, step
from .criteria import ENTROPY, MASS, SLOTS, add, clear, purity, purity_of_terms, term
from .lists import NEW_VALUE, Entries, count_runs, row_of
from .tally import Tally
from .workspace import WORKING

BLOCK = 32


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
def scan_one_slot(
    entries: Entries, first: int, last: int, tally: Tally, known: Floats, bar: float
) -> tuple[float, int]:
    whole_mass = known[MASS]
    mean = known[SLOTS] / whole_mass
    best, best_cut = 0.0, 0
    low_sum = low_mass = 0.0
    scaled_bar = bar / whole_mass
    for start in range(0, last, BLOCK):
        if start > 0 and start + BLOCK < last:
            if tally.unweighted and tally.imbalance < 1:
                total, mass = block_sum(entries, start, tally.amounts), float(BLOCK)
                magnitude = BLOCK * (1 - tally.imbalance**2) / math.sqrt(2) + tally.imbalance * total
            else:
                total, magnitude = block_sums(entries, start, tally.amounts)
                mass = float(BLOCK) if tally.unweighted else block_sum(entries, start, tally.masses)
            drift = abs(low_sum + total / 2 - mean * (low_mass + mass / 2)) + (magnitude + abs(mean) * mass) / 2
            end_mass = low_mass + mass
            span = min(low_mass * (whole_mass - low_mass), end_mass * (whole_mass - end_mass))
            if drift * drift < scaled_bar * span or not count_runs(entries[start + 1 : start + BLOCK + 1]):
                low_sum += total
                low_mass = end_mass
                continue
        for i in range(start, min(start + BLOCK, last)):
            row = row_of(entries[at(i)])
            low_sum += tally.amounts[row]
            low_mass += 1.0 if tally.unweighted else tally.masses[row]
            drift, span = low_sum - mean * low_mass, low_mass * (whole_mass - low_mass)
            if drift * drift > scaled_bar * span and entries[i + 1] & NEW_VALUE and i + 1 >= first and span > 0:
                best, best_cut = drift * drift / span * whole_mass, i + 1
                scaled_bar = (best + tally.tolerance) / whole_mass
    return best, best_cut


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
    """Also returns the mass on the low side of the cut."""
    criterion, whole = tally.criterion, purity(tally.criterion, known)
    low, block = stats[WORKING, : len(known)], stats[WORKING + 1, : len(known)]
    clear(low)
    best, best_cut, best_mass = 0.0, 0, 0.0
    for start in range(0, last, BLOCK):
        if start > 0 and start + BLOCK < last:
            _count_block(entries, start, tally, stats, block)
            if _gain_bound(criterion, low, block, known) < bar:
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

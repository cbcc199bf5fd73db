"""Asking every column for its best split, and choosing among the offers."""

from ..arrays import Floats, Ints, Record
from ..jit import at, inlined, step
from .criteria import SLOTS, SQUARES, add, clear, purity
from .lists import MISSING, NEW_VALUE, Entries, count_runs
from .rules import ONE_VS_REST, Rules
from .subsets import (
    MAX_EXHAUSTIVE_LEVELS,
    Parting,
    every_subset,
    in_order_of_mean,
    is_leading_class,
    move_single_levels,
    one_against_the_rest,
)
from .tally import Tally, add_rows
from .thresholds import scan_classes, scan_one_slot
from .workspace import CHOSEN, KNOWN, ORDER, TRIED, WHOLE, WORKING, Scratch


@inlined
def _survey(entries: Entries, offer: Record) -> None:
    """Count a list's known values and runs. A column with a single value is retired for the whole subtree."""
    offer["gain"] = 0.0
    offer["n_known"] = offer["n_runs"] = 0
    if entries[0] & MISSING:
        return
    n_known = len(entries)
    while entries[at(n_known - 1)] & MISSING:
        n_known -= 1
    n_runs = count_runs(entries[:n_known])
    if n_runs == 1:
        entries[0] |= MISSING
    else:
        offer["n_known"], offer["n_runs"] = n_known, n_runs


@inlined
def run_end(entries: Entries, start: int) -> int:
    end = start + 1
    while end < len(entries) and not entries[at(end)] & NEW_VALUE:
        end += 1
    return end


@step
def _fill_buckets(entries: Entries, tally: Tally, width: int, buckets: Floats) -> None:
    start = level = 0
    while start < len(entries):
        end = run_end(entries, start)
        clear(buckets[level, :width])
        add_rows(buckets[level], entries[start:end], tally, 1.0)
        start, level = end, level + 1


@step
def _part_levels(
    parting: Parting, n_levels: int, many_classes: bool, rules: Rules, bar: float, scratch: Scratch
) -> float:
    chosen, tried = scratch.level_notes[CHOSEN, :n_levels], scratch.level_notes[TRIED, :n_levels]
    order = scratch.level_notes[ORDER, :n_levels]
    if rules.category_split == ONE_VS_REST:
        return one_against_the_rest(parting, bar, chosen)
    if not many_classes:
        return in_order_of_mean(parting, SLOTS, bar, chosen, scratch.keys, order)
    if n_levels <= MAX_EXHAUSTIVE_LEVELS:
        return every_subset(parting, bar, chosen)
    best = 0.0
    for slot in range(SLOTS, len(parting.known)):
        if is_leading_class(parting.known, slot):
            best = max(best, in_order_of_mean(parting, slot, best + parting.tolerance, tried, scratch.keys, order))
    if best > 0:
        best = move_single_levels(parting, best, tried)
    if best <= bar:
        return 0.0
    for level in range(n_levels):
        chosen[level] = tried[level]
    return best


@step
def best_column(
    lists: Entries,
    start: int,
    size: int,
    n_levels: Ints,
    rules: Rules,
    tally: Tally,
    width: int,
    scratch: Scratch,
) -> int:
    """Fill in every column's offer, and return the column of the best, or -1. The first column wins a tie."""
    whole, known = scratch.stats[WHOLE, :width], scratch.stats[KNOWN, :width]
    best, bar = -1, tally.tolerance
    for column in range(len(lists)):
        entries, offer = lists[column, start : start + size], scratch.offers[column]
        _survey(entries, offer)
        n_known = offer["n_known"]
        if n_known < 2 * rules.min_leaf:
            continue
        stats = whole
        if n_known < size:
            stats = known
            clear(known)
            add(known, whole, 1.0)
            add_rows(known, entries[n_known:], tally, -1.0)
        first, last = int(rules.min_leaf), n_known - int(rules.min_leaf)
        if n_levels[column]:
            _fill_buckets(entries[:n_known], tally, width, scratch.buckets)
            side, unsplit = scratch.stats[WORKING, :width], purity(tally.criterion, stats)
            parting = Parting(tally.criterion, tally.tolerance, rules.min_leaf, unsplit, stats, scratch.buckets, side)
            offer["gain"] = _part_levels(parting, offer["n_runs"], len(scratch.class_slots) > 2, rules, bar, scratch)
        elif tally.criterion == SQUARES:
            offer["gain"], offer["cut"] = scan_one_slot(entries, first, last, tally, stats, bar)
        else:
            offer["gain"], offer["cut"] = scan_classes(entries, first, last, tally, stats, bar, scratch.stats)
        if offer["gain"] > 0:
            best, bar = column, offer["gain"] + tally.tolerance
    return best

"""Asking every column for its best split in two, and choosing among the offers."""

from ...arrays import Ints
from ...jit import step
from ..criteria import SLOTS, purity
from ..offers import Site, fill_buckets, leave_out, list_of, survey
from ..tally import Tally
from ..thresholds import scan_classes, scan_one_slot
from ..workspace import CHOSEN, COUNTS, KNOWN, ORDER, TRIED, WHOLE, WORKING, Scratch
from .subsets import (
    MAX_EXHAUSTIVE_LEVELS,
    Parting,
    every_subset,
    in_order_of_mean,
    is_leading_class,
    move_single_levels,
    one_against_the_rest,
)


@step
def part_levels(parting: Parting, n_levels: int, one_vs_rest: bool, bar: float, scratch: Scratch) -> float:
    chosen, tried = scratch.level_notes[CHOSEN, :n_levels], scratch.level_notes[TRIED, :n_levels]
    order, counts = scratch.level_notes[ORDER, :n_levels], scratch.level_notes[COUNTS, :n_levels]
    if one_vs_rest:
        return one_against_the_rest(parting, bar, chosen)
    if len(scratch.class_slots) <= 2:
        return in_order_of_mean(parting, SLOTS, bar, chosen, scratch.keys, order, counts)
    if n_levels <= MAX_EXHAUSTIVE_LEVELS:
        return every_subset(parting, bar, chosen)
    best = 0.0
    n_slots = len(parting.known) - SLOTS
    for slot in range(SLOTS, SLOTS + (n_slots if n_slots > 2 else 1)):  # the second of two has the same order, reversed
        if is_leading_class(parting.known, slot):
            best = max(
                best, in_order_of_mean(parting, slot, best + parting.tolerance, tried, scratch.keys, order, counts)
            )
    if best > 0:
        best = move_single_levels(parting, best, tried)
    if best <= bar:
        return 0.0
    for level in range(n_levels):
        chosen[level] = tried[level]
    return best


@step
def choose_binary(
    site: Site, n_levels: Ints, min_leaf: float, one_vs_rest: bool, tally: Tally, scratch: Scratch
) -> int:
    """Fill in every column's offer, and return the column of the best, or -1. The first column wins a tie."""
    best, bar = -1, tally.tolerance
    for column in range(len(site.lists)):
        entries, offer = list_of(site, column), scratch.offers[column]
        survey(entries, offer)
        n_known = offer["n_known"]
        if n_known < 2 * min_leaf or bar > site.node["impurity"]:  # or no split could gain more
            continue
        if n_known < len(entries):
            leave_out(entries[n_known:], tally, scratch.stats)
        known = scratch.stats[KNOWN if n_known < len(entries) else WHOLE, : tally.width]
        first, last = int(min_leaf), n_known - int(min_leaf)
        if n_levels[column]:
            fill_buckets(entries[:n_known], tally, scratch.buckets[: offer["n_runs"]])
            side, unsplit = scratch.stats[WORKING, : tally.width], purity(tally.criterion, known)
            parting = Parting(tally.criterion, tally.tolerance, min_leaf, unsplit, known, scratch.buckets, side)
            offer["gain"] = part_levels(parting, offer["n_runs"], one_vs_rest, bar, scratch)
        elif tally.width <= SLOTS + 2:
            offer["gain"], offer["cut"], _ = scan_one_slot(entries, first, last, tally, known, bar)
        else:
            offer["gain"], offer["cut"], _ = scan_classes(entries, first, last, tally, known, bar, scratch.stats)
        if offer["gain"] > 0:
            best, bar = column, offer["gain"] + tally.tolerance
    return best

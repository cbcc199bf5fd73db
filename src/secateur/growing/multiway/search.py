"""Each column's offer, and the choice among them: by gain in ID3, and by gain ratio in C4.5.

An offer's gain is in bits times the node's weight. C4.5's constants and tolerances are those of its release 8.
"""

import math

from ...arrays import Floats, Ints, Record, Records
from ...jit import step
from ..criteria import ENTROPY, MASS, SLOTS, purity, x_log2_x
from ..lists import Entries, count_runs, row_of
from ..offers import Site, fill_buckets, leave_out, list_of, survey
from ..rules import Limits, Multiway
from ..tally import Tally
from ..thresholds import scan_classes, scan_one_slot
from ..workspace import KNOWN, WHOLE, Scratch

C45_TIE = 1e-6
BELOW_AVERAGE = 1e-3
"""How far under the average gain C4.5's winner may be."""
_SIDE_SHARE, _MOST_FOR_A_SIDE = 0.1, 25.0


@step
def _offer_levels(buckets: Floats, known: Floats, min_branch: float, offer: Record) -> float:
    """Returns the sum of x log x over the branches' weights."""
    gain, terms, n_large = -purity(ENTROPY, known), 0.0, 0
    for run in range(offer["n_runs"]):
        gain += purity(ENTROPY, buckets[run, : len(known)])
        terms += x_log2_x(buckets[run, MASS])
        n_large += buckets[run, MASS] > min_branch
    offer["gain"], offer["stands"] = gain, n_large >= 2
    return terms


@step
def _entries_weighing(entries: Entries, masses: Floats, least: float, start: int, direction: int) -> int:
    """How many entries from one end it takes to weigh more than this."""
    taken, mass = 1, masses[row_of(entries[start])]
    while mass <= least and taken < len(entries):
        mass += masses[row_of(entries[start + direction * taken])]
        taken += 1
    return taken


@step
def min_cut_side(limits: Limits, rules: Multiway, known_weight: float, n_classes: int) -> float:
    """The weight that each side of a cut needs."""
    if not rules.by_ratio:
        return rules.min_cut_side
    side = _SIDE_SHARE * known_weight / n_classes
    return limits.min_leaf if side < limits.min_leaf + rules.slack else min(side, _MOST_FOR_A_SIDE)


@step
def _best_ratio(offers: Records, in_average: Records, weight: float) -> int:
    total, count = 0.0, 0
    for column in range(len(offers)):
        if offers[column]["stands"] and in_average[column]:
            total += offers[column]["gain"]
            count += 1
    best, bar = -1, C45_TIE
    for column in range(len(offers) if count else 0):
        offer = offers[column]
        is_candidate = offer["stands"] and offer["gain"] >= total / count - BELOW_AVERAGE * weight
        if is_candidate and offer["split_info"] > C45_TIE and offer["gain"] / offer["split_info"] > bar:
            best, bar = column, offer["gain"] / offer["split_info"] + C45_TIE
    return best


@step
def choose_multiway(site: Site, n_levels: Ints, limits: Limits, rules: Multiway, tally: Tally, scratch: Scratch) -> int:
    """Fill in every column's offer, and return the column of the best, or -1. The first column wins a tie."""
    weight = scratch.stats[WHOLE, MASS]
    best, bar = -1, tally.tolerance
    for column in range(len(site.lists)):
        entries, offer = list_of(site, column), scratch.offers[column]
        survey(entries, offer)
        offer["stands"], offer["penalty"], n_known = False, 0.0, offer["n_known"]
        if not n_known:
            continue
        leave_out(entries[n_known:], tally, scratch.stats)
        entries, known = entries[:n_known], scratch.stats[KNOWN, : tally.width]
        if n_levels[column]:
            fill_buckets(entries, tally, scratch.buckets[: offer["n_runs"]])
            terms = _offer_levels(scratch.buckets, known, limits.min_leaf - rules.slack, offer)
        else:
            least = min_cut_side(limits, rules, known[MASS], len(scratch.class_slots)) - rules.slack
            first = _entries_weighing(entries, tally.masses, least, 0, 1)
            last = n_known - _entries_weighing(entries, tally.masses, least, n_known - 1, -1)
            if first > last:
                continue
            if rules.mdl_correction:
                offer["penalty"] = math.log(max(count_runs(entries[first : last + 1]), 1)) / math.log(2)
            needed = max(offer["penalty"], tally.tolerance) if rules.by_ratio else bar
            if tally.width == SLOTS + 2:
                gain, offer["cut"], low_mass = scan_one_slot(entries, first, last, tally, known, needed)
            else:
                gain, offer["cut"], low_mass = scan_classes(entries, first, last, tally, known, needed, scratch.stats)
            offer["gain"] = gain - offer["penalty"]
            offer["stands"] = offer["gain"] > tally.tolerance
            terms = x_log2_x(low_mass) + x_log2_x(known[MASS] - low_mass)
        offer["split_info"] = x_log2_x(weight) - terms - x_log2_x(weight - known[MASS])
        if offer["stands"] and offer["gain"] > bar:
            best, bar = column, offer["gain"] + tally.tolerance
    return _best_ratio(scratch.offers, rules.in_average, weight) if rules.by_ratio else best

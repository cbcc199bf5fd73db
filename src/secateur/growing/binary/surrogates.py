"""The splits that best imitate a node's test, for the rows that it cannot place.

A row's *lean* is its weight if the test sends it down branch 0, minus its weight for branch 1, and 0 if it is not
placed. So agreement, the weight of rows that both splits send the same way, comes from sums of leans.
"""

from typing import NamedTuple

from ...arrays import TIE, Floats, Ints, Record, Records
from ...jit import at, inlined, signed, step, summing
from ...tree.records import HIGH_FIRST
from ..lists import NEW_VALUE, Entries, row_of
from ..thresholds import BLOCK, block_sum, block_sums, has_cut

_MIN_SIDE = 2
"""A surrogate must send at least this many placed rows each way."""


class Sides(NamedTuple):
    """How a node's test divides its rows."""

    branches: Entries
    leans: Floats
    unweighted: bool
    net: float
    """The sum of the leans."""
    gross: float
    """The sum of their magnitudes."""
    # What it takes to settle a tie.
    target: Floats
    rows: Entries
    masses: Floats
    last_resort: int


@summing
def lean_rows(weights: Floats, branches: Entries, leans: Floats) -> tuple[float, float]:
    """Fill in the leans, and return their net and gross."""
    net = gross = 0.0
    for i in range(len(weights)):
        weight = weights[i]
        leans[i] = lean = weight if branches[i] == 0 else -weight if branches[i] == 1 else 0.0
        net += lean
        gross += abs(lean)
    return net, gross


@step
def heavier_branch(sides: Sides, net: float) -> int:
    """The branch that rows with this net favour.

    A tie goes to the branch with the greater mean target or class position, which rpart draws on the right.
    """
    if abs(net) > TIE * sides.gross:
        return int(net < 0)
    origin, spread = sides.target[sides.rows[0]], 0.0
    first_sum = first_mass = second_sum = second_mass = 0.0
    for i in range(len(sides.rows)):
        value = sides.target[sides.rows[i]] - origin
        first, second = sides.masses[i] * (sides.branches[i] == 0), sides.masses[i] * (sides.branches[i] == 1)
        first_sum, first_mass = first_sum + first * value, first_mass + first
        second_sum, second_mass = second_sum + second * value, second_mass + second
        spread = max(spread, abs(value))
    lead = second_sum / second_mass - first_sum / first_mass
    return sides.last_resort if abs(lead) <= TIE * spread else int(lead > 0)


@step
def _among_known(sides: Sides, missing: Entries) -> tuple[float, float]:
    net, gross = sides.net, sides.gross
    for i in range(len(missing)):
        lean = sides.leans[row_of(missing[i])]
        net -= lean
        gross -= abs(lean)
    return net, gross


@step
def _entries_for_a_side(entries: Entries, leans: Floats, start: int, direction: int) -> int:
    """How many entries from one end it takes to hold enough placed rows."""
    taken = placed = 0
    while placed < _MIN_SIDE and taken < len(entries):
        placed += leans[row_of(entries[start + direction * taken])] != 0
        taken += 1
    return taken


@inlined
def _can_cut(entries: Entries, cut: int, first: int) -> int:
    return signed(entries[at(cut)]) & NEW_VALUE & (cut >= first)


@step
def _imitate_by_threshold(
    entries: Entries, leans: Floats, unweighted: bool, net: float, gross: float, bar: float
) -> tuple[float, int]:
    """The best agreement above `bar`, negative if high values take branch 0, and its cut; or zeros.

    Agreement is half the gross, plus the distance of the low side's net from half the whole net.
    """
    first = _entries_for_a_side(entries, leans, 0, 1)
    last = len(entries) - _entries_for_a_side(entries, leans, len(entries) - 1, -1)
    distance, needed = -net / 2, bar - gross / 2
    best_start, best_distance = -1, 0.0
    for start in range(0, last, BLOCK):
        if start + BLOCK <= last:
            if unweighted:
                total, magnitude = block_sum(entries, start, leans), float(BLOCK)
            else:
                total, magnitude = block_sums(entries, start, leans)
            is_hopeless = abs(distance + total / 2) + magnitude / 2 <= needed
            if is_hopeless or not has_cut(entries, start):
                distance += total
                continue
        before, peak = distance, 0.0
        for i in range(start, min(start + BLOCK, last)):
            distance += leans[row_of(entries[at(i)])]
            peak = max(peak, abs(distance) * _can_cut(entries, i + 1, first))
        if peak > needed:
            best_start, best_distance, needed = start, before, peak + TIE * gross
    if best_start < 0:
        return 0.0, 0
    cut, distance, nearly_best = best_start, best_distance, needed - 2 * TIE * gross
    while cut < last:  # only the best block is searched for the place of its peak
        distance += leans[row_of(entries[at(cut)])]
        cut += 1
        if abs(distance) * _can_cut(entries, cut, first) > nearly_best:
            break
    return distance + (gross if distance > 0 else -gross) / 2, cut


@step
def _imitate_by_subset(entries: Entries, leans: Floats, gross: float, on_tie: int, branches: Ints) -> float:
    """Send each run where most of its weight went, or nowhere (-1) if none is placed. Returns the agreement, or 0."""
    agreement, n_placed, n_second = gross / 2, 0, 0
    net, placed = 0.0, 0
    run = len(branches)
    for i in range(len(entries) - 1, -1, -1):  # backwards, so that a run ends on its own flag
        lean = leans[row_of(entries[at(i)])]
        net += lean
        placed += lean != 0
        if entries[at(i)] & NEW_VALUE:
            branch = on_tie if abs(net) <= TIE * gross else int(net < 0)
            run -= 1
            branches[run] = branch if placed else -1
            agreement += abs(net) / 2
            n_placed += placed
            n_second += placed * branch
            net, placed = 0.0, 0
    return agreement if min(n_second, n_placed - n_second) >= _MIN_SIDE else 0.0


@step
def imitate(entries: Entries, is_category: bool, sides: Sides, bar: float, offer: Record, branches: Ints) -> None:
    """Put a column's best surrogate in its offer, and for a category each run's branch in `branches`."""
    known = entries[: offer["n_known"]]
    net, gross = _among_known(sides, entries[len(known) :])
    if gross <= bar:
        return
    if is_category:
        on_tie = heavier_branch(sides, net)
        offer["agreement"] = _imitate_by_subset(known, sides.leans, gross, on_tie, branches[: offer["n_runs"]])
    else:
        offer["agreement"], offer["cut"] = _imitate_by_threshold(known, sides.leans, sides.unweighted, net, gross, bar)


@step
def next_best(offers: Records, bar: float, tolerance: float) -> int:
    """The column of the greatest agreement above `bar`, the first on a tie; or -1."""
    best = -1
    for column in range(len(offers)):
        if abs(offers[column]["agreement"]) > bar:
            best, bar = column, abs(offers[column]["agreement"]) + tolerance
    return best


@step
def agreement_to_beat(sides: Sides) -> float:
    """That of sending every row down the heavier branch."""
    return (sides.gross + abs(sides.net)) / 2 + TIE * sides.gross


@step
def rate_surrogate(split: Record, offer: Record, sides: Sides) -> None:
    """Move an offer's agreement to the split that was made of it."""
    heavier, lighter = (sides.gross + abs(sides.net)) / 2, (sides.gross - abs(sides.net)) / 2
    if offer["agreement"] < 0:
        split["kind"] = HIGH_FIRST
    split["agreement"] = abs(offer["agreement"]) / sides.gross
    split["credit"] = (abs(offer["agreement"]) - heavier) / lighter
    offer["agreement"] = 0.0


@step
def can_be_imitated(sides: Sides) -> bool:
    """A surrogate sends two rows each way, so it can do no better than the heavier branch if the other has one."""
    if sides.unweighted:
        return sides.gross - abs(sides.net) >= 2 * _MIN_SIDE
    return len(sides.rows) >= 2 * _MIN_SIDE

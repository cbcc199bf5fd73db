"""The splits that best imitate a node's test, for the rows that it cannot place.

A row's *lean* is its weight if the test sends it down branch 0, minus its weight for branch 1, and 0 if it is not
placed. So agreement, the weight of rows that both splits send the same way, comes from sums of leans.
"""

from typing import NamedTuple

from ..arrays import TIE, Floats, Ints, Records
from ..jit import at, step
from .lists import NEW_VALUE, Entries, row_of
from .thresholds import BLOCK, block_sums

_MIN_SIDE = 2
"""A surrogate must send at least this many placed rows each way."""


class Leaning(NamedTuple):
    """How a node's test divides its rows."""

    leans: Floats
    net: float
    """The sum of the leans."""
    gross: float
    """The sum of their magnitudes."""
    on_tie: int
    """The branch that takes what is evenly balanced."""


@step
def majority(net: float, leaning: Leaning) -> int:
    """The branch that rows with this sum of leans favour."""
    return leaning.on_tie if abs(net) <= TIE * leaning.gross else int(net < 0)


@step
def among_known(leaning: Leaning, missing: Entries) -> Leaning:
    net, gross = leaning.net, leaning.gross
    for i in range(len(missing)):
        lean = leaning.leans[row_of(missing[i])]
        net -= lean
        gross -= abs(lean)
    return Leaning(leaning.leans, net, gross, leaning.on_tie)


@step
def _entries_for_a_side(entries: Entries, leans: Floats, start: int, direction: int) -> int:
    """How many entries from one end it takes to hold enough placed rows."""
    taken = placed = 0
    while placed < _MIN_SIDE and taken < len(entries):
        placed += leans[row_of(entries[start + direction * taken])] != 0
        taken += 1
    return taken


@step
def imitate_by_threshold(entries: Entries, known: Leaning, bar: float) -> tuple[float, int]:
    """The best agreement above `bar`, negative if high values take branch 0, and its cut; or zeros.

    Agreement is half the gross, plus the distance of the low side's net from half the whole net.
    """
    leans = known.leans
    first = _entries_for_a_side(entries, leans, 0, 1)
    last = len(entries) - _entries_for_a_side(entries, leans, len(entries) - 1, -1)
    best, best_cut = 0.0, 0
    distance, needed = -known.net / 2, bar - known.gross / 2
    for start in range(0, last, BLOCK):
        if start + BLOCK <= last:
            total, magnitude = block_sums(entries, start, leans)
            if abs(distance + total / 2) + magnitude / 2 <= needed:
                distance += total
                continue
        for i in range(start, min(start + BLOCK, last)):
            distance += leans[row_of(entries[at(i)])]
            if (abs(distance) > needed) & (entries[at(i + 1)] & NEW_VALUE > 0) & (i + 1 >= first):
                best, best_cut = distance, i + 1
                needed = abs(distance) + TIE * known.gross
    if best_cut == 0:
        return 0.0, 0
    return best + (known.gross if best > 0 else -known.gross) / 2, best_cut


@step
def imitate_by_subset(entries: Entries, known: Leaning, branches: Ints) -> float:
    """Send each run where most of its weight went, or nowhere (-1) if none is placed. Returns the agreement, or 0."""
    level_ties = Leaning(known.leans, known.net, known.gross, majority(known.net, known))
    agreement, n_placed, n_second = known.gross / 2, 0, 0
    run, net, placed = 0, 0.0, 0
    for i in range(len(entries)):
        lean = known.leans[row_of(entries[i])]
        net += lean
        placed += lean != 0
        if i + 1 == len(entries) or entries[at(i + 1)] & NEW_VALUE:
            branch = majority(net, level_ties)
            branches[run] = branch if placed else -1
            agreement += abs(net) / 2
            n_placed += placed
            n_second += placed * branch
            run, net, placed = run + 1, 0.0, 0
    return agreement if min(n_second, n_placed - n_second) >= _MIN_SIDE else 0.0


@step
def next_best(offers: Records, bar: float, tolerance: float) -> int:
    """The column of the greatest agreement above `bar`, the first on a tie; or -1."""
    best = -1
    for column in range(len(offers)):
        if abs(offers[column]["agreement"]) > bar:
            best, bar = column, abs(offers[column]["agreement"]) + tolerance
    return best

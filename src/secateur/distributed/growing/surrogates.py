"""A node's surrogates, from the histograms of the rows that its test sends down each branch or cannot place.

The grower's search for them reads rows, but needs only each run's leans and whether it has two placed rows. So a bin
is shown to it as a run of two rows.
"""

import numpy as np

from ...arrays import TIE, Floats, Ints, Records
from ...growing.binary.surrogates import Sides, agreement_to_beat, heavier_branch, imitate, next_best, rate_surrogate
from ...growing.criteria import MASS, SIZE, SLOTS
from ...growing.lists import NEW_VALUE, ROW_SHIFT, Entries
from ...growing.rules import Problem
from ...growing.workspace import OFFER
from ...jit import kernel
from .bins import Bins
from .histograms import Histograms
from .search import Split, Test, split_of


def sides_of(problem: Problem, bins: Bins, test: Test, children: list[Histograms], origins: list[float]) -> Sides:
    """To settle a tie, each branch is one row that has its mean, beside the extremes with no mass."""
    totals = np.array([child.stats[: bins.starts[1]].sum(axis=0) for child in children])
    if len(problem.split_factors):
        by_class = totals[:, SLOTS:] * problem.split_factors
        masses = by_class.sum(axis=1)
        means = by_class @ np.arange(by_class.shape[1]) / masses
    else:
        masses = totals[:, MASS].copy()
        means = origins + totals[:, SLOTS] / masses
    target = np.append(means, [min(child.lowest for child in children), max(child.highest for child in children)])
    first, second = totals[:, MASS].tolist()
    rows = np.arange(4, dtype=np.uint32)
    last_resort = 1 - int(test.branches[-1]) if problem.n_levels[test.column] else 0
    return Sides(
        rows, np.empty(0), False, first - second, first + second, target, rows, np.append(masses, [0, 0]), last_resort
    )


def heavier(sides: Sides) -> int:
    return heavier_branch(sides, sides.net)


def find_surrogates(
    problem: Problem, bins: Bins, tested: int, sides: Sides, counted: list[Histograms], limit: int
) -> list[Split]:
    """`counted` has the two branches, and then any rows that were not placed."""
    leans, sizes = _as_two_rows(counted[0].stats, counted[1].stats), sum(each.stats[:, SIZE] for each in counted)
    offers, bar = np.zeros(len(bins.known), OFFER), agreement_to_beat(sides)
    found = {}
    for column, own in enumerate(bins.known):
        filled = own.start + np.flatnonzero(sizes[own])  # type: ignore[index]
        if column == tested or len(filled) < 2:
            continue
        rows = np.arange(2 * len(filled) + 2, dtype=np.uint32)  # the last two are the missing values
        entries, branches = (rows << ROW_SHIFT | (~rows & NEW_VALUE)).view(np.uint32), np.empty(len(filled), np.int32)
        offers["n_known"][column], offers["n_runs"][column] = 2 * len(filled), len(filled)
        leaning = sides._replace(leans=leans.take(np.append(filled, own.stop), axis=0).ravel())
        _imitate(entries, bool(problem.n_levels[column]), leaning, bar, offers[column:], branches)
        found[column] = filled, branches
    splits: list[Split] = []
    while len(splits) < limit and (column := next_best(offers, bar, TIE * sides.gross)) >= 0:
        (filled, branches), is_category = found[column], bool(problem.n_levels[column])
        if not is_category:
            branches[:] = 2 * np.arange(len(filled)) >= offers["cut"][column]
        splits.append(split_of(bins, column, is_category, filled, branches))
        rate_surrogate(splits[-1].record[0], offers[column], sides)
    return splits


def _as_two_rows(first: Floats, second: Floats) -> Floats:
    """Each bin's two leans: its weight in each branch, or half each if it has several rows and all go one way."""
    leans = np.column_stack([first[:, MASS], -second[:, MASS]])
    is_shared = (first[:, SIZE] * second[:, SIZE] == 0) & (first[:, SIZE] + second[:, SIZE] > 1)
    return np.where(is_shared[:, None], (leans[:, :1] + leans[:, 1:]) / 2, leans)


@kernel
def _imitate(entries: Entries, is_category: bool, sides: Sides, bar: float, offers: Records, branches: Ints) -> None:
    imitate(entries, is_category, sides, bar, offers[0], branches)

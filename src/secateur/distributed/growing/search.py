"""Summing up a node and choosing its test, from its histogram."""

from typing import NamedTuple

import numpy as np

from ...arrays import TIE, Floats, Indices, Ints, Record, Records
from ...growing.binary.search import part_levels
from ...growing.binary.subsets import Parting, best_cut
from ...growing.criteria import MASS, SIZE, SLOTS, purity
from ...growing.grower import Grower
from ...growing.recording import set_threshold
from ...growing.tally import sum_up_classes
from ...growing.workspace import CHOSEN, ORDER, Scratch
from ...jit import kernel
from ...tree.records import LOW_FIRST, SPLIT, SUBSET
from .bins import Bins
from .histograms import Histograms


class Split(NamedTuple):
    record: Records
    """An array of one."""
    sides: Ints


class Test(NamedTuple):
    column: int
    gain: float
    filled: Indices
    """The column's bins that hold any of the node's rows."""
    branches: Ints
    """For each of those."""


def sum_up(grower: Grower, bins: Bins, counted: Histograms, origin: float, node: Record, value: Floats) -> Floats:
    """Fill in a node and its value. Returns its bins' statistics as the criteria take them."""
    stats, problem = counted.stats, grower.problem
    total = stats[: bins.starts[1]].sum(axis=0)
    node["n_rows"] = total[SIZE]
    if grower.outcome.n_classes:
        value[:] = total[SLOTS:]
        sum_up_classes(problem, grower.limits.criterion, value, np.empty(len(value), np.intp), total.copy(), node)
        masses = stats[:, SLOTS:][:, value > 0] * problem.split_factors[value > 0]
        return np.column_stack([masses @ np.ones(masses.shape[1]), stats[:, SIZE], masses])
    shift, is_pure = total[SLOTS] / total[MASS], counted.lowest == counted.highest
    value[0], node["weight"] = counted.lowest if is_pure else origin + shift, total[MASS]
    node["risk"] = node["impurity"] = 0.0 if is_pure else max(counted.squares - shift * total[SLOTS], 0.0)
    return np.column_stack([stats[:, :SLOTS], stats[:, SLOTS] - shift * stats[:, MASS]])


def choose_test(grower: Grower, one_vs_rest: bool, bins: Bins, stats: Floats, impurity: float) -> Test | None:
    """The best of the columns' offers. The first column wins a tie."""
    criterion, min_leaf, tolerance = grower.limits.criterion, grower.limits.min_leaf, TIE * float(impurity)
    scratch = Scratch.empty(0, grower.outcome.n_classes, int(np.diff(bins.starts).max()))
    best, bar = None, tolerance
    for column, own in enumerate(bins.known):
        filled = own.start + np.flatnonzero(stats[own, SIZE])
        if len(filled) < 2:
            continue
        buckets = stats.take(filled, axis=0)
        known = np.ones(len(buckets)) @ buckets
        parting = Parting(
            criterion, tolerance, min_leaf, purity(criterion, known), known, buckets, np.empty_like(known)
        )
        if gain := _offer(parting, bool(grower.problem.n_levels[column]), one_vs_rest, bar, scratch):
            best, bar = Test(column, gain, filled, scratch.level_notes[CHOSEN, : len(filled)].copy()), gain + tolerance
    return best


@kernel
def _offer(parting: Parting, is_category: bool, one_vs_rest: bool, bar: float, scratch: Scratch) -> float:
    n_buckets = len(parting.buckets)
    if is_category:
        return part_levels(parting, n_buckets, one_vs_rest, bar, scratch)
    order = scratch.level_notes[ORDER, :n_buckets]
    for bucket in range(n_buckets):
        order[bucket] = bucket
    return best_cut(parting, order, bar, scratch.level_notes[CHOSEN, :n_buckets])


def split_of(bins: Bins, column: int, is_category: bool, filled: Indices, branches: Ints) -> Split:
    """The split that gives these bins these branches. A level's branch may be -1, for none."""
    record, sides = np.zeros(1, SPLIT), np.empty(0, np.int32)
    record["column"], record["kind"], record["agreement"], record["credit"] = column, LOW_FIRST, 1, 1
    if is_category:
        sides = (2 * (filled - bins.starts[column]) + branches)[branches >= 0].astype(np.int32)
        record["kind"], record["n_sides"] = SUBSET, len(sides)
    else:
        cut = int(np.argmax(branches))
        set_threshold(record[0], float(bins.highs[filled[cut - 1]]), float(bins.lows[filled[cut]]))
    return Split(record, sides)

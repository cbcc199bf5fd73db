"""The best cut of one column of numbers, by the grower's sort and scan."""

from typing import NamedTuple

import numpy as np

from ..arrays import TIE, Cells, Floats
from ..growing.criteria import MASS, SLOTS
from ..growing.lists import Entries
from ..growing.multiway.thresholds import close_at_midpoints
from ..growing.recording import record_threshold
from ..growing.sorting import sort_columns
from ..growing.tally import Tally
from ..growing.thresholds import scan_classes
from ..growing.workspace import KNOWN, Scratch
from ..jit import kernel
from ..tree.conditions import Threshold
from ..tree.records import SPLIT
from ..workers import Workers
from .columns import Symbols
from .counting import impurity, totals


class Cut(NamedTuple):
    gain: float
    """The impurity that it removes, times the weight."""
    sides: Floats
    """The weight on each side."""
    threshold: Threshold | None
    """None if no cut gains anything. Then there is only one side."""


def best_cuts(criteria: list[int], values: Floats, classes: Symbols, weights: Floats) -> list[Cut]:
    """The best cut by each criterion, and the lowest on a tie. No value may be missing."""
    class_weights = totals(classes, weights)
    weight = class_weights.sum()
    uncut = Cut(0.0, np.array([weight]), None)
    if np.count_nonzero(class_weights) < 2:
        return [uncut for _ in criteria]
    entries = np.empty(len(values), np.uint32)
    sort_columns(values[:, None], entries[None], Workers())
    stats = Scratch.empty(0, classes.n_codes, 0).stats
    stats[KNOWN, MASS], stats[KNOWN, SLOTS:] = weight, class_weights
    slots, unweighted = (classes.codes + SLOTS).astype(np.uint32), bool((weights == 1).all())

    def best_by(criterion: int) -> Cut:
        tolerance = TIE * impurity(criterion, class_weights)
        tally = Tally(criterion, stats.shape[1], tolerance, unweighted, 1.0, weights, weights, slots)
        gain, place, low = _scan(entries, tally, stats)
        return Cut(gain, np.array([low, weight - low]), _threshold(values, entries, place)) if place else uncut

    return [best_by(criterion) for criterion in criteria]


@kernel
def _scan(entries: Entries, tally: Tally, stats: Floats) -> tuple[float, int, float]:
    return scan_classes(entries, 1, len(entries) - 1, tally, stats[KNOWN], tally.tolerance, stats)


def _threshold(values: Floats, entries: Entries, place: int) -> Threshold:
    """Where ID3 would put it."""
    splits = np.zeros(1, SPLIT)
    with np.errstate(invalid="ignore", over="ignore"):  # an infinite value has no midpoint
        record_threshold(splits[0], Cells.of(values[:, None]), np.arange(len(values), dtype=np.uint32), entries, place)
        close_at_midpoints(splits)
    value, low, high = splits[["threshold", "low", "high"]].item()
    return Threshold(value, low, high, is_closed=True)

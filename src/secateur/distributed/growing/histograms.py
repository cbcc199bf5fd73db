"""One pass over a block of rows: the statistics of each bin, at some nodes of each of several trees."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Cells, Floats, Indices, Ints
from ...growing.criteria import MASS, SIZE, SLOTS
from ...jit import at, kernel
from ...tree.tree import Tree
from .bins import Bins, Block

Lines = NDArray[np.int16]

NO_FOLD = -1
"""The tree of all rows leaves out no fold."""
_ROWS_AT_ONCE = 8000


class Order(NamedTuple):
    """The nodes wanted from one tree. Each gets the rows that end there, and not those that pass through."""

    tree: Tree
    fold: int
    line_of: Indices
    """For each node, its line in the pass's histograms, or -1."""
    origins: Floats
    """In regression, a value near the mean of each line. Measuring from it keeps the digits of a large target."""


class Histograms(NamedTuple):
    """A line for each node. Without its first axis, it is the histogram of one node."""

    stats: Floats
    """For each bin. The mass and the classes' slots are weights, without the priors."""
    squares: Floats
    lowest: Floats
    highest: Floats

    def of_node(self, line: int) -> Histograms:
        return Histograms(*(array[line] for array in self))


def summed(one: Histograms, other: Histograms) -> Histograms:
    extremes = np.minimum(one.lowest, other.lowest), np.maximum(one.highest, other.highest)
    return Histograms(one.stats + other.stats, one.squares + other.squares, *extremes)


def width_of(n_classes: int) -> int:
    return SLOTS + max(n_classes, 1)


def count(bins: Bins, orders: list[Order], block: Block) -> Histograms:
    origins, n_classes = np.concatenate([order.origins for order in orders]), orders[0].tree.outcome.n_classes
    stats, extreme = np.zeros((len(origins), len(bins.lows), width_of(n_classes))), np.full(len(origins), np.inf)
    found, listed = Histograms(stats, np.zeros(len(origins)), extreme, -extreme), np.empty(len(block.target), np.int32)
    for lines in _lines_of_rows(bins, orders, block):
        bounds = np.zeros(len(origins) + 2, np.intp)
        _list_by_line(lines, bounds, listed)  # so that one histogram at a time is in the cache
        _add_rows(block, bins.starts, listed, bounds, origins, bool(n_classes), found)
    return found


def _lines_of_rows(bins: Bins, orders: list[Order], block: Block) -> Lines:
    """For each tree, the line that each row counts in, or -1."""
    lines = np.full((len(orders), len(block.target)), -1, np.int16)
    tested = np.unique(np.concatenate([order.tree.splits["column"] for order in orders])).astype(np.intp)
    values = np.empty((_ROWS_AT_ONCE, block.bins.shape[1]), order="F")
    for first in range(0, len(block.target), _ROWS_AT_ONCE):
        some = slice(first, first + _ROWS_AT_ONCE)
        _decode(block.bins[some], bins.starts, bins.highs, tested, values.ravel("F"), len(values))
        for found, (tree, fold, line_of, _) in zip(lines, orders, strict=True):
            rows = np.flatnonzero(block.folds[some] != fold)
            found[some][rows] = line_of[tree.ends(Cells.of(values), rows)]
    return lines


@kernel
def _decode(bins: NDArray[Any], starts: Indices, highs: Floats, columns: Indices, values: Floats, step: int) -> None:
    for column in columns:
        own, decoded = highs[starts[column] :], values[column * step :]
        for row in range(len(bins)):
            decoded[row] = own[bins[row, at(column)]]


@kernel
def _list_by_line(lines: Lines, bounds: Indices, listed: Ints) -> None:
    """A counting sort. Line i's rows are then from `bounds[i]` to `bounds[i + 1]`."""
    for row in range(len(lines)):
        bounds[at(lines[row] + 1)] += 1
    start = 0
    for i in range(len(bounds)):
        bounds[i], start = start, start + bounds[i]
    for row in range(len(lines)):
        listed[at(bounds[at(lines[row] + 1)])] = row
        bounds[at(lines[row] + 1)] += 1


@kernel
def _add_rows(
    block: Block, starts: Indices, listed: Ints, bounds: Indices, origins: Floats, has_classes: bool, found: Histograms
) -> None:
    for line in range(len(origins)):
        stats, origin = found.stats[line], origins[line]
        for i in range(bounds[line], bounds[line + 1]):
            row = at(listed[i])
            target, weight = block.target[row], block.weights[row]
            if has_classes:
                slot, amount = at(SLOTS + int(target)), weight
            else:
                slot, amount = at(SLOTS), weight * (target - origin)
                found.squares[line] += amount * (target - origin)
            found.lowest[line], found.highest[line] = min(found.lowest[line], target), max(found.highest[line], target)
            for column in range(block.bins.shape[1]):
                place = at(starts[column] + block.bins[row, column])
                stats[place, MASS] += weight
                stats[place, SIZE] += 1.0
                stats[place, slot] += amount

"""One pass over a block of rows: the statistics of each bin, at some nodes of each of several trees."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Cells, Floats, Indices
from ...growing.criteria import MASS, SIZE, SLOTS
from ...jit import at, kernel
from ...tree.tree import Tree
from .bins import Bins, Block

NO_FOLD = -1
"""The tree of all rows leaves out no fold."""


class Order(NamedTuple):
    """The nodes wanted from one tree. Each gets the rows that end there, and not those that pass through."""

    tree: Tree
    fold: int
    nodes: Indices
    origins: Floats
    """In regression, a value near each node's mean. Measuring from it keeps the digits of a large target."""


class Histograms(NamedTuple):
    """A line for each node. Without its first axis, it is the histogram of one node."""

    stats: Floats
    """For each bin. The mass and the classes' slots are weights, without the priors."""
    squares: Floats
    lowest: Floats
    highest: Floats

    def of_node(self, line: int) -> "Histograms":
        return Histograms(*(array[line] for array in self))


def both(one: Histograms, other: Histograms) -> Histograms:
    extremes = np.minimum(one.lowest, other.lowest), np.maximum(one.highest, other.highest)
    return Histograms(one.stats + other.stats, one.squares + other.squares, *extremes)


def width_of(n_classes: int) -> int:
    return SLOTS + max(n_classes, 1)


def count(bins: Bins, orders: list[Order], block: Block) -> Histograms:
    n_lines, n_classes = sum(len(order.nodes) for order in orders), orders[0].tree.outcome.n_classes
    stats = np.zeros((n_lines, len(bins.lows), width_of(n_classes)))
    found = Histograms(stats, np.zeros(n_lines), np.full(n_lines, np.inf), np.full(n_lines, -np.inf))
    tested = np.unique(np.concatenate([order.tree.splits["column"] for order in orders])).astype(np.intp)
    origins, n_rows = np.concatenate([order.origins for order in orders]), len(block.target)
    first = 0
    values = np.empty(block.bins.shape, order="F")  # a column that is never touched takes no memory
    _decode(block.bins, bins.starts, bins.highs, tested, values.T)
    for tree, fold, nodes, _ in orders:
        line_of = np.full(len(tree.nodes), n_lines, np.int16)
        line_of[nodes] = first + np.arange(len(nodes))
        first += len(nodes)
        rows = np.arange(n_rows) if fold == NO_FOLD else np.flatnonzero(block.folds != fold)
        lines = line_of[tree.ends(Cells.of(values), rows)]
        by_line = np.argsort(lines, kind="stable")[
            : np.count_nonzero(lines < n_lines)
        ]  # so that one stays in the cache
        _add_rows(block, bins.starts, rows[by_line], lines[by_line], origins, bool(n_classes), found)
    return found


@kernel
def _decode(bins: NDArray[Any], starts: Indices, highs: Floats, columns: Indices, by_column: Floats) -> None:
    for row in range(len(bins)):
        for i in range(len(columns)):
            column = at(columns[i])
            by_column[column, row] = highs[at(starts[column] + bins[row, column])]


@kernel
def _add_rows(
    block: Block,
    starts: Indices,
    rows: Indices,
    lines: NDArray[Any],
    origins: Floats,
    has_classes: bool,
    found: Histograms,
) -> None:
    for i in range(len(rows)):
        row, line = at(rows[i]), at(lines[i])
        target, weight, stats = block.target[row], block.weights[row], found.stats[line]
        if has_classes:
            slot, amount = at(SLOTS + int(target)), weight
        else:
            slot, amount = at(SLOTS), weight * (target - origins[line])
            found.squares[line] += amount * (target - origins[line])
        found.lowest[line], found.highest[line] = min(found.lowest[line], target), max(found.highest[line], target)
        for column in range(block.bins.shape[1]):
            place = at(starts[column] + block.bins[row, column])
            stats[place, MASS] += weight
            stats[place, SIZE] += 1.0
            stats[place, slot] += amount

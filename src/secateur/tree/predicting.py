"""A tree's answers for the rows of an encoded table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import TIE, Cells, Floats, Indices
from .sharing import Arrivals, spread
from .tree import Tree


def _descend(tree: Tree, matrix: Floats) -> tuple[Indices, Iterator[Arrivals] | tuple[()]]:
    """Where each row stops being whole, and the arrivals of those for which that is not a leaf."""
    cells, rows = Cells.of(matrix), np.arange(len(matrix))
    ends = tree.ends(cells, rows)
    return ends, spread(tree, cells, rows, ends, np.flatnonzero(~tree.is_leaf[ends])) if tree.is_multiway else ()


def _mixed(tree: Tree, batch: Arrivals) -> tuple[Indices, Floats]:
    starts = batch.starts()
    return batch.places[starts], np.add.reduceat(batch.shares[:, None] * tree.estimates[batch.nodes], starts)


def estimates(tree: Tree, matrix: Floats) -> Floats:
    ends, shared = _descend(tree, matrix)
    found = tree.estimates.take(ends, axis=0)
    for batch in shared:
        rows, mixed = _mixed(tree, batch)
        found[rows] = mixed
    return found


def answers(tree: Tree, matrix: Floats) -> NDArray[Any]:
    ends, shared = _descend(tree, matrix)
    found = tree.answers.take(ends)
    for batch in shared:
        rows, mixed = _mixed(tree, batch)
        found[rows] = tree.outcome.answers(mixed)
    return found


def leaves(tree: Tree, matrix: Floats) -> Indices:
    """Where the largest share of each row ends; the leftmost on a tie."""
    ends, shared = _descend(tree, matrix)
    for batch in shared:
        starts = batch.starts()
        largest = np.repeat(np.maximum.reduceat(batch.shares, starts), np.diff(starts, append=len(batch.shares)))
        winners = np.flatnonzero(batch.shares >= largest - TIE)
        ends[batch.places[starts]] = batch.nodes[winners[np.searchsorted(winners, starts)]]
    return ends

"""Where a row goes: by the node's test, else by its surrogates, else by the branches' shares.

Growing, validating and predicting all use this one rule.
"""

import numpy as np

from ..arrays import Cells, Indices, Ints, Record, Records
from ..jit import inlined, kernel, signed, step
from .records import HIGH_FIRST, SUBSET

UNPLACED = -1
"""No single branch takes the row."""
STOPS = -2
"""The row has a level that training never saw, and ends at the node that tests it."""

BATCH = 64


@inlined
def cell(cells: Cells, row: int, column: int) -> float:
    return cells.flat[np.uintp(row * cells.row_step + column * cells.column_step)]  # type: ignore[no-any-return]


@step
def _side_of(level: int, sides: Ints, first: int, count: int) -> int:
    while count > 1:
        half = count >> 1
        first += half * (sides[first + half] >> 1 <= level)
        count -= half
    return sides[first] & 1 if sides[first] >> 1 == level else UNPLACED


@step
def branch_by(split: Record, sides: Ints, value: float) -> int:
    """The branch that one split gives a value."""
    if value != value:
        return UNPLACED
    if split["kind"] <= HIGH_FIRST:
        return int(value >= split["threshold"]) ^ split["kind"]  # type: ignore[no-any-return]
    if split["kind"] == SUBSET:
        return _side_of(int(value), sides, signed(split["first_side"]), signed(split["n_sides"]))
    return int(value) if value >= 0 else STOPS


@step
def branch_of(node: Record, nodes: Records, splits: Records, sides: Ints, cells: Cells, row: int) -> int:
    """The one branch of an inner node that takes a row."""
    for at in range(node["first_split"], node["first_split"] + node["n_splits"]):
        branch = branch_by(splits[at], sides, cell(cells, row, splits[at]["column"]))
        if branch != UNPLACED:
            return branch
    for branch in range(node["n_children"]):
        if nodes[node["first_child"] + branch]["share"] == 1:
            return branch
    return UNPLACED


@kernel
def descend(
    nodes: Records, splits: Records, sides: Ints, cells: Cells, rows: Indices, ends: Indices, moving: Indices
) -> None:
    """Move each row from its node in `ends` down to a leaf, or to where no single branch takes it.

    A batch of rows moves a level at a time, so that their waits for memory overlap.
    """
    for first in range(0, len(rows), len(moving)):
        n_moving = 0
        for i in range(first, min(first + len(moving), len(rows))):
            moving[n_moving] = i
            n_moving += nodes[ends[i]]["n_children"] > 0
        while n_moving:
            kept = 0
            for place in range(n_moving):
                i = moving[place]
                node = nodes[np.uintp(ends[np.uintp(i)])]
                split = splits[np.uint32(node["first_split"])]
                row = rows[np.uintp(i)]
                value = cell(cells, row, split["column"])
                if split["kind"] < HIGH_FIRST and value == value:  # the commonest case, spared a call
                    branch = int(value >= split["threshold"])
                else:
                    branch = branch_of(node, nodes, splits, sides, cells, row)
                    if branch < 0:
                        continue
                child = node["first_child"] + branch
                ends[np.uintp(i)] = child
                moving[np.uintp(kept)] = i
                kept += nodes[np.uintp(child)]["n_children"] > 0
            n_moving = kept

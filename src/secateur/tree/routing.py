"""Where a row goes: by the node's test, else by its surrogates, else by the branches' shares.

Growing, validating and predicting all use this one rule.
"""

from ..arrays import Cells, Ints, Record, Records
from ..jit import at, inlined, signed, step
from .records import HIGH_FIRST, SUBSET

UNPLACED = -1
"""No single branch takes the row."""
STOPS = -2
"""The row has a level that training never saw, and ends at the node that tests it."""


@inlined
def cell(cells: Cells, row: int, column: int) -> float:
    return cells.flat[at(row * cells.row_step + column * cells.column_step)]  # type: ignore[no-any-return]


@inlined
def _side_of(level: int, sides: Ints, first: int, count: int) -> int:
    """A binary search, in arithmetic that leaves the processor no branch to mispredict."""
    while count > 1:
        half = count >> 1
        first += half - (half & (2 * level + 1 - sides[at(first + half)]) >> 63)
        count -= half
    side = signed(sides[at(first)]) - 2 * level
    return side if side >> 1 == 0 else UNPLACED


@inlined
def branch_by(split: Record, sides: Ints, value: float) -> int:
    """The branch that one split gives a value."""
    if value != value:
        return UNPLACED
    if split["kind"] <= HIGH_FIRST:
        return int(value >= split["threshold"]) ^ split["kind"]  # type: ignore[no-any-return]
    if split["kind"] == SUBSET:
        return _side_of(int(value), sides, signed(split["first_side"]), signed(split["n_sides"]))
    return int(value) if value >= 0 else STOPS


@inlined
def last_resort(node: Record, nodes: Records) -> int:
    """The branch, if there is one, that takes the whole of a row that no split places."""
    for branch in range(node["n_children"]):
        if nodes[node["first_child"] + branch]["share"] == 1:
            return branch
    return UNPLACED


@step
def branch_of(node: Record, nodes: Records, splits: Records, sides: Ints, cells: Cells, row: int) -> int:
    """The one branch of an inner node that takes a row."""
    for i in range(node["first_split"], node["first_split"] + node["n_splits"]):
        branch = branch_by(splits[i], sides, cell(cells, row, splits[i]["column"]))
        if branch != UNPLACED:
            return branch
    return last_resort(node, nodes)

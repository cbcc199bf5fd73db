"""Adding nodes and splits to a fragment. An offer knows only places in a list, and a split knows values."""

import math

from ..arrays import Cells, Ints, Record
from ..jit import inlined, step
from ..tree.records import NOT_A_LEAF, PENDING, SUBSET
from ..tree.routing import cell
from .lists import Entries, row_of, run_end
from .workspace import N_NODES, N_SPLITS, N_STACKED, Fragment


@inlined
def add_node(fragment: Fragment, share: float) -> None:
    node = fragment.nodes[fragment.counts[N_NODES]]
    node["first_child"] = node["n_children"] = node["first_split"] = node["n_splits"] = node["n_rows"] = 0
    node["weight"] = node["risk"] = node["impurity"] = node["gain"] = 0.0
    node["stop"], node["share"] = NOT_A_LEAF, share
    fragment.counts[N_NODES] += 1


@inlined
def add_task(fragment: Fragment, node: int, start: int, size: int, depth: int, stake: float) -> None:
    task = fragment.stack[fragment.counts[N_STACKED]]
    task["node"], task["start"], task["size"], task["depth"], task["stake"] = node, start, size, depth, stake
    task["follows"], fragment.nodes[node]["stop"] = 0, PENDING
    fragment.counts[N_STACKED] += 1


@inlined
def begin_split(node: Record, fragment: Fragment, column: int, kind: int) -> None:
    split = fragment.splits[fragment.counts[N_SPLITS]]
    fragment.counts[N_SPLITS] += 1
    node["n_splits"] += 1
    split["column"], split["kind"] = column, kind
    split["first_side"] = split["n_sides"] = 0
    split["threshold"] = split["low"] = split["high"] = 0.0
    split["agreement"] = split["credit"] = 1.0


@step
def record_threshold(split: Record, cells: Cells, rows: Entries, entries: Entries, cut: int) -> None:
    low = cell(cells, rows[row_of(entries[cut - 1])], split["column"])
    set_threshold(split, low, cell(cells, rows[row_of(entries[cut])], split["column"]))


@step
def set_threshold(split: Record, low: float, high: float) -> None:
    middle = (low + high) / 2
    if math.isinf(middle):  # perhaps only the sum overflowed
        middle = low / 2 + high / 2
    split["low"], split["high"] = low, high
    split["threshold"] = middle if low < middle else high


@step
def record_subset(
    split: Record, cells: Cells, rows: Entries, entries: Entries, branches: Ints, sides: Ints, first_side: int
) -> int:
    """List the level of each run that has a branch. Returns where the list ends in `sides`."""
    start, run, end = 0, 0, first_side
    while start < len(entries):
        if branches[run] >= 0:
            sides[end] = 2 * int(cell(cells, rows[row_of(entries[start])], split["column"])) + branches[run]
            end += 1
        start, run = run_end(entries, start), run + 1
    split["kind"], split["first_side"], split["n_sides"] = SUBSET, first_side, end - first_side
    return end

"""The memory that the grower works in."""

from typing import Any, NamedTuple, Self

import numpy as np

from ..arrays import Floats, Indices, Ints, Records
from ..tree.records import NODE, SPLIT
from .criteria import SLOTS
from .lists import Entries

OFFER = np.dtype(
    [
        ("n_known", np.intp),
        ("n_runs", np.intp),
        ("gain", np.float64),
        ("cut", np.intp),  # the number of entries on the low side
        ("agreement", np.float64),  # of the column's best surrogate; negative if it runs the other way round
        ("first_note", np.intp),  # where a category's surrogate starts in the scratch's `surrogate_notes`
        ("split_info", np.float64),  # the entropy of a multiway split's branches, times the weight
        ("penalty", np.float64),  # what C4.5's MDL correction has taken off the gain
        ("stands", np.intp),  # whether a multiway split is on offer at all
    ]
)

GROUP = np.dtype(
    [("share", np.float64)] + [(name, np.intp) for name in ("node", "first_row", "n_own", "start", "next", "last_run")]
)
"""A branch of a multiway split that has rows."""

TASK = np.dtype(
    [*((name, np.intp) for name in ("node", "start", "size", "depth")), ("stake", np.float64), ("follows", np.intp)]
)
"""A node that is yet to be grown, and its stretch of a `Workspace`.

Its stake is the most risk that its subtree could save and still leave each ancestor's split paid for under `cp`.
If `follows` is not 0, that is its sibling, whose subtree is grown just before it.
"""


class Workspace(NamedTuple):
    """What is kept for each row. A node owns one stretch of every array, and its children divide that stretch.

    So any nodes can be grown in any order, or at the same time.
    """

    lists: Entries
    rows: Entries
    """Each row's place in the table."""
    weights: Floats
    # The rest holds nothing from one node to the next.
    masses: Floats
    """Used only with priors or losses. Otherwise the weights are the masses."""
    amounts: Floats
    slots: Entries
    moves: Entries
    spare: Entries

    @classmethod
    def empty(cls, n_columns: int, n_rows: int) -> Self:
        room = (n_rows + 1) | 16  # never a power of two, which would put every list in the same cache sets
        # Each is an array of its own, so that one which is never touched takes no memory.
        by_row: list[Any] = [np.empty(room, dtype) for dtype in [np.uint32] + 3 * [np.float64] + 3 * [np.uint32]]
        return cls(np.empty((n_columns, room), np.uint32), *by_row)


class Scratch(NamedTuple):
    """What one thread needs while it searches a node."""

    offers: Records
    stats: Floats
    """A few vectors of statistics. The rows that are named below have a fixed use."""
    buckets: Floats
    keys: Floats
    level_notes: Ints
    """Rows of one number a level; see the names below."""
    class_slots: Indices
    groups: Records
    costs: Floats
    """One for each node of the fragment."""
    surrogate_notes: Ints
    """The branch of each run, for every category end to end."""

    @classmethod
    def empty(cls, n_columns: int, n_classes: int, n_levels: int, n_levels_in_all: int = 0, n_nodes: int = 0) -> Self:
        width = SLOTS + max(n_classes, 1)
        return cls(
            np.empty(n_columns, OFFER),
            np.zeros((WORKING + 6, width)),
            np.empty((n_levels, width)),
            np.empty(n_levels),
            np.empty((4, n_levels), np.int32),
            np.empty(n_classes, np.intp),
            np.empty(max(n_levels, 2), GROUP),
            np.empty(n_nodes),
            np.empty(n_levels_in_all, np.int32),
        )


WHOLE, KNOWN, WORKING = 0, 1, 2
"""Rows of `Scratch.stats`: the node's rows, those that have the column, and the first of the searches' own."""
CHOSEN, TRIED, ORDER, COUNTS = 0, 1, 2, 3
"""Rows of `Scratch.level_notes`: each bucket's branch in the best split and in the one being tried; for sorting."""


class Fragment(NamedTuple):
    """A piece of tree that one kernel call fills, and the stack of its nodes that are still to be grown."""

    nodes: Records
    values: Floats
    splits: Records
    sides: Ints
    stack: Records
    counts: Indices
    """How much of each array is in use; see the names below."""

    @classmethod
    def empty(cls, n_nodes: int, n_values: int, n_splits: int, n_sides: int) -> Self:
        return cls(
            np.empty(n_nodes, NODE),
            np.empty((n_nodes, n_values)),
            np.empty(n_splits, SPLIT),
            np.empty(n_sides, np.int32),
            np.empty(n_nodes, TASK),
            np.zeros(5, np.intp),
        )

    def trimmed(self) -> Fragment:
        """A copy of the part in use."""
        n_nodes, n_splits, n_sides, n_stacked, _ = self.counts.tolist()
        return Fragment(
            _copied(self.nodes[:n_nodes]),
            _copied(self.values[:n_nodes]),
            _copied(self.splits[:n_splits]),
            _copied(self.sides[:n_sides]),
            _copied(self.stack[:n_stacked]),
            self.counts,
        )


def _copied(array: Records) -> Records:
    """As bytes, because NumPy copies records one field at a time."""
    return array.view(np.uint8).copy().view(array.dtype)


N_NODES, N_SPLITS, N_SIDES, N_STACKED, DEFERRED = 0, 1, 2, 3, 4
"""Places in `Fragment.counts`. The last is 1 if the stack's top node is split, with no room for its children."""

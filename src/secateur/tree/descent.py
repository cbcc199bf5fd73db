"""Sending many rows down a tree.

The rows of a batch move a level at a time, so that their waits for memory overlap. Most tests compare a number with
a threshold, and for several levels that is all that is done: a row that it cannot move just stays. Then the
rows at leaves drop out, and `routing` moves those that are stuck.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Cells, Flags, Floats, Indices, Ints, Records
from ..jit import at, inlined, kernel, signed
from .records import LOW_FIRST
from .routing import branch_by, branch_of, cell

_ROUTE = np.dtype([("threshold", np.float64), ("column", np.int32), ("low_child", np.int32)])
"""A node's test, in few enough bytes that a large tree stays in the cache.

A leaf or a category has the threshold NaN, and leads to itself.
"""
_BATCH = 64
_MOST_LEVELS_AT_ONCE = 6


class Routes(NamedTuple):
    nodes: Records
    splits: Records
    sides: Ints
    routes: Records
    is_split: Flags
    levels_at_once: int
    """About how far a row goes before it meets a leaf or a category."""

    @classmethod
    def of(cls, nodes: Records, splits: Records, sides: Ints) -> Self:
        routes = np.empty(len(nodes), _ROUTE)
        return cls(nodes, splits, sides, routes, nodes["n_children"] > 0, _fill_routes(nodes, splits, routes))

    def ends(self, cells: Cells, rows: Indices) -> Indices:
        """The last node that each of these rows reaches whole."""
        ends = np.empty(len(rows), np.intp)
        _descend(*self, *cells, rows, ends, np.empty((4, _BATCH), np.intp))
        return ends


@kernel
def _fill_routes(nodes: Records, splits: Records, routes: Records) -> int:
    n_visits = n_to_categories = 0
    for number in range(len(nodes)):
        node, route = nodes[number], routes[number]
        route["threshold"], route["column"], route["low_child"] = math.nan, 0, number
        if node["n_children"]:
            test = splits[node["first_split"]]
            n_visits += node["n_rows"]
            if test["kind"] == LOW_FIRST:
                route["threshold"], route["column"], route["low_child"] = (
                    test["threshold"],
                    test["column"],
                    node["first_child"],
                )
            else:
                n_to_categories += node["n_rows"]
    return min(n_visits // (nodes[0]["n_rows"] + 2 * n_to_categories + 1) + 1, _MOST_LEVELS_AT_ONCE)


@inlined
def _compare(routes: Records, cells: Cells, here: Indices, starts: Indices, n_moving: int) -> None:
    for place in range(n_moving):
        route = routes[at(here[place])]
        value = cells.flat[at(starts[place] + route["column"] * cells.column_step)]
        if value == value:
            here[place] = route["low_child"] + (value >= route["threshold"])


@kernel
def _descend(
    nodes: Records,
    splits: Records,
    sides: Ints,
    routes: Records,
    is_split: Flags,
    levels_at_once: int,
    flat: Floats,
    row_step: int,
    column_step: int,
    rows: Indices,
    ends: Indices,
    batch: Indices,
) -> None:
    """The tuples come apart, because Numba is slow to check their types, and one row must be quick too."""
    cells, moving, here, starts, stuck = Cells(flat, row_step, column_step), batch[0], batch[1], batch[2], batch[3]
    for first in range(0, len(rows), _BATCH):
        n_moving = min(_BATCH, len(rows) - first)
        for place in range(n_moving):
            moving[place], here[place], starts[place] = first + place, 0, rows[first + place] * row_step
        while n_moving:
            for _ in range(levels_at_once):
                _compare(routes, cells, here, starts, n_moving)
            n_kept = n_stuck = 0
            for place in range(n_moving):
                i, number, start = moving[place], here[place], starts[place]
                ends[at(i)], moving[at(n_kept)], here[at(n_kept)], starts[at(n_kept)] = number, i, number, start
                route, stuck[at(n_stuck)] = routes[at(number)], n_kept
                value, is_inner = flat[at(start + route["column"] * column_step)], signed(is_split[at(number)])
                n_stuck += is_inner & ~(signed(value < route["threshold"]) | signed(value >= route["threshold"]))
                n_kept += is_inner
            n_moving = n_kept
            for back in range(n_stuck):  # last to first, since the last row may take the place of one that stops
                place = stuck[n_stuck - 1 - back]
                node, row = nodes[at(here[place])], rows[at(moving[place])]
                test = splits[at(node["first_split"])]
                branch = branch_by(test, sides, cell(cells, row, test["column"]))
                if branch < 0:  # seldom, so the commonest case is spared a call
                    branch = branch_of(node, nodes, splits, sides, cells, row)
                here[place] = node["first_child"] + branch
                if branch < 0:
                    n_moving -= 1
                    moving[place], here[place], starts[place] = moving[n_moving], here[n_moving], starts[n_moving]

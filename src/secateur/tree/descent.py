"""Sending many rows down a tree.

The rows of a batch move a level at a time, so that their waits for memory overlap. They follow *routes*: each node's
test, and then each node's first surrogate, in a form that takes no branch that the processor could mispredict. Every
few levels the rows at leaves drop out, and `routing` moves those that the routes could not.

Route i is node i's test, and route `len(nodes) + i` its first surrogate, at which a row that neither places is stuck.
Where a node has no further surrogate, such a row goes straight to the heavier branch.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import UNSEEN, Cells, Flags, Floats, Indices, Ints, Record, Records
from ..jit import at, inlined, kernel, signed, step
from .records import HIGH_FIRST, SUBSET
from .routing import UNPLACED, branch_of, last_resort

Exits = NDArray[np.uint8]

_ROUTE = np.dtype(
    [
        ("threshold", np.float64),
        ("column", np.int32),
        ("leads_to", np.int32, 3),  # a route for each of three exits: low values, high values, and `_ELSEWHERE`
        ("first_exit", np.int32),  # a category lists its levels' exits, from `UNSEEN` to `top_level`
        ("top_level", np.float32),  # which stands for all higher ones too
    ]
)
_ELSEWHERE = 2
_EXITS_A_SIDE, _MOST_EXITS = 64, 1 << 24
"""The room for listing exits: for each level that the splits name, and in all.

Where it runs out, low in a tree of very many levels, categories have no route."""
_BATCH = 64
_MOST_LEVELS_AT_ONCE = 6


class Routes(NamedTuple):
    nodes: Records
    splits: Records
    sides: Ints
    routes: Records
    exits: Exits
    goes_on: Flags
    """For each route, that it is not a leaf's."""
    levels_at_once: int
    """About how far a row goes before it meets a leaf, or a test with no route."""

    @classmethod
    def of(cls, nodes: Records, splits: Records, sides: Ints) -> Self:
        routes = np.empty(2 * len(nodes), _ROUTE)
        exits = np.empty(1 + min(_EXITS_A_SIDE * len(sides), _MOST_EXITS), np.uint8)
        n_exits, levels_at_once = _fill_routes(nodes, splits, sides, routes, exits)
        return cls(
            nodes, splits, sides, routes, exits[:n_exits].copy(), np.tile(nodes["n_children"] > 0, 2), levels_at_once
        )

    def ends(self, cells: Cells, rows: Indices) -> Indices:
        """The last node that each of these rows reaches whole."""
        ends = np.empty(len(rows), np.intp)
        _descend(*self, *cells, rows, ends, np.empty((4, _BATCH), np.intp))
        return ends


@step
def _lead_elsewhere(route: Record, other: int) -> None:
    route["threshold"], route["column"], route["first_exit"], route["top_level"] = math.nan, 0, 0, UNSEEN
    for way in range(3):
        route["leads_to"][way] = other


@step
def _follow(route: Record, split: Record, first_child: int, sides: Ints, exits: Exits, n_exits: int) -> int:
    """Make a route of a split, if it can have one. Returns how many exits are then in use."""
    if split["kind"] == SUBSET:
        own = sides[split["first_side"] : split["first_side"] + split["n_sides"]]
        top_level = own[-1] // 2 + 1
        if n_exits + top_level + 2 > len(exits):
            return n_exits
        for place in range(n_exits, n_exits + top_level + 2):
            exits[at(place)] = _ELSEWHERE
        for i in range(len(own)):
            exits[n_exits + 1 + own[i] // 2] = own[i] % 2
        route["first_exit"], route["top_level"] = n_exits, top_level
        n_exits += top_level + 2
    elif split["kind"] <= HIGH_FIRST:
        route["threshold"] = split["threshold"]
    else:
        return n_exits
    route["column"] = split["column"]
    for way in range(2):
        route["leads_to"][way] = first_child + (way ^ (split["kind"] == HIGH_FIRST))
    return n_exits


@kernel
def _fill_routes(nodes: Records, splits: Records, sides: Ints, routes: Records, exits: Exits) -> tuple[int, int]:
    exits[0], n_exits = 0, 1  # what the routes of numbers look up
    n_visits = n_unrouted = 0
    for number in range(len(nodes)):
        node, stand_in = nodes[number], len(nodes) + number
        _lead_elsewhere(routes[number], stand_in if node["n_children"] else number)
        _lead_elsewhere(routes[stand_in], stand_in)
        for rank in range(min(node["n_splits"], 2) if node["n_children"] else 0):
            route, split = routes[number + rank * len(nodes)], splits[node["first_split"] + rank]
            n_exits = _follow(route, split, signed(node["first_child"]), sides, exits, n_exits)
            if route["leads_to"][0] == stand_in:  # a surrogate must not take the rows of a test that has no route
                n_unrouted += node["n_rows"] * (rank == 0)
                break
            branch = last_resort(node, nodes)
            if rank == node["n_splits"] - 1 and branch != UNPLACED:
                route["leads_to"][_ELSEWHERE] = node["first_child"] + branch
        n_visits += node["n_rows"] * (node["n_children"] > 0)
    return n_exits, min(n_visits // (nodes[0]["n_rows"] + 2 * n_unrouted + 1) + 1, _MOST_LEVELS_AT_ONCE)


@inlined
def _advance(routes: Records, exits: Exits, cells: Cells, here: Indices, starts: Indices, n_moving: int) -> None:
    for place in range(n_moving):
        route = routes[at(here[place])]
        value = cells.flat[at(starts[place] + route["column"] * cells.column_step)]
        way = signed(value >= route["threshold"]) | _ELSEWHERE * signed(value != value)
        if len(exits) > 1:  # a category's threshold is NaN and a number's exit is 0, so only one of them has a say
            level, top_level = value if value > UNSEEN else UNSEEN, np.float64(route["top_level"])
            way |= exits[at(route["first_exit"] + 1 + int(level if level < top_level else top_level))]
        here[place] = route["leads_to"][at(way)]


@kernel
def _descend(
    nodes: Records,
    splits: Records,
    sides: Ints,
    routes: Records,
    exits: Exits,
    goes_on: Flags,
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
                _advance(routes, exits, cells, here, starts, n_moving)
            n_kept = n_stuck = 0
            for place in range(n_moving):
                i, number, start = moving[place], here[place], starts[place]
                ends[at(i)], moving[at(n_kept)], here[at(n_kept)], starts[at(n_kept)] = number, i, number, start
                stuck[at(n_stuck)] = n_kept
                n_stuck += number >= len(nodes)
                n_kept += signed(goes_on[at(number)])
            n_moving = n_kept
            for back in range(n_stuck):  # last to first, since the last row may take the place of one that stops
                place = stuck[n_stuck - 1 - back]
                i, number = moving[place], here[place] - len(nodes)
                node = nodes[at(number)]
                branch = branch_of(node, nodes, splits, sides, cells, rows[at(i)])
                ends[at(i)], here[place] = number, node["first_child"] + branch
                if branch < 0:
                    n_moving -= 1
                    moving[place], here[place], starts[place] = moving[n_moving], here[n_moving], starts[n_moving]

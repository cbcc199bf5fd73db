"""Where the rows end that no single branch takes: in every branch, each with its share."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Cells, Floats, Indices, Ints, Records
from ..jit import kernel
from .routing import STOPS, branch_of
from .tree import Tree

_ARRIVAL = np.dtype([("place", np.intp), ("node", np.intp), ("share", np.float64)])
_ARRIVALS_AT_ONCE = 1 << 18


class Arrivals(NamedTuple):
    """Shares of rows, and the nodes where they end. A row's arrivals are neighbours, and add up to 1."""

    places: Indices
    """Positions in the rows that were sent down."""
    nodes: Indices
    shares: Floats

    def starts(self) -> Indices:
        return np.flatnonzero(np.diff(self.places, prepend=-1))


def arrivals(tree: Tree, cells: Cells, rows: Indices) -> Iterator[Arrivals]:
    """First the rows that reach a leaf whole, then the others, a batch at a time since each may reach many leaves."""
    ends = tree.ends(cells, rows)
    is_whole = tree.is_leaf[ends]
    whole = np.flatnonzero(is_whole)
    yield Arrivals(whole, ends[whole], np.ones(len(whole)))
    yield from spread(tree, cells, rows, ends, np.flatnonzero(~is_whole))


def spread(tree: Tree, cells: Cells, rows: Indices, ends: Indices, places: Indices) -> Iterator[Arrivals]:
    """Go on from `ends` with the rows at these places."""
    while len(places):
        found, stack = np.empty(_ARRIVALS_AT_ONCE + len(tree.nodes), _ARRIVAL), np.empty(len(tree.nodes), _ARRIVAL)
        n_done, n_found = _spread(tree.nodes, tree.splits, tree.sides, cells, rows, ends, places, found, stack)
        yield Arrivals(found["place"][:n_found].copy(), found["node"][:n_found].copy(), found["share"][:n_found].copy())
        places = places[n_done:]


@kernel
def _spread(
    nodes: Records,
    splits: Records,
    sides: Ints,
    cells: Cells,
    rows: Indices,
    ends: Indices,
    places: Indices,
    found: Records,
    stack: Records,
) -> tuple[int, int]:
    n_done = n_found = 0
    while n_done < len(places) and n_found + len(nodes) <= len(found):
        place, n_stacked = places[n_done], 1
        stack[0]["node"], stack[0]["share"] = ends[place], 1.0
        while n_stacked:
            n_stacked -= 1
            number, share = stack[n_stacked]["node"], stack[n_stacked]["share"]
            node = nodes[number]
            branch = branch_of(node, nodes, splits, sides, cells, rows[place]) if node["n_children"] else STOPS
            if branch == STOPS:
                found[n_found]["place"], found[n_found]["node"], found[n_found]["share"] = place, number, share
                n_found += 1
            elif branch >= 0:
                stack[n_stacked]["node"] = node["first_child"] + branch
                n_stacked += 1
            else:  # last to first, so that they are found from left to right
                for child in range(node["first_child"] + node["n_children"] - 1, node["first_child"] - 1, -1):
                    stack[n_stacked]["node"], stack[n_stacked]["share"] = child, share * nodes[child]["share"]
                    n_stacked += nodes[child]["share"] > 0
        n_done += 1
    return n_done, n_found

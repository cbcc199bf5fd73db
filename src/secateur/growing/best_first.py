"""Choosing the splits of a tree with a limited number of leaves."""

import heapq

import numpy as np

from ..arrays import Flags, Records


def best_splits(nodes: Records, max_leaves: int) -> Flags:
    """The nodes that best-first growth splits: always the leaf of the greatest gain whose branches still fit."""
    # Rounded, so that gains which differ only by the order of a sum tie. The shallower node, then the left one, wins.
    mantissas, exponents = np.frexp(nodes["gain"])
    gains = np.ldexp(mantissas.round(10), exponents).tolist()
    first_child, n_children = nodes["first_child"].tolist(), nodes["n_children"].tolist()
    chosen = np.zeros(len(nodes), np.bool_)
    leaves: list[tuple[float, int, tuple[int, ...], int]] = [(0.0, 0, (), 0)]
    n_leaves = 1
    while leaves and n_leaves < max_leaves:
        _, depth, path, node = heapq.heappop(leaves)
        if n_children[node] and n_leaves + n_children[node] - 1 <= max_leaves:
            chosen[node] = True
            n_leaves += n_children[node] - 1
            for branch in range(n_children[node]):
                child = first_child[node] + branch
                heapq.heappush(leaves, (-gains[child], depth + 1, (*path, branch), child))
    return chosen

"""Choosing the splits of a tree with a limited number of leaves."""

import heapq
from itertools import count

import numpy as np

from ..arrays import Flags, Records


def best_splits(nodes: Records, max_leaves: int) -> Flags:
    """The nodes that best-first growth splits: always the leaf of the greatest gain whose branches still fit."""
    # Rounded, so that gains which differ only by the order of a sum tie. The leaf that was made first wins.
    mantissas, exponents = np.frexp(nodes["gain"])
    gains = np.ldexp(mantissas.round(10), exponents).tolist()
    first_child, n_children = nodes["first_child"].tolist(), nodes["n_children"].tolist()
    chosen = np.zeros(len(nodes), np.bool_)
    leaves, ages, n_leaves = [(0.0, 0, 0)], count(1), 1
    while leaves and n_leaves < max_leaves:
        _, _, node = heapq.heappop(leaves)
        if n_children[node] and n_leaves + n_children[node] - 1 <= max_leaves:
            chosen[node] = True
            n_leaves += n_children[node] - 1
            for child in range(first_child[node], first_child[node] + n_children[node]):
                heapq.heappush(leaves, (-gains[child], next(ages), child))
    return chosen

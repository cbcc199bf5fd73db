"""The tree that a solution walks through: which of its nodes are shown, what they are called, and their rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Indices
from ..export.wording import phrase
from ..learning.fitting import Fitted
from ..learning.job import Job
from ..learning.model import TreeModel
from ..tree.conditions import Condition, condition_into
from ..tree.records import PRUNED
from ..tree.sharing import arrivals
from ..tree.tree import Tree
from .document import fraction, listed
from .trials import Rows

MOST_NODES = 40
"""A tree of this size is shown whole, and a larger one down to the last level that fits in half as many."""
_MOST_IN_A_LIST = 20
_MOST_LEVELS = 6


def counterparts(subtree: Tree, tree: Tree) -> Indices:
    """Where each node of a subtree is in the tree that it was cut from."""
    places = np.zeros(len(subtree.nodes), np.intp)
    for start, end in pairwise(np.cumsum(np.bincount(subtree.depths))):
        parents = subtree.parents[start:end]
        branches = np.arange(start, end) - subtree.nodes["first_child"][parents]
        places[start:end] = tree.nodes["first_child"][places[parents]] + branches
    return places


@dataclass(frozen=True)
class Outline:
    job: Job
    fitted: Fitted
    asked_depth: int | None
    full: bool

    @property
    def model(self) -> TreeModel:
        return self.fitted.model

    @property
    def tree(self) -> Tree:
        """The tree when growing ends. Its numbers name the nodes throughout."""
        grown = self.fitted.grown
        return grown.tree if grown.collapse is None else grown.collapse.tree

    @cached_property
    def depth(self) -> int:
        """That of the deepest nodes shown."""
        depths = self.tree.depths
        if self.asked_depth is not None:
            return min(self.asked_depth, int(depths[-1]))
        return int(depths[-1] if self.full or len(depths) <= MOST_NODES else depths[MOST_NODES // 2] - 1)

    @cached_property
    def n_shown(self) -> int:
        """The nodes are in breadth-first order, so those shown are the first."""
        return int(np.searchsorted(self.tree.depths, self.depth, "right"))

    @property
    def most(self) -> int:
        """The length at which a list is cut short."""
        return 1 << 40 if self.full else _MOST_IN_A_LIST

    def phrase(self, condition: Condition) -> str:
        return phrase(condition, self.model.schema, None if self.full else _MOST_LEVELS)

    def branch_into(self, node: int) -> str:
        return self.phrase(condition_into(self.tree, node)) if node else "the root"

    def naming(self, node: int) -> dict[str, str | int]:
        """The cells that start a node's line in a table."""
        return {"node": int(node) + 1, "branch": self.branch_into(node)}

    def row_numbers(self, rows: Rows) -> str:
        """Counted from 1 in the user's table, each with its weight unless that is 1."""
        places, given = rows.places[: self.most], self.job.data.given_rows
        numbers = 1 + (places if given is None else given[places])
        pairs = zip(numbers.tolist(), rows.weights[: self.most].tolist(), strict=True)
        return listed((f"{n}" if weight == 1 else f"{n} ({fraction(weight)})" for n, weight in pairs), len(rows.places))

    def rows_by_node(self) -> Iterator[Rows]:
        """The rows of each node that is shown, found by routing them down the tree as far as its level."""
        data, tree = self.job.data, self.tree
        for depth in range(self.depth + 1):
            top, _ = tree.cut(tree.depths < depth, PRUNED)
            batches = arrivals(top, data.cells, np.arange(len(data.weights)))
            places, nodes, shares = map(np.concatenate, zip(*batches, strict=True))
            order = np.lexsort((places, nodes))
            first = np.searchsorted(tree.depths, depth)
            for start, end in pairwise(np.searchsorted(nodes[order], np.arange(first, len(top.nodes) + 1))):
                own = order[start:end]
                yield Rows(places[own], data.weights[places[own]] * shares[own])

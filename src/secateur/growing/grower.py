"""Steering growth from Python.

The kernel grows a fragment and hands back the nodes that it did not reach. Each of those is a *shoot*, which can be
grown on any thread at any time. That one device gives threads, best-first order, progress and a prompt Ctrl-C.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..tree.outcome import Outcome
from ..tree.records import OUT_OF_LEAVES
from ..tree.tree import Tree
from ..workers import Workers
from .best_first import best_splits
from .growth import grow_fragment
from .lists import MISSING, ROW_SHIFT, select_rows
from .rules import Problem, Rules
from .sorting import sort_columns
from .workspace import Fragment, Scratch, Workspace

Progress = Callable[[float], None]
"""Is told each share of the work as it is done."""

_CELLS_A_CALL = 1 << 25
_CELLS_A_SHARED_CALL = 1 << 22
_CELLS_A_BEST_FIRST_CALL = 1 << 15
_NODES_A_CALL = 1 << 15


class Sample(NamedTuple):
    """Rows with their columns sorted. Growing a tree uses a sample up."""

    space: Workspace
    size: int

    @classmethod
    def of_table(cls, matrix: Floats, weights: Floats, workers: Workers) -> "Sample":
        n_rows, n_columns = matrix.shape
        space = Workspace.empty(n_columns, n_rows)
        sort_columns(matrix, space.lists, workers)
        space.rows[:n_rows], space.weights[:n_rows] = np.arange(n_rows, dtype=np.uint32), weights
        return cls(space, n_rows)

    @property
    def weight(self) -> float:
        return float(self.space.weights[: self.size].sum())

    def columns_with_holes(self) -> Flags:
        return self.space.lists[:, self.size - 1] & MISSING > 0

    def reweighted(self, weights: Floats) -> "Sample":
        """A new sample of the rows whose weight is not 0."""
        rows = np.flatnonzero(weights)
        space = Workspace.empty(len(self.space.lists), len(rows))
        moves = np.ones(self.size, np.uint32)
        moves[rows] = np.arange(len(rows), dtype=np.uint32) << ROW_SHIFT
        select_rows(self.space.lists, self.size, moves, space.lists, np.empty(self.size, np.uint32))
        space.rows[: len(rows)], space.weights[: len(rows)] = rows, weights[rows]
        return Sample(space, len(rows))


class Shoot(NamedTuple):
    node: int
    """Its place among the nodes of all fragments, end to end."""
    space: Workspace
    start: int
    size: int
    depth: int
    work: float
    """Its estimated share of the whole tree's work."""


@dataclass
class _Pieces:
    """The fragments so far, numbered as if they lay end to end."""

    fragments: list[Fragment] = field(default_factory=list)
    placeholders: list[int] = field(default_factory=list)
    roots: list[int] = field(default_factory=list)
    n_nodes: int = 0
    n_splits: int = 0
    n_sides: int = 0

    def add(self, shoot: Shoot, fragment: Fragment) -> list[Shoot]:
        """Take in the fragment grown from a shoot, and return its own shoots."""
        offset = self.n_nodes
        if self.fragments:
            fragment.nodes["first_child"] += offset
            fragment.nodes["first_split"] += self.n_splits
            fragment.splits["first_side"] += self.n_sides
        self.fragments.append(fragment)
        self.placeholders.append(shoot.node)
        self.roots.append(offset)
        self.n_nodes += len(fragment.nodes)
        self.n_splits += len(fragment.splits)
        self.n_sides += len(fragment.sides)
        work_a_row = 0.9 * shoot.work / shoot.size
        return [
            Shoot(offset + node, shoot.space, start, size, depth, work_a_row * size)
            for node, start, size, depth in fragment.stack.tolist()
        ]

    def join(self, outcome: Outcome) -> Tree:
        """Put each fragment's root in the place of its shoot. The nodes are in no order until the tree is `cut`."""
        if len(self.fragments) == 1:
            return Tree(*self.fragments[0][:4], outcome)
        nodes, values, splits, sides = (_concatenate([piece[i] for piece in self.fragments]) for i in range(4))
        shares = nodes["share"][self.placeholders]
        nodes[self.placeholders], values[self.placeholders] = nodes[self.roots], values[self.roots]
        nodes["share"][self.placeholders] = shares
        return Tree(nodes, values, splits, sides, outcome)


def _concatenate(arrays: list[np.ndarray]) -> np.ndarray:
    """As bytes, because NumPy copies records one field at a time."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)


@dataclass(frozen=True)
class Grower:
    problem: Problem
    rules: Rules
    outcome: Outcome
    max_leaves: int | None

    def grow(self, sample: Sample, workers: Workers, progress: Progress) -> Tree:
        """The tree of these rows. It is the same at any number of threads."""
        pieces, shoots = _Pieces(), [Shoot(0, sample.space, 0, sample.size, 0, 1.0)]
        if self.max_leaves is None:
            cells = _CELLS_A_CALL if workers.count == 1 else _CELLS_A_SHARED_CALL
            for shoot, fragment in workers.run(lambda shoot: self._advance(shoot, cells), shoots):
                new = pieces.add(shoot, fragment)
                shoots += new
                progress(shoot.work - sum(each.work for each in new))
            tree = pieces.join(self.outcome)
            return tree.cut(~tree.is_leaf, OUT_OF_LEAVES)[0]
        # A shoot is grown only once its parent has earned its split, and until no such shoot is left.
        dormant: list[Shoot] = []
        while shoots:
            for shoot, fragment in workers.run(lambda shoot: self._advance(shoot, _CELLS_A_BEST_FIRST_CALL), shoots):
                dormant += pieces.add(shoot, fragment)
            tree = pieces.join(self.outcome)
            tree, kept = tree.cut(best_splits(tree.nodes, self.max_leaves), OUT_OF_LEAVES)
            wanted = set(kept.tolist())
            shoots = [shoot for shoot in dormant if shoot.node in wanted]
            dormant = [shoot for shoot in dormant if shoot.node not in wanted]
        progress(1.0)
        return tree

    def _advance(self, shoot: Shoot, n_cells: int) -> tuple[Shoot, Fragment]:
        n_columns, n_classes = len(self.problem.n_levels), self.outcome.n_classes
        n_levels = min(int(self.problem.n_levels.max()), shoot.size)
        splits_a_node = 1 + self.rules.max_surrogates
        n_nodes = min(2 * shoot.size, _NODES_A_CALL) + 1
        n_sides = splits_a_node * (n_levels + min(n_levels, 4) * n_nodes)
        fragment = Fragment.empty(n_nodes, max(n_classes, 1), splits_a_node * (n_nodes // 2 + 1), n_sides)
        scratch = Scratch.empty(n_columns, n_classes, n_levels)
        budget = max(n_cells // n_columns, 1)
        grow_fragment(
            self.problem, self.rules, shoot.space, scratch, fragment, shoot.start, shoot.size, shoot.depth, budget
        )
        return shoot, fragment.trimmed()

"""Steering growth from Python.

The kernel grows a fragment and hands back the nodes that it did not reach. Each of those is a *shoot*, which can be
grown on any thread at any time. That one device gives threads, best-first order, progress and a prompt Ctrl-C.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..arrays import Records
from ..tree.outcome import Outcome
from ..tree.records import OUT_OF_LEAVES, PENDING
from ..tree.tree import Tree
from ..workers import Workers
from .best_first import best_splits
from .growth import grow_fragment
from .lists import NOWHERE, Entries
from .pieces import Piece, Pieces
from .rules import Binary, Limits, Multiway, Problem
from .sample import Sample
from .workspace import DEFERRED, Fragment, Scratch

Progress = Callable[[float], None]
"""Is told each share of the work as it is done."""

_CELLS_A_CALL = 1 << 25
_CELLS_A_SHARED_CALL = 1 << 22
_CELLS_WORTH_A_CALL = 1 << 18
_CELLS_A_BEST_FIRST_CALL = 1 << 15
_NODES_A_CALL = 1 << 13
_ROOM_FOR_SHARED_ROWS = 4
_LEAST_ROOM_IN_CELLS = 1 << 20


class Shoot(NamedTuple):
    node: int
    sample: Callable[[], Sample]
    size: int
    depth: int
    stake: float = math.inf
    work: float = 0.0
    """Its estimated share of the whole tree's work."""


class Growth(NamedTuple):
    """What one kernel call made of a shoot."""

    shoot: Shoot
    fragment: Fragment
    shoots: list[Shoot]
    offers: Records
    """Those of the last node that was searched."""


@dataclass(frozen=True)
class Grower:
    problem: Problem
    limits: Limits
    rules: Binary | Multiway
    outcome: Outcome

    def grow(
        self, sample: Sample, max_leaves: int | None, workers: Workers, progress: Progress = lambda share: None
    ) -> Tree:
        """The tree of these rows. It is the same at any number of threads."""
        if max_leaves is not None:
            tree = self._grow_best_first(sample, max_leaves, workers)
            progress(1.0)
            return tree
        pieces, shoots = Pieces(), [Shoot(0, lambda: sample, sample.size, 0, work=1.0)]
        cells = _CELLS_A_CALL
        if workers.count > 1:  # no more than the root's, so that the other threads soon have work
            cells = min(max(sample.size * len(self.problem.n_levels), _CELLS_WORTH_A_CALL), _CELLS_A_SHARED_CALL)
        for growth in workers.run(partial(self.advance, n_cells=cells), shoots):
            new = _collect(growth, pieces)
            shoots += new
            progress(growth.shoot.work - sum(shoot.work for shoot in new))
        tree = pieces.join(self.outcome, isinstance(self.rules, Multiway))
        return tree.cut(~tree.is_leaf, OUT_OF_LEAVES)[0]

    def _grow_best_first(self, sample: Sample, max_leaves: int, workers: Workers) -> Tree:
        """A shoot is grown only once its parent has earned its split, and until no such shoot is left."""
        pieces, shoots = Pieces(), [Shoot(0, lambda: sample, sample.size, 0)]
        dormant: list[Shoot] = []
        while shoots:
            for growth in workers.run(partial(self.advance, n_cells=_CELLS_A_BEST_FIRST_CALL), shoots):
                dormant += _collect(growth, pieces)
            tree = pieces.join(self.outcome, isinstance(self.rules, Multiway))
            tree, kept = tree.cut(best_splits(tree.nodes, max_leaves), OUT_OF_LEAVES)
            wanted = set(kept.tolist())
            shoots = [shoot for shoot in dormant if shoot.node in wanted]
            dormant = [shoot for shoot in dormant if shoot.node not in wanted]
        return tree

    @cached_property
    def _most_levels(self) -> int:
        return int(self.problem.n_levels.max())

    def advance(self, shoot: Shoot, n_cells: int) -> Growth:
        """Grow from a shoot, searching nodes of about this many cells in all, and at least its own."""
        sample, n_columns, n_classes = shoot.sample(), len(self.problem.n_levels), self.outcome.n_classes
        n_levels = min(self._most_levels, sample.size)
        binary, multiway = (self.rules, None) if isinstance(self.rules, Binary) else (None, self.rules)
        if binary:
            most = 2, 1 + binary.max_surrogates, (1 + binary.max_surrogates) * n_levels
        else:
            most = max(self._most_levels, 2), 1, 0
        n_nodes = min(most[0] * sample.size, _NODES_A_CALL) + most[0]
        n_sides = most[2] + min(most[2], 4 * most[1]) * n_nodes
        fragment = Fragment.empty(n_nodes, max(n_classes, 1), most[1] * (n_nodes // 2), n_sides)
        scratch = Scratch.empty(n_columns, n_classes, n_levels, int(self.problem.n_levels.sum()), n_nodes)
        place, budget = (sample.space, sample[1:], shoot.depth, shoot.stake), max(n_cells // n_columns, 1)
        grow_fragment(self.problem, self.limits, binary, multiway, *place, scratch, fragment, most, budget)
        fragment = fragment.trimmed()
        return Growth(shoot, fragment, _shoots_of(fragment, sample), scratch.offers)


def _shoots_of(fragment: Fragment, sample: Sample) -> list[Shoot]:
    tasks = [task[:5] for task in fragment.stack.tolist()]
    deferred = tasks.pop() if fragment.counts[DEFERRED] else None
    shoots = [
        Shoot(node, partial(Sample, sample.space, start, size, start + size), size, depth, stake)
        for node, start, size, depth, stake in tasks
    ]
    if deferred:
        node, start, size, depth, _ = deferred
        parent = Sample(sample.space, start, size, start + size)
        groups = sample.space.slots[sample.start : sample.start + size].copy()
        first, nodes = int(fragment.nodes["first_child"][node]), fragment.nodes
        children = first + np.flatnonzero(nodes["share"][first : first + nodes["n_children"][node]])
        nodes["stop"][children] = PENDING
        for group, child in enumerate(children.tolist()):
            share = float(nodes["share"][child])
            shoots.append(
                Shoot(child, partial(_share_of, parent, groups, group, share), round(share * size), depth + 1)
            )
    return shoots


def _share_of(parent: Sample, groups: Entries, group: int, share: float) -> Sample:
    """A child that did not fit in its parent's room. It gets its own, but only when its turn comes.

    Its shared rows come last, as in the kernel, so that sums are rounded alike wherever the room ran out.
    """
    is_shared = groups == NOWHERE
    weights = parent.weights * ((groups == group) + share * is_shared)
    room = max(_ROOM_FOR_SHARED_ROWS * int(np.count_nonzero(weights)), _LEAST_ROOM_IN_CELLS // len(parent.space.lists))
    return parent.reweighted(weights, room, is_late=is_shared)


def _collect(growth: Growth, pieces: Pieces) -> list[Shoot]:
    """Keep a fragment, and return its shoots, numbered as `pieces` numbers them."""
    offset = pieces.add(growth.shoot.node, Piece(*growth.fragment[:4]))
    work_a_row = 0.9 * growth.shoot.work / max(growth.shoot.size, sum(shoot.size for shoot in growth.shoots), 1)
    return [shoot._replace(node=offset + shoot.node, work=work_a_row * shoot.size) for shoot in growth.shoots]

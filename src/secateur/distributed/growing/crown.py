"""The nodes of one tree that span workers.

A test is chosen from its node's histogram. The next pass counts the rows that it sends each way, which gives its
surrogates. If it placed every row, those are also the children's own histograms; and if not, they need one more pass.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import TIE, Floats, Records
from ...growing.best_first import best_splits
from ...growing.criteria import MASS, SIZE, SLOTS
from ...growing.grower import Grower, Progress
from ...growing.pieces import Piece, Pieces
from ...growing.rules import Binary
from ...growing.stopping import reason_to_refuse, reason_to_stop
from ...tree.records import NODE, NOT_A_LEAF, OUT_OF_LEAVES, PENDING, SPLIT
from ...tree.tree import Tree
from .bins import Bins
from .histograms import Histograms
from .search import Split, Test, choose_test, split_of, sum_up
from .surrogates import find_surrogates, heavier, sides_of

_WORK_A_LEVEL = 0.1
"""The share of a subtree's work that progress credits to its root."""


class Bud(NamedTuple):
    """A node that is yet to be grown."""

    node: int
    depth: int
    origin: float
    work: float


class Request(NamedTuple):
    """What to count in a pass, and what to do with the histograms."""

    buds: list[Bud]
    then: Callable[[list[Histograms]], None]


@dataclass
class Crown:
    grower: Grower
    """It has no rows."""
    rules: Binary
    bins: Bins
    fold: int
    small_size: int
    min_risk: Callable[[float], float]
    """`Limits.min_risk`, from the root's weight."""
    progress: Progress
    pieces: Pieces = field(default_factory=Pieces)
    requests: list[Request] = field(default_factory=list)
    small: list[Bud] = field(default_factory=list)

    def plant(self, origin: float, work: float) -> None:
        self.pieces.add(0, self._piece(1, []))
        self._request(Bud(0, 0, origin, work))

    @property
    def tree(self) -> Tree:
        """As grown so far, with its nodes in no order."""
        return self.pieces.join(self.grower.outcome, is_multiway=False)

    def limit_leaves(self, max_leaves: int) -> None:
        """Drop the work that best-first growth would not reach. Further splits can only crowd it out more."""
        tree = self.tree
        kept = set(tree.cut(best_splits(tree.nodes, max_leaves), OUT_OF_LEAVES)[1].tolist())
        self.requests = [request for request in self.requests if request.buds[0].node in kept]
        self.small = [bud for bud in self.small if bud.node in kept]

    def _request(self, bud: Bud) -> None:
        self.requests.append(Request([bud], lambda counted: self._open(bud, counted[0])))

    def _open(self, bud: Bud, counted: Histograms) -> None:
        tree = self.tree
        node = tree.nodes[bud.node]
        stats = sum_up(self.grower, self.bins, counted, bud.origin, node, tree.values[bud.node])
        if bud.node == 0:
            self.grower = replace(
                self.grower, limits=self.grower.limits._replace(min_risk=self.min_risk(node["weight"]))
            )
        limits = self.grower.limits
        node["stop"] = reason_to_stop(node, node["n_rows"], bud.depth, node["risk"], limits, 0.0)
        if not node["stop"] and node["n_rows"] <= self.small_size:
            node["stop"] = PENDING
            self.small.append(bud)
            return
        if not node["stop"]:
            test = choose_test(self.grower, self.rules.one_vs_rest, self.bins, stats, node["impurity"])
            mass = stats[: self.bins.starts[1], MASS].sum()
            node["stop"] = reason_to_refuse(
                bool(test), test.gain if test else 0.0, TIE * node["impurity"], mass, limits
            )
            if test and not node["stop"]:
                node["gain"] = test.gain
                self._try(bud._replace(origin=float(tree.values[bud.node, 0])), test, stats)
                return
        self.progress(bud.work)

    def _try(self, bud: Bud, test: Test, stats: Floats) -> None:
        """Give a node its test alone, so that a row which it cannot place ends at the node."""
        is_category = bool(self.grower.problem.n_levels[test.column])
        split = split_of(self.bins, test.column, is_category, test.filled, test.branches)
        first_child = self._branch(bud.node, [split], shares=[0, 0])
        sides = np.array([stats[test.filled[test.branches == branch]].sum(axis=0) for branch in range(2)])
        origins = bud.origin + sides[:, SLOTS] / sides[:, MASS]
        works = (1 - _WORK_A_LEVEL) * bud.work * sides[:, SIZE] / sides[:, SIZE].sum()
        children = [Bud(first_child + i, bud.depth + 1, float(origins[i]), float(works[i])) for i in range(2)]
        has_unplaced = stats[self.bins.known[test.column].stop, SIZE] > 0
        settle = partial(self._settle, bud, test, split, children)
        self.requests.append(Request([*children, bud] if has_unplaced else children, settle))
        self.progress(_WORK_A_LEVEL * bud.work)

    def _settle(self, bud: Bud, test: Test, split: Split, children: list[Bud], counted: list[Histograms]) -> None:
        problem, splits = self.grower.problem, [split]
        sides = sides_of(problem, self.bins, test, counted[:2], [child.origin for child in children])
        may_not_place = self.rules.may_be_missing[test.column] or len(test.filled) < problem.n_levels[test.column]
        if self.rules.max_surrogates and may_not_place:
            splits += find_surrogates(problem, self.bins, test.column, sides, counted, self.rules.max_surrogates)
        first_child = self._branch(bud.node, splits, shares=[branch == heavier(sides) for branch in range(2)])
        for branch, child in enumerate(children):
            if len(counted) == 2:
                self._open(child._replace(node=first_child + branch), counted[branch])
            else:
                self._request(child._replace(node=first_child + branch))

    def _branch(self, node: int, splits: list[Split], shares: list[int]) -> int:
        """Give a node these splits and two new children. Returns the number of the first."""
        tree, piece = self.tree, self._piece(3, splits)
        piece.nodes[0], piece.values[0] = tree.nodes[node], tree.values[node]
        root = piece.nodes[0]
        root["first_child"], root["n_children"], root["first_split"], root["n_splits"] = 1, 2, 0, len(splits)
        root["stop"], piece.nodes["share"][1:] = NOT_A_LEAF, shares
        return self.pieces.add(node, piece) + 1

    def _piece(self, n_nodes: int, splits: list[Split]) -> Piece:
        nodes: Records = np.zeros(n_nodes, NODE)
        nodes["stop"], nodes["share"] = PENDING, 1
        records = np.zeros(len(splits), SPLIT)
        for i, split in enumerate(splits):
            records[i] = split.record[0]
        records["first_side"] = records["n_sides"].cumsum() - records["n_sides"]
        sides = np.concatenate([np.empty(0, np.int32), *(split.sides for split in splits)])
        return Piece(nodes, np.zeros((n_nodes, max(self.grower.outcome.n_classes, 1))), records, sides)

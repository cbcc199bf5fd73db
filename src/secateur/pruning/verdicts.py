"""Pruning by comparing each node as a leaf with its subtree: early stopping, reduced error and the entropy penalty."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import TIE, Flags, Floats, Indices, Records
from ..growing.criteria import ENTROPY, impurities
from ..jit import kernel
from ..parts import Parts
from ..tree.records import PRUNED, STOPPED_EARLY, UNDER_CP
from ..tree.sharing import arrivals
from ..tree.tree import Tree
from .validation import HeldOut, held_out_errors

_COLLAPSE_SLACK = 1e-3
"""C4.5 drops a subtree that saves less weight of errors than this."""


class Verdicts(NamedTuple):
    """For each node of `tree`: its cost as a leaf, its cost if it stays split, and which won."""

    tree: Tree
    as_leaf: Floats
    as_split: Floats
    stays_split: Flags
    reason: int

    def pruned(self) -> Tree:
        return self.tree.cut(self.stays_split, self.reason)[0]


def collapse(tree: Tree) -> Verdicts:
    """C4.5's first step: a subtree must make fewer training errors than its root."""
    errors = tree.nodes["risk"]
    below = tree.sums_under(errors * tree.is_leaf)
    return Verdicts(tree, errors, below, below < errors - _COLLAPSE_SLACK, UNDER_CP)


def stop_early(tree: Tree, held_out: Parts[HeldOut]) -> Verdicts:
    """A split must lower the validation error with its children as leaves. That is known as well after growing."""
    errors = held_out_errors(tree, "error", held_out)
    changes = errors.changes[:, 0]
    return Verdicts(tree, errors.own, errors.own + changes, changes < -TIE * errors.own, STOPPED_EARLY)


def reduce_error(tree: Tree, held_out: Parts[HeldOut], keep_ties: bool) -> Verdicts:
    errors = held_out_errors(tree, "error", held_out)
    own_children = np.bincount(tree.parents[1:], errors.own[1:], len(errors.own))
    ending_here = errors.changes[:, 0] + errors.own - own_children  # of the rows whose level was never seen
    return _cheapest(tree, errors.own, ending_here, keep_ties)


def penalise_entropy(tree: Tree, alpha: float, held_out: Parts[HeldOut] | None) -> Verdicts:
    factors = tree.outcome.risk_factors
    if held_out is None:
        return _cheapest(tree, impurities(ENTROPY, tree.values * factors) + alpha, np.zeros(len(tree.nodes)), False)
    ending = held_out.total(partial(_classes_ending, tree)) * np.append(factors, 1)
    return _cheapest(tree, impurities(ENTROPY, tree.sums_under(ending)) + alpha, impurities(ENTROPY, ending), False)


def _classes_ending(tree: Tree, held_out: HeldOut) -> Floats:
    """The weight of each class that ends at each node."""
    ending = np.zeros((len(tree.nodes), tree.outcome.n_classes + 1))
    for places, nodes, shares in arrivals(tree, held_out.cells, held_out.rows):
        rows = held_out.rows[places]
        np.add.at(ending, (nodes, held_out.target[rows].astype(np.intp)), shares * held_out.weights[rows])
    return ending


def _cheapest(tree: Tree, as_leaf: Floats, own_if_split: Floats, keep_ties: bool) -> Verdicts:
    """The subtree of least cost, exactly: a node's best is the lesser of itself and the sum of its children's."""
    as_split, stays_split = np.array(own_if_split, np.float64), np.zeros(len(as_leaf), np.bool_)
    _choose(tree.nodes, tree.parents, np.array(as_leaf), -1.0 if keep_ties else 1.0, as_split, stays_split)
    return Verdicts(tree, as_leaf, as_split, stays_split, PRUNED)


@kernel
def _choose(nodes: Records, parents: Indices, as_leaf: Floats, lean: float, as_split: Floats, stays: Flags) -> None:
    for node in range(len(nodes) - 1, -1, -1):
        tolerance = TIE * as_leaf[node] + 1e-300
        stays[node] = nodes[node]["n_children"] > 0 and as_split[node] + lean * tolerance < as_leaf[node]
        if node:
            as_split[parents[node]] += as_split[node] if stays[node] else as_leaf[node]

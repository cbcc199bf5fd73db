"""Scoring every subtree on held-out rows, with one descent a row."""

from typing import NamedTuple

import numpy as np

from ..arrays import Cells, Floats, Indices
from ..jit import inlined, kernel
from ..tree.tree import Tree
from .sequence import ALPHA_TIE, Sequence, node_risks
from .weakest_link import collapse_points


class HeldOut(NamedTuple):
    """Some rows of a table. `target` and `weights` cover the whole table."""

    cells: Cells
    target: Floats
    weights: Floats
    rows: Indices


class Errors(NamedTuple):
    """Weighted sums over held-out rows. Each pair is the sum of the errors and the sum of their squares."""

    weight: float
    at_root: Floats
    changes: Floats
    """A pair for each of some nodes: what splitting it adds."""


def _error_table(tree: Tree, risk: str) -> Floats:
    """What a row of each class costs at each node, and last a row of a class that training lacked. Or the means."""
    outcome, estimates = tree.outcome, tree.estimates
    if not outcome.n_classes:
        return estimates
    if risk == "impurity":  # the Brier score
        errors = 1 + (estimates**2).sum(axis=1, keepdims=True) - 2 * np.pad(estimates, [(0, 0), (0, 1)])
    elif outcome.loss.size:
        errors = np.vstack([outcome.loss, np.full(outcome.n_classes, outcome.loss.max())]).T[tree.answers]
    else:
        errors = tree.answers[:, None] != np.arange(outcome.n_classes + 1)
    return np.ascontiguousarray(errors * np.append(outcome.risk_factors, 1.0))


@inlined
def _error(table: Floats, node: int, target: float) -> float:
    return (target - table[node, 0]) ** 2 if table.shape[1] == 1 else table[node, int(target)]  # type: ignore[no-any-return]


@kernel
def _climb(parents: Indices, table: Floats, ends: Indices, target: Floats, weights: Floats, sums: Floats) -> None:
    """Walk each row back up from where it ended. The sums at the root go in the last row of `sums`."""
    for i in range(len(ends)):
        node, error = ends[i], _error(table, ends[i], target[i])
        while node >= 0:
            node = parents[node]
            above = _error(table, node, target[i]) if node >= 0 else 0.0
            sums[node, 0] += weights[i] * (error - above)
            sums[node, 1] += weights[i] * (error * error - above * above)
            error = above


def held_out_errors(tree: Tree, risk: str, held_out: HeldOut) -> Errors:
    cells, target, weights, rows = held_out
    sums = np.zeros((len(tree.nodes) + 1, 2))
    _climb(tree.parents, _error_table(tree, risk), tree.ends(cells, rows), target[rows], weights[rows], sums)
    return Errors(float(weights[rows].sum()), sums[-1], sums[:-1])


class FoldScore(NamedTuple):
    errors: Errors
    alphas: Floats
    """For each node in `errors`, where it collapses, per unit of training weight."""


def score_fold(tree: Tree, risk: str, held_out: HeldOut) -> FoldScore:
    """All that cross-validation needs of a fold's tree, so that the tree can be let go."""
    alphas, _ = collapse_points(tree.nodes, node_risks(tree, risk))
    weight, at_root, changes = held_out_errors(tree, risk, held_out)
    matter = np.flatnonzero((alphas > 0) & (changes[:, 0] != 0) | (alphas > 0) & (changes[:, 1] != 0))
    return FoldScore(Errors(weight, at_root.copy(), changes[matter]), alphas[matter] / tree.nodes["weight"][0])


def cross_validated(sequence: Sequence, folds: list[FoldScore]) -> Sequence:
    """Each row is scored by the folds' trees at the geometric middle of its range of alpha."""
    roots = np.sqrt(sequence.table["alpha"])
    rising = (roots[1:] * roots[:-1])[::-1] * (1 + ALPHA_TIE)
    first_rows = len(roots) - np.searchsorted(rising, np.concatenate([fold.alphas for fold in folds]))
    weights, at_roots, changes = zip(*(fold.errors for fold in folds), strict=True)
    return _with_errors(sequence, Errors(sum(weights), np.sum(at_roots, axis=0), np.concatenate(changes)), first_rows)


def validated_on(sequence: Sequence, held_out: HeldOut) -> Sequence:
    errors = held_out_errors(sequence.grown, sequence.risk, held_out)
    return _with_errors(sequence, errors, sequence.first_rows, rows_recur=False)


def root_error(sequence: Sequence) -> float:
    """The root's training error for a unit of weight, which is 1 in the table's "xerror"."""
    tree = sequence.grown
    error = tree.nodes["risk"][0]
    if sequence.risk == "impurity" and tree.outcome.n_classes:
        error = (tree.values[0] @ tree.outcome.risk_factors) * (1 - (tree.estimates[0] ** 2).sum())
    return float(error / tree.nodes["weight"][0])


def _with_errors(sequence: Sequence, errors: Errors, first_rows: Indices, rows_recur: bool = True) -> Sequence:
    n_rows = len(sequence.table)
    mean, mean_square = (
        (errors.at_root[i] + np.bincount(first_rows, errors.changes[:, i], n_rows)[:n_rows].cumsum()) / errors.weight
        for i in range(2)
    )
    # Folds that hold a row out several times do not make the estimate any surer.
    weight = min(errors.weight, sequence.grown.nodes["weight"][0]) if rows_recur else errors.weight
    scale = root_error(sequence) or 1.0
    return sequence.validated(
        np.maximum(mean, 0) / scale, np.sqrt(np.maximum(mean_square - mean**2, 0) / weight) / scale
    )

"""Scoring every subtree on held-out rows, with one descent a row."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Cells, Floats, Indices
from ..jit import inlined, kernel
from ..parts import Parts
from ..tree.sharing import arrivals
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
    own: Floats
    """Each node's error as a leaf."""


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
def _climb(
    parents: Indices, table: Floats, ends: Indices, target: Floats, weights: Floats, emphasis: Floats, sums: Floats
) -> None:
    """Walk each row back up from where it ended. The sums at the root go in the last row of `sums`."""
    for i in range(len(ends)):
        node, error = ends[i], _error(table, ends[i], target[i])
        while node >= 0:
            sums[node, 2] += weights[i] * error
            node = parents[node]
            above = _error(table, node, target[i]) if node >= 0 else 0.0
            sums[node, 0] += weights[i] * (error - above)
            sums[node, 1] += weights[i] * emphasis[i] * (error * error - above * above)
            error = above


def held_out_errors(tree: Tree, risk: str, held_out: Parts[HeldOut]) -> Errors:
    weight, sums = held_out.total(partial(_error_sums, tree, risk))
    return Errors(weight, sums[-1, :2], sums[:-1, :2], sums[:-1, 2])


def _error_sums(tree: Tree, risk: str, held_out: HeldOut) -> tuple[float, Floats]:
    """A class weight makes a row's error larger, and not its evidence; so it counts twice in the squares."""
    sums, table = np.zeros((len(tree.nodes) + 1, 3)), _error_table(tree, risk)
    factors = np.append(tree.outcome.weight_factors, 1.0)
    for places, ends, shares in arrivals(tree, held_out.cells, held_out.rows):
        target, weights = held_out.target[held_out.rows[places]], held_out.weights[held_out.rows[places]]
        emphasis = factors[target.astype(np.intp)] if tree.outcome.n_classes else np.ones(len(places))
        _climb(tree.parents, table, ends, target, weights * shares, emphasis, sums)
    return float(held_out.weights[held_out.rows].sum()), sums


class FoldScore(NamedTuple):
    """As `Errors`, for the nodes that make a difference."""

    weight: float
    at_root: Floats
    changes: Floats
    alphas: Floats
    """Where each of those nodes collapses, for a unit of training weight."""


def score_fold(tree: Tree, risk: str, held_out: Parts[HeldOut]) -> FoldScore:
    """All that cross-validation needs of a fold's tree, so that the tree can be let go."""
    alphas, _ = collapse_points(tree.nodes, node_risks(tree, risk))
    weight, at_root, changes, _ = held_out_errors(tree, risk, held_out)
    matter = np.flatnonzero((alphas > 0) & ((changes[:, 0] != 0) | (changes[:, 1] != 0)))
    return FoldScore(weight, at_root.copy(), changes[matter], alphas[matter] / tree.nodes["weight"][0])


def cross_validated(sequence: Sequence, folds: list[FoldScore]) -> Sequence:
    """Each row is scored by the folds' trees at the geometric middle of its range of alpha."""
    roots = np.sqrt(sequence.table["alpha"])
    rising = (roots[1:] * roots[:-1])[::-1] * (1 + ALPHA_TIE)
    sums = sum(_sums_by_row(fold, len(roots) - np.searchsorted(rising, fold.alphas), len(roots)) for fold in folds)
    weight = sum(fold.weight for fold in folds)
    # Folds that hold a row out several times do not make the estimate any surer.
    return _with_errors(sequence, np.divide(sums, weight), min(weight, sequence.grown.nodes["weight"][0]))


def validated_on(sequence: Sequence, held_out: Parts[HeldOut]) -> Sequence:
    errors = held_out_errors(sequence.grown, sequence.risk, held_out)
    sums = _sums_by_row(errors, sequence.first_rows, len(sequence.table))
    return _with_errors(sequence, sums / errors.weight, errors.weight)


def _sums_by_row(errors: Errors | FoldScore, first_rows: Indices, n_rows: int) -> Floats:
    changes = [np.bincount(first_rows, errors.changes[:, i], n_rows)[:n_rows] for i in range(2)]
    return errors.at_root[:, None] + np.cumsum(changes, axis=1)


def root_error(sequence: Sequence) -> float:
    """The root's training error for a unit of weight, which is 1 in the table's "xerror"."""
    tree = sequence.grown
    error = tree.nodes["risk"][0]
    if sequence.risk == "impurity" and tree.outcome.n_classes:
        error = (tree.values[0] @ tree.outcome.risk_factors) * (1 - (tree.estimates[0] ** 2).sum())
    return float(error / tree.nodes["weight"][0])


def rows_behind(weight: float, n_rows: int) -> float:
    """A weight counts as that many rows, as in rpart; but weights that add up to less than 2 can only be shares."""
    return weight if weight >= 2 else n_rows


def _with_errors(sequence: Sequence, means: Floats, weight: float) -> Sequence:
    tree, (mean, mean_square) = sequence.grown, means
    root = tree.nodes[0]
    given = tree.outcome.as_counted(tree.values[0]).sum() if tree.outcome.n_classes else root["weight"]
    variance = np.maximum(mean_square * given / root["weight"] - mean**2, 0)
    n_rows = weight / root["weight"] * rows_behind(given, root["n_rows"])
    scale = root_error(sequence) or 1.0
    return sequence.validated(np.maximum(mean, 0) / scale, np.sqrt(variance / n_rows) / scale)

"""C4.5's error-based pruning, with subtree raising.

Raising asks what a subtree would do with more rows than it was grown on, so the training rows are sent down again.
The walk is recursive by nature. It keeps its own stack of *visits*, since trees can be deep, and so can also pause.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Cells, Floats, Ints, Record, Records
from ..growing.criteria import MASS, SLOTS, class_impurity, clear
from ..growing.multiway.search import C45_TIE
from ..jit import kernel, step
from ..tree.records import EMPTY, PRUNED
from ..tree.routing import branch_by, branch_of, cell
from ..tree.tree import Tree
from .pessimism import Pessimism, estimated_errors

KEPT, MADE_A_LEAF, RAISED = 0, 1, 2
MARGIN = 0.1
"""The simpler tree wins if its estimate is within this many errors."""

DECISION = np.dtype([("node", np.intp), ("outcome", np.intp), *((n, np.float64) for n in ("leaf", "tree", "raised"))])

_ARRIVING, _AMONG_CHILDREN, _DECIDING = 0, 1, 2
_VISIT = np.dtype(
    [
        (name, np.intp)
        for name in ("node", "is_trial", "phase", "start", "size", "top", "branch", "next_own", "n_shared")
    ]
    + [(name, np.float64) for name in ("leaf", "tree", "sum")]
)
"""A node and its rows. A trial only adds up what the subtree would be charged, and changes nothing."""
_ROW = np.dtype([("row", np.int32), ("branch", np.int32), ("weight", np.float64)])
_BRANCH = np.dtype([("n_own", np.intp), ("next", np.intp), ("share", np.float64)])
_ROWS_A_CALL = 1 << 22


class _Walk(NamedTuple):
    nodes: Records
    values: Floats
    splits: Records
    sides: Ints
    is_multiway: bool
    criterion: int
    cells: Cells
    target: Floats
    branches: Records
    """For each node, what its parent's current visit deals it."""
    stats: Floats
    spare: Records


def prune_by_errors(
    tree: Tree, criterion: int, cells: Cells, target: Floats, weights: Floats, confidence: float, raising: bool
) -> tuple[Tree, Records]:
    """The pruned tree, and each decision in turn. A raised subtree's root takes over its parent's number."""
    tree = replace(tree, nodes=tree.nodes.copy(), values=tree.values.copy(), splits=tree.splits.copy())
    n_rows, n_nodes = len(target), len(tree.nodes)
    scratch = np.empty(n_nodes, _BRANCH), np.empty(SLOTS + tree.values.shape[1]), np.empty(n_rows, _ROW)
    walk = _Walk(tree.nodes, tree.values, tree.splits, tree.sides, tree.is_multiway, criterion, cells, target, *scratch)
    rows, decisions = np.empty(n_rows, _ROW), np.empty(n_nodes, DECISION)
    rows["row"], rows["weight"] = np.arange(n_rows), weights
    visits = np.zeros(int(tree.depths[-1]) + 2, _VISIT)
    visits[0]["size"] = visits[0]["top"] = n_rows
    depth, n_decided = 1, 0
    while depth:
        if visits[depth - 1]["top"] + n_rows > len(rows):
            rows = np.resize(rows, 2 * len(rows))
        if n_decided == len(decisions):
            decisions = np.resize(decisions, 2 * n_decided)
        depth, n_decided = _walk(walk, Pessimism.at(confidence), raising, rows, visits, depth, decisions, n_decided)
    return tree.cut(tree.nodes["n_children"] > 0, PRUNED)[0], decisions[:n_decided]


@step
def _charge_as_leaf(walk: _Walk, visit: Record, rows: Records, pessimism: Pessimism) -> float:
    """Outside a trial, this also brings the node up to date with its rows."""
    stats = walk.stats
    clear(stats)
    for i in range(len(rows)):
        stats[SLOTS + int(walk.target[rows[i]["row"]])] += rows[i]["weight"]
    heaviest = errors = 0.0
    for slot in range(SLOTS, len(stats)):
        errors += min(heaviest, stats[slot])
        heaviest = max(heaviest, stats[slot])
    stats[MASS] = heaviest + errors
    if not visit["is_trial"]:
        node = walk.nodes[visit["node"]]
        node["n_rows"], node["weight"], node["risk"] = len(rows), stats[MASS], errors
        node["impurity"] = max(class_impurity(walk.criterion, stats), 0.0) if errors else 0.0
        node["stop"] = PRUNED if node["stop"] == EMPTY else node["stop"]
        for slot in range(SLOTS, len(stats)):
            walk.values[visit["node"], slot - SLOTS] = stats[slot]
    return estimated_errors(stats[MASS], errors, pessimism)


@step
def _find_branches(walk: _Walk, visit: Record, rows: Records) -> None:
    node = walk.nodes[visit["node"]]
    test = walk.splits[node["first_split"]]
    for i in range(len(rows)):  # in a loop of their own, the waits for memory overlap
        walk.spare[i]["weight"] = cell(walk.cells, rows[i]["row"], test["column"])
    for i in range(len(rows)):
        value = walk.spare[i]["weight"]
        branch = branch_by(test, walk.sides, value)
        if branch < 0 and not walk.is_multiway:
            branch = branch_of(node, walk.nodes, walk.splits, walk.sides, walk.cells, rows[i]["row"])
        rows[i]["branch"] = branch
        # Raised rows can fall between the values that the threshold was put between.
        if (test["low"] < value) & (value < test["high"]) and not visit["is_trial"]:
            if value < test["threshold"]:
                test["low"] = value
            else:
                test["high"] = value


@step
def _group_by_branch(walk: _Walk, visit: Record, rows: Records) -> None:
    """Put each branch's own rows together and the shared rows last, and work out the shares afresh."""
    node = walk.nodes[visit["node"]]
    branches = walk.branches[node["first_child"] : node["first_child"] + node["n_children"]]
    for b in range(len(branches)):
        branches[b]["n_own"], branches[b]["share"] = 0, 0.0
    for i in range(len(rows)):
        walk.spare[i] = rows[i]
        if rows[i]["branch"] >= 0:
            branches[rows[i]["branch"]]["n_own"] += 1
            branches[rows[i]["branch"]]["share"] += rows[i]["weight"]
    next_shared, known_weight = 0, 0.0
    for b in range(len(branches)):
        branches[b]["next"] = next_shared
        next_shared += branches[b]["n_own"]
        known_weight += branches[b]["share"]
    visit["n_shared"] = len(rows) - next_shared
    for b in range(len(branches)):
        branches[b]["share"] = branches[b]["share"] / known_weight if known_weight else 1 / len(branches)
        if walk.is_multiway and not visit["is_trial"]:
            walk.nodes[node["first_child"] + b]["share"] = branches[b]["share"]
    for i in range(len(rows)):
        if walk.spare[i]["branch"] >= 0:
            rows[branches[walk.spare[i]["branch"]]["next"]] = walk.spare[i]
            branches[walk.spare[i]["branch"]]["next"] += 1
        else:
            rows[next_shared] = walk.spare[i]
            next_shared += 1


@step
def _begin(visit: Record, node: int, is_trial: int, start: int, size: int, top: int) -> None:
    visit["node"], visit["is_trial"], visit["phase"] = node, is_trial, _ARRIVING
    visit["start"], visit["size"], visit["top"] = start, size, top


@step
def _begin_child(visit: Record, child: int, branch: Record, rows: Records, new: Record) -> None:
    """A child with shared rows needs a copy, above all the rows in use. Otherwise its own rows serve where they are."""
    start, size, top = visit["next_own"], branch["n_own"], visit["top"]
    visit["next_own"] += size
    if visit["n_shared"] and branch["share"]:
        first_shared = visit["start"] + visit["size"] - visit["n_shared"]
        for i in range(size):
            rows[top + i] = rows[start + i]
        for i in range(visit["n_shared"]):
            rows[top + size + i] = rows[first_shared + i]
            rows[top + size + i]["weight"] *= branch["share"]
        start, size = top, size + visit["n_shared"]
        top += size
    _begin(new, child, visit["is_trial"], start, size, top)


@step
def _heaviest_child(nodes: Records, node: Record) -> int:
    """The last, on a tie."""
    heaviest, weight = 0, 0.0
    for child in range(node["first_child"], node["first_child"] + node["n_children"]):
        if nodes[child]["weight"] > weight - C45_TIE:
            heaviest, weight = child, nodes[child]["weight"]
    return heaviest


@step
def _decide(nodes: Records, visit: Record, decision: Record) -> int:
    node, leaf, tree, raised = nodes[visit["node"]], visit["leaf"], visit["tree"], visit["sum"]
    decision["node"], decision["leaf"], decision["tree"], decision["raised"] = visit["node"], leaf, tree, raised
    outcome = KEPT
    if leaf < min(tree, raised) + MARGIN + C45_TIE:
        node["n_children"], node["n_splits"], node["gain"], node["stop"] = 0, 0, 0.0, PRUNED
        outcome = MADE_A_LEAF
    elif raised < tree + MARGIN + C45_TIE:
        share = node["share"]
        nodes[visit["node"]] = nodes[_heaviest_child(nodes, node)]
        node["share"] = share
        outcome = RAISED
    decision["outcome"] = outcome
    return outcome


@kernel
def _walk(
    walk: _Walk,
    pessimism: Pessimism,
    raising: bool,
    rows: Records,
    visits: Records,
    depth: int,
    decisions: Records,
    n_decided: int,
) -> tuple[int, int]:
    """Go on until the walk ends, has done its share of work, or may need more room. Returns where it stands."""
    budget = _ROWS_A_CALL
    while depth and budget > 0 and n_decided < len(decisions):
        visit = visits[depth - 1]
        node, charge = walk.nodes[visit["node"]], -1.0
        if visit["top"] + visit["size"] > len(rows):
            break
        if visit["phase"] == _ARRIVING:
            own = rows[visit["start"] : visit["start"] + visit["size"]]
            budget -= len(own) + 1
            if len(own) and not (visit["is_trial"] and node["n_children"]):
                visit["leaf"] = _charge_as_leaf(walk, visit, own, pessimism)
            if len(own) and node["n_children"]:
                _find_branches(walk, visit, own)
                _group_by_branch(walk, visit, own)
                visit["phase"], visit["branch"], visit["next_own"], visit["sum"] = _AMONG_CHILDREN, 0, visit["start"], 0
            else:
                charge = visit["leaf"] if len(own) else 0.0
        elif visit["phase"] == _DECIDING:
            outcome = _decide(walk.nodes, visit, decisions[n_decided])
            n_decided += 1
            if outcome == RAISED:
                visit["phase"] = _ARRIVING
            else:
                charge = visit["tree"] if outcome == KEPT else visit["leaf"]
        elif visit["branch"] < node["n_children"]:
            child = node["first_child"] + visit["branch"]
            _begin_child(visit, child, walk.branches[child], rows, visits[depth])
            visit["branch"] += 1
            depth += 1
        elif visit["is_trial"]:
            charge = visit["sum"]
        else:
            visit["phase"], visit["tree"], visit["sum"] = _DECIDING, visit["sum"], 0.0 if raising else math.inf
            if raising:
                _begin(visits[depth], _heaviest_child(walk.nodes, node), 1, visit["start"], visit["size"], visit["top"])
                depth += 1
        if charge >= 0:
            depth -= 1
            if depth:
                visits[depth - 1]["sum"] += charge
    return depth, n_decided

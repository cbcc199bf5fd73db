"""C4.5's error-based pruning, with subtree raising.

Raising asks what a subtree would do with more rows than it was grown on, so the training rows are sent down again.
"""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Cells, Floats, Record, Records
from ..growing.criteria import MASS, SLOTS, class_impurity, clear
from ..growing.multiway.search import C45_TIE
from ..growing.tally import least_risk
from ..jit import kernel, step
from ..tree.records import EMPTY, PRUNED
from ..tree.tree import Tree
from .pessimism import Pessimism, estimated_errors
from .visits import (
    AMONG_CHILDREN,
    ARRIVING,
    BRANCH,
    DECIDING,
    ROW,
    VISIT,
    Walk,
    begin,
    begin_child,
    find_branches,
    group_by_branch,
)

KEPT, MADE_A_LEAF, RAISED = 0, 1, 2
MARGIN = 0.1
"""The simpler tree wins if its estimate is within this many errors."""

DECISION = np.dtype([("node", np.intp), ("outcome", np.intp), *((n, np.float64) for n in ("leaf", "tree", "raised"))])

_ROWS_A_CALL = 1 << 22


def prune_by_errors(
    tree: Tree, criterion: int, cells: Cells, target: Floats, weights: Floats, confidence: float, raising: bool
) -> tuple[Tree, Records]:
    """The pruned tree, and each decision in turn. A raised subtree's root takes over its parent's number."""
    tree = replace(tree, nodes=tree.nodes.copy(), values=tree.values.copy(), splits=tree.splits.copy())
    n_rows, n_nodes = len(target), len(tree.nodes)
    walk = Walk(
        tree.nodes,
        tree.values,
        tree.splits,
        tree.sides,
        tree.is_multiway,
        criterion,
        tree.outcome.risk_factors,
        tree.outcome.loss,
        cells,
        target,
        branches=np.empty(n_nodes, BRANCH),
        stats=np.empty(SLOTS + tree.values.shape[1], np.float64),
        spare=np.empty(n_rows, ROW),
    )
    rows, decisions = np.empty(n_rows, ROW), np.empty(n_nodes, DECISION)
    rows["row"], rows["weight"] = np.arange(n_rows), weights
    visits = np.zeros(int(tree.depths[-1]) + 2, VISIT)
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
def _charge_as_leaf(walk: Walk, visit: Record, rows: Records, pessimism: Pessimism) -> float:
    """Outside a trial, this also brings the node up to date with its rows."""
    stats = walk.stats
    clear(stats)
    for i in range(len(rows)):
        stats[SLOTS + int(walk.target[rows[i]["row"]])] += rows[i]["weight"]
    for slot in range(SLOTS, len(stats)):
        stats[MASS] += stats[slot]
    errors = least_risk(stats[SLOTS:], walk.risk_factors, walk.loss)
    if not visit["is_trial"]:
        node = walk.nodes[visit["node"]]
        node["n_rows"], node["weight"], node["risk"] = len(rows), stats[MASS], errors
        node["impurity"] = max(class_impurity(walk.criterion, stats), 0.0) if errors else 0.0
        node["stop"] = PRUNED if node["stop"] == EMPTY else node["stop"]
        for slot in range(SLOTS, len(stats)):
            walk.values[visit["node"], slot - SLOTS] = stats[slot]
    return estimated_errors(stats[MASS], errors, pessimism)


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
    walk: Walk,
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
        if visit["phase"] == ARRIVING:
            own = rows[visit["start"] : visit["start"] + visit["size"]]
            budget -= len(own) + 1
            if len(own) and not (visit["is_trial"] and node["n_children"]):
                visit["leaf"] = _charge_as_leaf(walk, visit, own, pessimism)
            if len(own) and node["n_children"]:
                find_branches(walk, visit, own)
                group_by_branch(walk, visit, own)
                visit["phase"], visit["branch"], visit["next_own"], visit["sum"] = AMONG_CHILDREN, 0, visit["start"], 0
            else:
                charge = visit["leaf"] if len(own) else 0.0
        elif visit["phase"] == DECIDING:
            outcome = _decide(walk.nodes, visit, decisions[n_decided])
            n_decided += 1
            if outcome == RAISED:
                visit["phase"] = ARRIVING
            else:
                charge = visit["tree"] if outcome == KEPT else visit["leaf"]
        elif visit["branch"] < node["n_children"]:
            child = node["first_child"] + visit["branch"]
            begin_child(visit, child, walk.branches[child], rows, visits[depth])
            visit["branch"] += 1
            depth += 1
        elif visit["is_trial"]:
            charge = visit["sum"]
        else:
            visit["phase"], visit["tree"], visit["sum"] = DECIDING, visit["sum"], 0.0 if raising else math.inf
            if raising:
                begin(visits[depth], _heaviest_child(walk.nodes, node), 1, visit["start"], visit["size"], visit["top"])
                depth += 1
        if charge >= 0:
            depth -= 1
            if depth:
                visits[depth - 1]["sum"] += charge
    return depth, n_decided

"""Sending the training rows down a tree that changes on the way, as error-based pruning does.

The walk is recursive by nature. It keeps its own stack of *visits*, since trees can be deep, and so can also pause.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Cells, Floats, Ints, Record, Records
from ..jit import step
from ..tree.routing import branch_by, branch_of, cell

ARRIVING, AMONG_CHILDREN, DECIDING = 0, 1, 2
VISIT = np.dtype(
    [
        (name, np.intp)
        for name in ("node", "is_trial", "phase", "start", "size", "top", "branch", "next_own", "n_shared")
    ]
    + [(name, np.float64) for name in ("leaf", "tree", "sum")]
)
"""A node and its rows. A trial only adds up what the subtree would be charged, and changes nothing."""
ROW = np.dtype([("row", np.int32), ("branch", np.int32), ("weight", np.float64)])
BRANCH = np.dtype([("n_own", np.intp), ("next", np.intp), ("share", np.float64)])


class Walk(NamedTuple):
    nodes: Records
    values: Floats
    splits: Records
    sides: Ints
    is_multiway: bool
    criterion: int
    risk_factors: Floats
    loss: Floats
    cells: Cells
    target: Floats
    branches: Records
    """For each node, what its parent's current visit deals it."""
    stats: Floats
    spare: Records


@step
def find_branches(walk: Walk, visit: Record, rows: Records) -> None:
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
def group_by_branch(walk: Walk, visit: Record, rows: Records) -> None:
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
def begin(visit: Record, node: int, is_trial: int, start: int, size: int, top: int) -> None:
    visit["node"], visit["is_trial"], visit["phase"] = node, is_trial, ARRIVING
    visit["start"], visit["size"], visit["top"] = start, size, top


@step
def begin_child(visit: Record, child: int, branch: Record, rows: Records, new: Record) -> None:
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
    begin(new, child, visit["is_trial"], start, size, top)

"""The alpha at which each node collapses in Breiman's sequence, exactly, in O(n log n).

A *group* is a set of splits that collapse together; its alpha is the risk that they save for each leaf that they add.
Going up the tree, a node starts a group with its own split, and takes in each group beneath it whose alpha is higher,
since those outlive it and pay for it. The groups beneath a node are kept in a heap that merges quickly (a skew heap).
"""

import numpy as np

from ..arrays import TIE, Floats, Records
from ..jit import kernel, step

_GROUP = np.dtype([("saved", np.float64), ("added", np.intp), ("top", np.intp), ("left", np.intp), ("right", np.intp)])
_NONE = -1


def collapse_points(nodes: Records, risks: Floats) -> tuple[Floats, Floats]:
    """For each node, the least alpha at which it is not split (0 for a leaf), and the risk that its own split saves."""
    alphas, saved = np.zeros(len(nodes)), np.zeros(len(nodes))
    _collapse(nodes, np.array(risks), np.empty(len(nodes), _GROUP), alphas, saved)
    return alphas, saved


@step
def _merge(groups: Records, alphas: Floats, one: int, other: int) -> int:
    """Merge two heaps, each given by its top, and return the new top."""
    top = last = _NONE
    while one != _NONE or other != _NONE:
        if one == _NONE or (other != _NONE and alphas[other] > alphas[one]):
            one, other = other, one
        if last == _NONE:
            top = one
        else:
            groups[last]["left"] = one
        if other == _NONE:
            break
        last, one = one, groups[one]["right"]
        groups[last]["right"] = groups[last]["left"]
    return top


@kernel
def _collapse(nodes: Records, risks: Floats, groups: Records, alphas: Floats, saved: Floats) -> None:
    for at in range(len(nodes) - 1, -1, -1):
        node, group = nodes[at], groups[at]
        group["top"] = group["left"] = group["right"] = _NONE
        if node["n_children"] == 0:
            continue
        beneath, saving = _NONE, risks[at]
        for child in range(node["first_child"], node["first_child"] + node["n_children"]):
            saving -= risks[child]
            beneath = _merge(groups, alphas, beneath, groups[child]["top"])
        saved[at] = group["saved"] = saving if saving > TIE * risks[at] else 0.0
        group["added"] = node["n_children"] - 1
        while beneath != _NONE and alphas[beneath] * group["added"] > group["saved"]:
            group["saved"] += groups[beneath]["saved"]
            group["added"] += groups[beneath]["added"]
            beneath = _merge(groups, alphas, groups[beneath]["left"], groups[beneath]["right"])
        alphas[at] = group["saved"] / group["added"]
        group["left"], group["top"] = beneath, at
    for at in range(len(nodes)):  # no node outlives its parent
        for child in range(nodes[at]["first_child"], nodes[at]["first_child"] + nodes[at]["n_children"]):
            if alphas[child] > alphas[at]:
                alphas[child] = alphas[at]

"""A tree's arrays as JSON lists, and back.

Kernels do not check their indices, so nothing that comes from a file reaches one before `tree_from_json` has checked
it. Offsets are not stored at all: they follow from the counts.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Records
from ...data.parsing import Kind
from ...data.schema import Schema
from ...tree.outcome import Outcome
from ...tree.records import EACH_LEVEL, HIGH_FIRST, LOW_FIRST, NODE, NOT_A_LEAF, PRUNED, SPLIT, SUBSET
from ...tree.tree import Tree
from .arrays import require, to_array, to_list

_OFFSETS = ("first_child", "first_split", "first_side")
_MAX_MICROSECONDS = 2.0**62


def tree_to_json(tree: Tree) -> dict[str, Any]:
    tree = tree.compact()
    return {
        "nodes": _records_to_json(tree.nodes),
        "values": to_list(tree.values),
        "splits": _records_to_json(tree.splits),
        "sides": to_list(tree.sides),
    }


def _records_to_json(records: Records) -> dict[str, Any]:
    return {name: to_list(records[name]) for name in records.dtype.names or () if name not in _OFFSETS}


def _records_from_json(fields: dict[str, Any], dtype: np.dtype[Any], count: int) -> Records:
    records = np.zeros(count, dtype)
    for name in dtype.names or ():
        if name not in _OFFSETS:
            signed = name in ("threshold", "low", "high")
            records[name] = to_array(fields[name], dtype[name], (count,), repr(name), may_be_infinite=signed)
    return records


def _starts(counts: NDArray[Any], total: int, what: str) -> NDArray[Any]:
    require(counts.sum(dtype=np.int64) == total, f"the {what} do not add up")
    return np.append(0, np.cumsum(counts))[:-1]


def tree_from_json(stored: dict[str, Any], schema: Schema, outcome: Outcome, is_multiway: bool) -> Tree:
    nodes = _records_from_json(stored["nodes"], NODE, len(stored["values"]))
    splits = _records_from_json(stored["splits"], SPLIT, len(stored["splits"]["column"]))
    sides = to_array(stored["sides"], np.int32, (len(stored["sides"]),), "'sides'")
    shape = (len(nodes), max(outcome.n_classes, 1))
    values = to_array(stored["values"], np.float64, shape, "'values'", may_be_infinite=not outcome.n_classes)
    nodes["first_child"] = 1 + _starts(nodes["n_children"], len(nodes) - 1, "nodes' children")
    nodes["first_split"] = _starts(nodes["n_splits"], len(splits), "nodes' splits")
    splits["first_side"] = _starts(splits["n_sides"], len(sides), "splits' levels")
    tree = Tree(nodes, values, splits, sides, outcome, is_multiway)
    _check_splits(tree, schema)
    _check_nodes(tree, schema)
    return tree


def _check_splits(tree: Tree, schema: Schema) -> None:
    splits, kinds = tree.splits, tree.splits["kind"]
    require((splits["column"] < len(schema.columns)) & (kinds <= EACH_LEVEL), "a split has no such column or kind")
    column_kinds = np.array([column.kind.value for column in schema.columns])[splits["column"]]
    n_levels = np.array([len(column.levels) for column in schema.columns])[splits["column"]]
    require((kinds >= SUBSET) == (column_kinds == Kind.CATEGORY.value), "a split does not suit its column")
    require(column_kinds != Kind.IDENTIFIER.value, "a split tests a column that was left out")
    require((kinds == SUBSET) == (splits["n_sides"] > 0), "a subset lists no level")
    levels, owners = tree.sides >> 1, np.repeat(np.arange(len(splits)), splits["n_sides"])
    require(levels < n_levels[owners], "a subset lists an unknown level")
    require((np.diff(levels) > 0) | (np.diff(owners) > 0), "a subset's levels are out of order")
    low, threshold, high = splits["low"], splits["threshold"], splits["high"]
    require((kinds > HIGH_FIRST) | (low < threshold) & (threshold <= high), "a threshold is not between its values")
    require((column_kinds != Kind.ORDERED.value) | (low >= 0) & (high < n_levels), "a threshold is past the levels")
    in_time = (low > -_MAX_MICROSECONDS) & (high < _MAX_MICROSECONDS)
    require((column_kinds != Kind.DATE.value) | in_time, "a date is out of range")


def _check_nodes(tree: Tree, schema: Schema) -> None:
    nodes, inner = tree.nodes, ~tree.is_leaf
    require(tree.parents < np.arange(len(nodes)), "a node comes before its parent")
    require((inner == (nodes["n_splits"] > 0)) & (inner == (nodes["stop"] == NOT_A_LEAF)), "a leaf has a split")
    require(nodes["stop"] <= PRUNED, "a leaf has an unknown reason")
    tests = tree.splits[nodes["first_split"][inner]]
    n_branches = np.where(tests["kind"] == EACH_LEVEL, schema.n_levels[tests["column"]], 2)
    require((nodes["n_children"][inner] == n_branches) & (n_branches > 1), "a node has the wrong number of branches")
    require(tests["kind"] != HIGH_FIRST, "a test runs the wrong way round")
    owners = np.repeat(np.arange(len(nodes)), nodes["n_splits"])
    alone = nodes["n_splits"][owners] == 1
    require(alone | np.isin(tree.splits["kind"], (LOW_FIRST, HIGH_FIRST, SUBSET)), "a surrogate has many branches")
    shares = np.bincount(tree.parents[1:], nodes["share"][1:], len(nodes))[inner]
    require(np.abs(shares - 1) < 1e-6, "a node's shares do not add up to 1")
    if tree.is_multiway:
        require((nodes["n_splits"] <= 1).all() and (tests["kind"] != SUBSET).all(), "a split is one of CART's")
    else:
        require((tests["kind"] != EACH_LEVEL).all() and np.isin(nodes["share"], (0, 1)).all(), "a split is not CART's")
    require(np.isfinite(tree.values), "a mean is infinite")
    require(nodes["weight"][inner] > 0, "an inner node is empty")
    require(nodes["weight"][0] > 0, "the root is empty")
    if tree.outcome.n_classes:
        require(np.isclose(tree.values.sum(axis=1), nodes["weight"], 1e-6, 0), "class weights do not add up")
    else:
        require(nodes["weight"] > 0, "a leaf is empty")

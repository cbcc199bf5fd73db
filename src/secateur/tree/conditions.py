"""What a branch asks of a row, as data. Every view and export spells these, and none reads a split itself."""

from typing import NamedTuple

from ..arrays import Record
from .records import HIGH_FIRST, SUBSET
from .tree import Tree


class Threshold(NamedTuple):
    value: float
    low: float
    high: float
    """The training values on either side, between which a shorter number would do as well."""
    is_closed: bool
    """It is to be read as `x <= t`, where t is the float just below `value`."""


class Interval(NamedTuple):
    """lower <= x < upper. An end that is None is open."""

    column: int
    lower: Threshold | None
    upper: Threshold | None


class Among(NamedTuple):
    column: int
    levels: tuple[int, ...]


Condition = Interval | Among


def condition(tree: Tree, split: Record, branch: int) -> Condition:
    column, kind = int(split["column"]), split["kind"]
    if kind <= HIGH_FIRST:
        threshold = Threshold(float(split["threshold"]), float(split["low"]), float(split["high"]), tree.is_multiway)
        return Interval(column, None, threshold) if branch == kind else Interval(column, threshold, None)
    if kind == SUBSET:
        listed = tree.sides[split["first_side"] : split["first_side"] + split["n_sides"]].tolist()
        return Among(column, tuple(side >> 1 for side in listed if side & 1 == branch))
    return Among(column, (branch,))


def conditions_into(tree: Tree, node: int) -> list[Condition]:
    """What leads to a node from its parent: the test, then what stands in for it. Nothing, for the root."""
    parent = int(tree.parents[node])
    if parent < 0:
        return []
    branch = node - tree.children(parent).start
    return [condition(tree, split, branch) for split in tree.splits_of(parent)]


def condition_into(tree: Tree, node: int) -> Condition:
    """The test that leads to a node other than the root."""
    parent = tree.nodes[tree.parents[node]]
    return condition(tree, tree.splits[parent["first_split"]], node - int(parent["first_child"]))

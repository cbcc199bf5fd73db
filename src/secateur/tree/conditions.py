"""What a branch asks of a row, as data. Every view and export spells these, and none reads a split itself."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Record
from .records import HIGH_FIRST, SUBSET
from .tree import Tree


class Threshold(NamedTuple):
    value: float
    low: float
    high: float
    """The training values on either side, between which a shorter number would do as well."""
    is_closed: bool
    """It is to be read as `x <= t`, where t is the float just below `value`."""

    @property
    def written(self) -> float:
        """The t of `x < t`, or of `x <= t` if it is closed."""
        return math.nextafter(self.value, -math.inf) if self.is_closed else self.value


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


def both(first: Condition, second: Condition) -> Condition:
    """The one condition that holds where two on the same column do."""
    if isinstance(first, Among) and isinstance(second, Among):
        return Among(first.column, tuple(sorted(set(first.levels) & set(second.levels))))
    assert isinstance(first, Interval) and isinstance(second, Interval)
    lower = max(filter(None, (first.lower, second.lower)), default=None)
    return Interval(first.column, lower, min(filter(None, (first.upper, second.upper)), default=None))


def narrowed(conditions: dict[int, Condition], another: Condition) -> dict[int, Condition]:
    """A copy of conditions by column, with another merged in. Columns keep the order in which they were first met."""
    earlier = conditions.get(another.column)
    return {**conditions, another.column: another if earlier is None else both(earlier, another)}


def paths(tree: Tree) -> Iterator[tuple[int, tuple[Condition, ...]]]:
    """Each node, with the tests above it merged into one a column. Parents come first, and leaves left to right."""
    stack: list[tuple[int, dict[int, Condition]]] = [(0, {})]
    while stack:
        node, conditions = stack.pop()
        yield node, tuple(conditions.values())
        stack += [(child, narrowed(conditions, condition_into(tree, child))) for child in reversed(tree.children(node))]


def meets(values: Floats, test: Condition) -> Flags:
    """Which values take one branch of a split. A missing value takes none."""
    if isinstance(test, Among):
        return np.isin(values, test.levels)
    lower, upper = test.lower, test.upper
    return values >= lower.value if lower else values < (upper.value if upper else np.inf)

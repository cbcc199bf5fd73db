"""A fitted tree."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cells, Flags, Floats, Indices, Ints, Records
from ..jit import kernel
from .descent import Routes
from .outcome import Outcome


@dataclass(frozen=True, eq=False)
class Tree:
    """Flat arrays, laid out as `records` describes. Nothing changes a tree: pruning makes a new one."""

    nodes: Records
    values: Floats
    """A row a node: its weight in each class, or its mean."""
    splits: Records
    sides: Ints
    outcome: Outcome
    is_multiway: bool
    """ID3 or C4.5: a row can be shared among branches, and a threshold is read as `x <= t`."""

    @cached_property
    def is_leaf(self) -> Flags:
        return self.nodes["n_children"] == 0  # type: ignore[no-any-return]

    @cached_property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(self.is_leaf))

    @cached_property
    def parents(self) -> Indices:
        """Each node's parent, and -1 for the root. Nodes are in breadth-first order, which `cut` gives."""
        return np.concatenate([[-1], np.repeat(np.arange(len(self.nodes)), self.nodes["n_children"])])

    @cached_property
    def depths(self) -> Indices:
        level_ends = [1]
        ends = 1 + np.cumsum(self.nodes["n_children"])
        while level_ends[-1] < len(self.nodes):
            level_ends.append(int(ends[level_ends[-1] - 1]))
        return np.repeat(np.arange(len(level_ends)), np.diff(level_ends, prepend=0))

    @cached_property
    def leaves_under(self) -> Indices:
        return self.sums_under(self.is_leaf).astype(np.intp)

    def sums_under(self, amounts: NDArray[Any]) -> Floats:
        """For each node, the sum of the amounts (or rows of them) in its subtree, its own included."""
        sums = np.array(amounts, np.float64, order="C")
        _add_to_parents(self.parents, sums.reshape(len(sums), -1))
        return sums

    @cached_property
    def estimates(self) -> Floats:
        """A row a node: its class probabilities, or its mean. An empty leaf has its parent's."""
        values = self.values
        empty = np.flatnonzero(self.nodes["weight"] == 0)
        if len(empty):
            values = values.copy()
            values[empty] = values[self.parents[empty]]
        return self.outcome.estimates(values)

    @cached_property
    def answers(self) -> NDArray[Any]:
        """Each node's class, as a position, or its mean."""
        return self.outcome.answers(self.estimates)

    @cached_property
    def tested_columns(self) -> Indices:
        """The column that each node tests, and -1 for a leaf."""
        columns = np.full(len(self.nodes), -1)
        columns[~self.is_leaf] = self.splits["column"][self.nodes["first_split"][~self.is_leaf]]
        return columns

    def children(self, node: int) -> range:
        first = int(self.nodes["first_child"][node])
        return range(first, first + int(self.nodes["n_children"][node]))

    def splits_of(self, node: int) -> Records:
        """A node's test, then its surrogates."""
        first = self.nodes["first_split"][node]
        return self.splits[first : first + self.nodes["n_splits"][node]]

    @cached_property
    def _routes(self) -> Routes:
        return Routes.of(self.nodes, self.splits, self.sides)

    def ends(self, cells: Cells, rows: Indices) -> Indices:
        """The last node that each of these rows reaches whole."""
        return self._routes.ends(cells, rows)

    def cut(self, stays_split: Flags, reason: int) -> tuple[Self, Indices]:
        """The subtree in which only these nodes have children, and the old number of each of its nodes."""
        kept, nodes = np.empty(len(self.nodes), np.intp), np.empty_like(self.nodes)
        count = _copy_breadth_first(self.nodes, stays_split, reason, kept, nodes)
        if 2 * count < len(nodes):
            nodes = nodes[:count].copy()
        return replace(self, nodes=nodes[:count], values=self.values.take(kept[:count], axis=0)), kept[:count]

    def compact(self) -> Self:
        """The same tree without the splits that pruning left behind, and with the rest in the order of its nodes."""
        nodes = self.nodes.copy()
        used, nodes["first_split"] = _stretches(nodes["first_split"], nodes["n_splits"])
        splits = self.splits.take(used)
        used, splits["first_side"] = _stretches(splits["first_side"], splits["n_sides"])
        return replace(self, nodes=nodes, splits=splits, sides=self.sides[used])

    def importances(self, n_columns: int) -> Floats:
        """The gain that each column earns, by its own splits and as a surrogate, as a share of the total."""
        used, _ = _stretches(self.nodes["first_split"], self.nodes["n_splits"])
        earned = self.splits["credit"][used] * np.repeat(self.nodes["gain"], self.nodes["n_splits"])
        totals = np.bincount(self.splits["column"][used], earned, n_columns).astype(np.float64)
        return totals / (totals.sum() or 1)

    @cached_property
    def columns_used(self) -> frozenset[int]:
        used, _ = _stretches(self.nodes["first_split"], self.nodes["n_splits"])
        return frozenset(np.flatnonzero(np.bincount(self.splits["column"][used])).tolist())


def _stretches(starts: Ints, counts: Ints) -> tuple[Indices, Indices]:
    """The positions that these stretches cover, end to end, and where each then starts."""
    new_starts = np.cumsum(counts, dtype=np.intp) - counts
    return np.repeat(starts - new_starts, counts) + np.arange(counts.sum()), new_starts


@kernel
def _copy_breadth_first(nodes: Records, stays_split: Flags, reason: int, kept: Indices, copies: Records) -> int:
    kept[0] = 0
    done, count = 0, 1
    while done < count:
        copies[done] = nodes[kept[done]]
        copy = copies[done]
        if copy["n_children"] and not stays_split[kept[done]]:
            copy["n_children"] = copy["n_splits"] = 0
            copy["gain"] = 0.0
            copy["stop"] = reason
        for branch in range(copy["n_children"]):
            kept[count + branch] = copy["first_child"] + branch
        copy["first_child"] = count
        count += copy["n_children"]
        done += 1
    return count


@kernel
def _add_to_parents(parents: Indices, sums: Floats) -> None:
    for node in range(len(parents) - 1, 0, -1):
        for i in range(sums.shape[1]):
            sums[parents[node], i] += sums[node, i]

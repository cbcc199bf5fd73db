"""The weakest-link sequence of a grown tree, and its cp table."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Indices
from ..table import Table
from ..tree.records import PRUNED, UNDER_CP
from ..tree.tree import Tree
from .weakest_link import collapse_points

ALPHA_TIE = 1e-9
"""Alphas and errors that differ by less than this share are equal."""


def node_risks(tree: Tree, risk: str) -> Floats:
    return tree.nodes["impurity" if risk == "impurity" else "risk"]


@dataclass(frozen=True, eq=False)
class Sequence:
    """The subtrees of `grown`, from its root alone to the largest that `cp` allows: one for each row of `table`."""

    grown: Tree
    risk: str
    first_rows: Indices
    """For each node, the first row whose tree splits it. Past the last row if none does."""
    table: Table

    @classmethod
    def of(cls, tree: Tree, risk: str, cp: float | None) -> Self:
        """Apply `cp` to a tree, and find the sequence of what is left."""
        risks = node_risks(tree, risk)
        alphas, saved = collapse_points(tree.nodes, risks)
        root_risk = float(risks[0]) or 1.0
        least_alpha = (cp or 0) * risks[0]
        survives = alphas > least_alpha * (1 + ALPHA_TIE)
        if cp is not None and np.count_nonzero(survives) < len(risks) - tree.n_leaves:
            tree, kept = tree.cut(survives, UNDER_CP)
            alphas, saved, survives, risks = alphas[kept], saved[kept], survives[kept], risks[kept]

        split = np.flatnonzero(survives)
        split = split[np.argsort(-alphas[split], kind="stable")]
        falling = alphas[split]
        starts_row = np.ones(len(split), np.bool_)
        starts_row[1:] = falling[1:] * (1 + ALPHA_TIE) < falling[:-1]
        rows = np.cumsum(starts_row)
        row_alphas = np.append(falling[starts_row], least_alpha)
        n_rows = len(row_alphas)
        first_rows = np.full(len(risks), n_rows)
        first_rows[split] = rows

        # Summed from the largest tree up, so that a small risk is not the difference of two large ones.
        row_risks = np.bincount(n_rows - rows, saved[split], n_rows).cumsum()[::-1] + risks[tree.is_leaf].sum()
        added_leaves = np.bincount(rows, tree.nodes["n_children"][split] - 1, n_rows)
        table = {
            "cp": np.append(row_alphas[:-1] / root_risk, cp or 0.0),
            "alpha": row_alphas / tree.nodes["weight"][0],
            "n_splits": np.bincount(rows, minlength=n_rows).cumsum(),
            "n_leaves": 1 + added_leaves.cumsum().astype(np.intp),
            "rel_error": row_risks / (row_risks[0] or 1.0),
        }
        return cls(tree, risk, first_rows, Table(table))

    def validated(self, xerror: Floats, xstd: Floats) -> Self:
        return replace(self, table=Table({**self.table, "xerror": xerror, "xstd": xstd}))

    def tree(self, row: int) -> Tree:
        return self.grown.cut(self.first_rows <= row, PRUNED)[0]

    def row_at(self, column: str, value: float) -> int:
        """The first row whose "cp" or "alpha" is at most this, or else the last."""
        return int(np.count_nonzero(self.table[column][:-1] > value * (1 + ALPHA_TIE / 2)))

    def typical_alpha(self, row: int) -> float:
        """Well inside a row's range, so that a fit to somewhat other rows gives a tree of about that size."""
        alphas = self.table["alpha"]
        if row == 0:  # no subtree can save more than the root's whole risk
            return max(
                float(node_risks(self.grown, self.risk)[0] / self.grown.nodes["weight"][0]) * 2, float(alphas[0])
            )
        return float(np.sqrt(alphas[row - 1]) * np.sqrt(alphas[row]))

    def row_within(self, n_leaves: int) -> int:
        return int(np.count_nonzero(self.table["n_leaves"] <= n_leaves)) - 1

    def selected_row(self, rule: str) -> int:
        """The row that "min" or "1se" picks from a validated table."""
        xerror = self.table["xerror"]
        slack = ALPHA_TIE * xerror.min() + 1e-14 * xerror[0]
        best = int(np.argmax(xerror <= xerror.min() + slack))
        return best if rule == "min" else int(np.argmax(xerror <= xerror[best] + self.table["xstd"][best] + slack))

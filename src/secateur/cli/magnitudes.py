"""Catches a column that is scored on another scale than it was trained on, where no sign such as % shows it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..arrays import Floats
from ..data.parsing import Kind
from ..learning.model import TreeModel
from ..tree.tree import Tree
from .terminal import notice

if TYPE_CHECKING:
    from ..maxent.model import MaxEntModel

_FAR = 20


def check_magnitudes(model: TreeModel | MaxEntModel, table: pl.DataFrame) -> None:
    """Refuses a column that cannot be on its training scale, and points out one with too few rows to tell."""
    fractions = set(model.schema.notation.fractions if model.schema.notation else ())
    for position, column in enumerate(model.schema.columns):
        is_used = not isinstance(model, TreeModel) or position in model.tree.columns_used
        if not is_used or column.kind is not Kind.NUMBER or column.name not in table:
            continue
        if not table[column.name].dtype.is_numeric():
            continue
        sizes = table[column.name].cast(pl.Float64).abs().to_numpy()
        if not len(sizes := sizes[sizes > 0]):
            continue
        typical = float(np.median(sizes))
        doubts = list(_far_from_tests(model.tree, position, sizes, typical)) if isinstance(model, TreeModel) else []
        if column.name in fractions and typical > 2:
            doubts.append((typical > 10 or len(sizes) >= 5, "in training all were from -1 to 1"))
        if doubts:
            is_sure, reason = max(doubts)
            fact = f"Column {column.name!r} has values such as {sizes[abs(sizes - typical).argmin()]:g}, but {reason}."
            advice = "Check its unit, percent scale and decimal mark."
            if is_sure:
                raise ValueError(f"{fact} {advice} If they are right, add --any-scale.")
            notice(f"{fact} {advice}")


def _far_from_tests(tree: Tree, position: int, sizes: Floats, typical: float) -> Iterator[tuple[bool, str]]:
    """If the values are far to one side of all the column's thresholds: whether chance is ruled out, and the reason."""
    nodes = tree.nodes[~tree.is_leaf]
    nodes = nodes[tree.splits["column"][nodes["first_split"]] == position]
    tests = tree.splits[nodes["first_split"]]
    if not len(tests) or tests["threshold"].min() <= 0:
        return
    is_below = sizes.max() < tests["threshold"].min() and _FAR * typical < tests["low"].min()
    if is_below or sizes.min() > _FAR * tests["high"].max():
        # At least this share of the training rows lay on the other side.
        share = tree.nodes["weight"][nodes["first_child"] + int(is_below)].max() / tree.nodes["weight"][0]
        # Any positive number is far above a threshold near 0, so that side takes more evidence.
        is_sure = (1 - share) ** len(sizes) < (1e-2 if is_below else 1e-4)
        is_sure |= len(sizes) >= 5 and 500 * typical < tests["low"].min()  # 4.621 for 4621
        if is_sure or is_below:
            yield bool(is_sure), f"the tree splits it at {tests['threshold'][0]:g}"

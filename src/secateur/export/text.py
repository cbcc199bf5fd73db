"""A tree as indented text."""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Flags
from ..learning.model import TreeModel
from ..tree.conditions import condition_into
from ..tree.tree import Tree
from .wording import amount, counted, label, number, percent, phrase

_CLASSES_SHOWN = 3


class Line(NamedTuple):
    """One node, in parts that a terminal can colour."""

    guide: str
    test: str
    answer: str
    detail: str
    indent: str
    """The guide that continues beneath this line."""

    def __str__(self) -> str:
        return f"{self.guide}{self.test}{self.answer}{self.detail}"


def to_text(model: TreeModel, max_depth: int | None = None) -> str:
    expanded = ~model.tree.is_leaf if max_depth is None else model.tree.depths < max_depth
    return "\n".join(map(str, lines(model, expanded)))


def heaviest_nodes(tree: Tree, max_lines: int) -> Flags:
    """The nodes to expand so that a tree fits on a screen: the root, then those with most rows."""
    expanded = np.zeros(len(tree.nodes), np.bool_)
    waiting, n_lines = [(0.0, 0)], 1
    while waiting:
        _, node = heapq.heappop(waiting)
        children = tree.children(node)
        if node == 0 or n_lines + len(children) <= max_lines:
            expanded[node] = True
            n_lines += len(children)
            for child in children:
                heapq.heappush(waiting, (-tree.nodes["weight"][child], child))
    return expanded


def lines(model: TreeModel, expanded: Flags, max_levels: int | None = None) -> Iterator[Line]:
    """A line a node. One that is not `expanded` says how many leaves it hides."""
    tree = model.tree
    stack = [(0, "", "")]
    while stack:
        node, guide, indent = stack.pop()
        test = phrase(condition_into(tree, node), model.schema, max_levels) if node else "all rows"
        children = tree.children(node)
        if not children:
            yield Line(guide, test, f" → {answer(model, node)}", f"  [{summary(model, node)}]", indent)
        elif not expanded[node]:
            yield Line(guide, test, " …", f"  [{summary(model, node)}; {tree.leaves_under[node]:,} leaves]", indent)
        else:
            yield Line(guide, test, "", f"  [{summary(model, node) if node == 0 else size(model, node)}]", indent + "│")
            stack.append((children[-1], indent + "└─ ", indent + "   "))
            stack += [(child, indent + "├─ ", indent + "│  ") for child in reversed(children[:-1])]


def answer(model: TreeModel, node: int) -> str:
    value = model.tree.answers[node]
    if model.classes is not None:
        return label(model.classes[value])
    # Enough digits to tell the leaves apart when the target varies little about a large value.
    spread = deviation(model, 0)
    return number(value, 6 if not spread or not value else min(max(6, 4 + int(math.log10(abs(value) / spread))), 17))


def deviation(model: TreeModel, node: int) -> float:
    """The standard deviation of a regression's target at a node."""
    record = model.tree.nodes[node]
    return math.sqrt(record["risk"] / record["weight"])


def size(model: TreeModel, node: int) -> str:
    """In a multiway tree rows can be fractions, so it is their weight that is counted."""
    record = model.tree.nodes[node]
    weight = float(record["weight"] if model.classes is None else model.class_counts[node].sum())
    if not model.has_row_weights:
        return counted(weight, "row")
    rows = "" if model.tree.is_multiway else f"{counted(int(record['n_rows']), 'row')}, "
    return f"{rows}weight {number(weight, 4)}"


def summary(model: TreeModel, node: int) -> str:
    """A node's size, and its spread or its commonest classes. Shares are the table's own, unless they say otherwise."""
    record = model.tree.nodes[node]
    if model.classes is None:
        return f"{size(model, node)}, sd {number(deviation(model, node), 3)}"
    if not record["weight"]:
        return "no rows; answers as its parent"
    counts = model.class_counts[node]
    present = [k for k in np.argsort(-counts, kind="stable").tolist() if counts[k] > 0]
    parts = [_class_count(model, node, k, label(model.classes[k])) for k in sorted(present[:_CLASSES_SHOWN])]
    if len(present) > _CLASSES_SHOWN:
        parts.append(counted(len(present) - _CLASSES_SHOWN, "other class", "other classes"))
    text = f"{size(model, node)}; {', '.join(parts)}"
    if model.is_reweighted and len(present) > 1:
        text += f"; reweighted, {answer(model, node)}: {percent(model.tree.estimates[node, model.tree.answers[node]])}"
    return text


def _class_count(model: TreeModel, node: int, k: int, name: str) -> str:
    counts = model.class_counts[node]
    share = percent(counts[k] / counts.sum())
    return f"{name}: {share}" if model.has_row_weights else f"{name}: {amount(counts[k])} ({share})"

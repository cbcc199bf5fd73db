"""Cutting at `cp`, the rounds of weakest-link pruning, and the choice among its subtrees."""

from collections.abc import Iterator

import numpy as np

from ..arrays import TIE, Indices
from ..export.wording import counted, number
from ..pruning.pruners import CostComplexity
from ..pruning.sequence import node_risks
from ..pruning.validation import root_error
from ..pruning.weakest_link import collapse_points
from ..tree.records import PRUNED
from ..tree.tree import Tree
from .document import Block, Cell, Fine, Grid, Heading, figure
from .outline import Outline, counterparts


def cut_at_cp(outline: Outline) -> Iterator[Block]:
    """Nothing, if `cp` has no price and cuts nothing."""
    tree, sequence, cp = outline.fitted.grown.tree, outline.model.sequence, outline.job.settings.cp
    if len(tree.nodes) == 1 or (not cp and len(tree.nodes) == len(sequence.grown.nodes)):
        return
    yield Heading(2, "Cutting at cp")
    yield _definitions(outline)
    yield (
        f"With cp = {number(cp or 0)}, a leaf costs alpha = cp x R(root) = {figure(sequence.table['alpha'][-1])}. A "
        "node is cut if it collapses at that alpha or less, which is where g(t) meets alpha as weaker links go."
    )
    alphas = collapse_points(tree.nodes, node_risks(tree, sequence.risk))[0] / tree.nodes["weight"][0]
    is_kept = dict(zip(counterparts(sequence.grown, tree).tolist(), ~sequence.grown.is_leaf, strict=True))
    yield Grid.of(
        [
            row | {"collapses at": Fine(alphas[node]), "": "keep" if is_kept[node] else "cut"}
            for node, row in _links(outline, tree, counterparts(tree, outline.tree))
            if node in is_kept
        ]
    )
    yield f"That leaves {sequence.grown.n_leaves:,} of {counted(tree.n_leaves, 'leaf', 'leaves')}."


def cost_complexity(outline: Outline, pruner: CostComplexity) -> Iterator[Block]:
    sequence = outline.model.sequence
    yield Heading(2, "Cost-complexity pruning")
    if len(sequence.table) == 1:
        yield "No split lowers the training loss enough to stay, so there is only the root to choose."
        return
    if pruner.risk == "auto" and sequence.risk == "impurity":
        yield "Judged by its mistakes the tree was pruned to its root, so it is judged by its impurity instead."
    yield f"{_definitions(outline)} Each round cuts the nodes of least g(t), and that is the next alpha."
    yield from _rounds(outline)
    yield from _choice(outline, pruner)


def _definitions(outline: Outline) -> str:
    model = outline.model
    loss = "loss" if model.tree.outcome.loss.size else "errors"
    loss = "squared error" if model.classes is None else "impurity" if model.sequence.risk == "impurity" else loss
    return (
        f"R(t) is the training {loss} of node t as a leaf, divided by the size of the root. R(Tt) is the same for its "
        "subtree, and g(t) = (R(t) - R(Tt)) / (leaves - 1) is what the subtree saves for each leaf that it adds."
    )


def _links(outline: Outline, tree: Tree, names: Indices) -> Iterator[tuple[int, dict[str, Cell]]]:
    """The inner nodes that are shown. The pruner needs no g(t) but the least, so here it is spelled out."""
    own = node_risks(tree, outline.model.sequence.risk) / tree.nodes["weight"][0]
    below = tree.sums_under(own * tree.is_leaf)
    for node in np.flatnonzero(~tree.is_leaf & (names < outline.n_shown)).tolist():
        saved, leaves = float(own[node] - below[node]), int(tree.leaves_under[node])
        figures = {"R(t)": Fine(own[node]), "R(Tt)": Fine(below[node]), "leaves": leaves}
        g = Fine(saved / (leaves - 1) if saved > TIE * own[node] else 0)
        yield node, {**outline.naming(names[node]), **figures, "g(t)": g}


def _rounds(outline: Outline) -> Iterator[Block]:
    sequence = outline.model.sequence
    names, last = counterparts(sequence.grown, outline.tree), len(sequence.table) - 1
    rows = np.unique(sequence.first_rows[(names < outline.n_shown) & (sequence.first_rows <= last)])[::-1].tolist()
    if len(rows) < last:
        yield f"There are {last:,} rounds. Those that cut only nodes below depth {outline.depth} are left out."
    for row in rows:
        tree, kept = sequence.grown.cut(sequence.first_rows <= row, PRUNED)
        goes = sequence.first_rows[kept] == row
        k, alpha = last - row, figure(sequence.table["alpha"][row - 1])
        yield Heading(3, f"Round {k + 1}: from T{k}, which has {tree.n_leaves:,} leaves")
        yield Grid.of(
            [
                cells
                | {"": "" if not goes[node] else "goes with its parent" if node and goes[tree.parents[node]] else "cut"}
                for node, cells in _links(outline, tree, names[kept])
            ]
        )
        n_left = counted(sequence.table["n_leaves"][row - 1], "leaf", "leaves")
        yield f"The least g(t) is alpha = {alpha}. That gives T{k + 1}, which has {n_left}."


def _choice(outline: Outline, pruner: CostComplexity) -> Iterator[Block]:
    model = outline.model
    sequence, table = model.sequence, model.sequence.table
    last, chosen, is_validated = len(table) - 1, sequence.row_within(model.tree.n_leaves), "xerror" in table
    least = sequence.selected_row("min") if is_validated else chosen
    rows = list(range(last + 1))
    if len(rows) > outline.most:
        rows = sorted({least, chosen, *(np.geomspace(1, len(table), outline.most).round().astype(int) - 1).tolist()})
    root, scale = sequence.grown.nodes[0], root_error(sequence) or 1.0
    yield Heading(3, "The sequence")
    yield "Each tree is the best from its alpha up to the next tree's." + (
        f" {len(rows)} of the {len(table):,} trees are shown." if len(rows) < len(table) else ""
    )
    yield Grid.of(
        [
            {
                "tree": f"T{last - row}",
                "alpha": Fine(table["alpha"][row]),
                "cp": Fine(table["cp"][row]),
                "leaves": int(table["n_leaves"][row]),
                "R(T)": Fine(table["rel_error"][row] * node_risks(sequence.grown, sequence.risk)[0] / root["weight"]),
                "validated error": float(table["xerror"][row] * scale) if is_validated else None,
                "standard error": float(table["xstd"][row] * scale) if is_validated else None,
                "": "chosen" if row == chosen else "least error" if row == least else "",
            }
            for row in reversed(rows)
        ]
    )
    if is_validated:
        yield _how_validated(outline)
    if pruner.alpha is not None:
        reason = f"it is the best at the given alpha = {number(pruner.alpha)}"
    elif not is_validated:
        reason = "there are too few rows to validate any other"
    elif pruner.select == "min":
        reason = "no tree has less validated error, and no smaller one as little"
    else:
        bar = figure((table["xerror"][least] + table["xstd"][least]) * scale)
        reason = f"it is the smallest tree whose error is at most {bar}, the least plus its standard error"
    yield f"T{last - chosen} is chosen, because {reason}."


def _how_validated(outline: Outline) -> str:
    model, held_out = outline.model, outline.job.held_out
    is_brier = model.sequence.risk == "impurity" and model.classes is not None
    error = f"The validated error is the {'Brier score' if is_brier else 'mean loss'}"
    if held_out is not None:
        return f"{error} on the {counted(len(held_out.rows), 'validation row')}."
    return (
        f"{error} in {model.n_folds}-fold cross-validation: each fold grows a tree of its own, and prunes it at the "
        "geometric middle of each range of alpha."
    )

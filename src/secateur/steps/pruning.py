"""The pruners that judge one node at a time, and early stopping."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Flags, Floats, Indices, Records
from ..export.wording import counted, number, percent
from ..pruning.error_based import KEPT, MADE_A_LEAF, MARGIN, RAISED
from ..pruning.pessimism import Pessimism, estimated_errors
from ..pruning.pruners import EntropyPenalty, ErrorBased, ReducedError
from ..pruning.verdicts import Verdicts
from ..tree.records import STOPPED_EARLY
from .document import Block, Cell, Count, Grid, Heading, Row, count, figure
from .outline import Outline, counterparts

_OUTCOMES = {KEPT: "keep", MADE_A_LEAF: "make a leaf", RAISED: "raise its heaviest branch, and prune that again"}
_UPPER_ENDS = {
    "N = 0": "0",
    "E = 0": "N (1 - c^(1/N)), which is exact",
    "E < 1": "(1 - E) U(N, 0) + E U(N, 1), a straight line between the two",
    "E + 0.5 >= N": "max(N, E)",
    "otherwise": "N (f + z^2/(2N) + z sqrt(f(1-f)/N + z^2/(4N^2))) / (1 + z^2/N)",
}
"""What `estimated_errors` computes."""


def early_stopping(outline: Outline, verdicts: Verdicts) -> Iterator[Block]:
    tree, judged = outline.tree, counterparts(outline.tree, verdicts.tree)
    yield Heading(2, "Early stopping")
    yield (
        f"From the root down, a split is made only if it lowers the {_loss(outline)} on the "
        f"{_validation_rows(outline)}, with its children as leaves."
    )
    rows, total = [], float(verdicts.as_leaf[0])
    for node in np.flatnonzero(~tree.is_leaf | (tree.nodes["stop"] == STOPPED_EARLY)).tolist():
        if node < outline.n_shown:
            as_leaf, as_split = verdicts.as_leaf[judged[node]], verdicts.as_split[judged[node]]
            costs = _costs(outline, as_leaf, as_split, "if split")
            totals = _totals(outline, total, total + as_split - as_leaf, "if split")
            rows.append({**outline.naming(node), **costs, **totals, "": "stop" if tree.is_leaf[node] else "split"})
            total += 0.0 if tree.is_leaf[node] else as_split - as_leaf
    yield _table(rows)


def collapse(outline: Outline, verdicts: Verdicts) -> Iterator[Block]:
    yield Heading(2, "Collapsing")
    yield "From the root down, a subtree becomes a leaf unless it makes fewer training errors than that leaf would."
    _, reached = verdicts.tree.cut(verdicts.stays_split, verdicts.reason)
    yield _table(
        [
            {
                **outline.naming(node),
                "errors as a leaf": count(verdicts.as_leaf[node]),
                "as a subtree": count(verdicts.as_split[node]),
                "": "keep" if verdicts.stays_split[node] else "make a leaf",
            }
            for node in reached[(reached < outline.n_shown) & ~verdicts.tree.is_leaf[reached]]
        ]
    )


def reduced_error(outline: Outline, pruner: ReducedError, verdicts: Verdicts) -> Iterator[Block]:
    yield Heading(2, "Reduced-error pruning")
    yield (
        f"From the bottom up, a node becomes a leaf if that {'lowers' if pruner.ties == 'keep' else 'does not raise'} "
        f"the {_loss(outline)} on the {_validation_rows(outline)}."
    )
    yield _table(
        [
            {
                **outline.naming(name),
                **_costs(outline, verdicts.as_leaf[node], verdicts.as_split[node], "as a subtree"),
                **_totals(outline, before, after, "if cut"),
                "": "keep" if verdicts.stays_split[node] else "make a leaf",
            }
            for node, name, before, after in _bottom_up(outline, verdicts)
        ]
    )


def entropy_penalty(outline: Outline, pruner: EntropyPenalty, verdicts: Verdicts) -> Iterator[Block]:
    whose = _validation_rows(outline) if pruner.rows == "validation" else "training rows"
    yield Heading(2, "Pruning by the entropy penalty")
    yield (
        f"A tree's loss is the sum over its leaves of size x entropy on the {whose}, plus alpha = "
        f"{number(pruner.alpha)} for each leaf. From the bottom up, a node becomes a leaf if that does not raise the "
        "loss. Its subtree is first pruned as well as it can be, so the result has the least loss of all."
    )
    yield _table(
        [
            {
                **outline.naming(name),
                "loss as a leaf": float(verdicts.as_leaf[node]),
                "as a subtree": float(verdicts.as_split[node]),
                "tree's loss": before,
                "if cut": after,
                "": "keep" if verdicts.stays_split[node] else "make a leaf",
            }
            for node, name, before, after in _bottom_up(outline, verdicts)
        ]
    )
    yield f"The loss of the pruned tree is {figure(_final_cost(verdicts))}."


def error_based(outline: Outline, pruner: ErrorBased, decisions: Records) -> Iterator[Block]:
    tree, pessimism = outline.model.sequence.grown, Pessimism.at(pruner.confidence)
    names = counterparts(tree, outline.tree)
    yield Heading(2, "Error-based pruning")
    yield (
        "A leaf of size N with E training errors is charged U(N, E), the upper end of a confidence interval for its "
        f"errors, at confidence c = {number(pruner.confidence)}. A standard normal variable exceeds "
        f"z = {figure(pessimism.z)} with chance c. The first case that fits gives U:"
    )
    yield Grid.of([{"case": case, "charge": formula} for case, formula in _UPPER_ENDS.items()])
    yield "In the last, f = (E + 0.5) / N is the error rate with a continuity correction of 0.5. Before pruning:"
    yield Grid.of(
        [
            {
                **outline.naming(name),
                "N": count(node["weight"]),
                "E": count(node["risk"]),
                "U(N, E)": float(estimated_errors(node["weight"], node["risk"], pessimism)),
            }
            for node, name in zip(tree.nodes, names[names < outline.n_shown], strict=False)
        ]
    )
    raising = ", and with all its rows sent down its heaviest branch (raised)" * bool(pruner.subtree_raising)
    yield (
        f"Children first, each inner node is charged as a leaf, as the sum of the leaves now beneath it{raising}. "
        f"The simpler tree wins if it is within {MARGIN}."
    )
    yield _table(
        [
            {
                **outline.naming(names[decision["node"]]),
                "as a leaf": float(decision["leaf"]),
                "as a subtree": float(decision["tree"]),
                "raised": float(decision["raised"]) if pruner.subtree_raising else None,
                "": _OUTCOMES[decision["outcome"]],
            }
            for decision in decisions[names[decisions["node"]] < outline.n_shown]
        ]
    )


def _table(rows: Sequence[Row]) -> Block:
    return Grid.of(rows) if rows else "There is no split to judge."


def _final_cost(verdicts: Verdicts) -> float:
    return float((verdicts.as_split if verdicts.stays_split[0] else verdicts.as_leaf)[0])


def _bottom_up(outline: Outline, verdicts: Verdicts) -> Iterator[tuple[int, int, float, float]]:
    """Each inner node that is shown, its name, and the whole tree's cost before and after it is made a leaf."""
    tree = verdicts.tree
    inner = np.flatnonzero(~tree.is_leaf)
    nodes: Indices = inner[np.argsort(-tree.depths[inner], kind="stable")]
    savings: Floats = (verdicts.as_split - verdicts.as_leaf)[nodes]
    before = _final_cost(verdicts) + np.cumsum((savings * ~verdicts.stays_split[nodes])[::-1])[::-1]
    names = counterparts(tree, outline.tree)[nodes]
    shown: Flags = names < outline.n_shown
    return zip(*(each[shown].tolist() for each in (nodes, names, before, before - savings)), strict=True)


def _validation_rows(outline: Outline) -> str:
    return counted(len(outline.job.held_out.rows) if outline.job.held_out else 0, "validation row")


def _counts_errors(outline: Outline) -> bool:
    model = outline.model
    return model.classes is not None and not model.is_reweighted and not model.tree.outcome.loss.size


def _loss(outline: Outline) -> str:
    return "squared error" if outline.model.classes is None else "errors" if _counts_errors(outline) else "loss"


def _costs(outline: Outline, as_leaf: float, as_split: float, if_split: str) -> dict[str, Cell]:
    spell = count if _counts_errors(outline) else float
    # Rounded, since a cost is a sum of differences and may miss 0 by a hair.
    as_split = 0.0 if abs(as_split) < 1e-12 * as_leaf else as_split
    return {f"{_loss(outline)} as a leaf": spell(as_leaf), if_split: spell(as_split)}


def _totals(outline: Outline, before: float, after: float, condition: str) -> dict[str, Cell]:
    """How the whole tree does, which is what the books report."""
    held_out = outline.job.held_out
    if held_out is None or not _counts_errors(outline):
        return {f"tree's {_loss(outline)}": float(before), f"tree's, {condition}": float(after)}
    weight = held_out.weights[held_out.rows].sum()
    now, then = (Count(percent(round(1 - errors / weight, 12))) for errors in (before, after))
    return {"tree's accuracy": now, f"accuracy {condition}": then}

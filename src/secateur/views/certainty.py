"""How sure a node's answer is: its confidence interval, and the words for that."""

import math

from scipy.special import ndtri, stdtrit

from ..export.text import deviation
from ..export.wording import counted, label, percent
from ..learning.model import TreeModel
from ..pruning.validation import rows_behind
from .captions import quantity

_UPPER_TAIL = 0.975


def _rows_per_weight(model: TreeModel) -> float:
    root = model.tree.nodes[0]
    total = float(root["weight"] if model.classes is None else model.class_counts[0].sum())
    return rows_behind(total, int(root["n_rows"])) / total


def _risk_class(model: TreeModel) -> int | None:
    """In a tree of risk groups every leaf may give the same answer, and readers want the rarer class's share."""
    is_risk_groups = model.sequence.risk == "impurity" and model.tree.outcome.n_classes == 2
    return int(model.class_counts[0].argmin()) if is_risk_groups else None


def _followed_share(model: TreeModel, node: int) -> float:
    counts, rare = model.class_counts[node], _risk_class(model)
    return float(counts[model.tree.answers[node] if rare is None else rare] / counts.sum())


def interval(model: TreeModel, node: int) -> tuple[float, float] | None:
    """At 95%: Wilson's for the share of a node's answer, or Student's for its mean. None with too few rows."""
    record, answer = model.tree.nodes[node], model.tree.answers[node]
    if model.classes is None:
        n = record["weight"] * _rows_per_weight(model)
        if min(n, record["n_rows"]) < 2:
            return None
        half = stdtrit(n - 1, _UPPER_TAIL) * deviation(model, node) / math.sqrt(n - 1)
        return float(answer - half), float(answer + half)
    counts = model.class_counts[node]
    if not counts.any():
        return None
    n, share, z = counts.sum() * _rows_per_weight(model), _followed_share(model, node), ndtri(_UPPER_TAIL)
    centre, half = share + z * z / (2 * n), z * math.sqrt(share * (1 - share) / n + (z / (2 * n)) ** 2)
    return max(float((centre - half) / (1 + z * z / n)), 0), min(float((centre + half) / (1 + z * z / n)), 1)


def certainty(model: TreeModel, node: int) -> str:
    """`96.7% (92–99%)` for a class, or `(3,650 to 3,790)` for a mean. The ends are rounded outwards."""
    ends = interval(model, node)
    if ends is None:
        return ""
    if model.classes is None:
        return f"({quantity(model, ends[0], math.floor)} to {quantity(model, ends[1], math.ceil)})"
    share = "risk " * (_risk_class(model) is not None) + percent(_followed_share(model, node))
    scale = 100 if ends[1] - ends[0] > 0.03 else 1000
    low, high = math.floor(ends[0] * scale + 1e-9), math.ceil(ends[1] * scale - 1e-9)
    return f"{share} ({low * 100 / scale:g}–{high * 100 / scale:g}%)"


def certainty_note(model: TreeModel) -> list[str]:
    """What a node's figures mean."""
    what = "the mean" if model.classes is None else "the share of the answer"
    if model.classes is not None and (rare := _risk_class(model)) is not None:
        what = f"the risk that {label(model.target_name)} = {label(model.classes[rare])}"
    notes = [f"Each leaf gives {what} and its 95% confidence interval, on the training rows."]
    if model.is_reweighted:
        notes.append("Counts and shares are the table's own; answers follow the class weights or priors.")
    if model.tree.outcome.loss.size:
        notes.append("The answer is the class of least expected loss, which need not be the commonest.")
    if model.has_row_weights:
        notes.append(f"In the intervals, a weight of 1 counts as {counted(_rows_per_weight(model), 'row')}.")
    return notes

"""How good a tree is, and why it has no split if it has none, for a reader who is no statistician."""

import math
from typing import NamedTuple

from ..export.text import answer
from ..export.wording import counted, number, percent
from ..learning.model import TreeModel
from ..pruning.pruners import CostComplexity
from ..pruning.validation import root_error
from ..tree.records import NO_GAIN, OUT_OF_LEAVES, PURE, TOO_DEEP, TOO_SMALL, UNDER_CP, UNDER_MIN_GAIN

_WHY_NOTHING_GREW = {
    PURE: "Every row has the same answer, so there is nothing to tell apart. Check --target.",
    TOO_SMALL: "There are too few rows for a split. Lower --min-samples-split or --min-samples-leaf.",
    TOO_DEEP: "--max-depth is 0. Raise it.",
    NO_GAIN: "No column tells the rows apart. Add columns, or lower --min-samples-leaf if you set it.",
    UNDER_MIN_GAIN: "No split gains as much as --min-gain. Lower it.",
    UNDER_CP: "No split removes as much error as --cp asks. Lower it, or try --risk impurity for a rare outcome.",
    OUT_OF_LEAVES: "--max-leaf-nodes leaves no room for a split. Raise it.",
}


class Score(NamedTuple):
    """A validated error: a share of mistakes, an average loss, a Brier score or a mean squared error."""

    error: float
    standard_error: float
    baseline: float
    """That of the root alone."""


def current_row(model: TreeModel) -> int | None:
    """The row of the cp table that holds the model's tree, if one does."""
    if model.settings.pruner is not None and not isinstance(model.settings.pruner, CostComplexity):
        return None
    row = model.sequence.row_within(model.tree.n_leaves)
    return row if model.sequence.table["n_leaves"][row] == model.tree.n_leaves else None


def validated_score(model: TreeModel) -> Score | None:
    table, row, scale = model.sequence.table, current_row(model), root_error(model.sequence)
    if row is None or "xerror" not in table:
        return None
    baseline = scale if model.n_folds else scale * float(table["xerror"][0])
    return Score(scale * float(table["xerror"][row]), scale * float(table["xstd"][row]), baseline)


def _measure(model: TreeModel, risk: str) -> str:
    if model.classes is None:
        return "root mean squared error"
    if risk == "impurity":
        return "Brier score"
    if model.tree.outcome.loss.size:
        return "average loss"
    return "error" if model.counts_are_rows else "weighted error"


def _spelled(measure: str, error: float, standard_error: float | None = None) -> str:
    if measure == "root mean squared error":
        error = math.sqrt(error)
        standard_error = standard_error and standard_error / (2 * error or 1)
    text = percent if measure in ("error", "weighted error") else lambda value: number(value, 4)
    spread = percent if measure in ("error", "weighted error") else lambda value: number(value, 2)
    return text(error) + (f" ± {spread(standard_error)}" if standard_error else "")


def accuracy(model: TreeModel) -> list[str]:
    score, nodes = validated_score(model), model.tree.nodes
    measure = _measure(model, model.sequence.risk if score else "error")
    guess = "giving everyone the overall rates" if measure == "Brier score" else f"always answering {answer(model, 0)}"
    if score is None:
        error, baseline = (
            nodes["risk"][model.tree.is_leaf].sum() / nodes["weight"][0],
            nodes["risk"][0] / nodes["weight"][0],
        )
        return [
            f"Training {measure}: {_spelled(measure, error)}, against {_spelled(measure, baseline)} for {guess}.",
            "This tree was not validated, so expect it to do worse on new rows.",
        ]
    how = f"Cross-validated {measure} ({model.n_folds} folds)" if model.n_folds else f"Validation {measure}"
    lines = [f"{how}: {_spelled(measure, *score[:2])}, against {_spelled(measure, score.baseline)} for {guess}."]
    if measure == "Brier score":
        lines.append("The Brier score is the squared error of the probabilities; lower is better.")
        pruner = model.settings.pruner
        if isinstance(pruner, CostComplexity) and pruner.risk == "auto":
            lines.append(
                f"No tree made fewer mistakes than always answering {answer(model, 0)}, as happens with a rare "
                "outcome. So this one sorts the rows into risk groups: read each leaf's percentages, not its answer."
            )
    return lines


def why_only_the_root(model: TreeModel) -> str:
    grown, pruner = model.sequence.grown, model.settings.pruner
    if len(model.sequence.table) == 1:
        reason = grown.nodes["stop"][0] or UNDER_CP
        if reason != UNDER_CP or model.settings.cp:
            return _WHY_NOTHING_GREW[reason]
        return "No split corrects any mistake. Try other columns, or --class-weight balanced for a rare outcome."
    larger = counted(int(model.sequence.table["n_leaves"][1]), "leaf", "leaves")
    look = f"To see the next tree anyway, save the model and run: secateur prune MODEL --n-leaves {larger.split()[0]}"
    if not isinstance(pruner, CostComplexity) or pruner.alpha is not None:
        return f"Pruning at this price removed every split. {look}"
    if model.sequence.selected_row("min"):
        return "No larger tree was better by a whole standard error. Try --select min."
    remedy = "more rows or other columns"
    if model.classes is not None:
        remedy += (
            ", or --risk impurity" if pruner.risk == "error" else ", or --class-weight balanced for a rare outcome"
        )
    return f"No split predicted rows that it had not seen better than no split at all. Try {remedy}. {look}"

"""How good a tree is, and why it has no split if it has none, for a reader who is no statistician."""

import math

from ..export.text import answer
from ..export.wording import label, number, percent
from ..learning.model import TreeModel
from ..pruning.pruners import CostComplexity
from ..pruning.validation import root_error, rows_behind
from ..tree.records import NO_GAIN, OUT_OF_LEAVES, PURE, STOPPED_EARLY, TOO_DEEP, TOO_SMALL, UNDER_CP, UNDER_MIN_GAIN
from .evaluation import Score, mean_and_standard_error

_RARE = 0.4  # of an equal share, so 20% with two classes
_WHY_NOTHING_GREW = {
    PURE: "Every row has the same answer, so there is nothing to tell apart. Check --target.",
    TOO_SMALL: "There are too few rows for a split. Lower --min-samples-split or --min-samples-leaf.",
    TOO_DEEP: "--max-depth is 0. Raise it.",
    NO_GAIN: "No one split, within the limits on size, gains anything. Add columns, or combine some.",
    UNDER_MIN_GAIN: "No split gains as much as --min-gain. Lower it.",
    UNDER_CP: "No split removes as much error as --cp asks. Lower it, or try --risk impurity for a rare outcome.",
    STOPPED_EARLY: "The best split did not lower the error on the validation rows. Drop --early-stopping.",
    OUT_OF_LEAVES: "--max-leaf-nodes leaves no room for a split. Raise it.",
}


def validated_score(model: TreeModel) -> Score | None:
    table, row, scale = model.sequence.table, model.row, root_error(model.sequence)
    if row is None or "xerror" not in table:
        return None
    if model.sequence.risk == "impurity":
        scale *= _brier_scale(model)
    baseline = scale if model.n_folds else scale * float(table["xerror"][0])
    return Score(scale * float(table["xerror"][row]), scale * float(table["xstd"][row]), baseline, model.n_folds)


def _measure(model: TreeModel, risk: str) -> str:
    if model.classes is None:
        return "root mean squared error"
    if risk == "impurity":
        return "Brier score"
    if model.tree.outcome.loss.size:
        return "average loss"
    return "weighted error" if model.is_reweighted or model.has_row_weights else "error"


def spelled_error(measure: str, error: float, standard_error: float | None = None) -> str:
    if measure == "root mean squared error":
        error = math.sqrt(error)
        standard_error = standard_error and standard_error / (2 * error or 1)
    text = percent if measure in ("error", "weighted error") else lambda value: number(value, 4)
    spread = percent if measure in ("error", "weighted error") else lambda value: number(value, 2)
    return text(error) + (f" ± {spread(standard_error)}" if standard_error else "")


def accuracy(model: TreeModel, measured: Score | None) -> list[str]:
    """`measured` is the plain error on outer folds or validation rows, for a tree that the cp table does not judge."""
    score, nodes = measured or validated_score(model), model.tree.nodes
    measure = _measure(model, model.sequence.risk if score else "error")
    guess = "giving everyone the overall rates" if measure == "Brier score" else f"always answering {answer(model, 0)}"
    if measured and model.classes is not None:
        measure, guess = "error", f"always answering {label(model.classes[model.class_counts[0].argmax()])}"
    if score is None:
        error, baseline = (
            nodes["risk"][model.tree.is_leaf].sum() / nodes["weight"][0],
            nodes["risk"][0] / nodes["weight"][0],
        )
        training, without = spelled_error(measure, error), spelled_error(measure, baseline)
        return [
            f"Training {measure}: {training}, against {without} for {guess}.",
            "This tree was not validated, so expect it to do worse on new rows.",
        ]
    how = f"Cross-validated {measure} ({score.n_folds} folds)" if score.n_folds else f"Validation {measure}"
    lines = [
        f"{how}: {spelled_error(measure, *score[:2])}, against {spelled_error(measure, score.baseline)} for {guess}."
    ]
    if measure == "Brier score":
        lines.append("The Brier score is the squared error of the probabilities; lower is better.")
        if model.tree.n_leaves > 1:
            lines.append(
                "This tree sorts the rows into risk groups, which suits a rare outcome or a weak signal: "
                "read each leaf's percentages, and not only its answer."
            )
    if not score.n_folds and (
        model.settings.needs_validation_rows or isinstance(model.settings.pruner, CostComplexity)
    ):
        lines.append("Those rows also chose the tree, so expect it to do a little worse on new ones.")
    has_other_aims = measured and (model.is_reweighted or model.tree.outcome.loss.size)
    if has_other_aims:
        lines.append("This counts every mistake alike, whatever the class weights, priors and losses.")
    elif model.tree.n_leaves > 1:
        is_paired = measure == "Brier score" and score.n_folds and not model.is_reweighted
        if verdict := doubt(score._replace(standard_error=_spread_of_gain(model)) if is_paired else score):
            lines.append(f"That is {verdict} than no tree at all, so its splits may be chance.")
    return lines


def doubt(score: Score) -> str | None:
    if score.error + 2 * score.standard_error <= score.baseline:
        return None
    return "no better" if score.error >= score.baseline else "not clearly better"


def _spread_of_gain(model: TreeModel) -> float:
    """The standard error of the difference between the tree's Brier score and the root's, row by row.

    That of either score is mostly the luck of how many rare rows there are, which is the same for both.
    """
    tree = model.tree
    losses = (tree.estimates**2).sum(axis=1, keepdims=True) - 2 * tree.estimates  # each node by true class, less 1
    gains = (losses[0] - losses[tree.is_leaf]) * _brier_scale(model)
    counts = model.class_counts[tree.is_leaf].ravel()
    n_rows = rows_behind(float(counts.sum()), int(tree.nodes["n_rows"][0]))
    return mean_and_standard_error(gains.ravel(), counts * n_rows / counts.sum())[1]


def _brier_scale(model: TreeModel) -> float:
    """By custom, only one of two classes is scored."""
    return 0.5 if model.tree.outcome.n_classes == 2 else 1.0


def why_only_the_root(model: TreeModel) -> str:
    table, grown, pruner = model.sequence.table, model.sequence.grown, model.settings.pruner
    if grown.n_leaves > 1 and pruner and not isinstance(pruner, CostComplexity):
        return f"{pruner.name.capitalize()} pruning removed every split. Try --pruning none to see what was grown."
    if len(table) == 1 or not isinstance(pruner, CostComplexity):
        reason = grown.nodes["stop"][0] or UNDER_CP
        if reason != UNDER_CP or model.settings.cp:
            return _WHY_NOTHING_GREW[reason]
        return "No split corrects any mistake. Try other columns, or --class-weight balanced for a rare outcome."
    look = (
        f"To see the next tree anyway, save the model and run: secateur prune MODEL --n-leaves {table['n_leaves'][1]}"
    )
    if pruner.alpha is not None:
        return f"Pruning at this price removed every split. {look}"
    if pruner.select == "1se":
        return "No larger tree was better by a whole standard error. Try --select min."
    return f"No split predicted rows that it had not seen better than no split at all. {_remedy(model, pruner)} {look}"


def _remedy(model: TreeModel, pruner: CostComplexity) -> str:
    if model.classes is None:
        return "Try more rows or other columns."
    counts, also = model.class_counts[0], ", or --risk impurity" * (pruner.risk == "error")
    if model.is_reweighted or counts.min() > _RARE * counts.sum() / len(counts):
        return f"Try more rows or other columns{also}."
    rarest = label(model.classes[counts.argmin()])
    return f"The class {rarest} is rare: try --class-weight balanced, which makes its rows count for more{also}."

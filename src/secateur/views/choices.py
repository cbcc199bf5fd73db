"""What the plots and the report single out: rows of the cp table, and columns."""

import numpy as np

from ..learning.model import TreeModel


def chosen_rows(model: TreeModel) -> dict[str, int]:
    """The two usual choices, if the sequence was validated."""
    if "xerror" not in model.sequence.table:
        return {}
    return {"Minimum": model.sequence.selected_row("min"), "Within 1 SE": model.sequence.selected_row("1se")}


def ranked_columns(model: TreeModel) -> list[int]:
    """The columns that have any importance, the most important first."""
    shares = model.importances
    return [column for column in np.argsort(-shares, kind="stable").tolist() if shares[column] > 0]


def validation_name(model: TreeModel) -> str:
    return f"Cross-validated ({model.n_folds} folds)" if model.n_folds else "Validation rows"


def error_name(model: TreeModel) -> str:
    if model.classes is None:
        return "Squared error, relative to no split"
    if model.sequence.risk == "impurity":
        # Training rows are scored by the criterion, and held-out rows by Brier's score. Gini's is the same thing.
        is_gini = model.settings.algorithm == "cart" and model.settings.criterion == "gini"
        return f"Brier score{'' if is_gini else ' (training: entropy)'}, relative to no split"
    return f"{'Loss' if model.tree.outcome.loss.size else 'Error'}, relative to no split"

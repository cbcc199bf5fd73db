"""What `fit` warns of."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ..arrays import UNSEEN, Indices
from ..data.source import is_frame
from ..learning.fitting import Fitting
from ..learning.settings import Settings
from ..pruning.validation import HeldOut


def leaks(X: Any, y: Any) -> Iterator[str]:
    """The name alone proves nothing, since `X["age"] > 60` is called age too."""
    name = getattr(y, "name", None)
    if not (isinstance(name, str) and is_frame(X) and name in (table := nw.from_native(X)).columns):
        return
    if not table[name].null_count() and np.array_equal(table[name].to_numpy(), y):
        yield f"X still holds the target, {name!r}, so the model will only copy it. Drop that column from X."


def cautions(job: Fitting, has_validation_rows: bool) -> Iterator[str]:
    """An unused parameter is not an error, since a grid search may fix it while it tries several pruners."""
    settings = job.settings
    if job.notice:
        yield job.notice
    is_default = isinstance(settings.cv, int) and settings.cv == Settings.cv
    if not is_default and (has_validation_rows or not settings.needs_folds):
        yield "cv has no effect on this fit: only cost-complexity pruning, with no alpha or X_val, uses it."
    holds_rows_out = settings.needs_validation_rows and not has_validation_rows
    if settings.validation_fraction != Settings.validation_fraction and not holds_rows_out:
        yield "validation_fraction has no effect, since no rows need to be held out."
    if has_validation_rows and job.validation:
        # Misspelt validation rows make every split look useless. A few new categories are to be expected.
        categories, n_classes = np.flatnonzero(job.data.schema.n_levels), job.data.outcome.n_classes
        n_rows, n_new, n_unseen = job.validation.total(partial(_count_unfamiliar, categories, n_classes))
        if n_classes and n_new:
            yield f"y_val has a class that y lacks in {n_new:,} rows, which count as mistakes."
        for column in categories[2 * n_unseen > n_rows]:
            yield f"In most of X_val, {job.data.schema.names[column]!r} has a category that X lacks. Is it misspelt?"


def _count_unfamiliar(categories: Indices, n_classes: int, held_out: HeldOut) -> tuple[int, int, Indices]:
    flat, row_step, column_step = held_out.cells
    unseen = [
        np.count_nonzero(flat[column * column_step + held_out.rows * row_step] == UNSEEN) for column in categories
    ]
    return len(held_out.rows), int(np.count_nonzero(held_out.target == n_classes)), np.array(unseen, np.intp)

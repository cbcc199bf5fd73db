"""The error of a whole way of fitting, pruning included, on rows that it never saw."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices
from ..data.target import as_numbers, class_positions, learn_classes, parse_target
from ..growing.grower import Progress
from ..learning.folds import deal, stratified_places
from ..pruning.validation import rows_behind
from .dataset import Dataset
from .description import Rows


class Predictor(Protocol):
    @property
    def classes(self) -> NDArray[Any] | None: ...

    def predict(self, X: Any) -> NDArray[Any]: ...


class Score(NamedTuple):
    """An error on unseen rows: a share of mistakes, an average loss, a Brier score or a mean squared error."""

    error: float
    standard_error: float
    baseline: float
    """That of giving every row the same answer."""
    n_folds: int
    """0 if it was measured on validation rows."""


def outer_folds(dataset: Dataset, n_folds: int, seed: int) -> Iterator[tuple[Indices, Indices]]:
    """The training rows and the held-out rows of each fold. Rows of no weight are in neither."""
    rows = np.flatnonzero(weights_of(dataset))
    labels = None if dataset.task == "regression" else _target(dataset)[rows]
    n_folds = min(n_folds, len(rows))
    dealt = deal(stratified_places(labels, len(rows)), n_folds, seed)
    for fold in range(n_folds if n_folds > 1 else 0):
        yield rows[dealt != fold], rows[dealt == fold]


def weights_of(dataset: Dataset) -> Floats:
    return np.ones(len(dataset.y)) if dataset.weights is None else dataset.weights.to_numpy()


def _target(dataset: Dataset) -> Floats:
    parsed = parse_target(dataset.y, len(dataset.y))
    if dataset.task == "regression":
        return as_numbers(parsed)
    return learn_classes(parsed, np.ones(len(dataset.y), np.bool_), dataset.y)[1]


def row_errors(model: Predictor, X: Any, y: Any) -> Floats:
    """1 for each mistake, or each squared error."""
    truth, answers = parse_target(y, len(y)), model.predict(X)
    if model.classes is None:
        return (as_numbers(truth) - answers) ** 2  # type: ignore[no-any-return]
    return np.where(class_positions(truth, model.classes) == np.searchsorted(model.classes, answers), 0.0, 1.0)


def commonest_answer_errors(dataset: Dataset) -> Floats:
    target, weights = _target(dataset), weights_of(dataset)
    if dataset.task == "regression":
        return (target - np.average(target, weights=weights)) ** 2
    return 1.0 * (target != np.bincount(target.astype(np.intp), weights).argmax())  # type: ignore[no-any-return]


def mean_and_standard_error(errors: Floats, weights: Floats) -> tuple[float, float]:
    mean = float(np.average(errors, weights=weights))
    n_rows = rows_behind(float(weights.sum()), int(np.count_nonzero(weights)))
    return mean, float(np.sqrt(np.average((errors - mean) ** 2, weights=weights) / n_rows))


def cross_validate(
    fit: Callable[[Dataset], Predictor], dataset: Dataset, n_folds: int, seed: int, progress: Progress
) -> Score | None:
    """None if there are too few rows to hold any out."""
    errors, weights, n_done = np.zeros(len(dataset.y)), weights_of(dataset), 0
    labels = None if dataset.task == "regression" else _target(dataset)
    for training, held_out in outer_folds(dataset, n_folds, seed):
        # A class that the fold lacks cannot be got right, but the class options expect it: so it is lent to the fit.
        lent = held_out[:0] if labels is None else held_out[~np.isin(labels[held_out], labels[training])]
        model = fit(dataset.take(np.union1d(training, lent)))
        errors[held_out] = row_errors(model, dataset.X[held_out], dataset.y[held_out])
        errors[lent] = 1
        n_done += 1
        progress(1 / n_folds)
    baseline = float(np.average(commonest_answer_errors(dataset), weights=weights))
    return Score(*mean_and_standard_error(errors, weights), baseline, n_done) if n_done else None


def on_validation_rows(model: Predictor, dataset: Dataset) -> Score | None:
    """None if there are none. The baseline answers as most of the training rows do."""
    if dataset.X_val is None or dataset.y_val is None:
        return None
    if dataset.task == "regression":
        usual = np.average(_target(dataset), weights=weights_of(dataset))
    else:
        usual = dataset.y.cast(str)[int(commonest_answer_errors(dataset).argmin())]
    return score_of(error_sums(model, usual, Rows(dataset.X_val, dataset.y_val)))


def error_sums(model: Predictor, usual: Any, rows: Rows) -> Floats:
    """Sums that add up over pieces of the validation rows. `usual` is the baseline's answer: a mean, or text."""
    if rows.y.is_empty():
        return np.zeros(4)
    errors = row_errors(model, rows.X, rows.y)
    baseline = (rows.y.cast(float) - usual) ** 2 if model.classes is None else rows.y.cast(str) != usual
    return np.array([len(errors), errors.sum(), errors @ errors, baseline.sum()])


def score_of(sums: Floats) -> Score:
    _, error, square, baseline = (sums / sums[0]).tolist()
    return Score(error, float(np.sqrt(max(square - error**2, 0) / sums[0])), baseline, 0)

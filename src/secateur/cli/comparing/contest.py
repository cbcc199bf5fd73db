"""Fitting every contestant on the same folds."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba.core import event

from ...checks import check_number
from ...data.schema import Schema
from ...growing.grower import Progress
from ...learning.model import TreeModel
from ...learning.settings import Settings
from ...learning.training import Training
from ..dataset import Dataset
from ..evaluation import (
    Predictor,
    commonest_answer_errors,
    cross_validate,
    mean_and_standard_error,
    row_errors,
    weights_of,
)
from ..overview import n_rows
from .contestants import CONTESTANTS, Contestant, Options


class Result(NamedTuple):
    """An error is a share of mistakes, or a mean squared error."""

    contestant: Contestant
    training_error: float
    held_out_error: float
    standard_error: float
    n_leaves: int | None
    seconds: float


class Baseline(NamedTuple):
    """Giving every row the commonest answer, or the mean."""

    answer: Any
    error: float
    standard_error: float


class Contest(NamedTuple):
    schema: Schema
    n_folds: int
    baseline: Baseline
    results: list[Result]
    refusals: dict[str, str]
    """The contestants that could not be fitted, each with the reason."""


def hold_contest(dataset: Dataset, shared: Options, progress: Progress) -> Contest:
    n_folds, seed = shared.get("cv", Settings.cv), shared.get("random_state", Settings.random_state)
    check_number("cv", n_folds, 2, whole=True)
    schema, baseline = _checked(dataset, shared)
    n_folds = min(n_folds, n_rows(dataset))
    if n_folds < 2:
        raise ValueError("A comparison needs at least two rows: one to learn from and one to hold out.")
    entered = [each for each in CONTESTANTS if each.does_regression or dataset.task != "regression"]
    results, refusals = [], {}
    for contestant in entered:
        fit = partial(contestant.fit, {**contestant.options, **shared})
        try:
            score = cross_validate(fit, dataset, n_folds, seed, lambda share: progress(share / len(entered)))
            model, seconds = _timed(partial(fit, dataset))
        except ValueError as error:  # such as too few rows to set any aside; the others can go on
            refusals[contestant.name] = str(error)
            continue
        assert score is not None
        training_error = float(np.average(row_errors(model, dataset.X, dataset.y), weights=weights_of(dataset)))
        n_leaves = model.tree.n_leaves if isinstance(model, TreeModel) else None
        results.append(Result(contestant, training_error, score.error, score.standard_error, n_leaves, seconds))
    if not results:
        raise ValueError(next(iter(refusals.values())))
    return Contest(schema, n_folds, baseline, results, refusals)


def _checked(dataset: Dataset, shared: Options) -> tuple[Schema, Baseline]:
    """Meet any mistake in the table or the options once, before the folds."""
    settings = Settings(task=dataset.task, categorical_features=dataset.categorical or None, **shared)
    settings.check()
    data = Training.of(settings, dataset.X, dataset.y, dataset.weights)
    if data.classes is None:
        answer = float(np.average(data.target, weights=data.weights))
    else:
        answer = data.classes.tolist()[np.bincount(data.target.astype(np.intp), data.weights).argmax()]
    errors = mean_and_standard_error(commonest_answer_errors(dataset), weights_of(dataset))
    return data.schema, Baseline(answer, *errors)


def _timed(fit: Callable[[], Predictor]) -> tuple[Predictor, float]:
    """The folds have usually loaded every kernel. If this fit still had to compile or load one, it is timed again."""
    for _ in range(2):
        with event.install_recorder("numba:compiler_lock") as compiling:
            start = time.perf_counter()
            model = fit()
            seconds = time.perf_counter() - start
        if not compiling.buffer:
            break
    return model, seconds

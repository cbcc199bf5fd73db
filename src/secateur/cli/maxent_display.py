"""The summary that `fit` and `show` print of a maximum-entropy model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from ..export.maxent_tables import constraint_table, strongest_features
from ..export.wording import counted, label, number, percent
from ..maxent.features.tables import TableFeatures
from ..maxent.model import MaxEntModel
from ..maxent.settings import SOLVERS
from .as_json import data_keys, print_json
from .data_display import data_section
from .description import Description
from .evaluation import Score
from .screen import Screen, grid, some
from .terminal import notice
from .verdict import doubt, spelled_error

_FEATURES_SHOWN = 15


def present_maxent(
    model: MaxEntModel,
    dataset: Description | None = None,
    score: Score | None = None,
    *,
    as_json: bool,
    full: bool,
    saved_to: Path | None = None,
) -> None:
    if as_json:
        print_json(_as_json(model, dataset, score, full), dataset.notes if dataset else ())
    else:
        screen = Screen()
        screen.section("Data", _data(model, dataset, full))
        screen.section("Maximum-entropy model", _solution(model))
        if dataset:
            screen.section("How well it predicts", _accuracy(model, score))
        screen.section("Strongest features", _strongest(model, full, screen.plain("█")))
        if full:
            screen.section("Constraints", [_constraints(model)])
    if model.warning:
        notice(f"Warning: {model.warning.replace('max_iter', 'max-iter')}")
    if saved_to:
        notice(f"Saved the model to {saved_to}.")


def _as_json(model: MaxEntModel, dataset: Description | None, score: Score | None, full: bool) -> dict[str, Any]:
    schema = model.schema if isinstance(model.features, TableFeatures) else None
    return {
        **data_keys(model, model.n_rows, schema, dataset),
        "solver": model.settings.solver,
        "l2": model.settings.l2,
        "n_features": model.empirical.size,
        "n_iter": model.n_iter,
        "converged": model.warning is None,
        "log_likelihood": model.history[-1, 0],
        "conditional_entropy": model.entropy,
        "validation": score and score._asdict(),
        "strongest_features": strongest_features(model, None if full else _FEATURES_SHOWN).to_dicts(),
    } | ({"constraints": constraint_table(model).to_dicts()} if full else {})


def _data(model: MaxEntModel, dataset: Description | None, full: bool) -> Iterator[RenderableType]:
    if isinstance(model.features, TableFeatures):
        yield from data_section(model, model.n_rows, bool(dataset and dataset.is_weighted), dataset, full)
        if model.features.with_holes:
            yield 'A missing number stands at the mean of its column, and has a feature of its own, "is missing".'
    else:
        yield f"Trained in Python on {counted(model.n_rows, 'row')}, with features from dicts, a matrix or rules."
        classes = some(model.classes, len(model.classes), 6)
        yield f"Predicting {label(model.target_name)}: classification into {classes}."


def _solution(model: MaxEntModel) -> Iterator[str]:
    settings, verb = model.settings, "stopped" if model.warning else "converged"
    yield (
        f"{counted(model.empirical.size, 'feature')}, with l2 = {number(settings.l2)}. "
        f"The solver, {SOLVERS[settings.solver]}, {verb} after {counted(model.n_iter, 'iteration')}."
    )
    yield (
        f"Log-likelihood {number(model.history[-1, 0])}, against {number(model.history[0, 0])} from the classes' "
        f"shares alone. Conditional entropy {number(model.entropy, 4)} bits."
    )


def _accuracy(model: MaxEntModel, score: Score | None) -> Iterator[str]:
    if score is None:
        yield "This model was not validated, so its error on new rows is unknown."
        return
    how = f"Cross-validated error ({score.n_folds} folds)" if score.n_folds else "Validation error"
    yield f"{how}: {spelled_error('error', *score[:2])}, against {percent(score.baseline)} for the commonest class."
    if model.settings.class_weight is not None:
        yield "This counts every mistake alike, whatever the class weights."
    elif verdict := doubt(score):
        yield f"Its answers are {verdict} than that guess. For a rare outcome, use its probabilities: predict --proba."


def _strongest(model: MaxEntModel, full: bool, block: str) -> Iterator[RenderableType]:
    table = strongest_features(model, None if full else _FEATURES_SHOWN)
    if not len(table):
        yield "No feature tells the classes apart."
        return
    shown = grid("feature", "favours", "over", "log-odds", "strength", "", left=(0, 1, 2, 5))
    for name, favoured, other, log_odds, strength in zip(*table.to_dict().values(), strict=True):
        bar = Text(block * round(20 * strength / table["strength"][0]), "green")
        shown.add_row(name, label(favoured), label(other), number(log_odds, 3), f"{strength:.2f}", bar)
    yield shown
    yield "Log-odds are for one unit of the feature, and strength is the same for one standard deviation of it."
    if not full:
        yield "--full prints every feature, with its constraint."


def _constraints(model: MaxEntModel) -> RenderableType:
    table = constraint_table(model)
    shown = grid(*table.columns, left=(0, 1))
    for name, answer, *numbers in zip(*table.to_dict().values(), strict=True):
        shown.add_row(name, label(answer), *map(number, numbers))
    return shown

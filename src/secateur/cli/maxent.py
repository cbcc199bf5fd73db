"""From the options of `fit` to a maximum-entropy model and its error."""

from dataclasses import replace
from functools import partial

from ..checks import check_number
from ..growing.grower import Progress
from ..maxent.fitting import fit_maxent
from ..maxent.model import MaxEntModel
from ..maxent.settings import MaxEntSettings
from .dataset import Dataset
from .description import Description
from .evaluation import (
    Score,
    cross_validate,
    on_validation_rows,
)
from .fitting import class_settings, given_options
from .options import Classes, Growing, MaxEnt, Pruning

_SHARED_WITH_TREES = ("algorithm", "cv", "validation", "random_state", "class_weight")


def fit_maxent_dataset(settings: MaxEntSettings, dataset: Dataset) -> MaxEntModel:
    """If the solver falls short, the model's `warning` says why."""
    settings = replace(settings, categorical_features=dataset.categorical or None)
    model = fit_maxent(settings, dataset.X, dataset.y, dataset.weights)
    return model.with_schema(dataset.as_read(model.schema))


def maxent_settings_for(
    dataset: Description, options: MaxEnt, growing: Growing, pruning: Pruning, classes: Classes
) -> MaxEntSettings:
    """An option that would have no effect is refused."""
    for name in given_options(growing) | given_options(pruning) | given_options(classes):
        if name not in _SHARED_WITH_TREES:
            raise ValueError(f"{name} has a meaning only for a tree, and not with --algorithm maxent.")
    if dataset.task == "regression":
        raise ValueError("algorithm maxent predicts only classes. Use CART, or add --task classification.")
    if pruning.validation and pruning.cv is not None:
        raise ValueError("cv has no effect with --validation, whose rows take the place of the folds. Drop one.")
    if pruning.random_state is not None and (pruning.validation or pruning.cv == 0):
        raise ValueError("random_state has no effect here, since there are no folds to deal. Drop it.")
    check_number("cv", pruning.cv or None, 2, whole=True, optional=True)
    check_number("random_state", pruning.random_state, 0, whole=True, optional=True)
    weighting = given_options(classes) | class_settings(classes, dataset.labels)
    return MaxEntSettings(**given_options(options), **weighting)


def validate(model: MaxEntModel, dataset: Dataset, pruning: Pruning, progress: Progress) -> Score | None:
    """The error on the validation rows, or else by cross-validation."""
    if dataset.X_val is None or dataset.y_val is None:
        n_folds, seed = 10 if pruning.cv is None else pruning.cv, (pruning.random_state or 0) % (1 << 64)
        fit_fold = partial(fit_maxent_dataset, model.settings)
        return cross_validate(fit_fold, dataset, n_folds, seed, progress) if n_folds else None
    return on_validation_rows(model, dataset)

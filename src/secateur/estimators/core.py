"""How an estimator holds its parameters and its model."""

import warnings
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from ..arrays import UNSEEN
from ..learning.fitting import Job
from ..learning.model import TreeModel
from ..learning.settings import Settings
from ..learning.training import Training
from ..pruning.validation import HeldOut
from .inputs import checked_table, checked_target


def _warn_if_unused(job: Job, has_validation_rows: bool) -> None:
    """Not an error, since a grid search may fix these while it tries several pruners."""
    settings = job.settings
    if not job.folds and len(job.data.target) > 1 and not (isinstance(settings.cv, int) and settings.cv == Settings.cv):
        warnings.warn(
            "cv has no effect on this fit: only cost-complexity pruning, with no alpha or X_val, uses it.", stacklevel=4
        )
    holds_rows_out = settings.needs_validation_rows and not has_validation_rows
    if settings.validation_fraction != Settings.validation_fraction and not holds_rows_out:
        warnings.warn("validation_fraction has no effect, since no rows need to be held out.", stacklevel=4)


def _warn_if_unfamiliar(data: Training, held_out: HeldOut) -> None:
    """Misspelt validation rows make every split look useless. A few new categories are to be expected."""
    if data.classes is not None and (n_new := np.count_nonzero(held_out.target == len(data.classes))):
        warnings.warn(f"y_val has a class that y lacks in {n_new:,} rows, which count as mistakes.", stacklevel=4)
    for column in np.flatnonzero(data.schema.n_levels):
        codes = held_out.cells.flat[column * held_out.cells.column_step + held_out.rows * held_out.cells.row_step]
        if np.mean(codes == UNSEEN) > 0.5:
            name = data.schema.names[column]
            warnings.warn(f"In most of X_val, {name!r} has a category that X lacks. Is it misspelt?", stacklevel=4)


class TreeCore(BaseEstimator):  # type: ignore[misc]
    """A subclass lists its parameters in `__init__`, and the settings that it fixes in `_preset`."""

    _preset: ClassVar[dict[str, str]]
    pruning: Any

    def _job(self, X: Any, y: Any, sample_weight: Any, X_val: Any, y_val: Any) -> Job:
        parameters: dict[str, Any] = self._preset | {name: getattr(self, name) for name in self._parameter_names()}
        X_val = None if X_val is None else checked_table(X_val)
        y_val = None if y_val is None else checked_target(y_val)
        job = Job.of(Settings(**parameters), checked_table(X), checked_target(y), sample_weight, X_val, y_val)
        _warn_if_unused(job, has_validation_rows=X_val is not None)
        if X_val is not None and job.held_out:
            _warn_if_unfamiliar(job.data, job.held_out)
        return job

    @classmethod
    @cache
    def _parameter_names(cls) -> list[str]:
        return cls._get_param_names()  # type: ignore[no-any-return]

    def _store(self, arguments: dict[str, Any]) -> None:
        """Keep the arguments of `__init__` as they are, each under its own name."""
        self.__dict__.update((name, value) for name, value in arguments.items() if name != "self")

    @classmethod
    def _around(cls, model: TreeModel) -> Self:
        parameters = {name: getattr(model.settings, name) for name in cls._parameter_names()}
        return cls(**parameters)._holding(model)

    def _holding(self, model: TreeModel) -> Self:
        self.model_ = model
        self.n_features_in_ = len(model.schema.columns)
        self.__dict__.pop("feature_names_in_", None)
        if model.schema.is_named:
            self.feature_names_in_ = np.array(model.schema.names, object)
        if model.classes is not None:
            self.classes_ = model.classes
        return self

    @property
    def _model(self) -> TreeModel:
        if "model_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first.")
        return self.model_

    def _rows(self, X: Any) -> Any:
        model, X = self._model, checked_table(X, min_rows=0)
        if isinstance(X, np.ndarray) and X.shape[1] != len(model.schema.columns):
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting {self.n_features_in_} features "
                "as input."
            )
        return X

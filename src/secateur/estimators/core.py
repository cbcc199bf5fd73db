"""How an estimator holds its parameters and its model."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from ..data.schema import Schema
from ..data.source import Source
from ..learning.fitting import Fitting
from ..learning.model import TreeModel
from ..learning.settings import Settings
from ..maxent.model import MaxEntModel
from .cautions import cautions, leaks
from .inputs import checked_table, checked_target, checked_validation


class Core[Model: (TreeModel, MaxEntModel)](BaseEstimator):  # type: ignore[misc]
    """A subclass lists its parameters in `__init__`, and notes what it shows of a model in `_holding`."""

    model_: Model

    @classmethod
    @cache
    def _parameter_names(cls) -> list[str]:
        return cls._get_param_names()  # type: ignore[no-any-return]

    def _store(self, arguments: dict[str, Any]) -> None:
        """Keep the arguments of `__init__` as they are, each under its own name."""
        self.__dict__.update((name, value) for name, value in arguments.items() if name != "self")

    @classmethod
    def _around(cls, model: Model) -> Self:
        parameters = {name: getattr(model.settings, name) for name in cls._parameter_names()}
        return cls(**parameters)._holding(model)

    def _holding(self, model: Model) -> Self:
        self.model_ = model
        for name in "n_features_in_", "feature_names_in_":
            self.__dict__.pop(name, None)
        if model.classes is not None:
            self.classes_ = model.classes
        return self

    def _note_columns(self, table: Schema | Source) -> None:
        self.n_features_in_ = len(table.names)
        if table.is_named:
            self.feature_names_in_ = np.array(table.names, object)

    @property
    def _model(self) -> Model:
        if "model_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first.")
        return self.model_

    def _of_fitted_width(self, X: Any) -> Any:
        """A matrix has no names to match its columns by."""
        is_matrix = isinstance(X, np.ndarray) or sparse.issparse(X)
        if is_matrix and X.shape[1] != getattr(self, "n_features_in_", X.shape[1]):
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting {self.n_features_in_} features "
                "as input."
            )
        return X


class TreeCore(Core[TreeModel]):
    """A subclass lists the settings that it fixes in `_preset`."""

    _preset: ClassVar[dict[str, str]]
    pruning: Any

    def _job[AnyJob: Fitting](
        self, kind: Callable[..., AnyJob], X: Any, y: Any, sample_weight: Any, X_val: Any, y_val: Any
    ) -> AnyJob:
        parameters: dict[str, Any] = self._preset | {name: getattr(self, name) for name in self._parameter_names()}
        X_val, y_val = checked_validation(X_val, y_val)
        job = kind(Settings(**parameters), checked_table(X), checked_target(y), sample_weight, X_val, y_val)
        for caution in *leaks(X, y), *cautions(job, has_validation_rows=X_val is not None):
            warnings.warn(caution, stacklevel=3)
        return job

    def _holding(self, model: TreeModel) -> Self:
        super()._holding(model)._note_columns(model.schema)
        return self

    def _rows(self, X: Any) -> Any:
        return self._of_fitted_width(checked_table(X, min_rows=0))

"""A fitted maximum-entropy model, with all that it takes to use, show and save it."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..data.schema import Schema
from .design import Design
from .features.dicts import DictFeatures
from .features.functions import FunctionFeatures
from .features.matrices import MatrixFeatures, RuleFeatures
from .features.tables import TableFeatures
from .settings import SOLVERS, MaxEntSettings

Features = TableFeatures | DictFeatures | MatrixFeatures | RuleFeatures | FunctionFeatures
ENDINGS = ("converged", "max_iter", "stalled", "separable")


@dataclass(frozen=True, eq=False)
class MaxEntModel:
    """The arrays have a line for each of the features' terms, and a column for each class, or one for functions."""

    settings: MaxEntSettings
    features: Features
    target_name: str
    classes: NDArray[Any]
    centred_weights: Floats
    """The biases are those of a row whose numbers stand at the features' `centres`."""
    empirical: Floats
    expected: Floats
    spreads: Floats
    """The standard deviation of each term in training."""
    n_rows: int
    entropy: float
    """H(Y|X) over the training rows, in bits."""
    history: Floats
    """The log-likelihood, the objective and the gap, at the start and after each iteration."""
    ending: str

    @property
    def schema(self) -> Schema:
        if not isinstance(self.features, TableFeatures):
            raise ValueError(
                "This model's features are not a table's columns, so it cannot read a file. Use it in Python."
            )
        return self.features.schema

    def with_schema(self, schema: Schema) -> Self:
        """The same model, with another way of matching a table to its columns."""
        assert isinstance(self.features, TableFeatures)
        return replace(self, features=replace(self.features, schema=schema))

    @property
    def weights(self) -> Floats:
        """Those of the features as they are given."""
        weights, centres = self.centred_weights.copy(), self.features.centres
        weights[0] -= centres @ weights[1 : 1 + len(centres)]
        return weights

    @property
    def n_iter(self) -> int:
        return len(self.history) - 1

    @property
    def warning(self) -> str | None:
        """Why the weights are not the optimum, if they are not."""
        settings = self.settings
        short = (
            f"{SOLVERS[settings.solver][0].upper()}{SOLVERS[settings.solver][1:]} did not converge: after "
            f"{self.n_iter:,} iterations a constraint is off by {self.history[-1, 2]:.2g}, and tol is {settings.tol:g}."
        )
        return {
            "separable": "No finite weights are best: the features rule a class out for some training rows, and with "
            "l2 at 0 the weights grow for as long as the solver runs. Set l2 above 0.",
            "max_iter": f"{short} Raise max_iter{'' if settings.solver == 'lbfgs' else ', or use the solver lbfgs'}.",
            "stalled": f"{short} Rounding allows no better. Raise tol or l2.",
        }.get(self.ending)

    def design(self, X: Any) -> Design:
        return self.features.design(X, len(self.classes))

    def log_estimates(self, X: Any) -> Floats:
        return log_softmax(self.design(X).scores(self.centred_weights))

    def estimates(self, X: Any) -> Floats:
        return np.exp(self.log_estimates(X))

    def predict(self, X: Any) -> NDArray[Any]:
        return self.classes.take(self.estimates(X).argmax(axis=1))


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))

"""What a fit needs to know of its training table, apart from the rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..data.schema import Schema
from ..growing.tally import least_risk
from ..tree.outcome import Outcome
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Summary:
    schema: Schema
    classes: NDArray[Any] | None
    outcome: Outcome
    class_weights: Floats
    """The weight of each class. Regression has one."""
    squares: float
    """In regression, the weighted sum of squares about the mean."""

    @property
    def weight(self) -> float:
        return float(self.class_weights.sum())

    @property
    def root_risk(self) -> float:
        if self.classes is None:
            return self.squares
        return least_risk(self.class_weights, self.outcome.risk_factors, self.outcome.loss)


def outcome_of(settings: Settings, classes: NDArray[Any] | None, class_weights: Floats, factors: Floats) -> Outcome:
    if classes is None:
        return Outcome.numeric()
    n = len(classes)
    priors = _per_class("priors", settings.priors, (n,), classes)
    if priors is not None and (priors.min() <= 0 or abs(priors.sum() - 1) > 0.01 + 1e-9):
        raise ValueError(f"priors must be above 0 and add up to 1, but they are {priors.tolist()}.")
    loss = _per_class("loss_matrix", settings.loss_matrix, (n, n), classes)
    if loss is not None and (loss.min() < 0 or loss.diagonal().any() or (n > 1 and not loss.any(axis=1).all())):
        raise ValueError("loss_matrix needs zeros on its diagonal, no negative loss, and some loss in every row.")
    return Outcome.of_classes(
        class_weights, factors, None if priors is None else priors / priors.sum(), loss if n > 1 else None
    )


def _per_class(name: str, given: Any, shape: tuple[int, ...], classes: NDArray[Any]) -> Floats | None:
    if given is None:
        return None
    try:
        values = np.array(given, np.float64, order="C")
    except TypeError, ValueError:
        values = np.empty(0)
    if values.shape != shape or not np.isfinite(values).all():
        size = " by ".join(map(str, shape))
        raise ValueError(f"{name} must be {size} numbers, in the order of the classes {classes.tolist()}.")
    return values

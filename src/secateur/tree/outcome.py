"""What a tree predicts, and what a wrong answer costs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import TIE, Floats, Indices

_NO_FACTORS = np.empty(0)
_NO_LOSS = np.empty((0, 0))


@dataclass(frozen=True, eq=False)
class Outcome:
    """The priors and losses of a classifier, as factors on class weights. For regression the arrays are empty."""

    weight_factors: Floats
    """What `class_weight` has already multiplied each class's weights by."""
    risk_factors: Floats
    """Each class's prior over its share of the training weight. Risks and probabilities use it."""
    split_factors: Floats
    """The same for the "altered priors", which take in the loss. Only the choice of splits uses it."""
    loss: Floats
    """The true class by row and the answer by column. Empty when every mistake costs 1."""

    @classmethod
    def numeric(cls) -> Self:
        return cls(_NO_FACTORS, _NO_FACTORS, _NO_FACTORS, _NO_LOSS)

    @classmethod
    def of_classes(
        cls, class_weights: Floats, weight_factors: Floats, priors: Floats | None, loss: Floats | None
    ) -> Self:
        ones = np.ones(len(class_weights))
        if priors is None and loss is None:
            return cls(weight_factors, ones, ones, _NO_LOSS)
        shares = class_weights / class_weights.sum()
        priors = shares if priors is None else priors
        altered = priors if loss is None else priors * loss.sum(axis=1)
        return cls(
            weight_factors,
            np.divide(priors, shares, out=ones.copy(), where=shares > 0),
            np.divide(altered / (altered.sum() or 1), shares, out=ones, where=shares > 0),
            _NO_LOSS if loss is None else loss,
        )

    @property
    def n_classes(self) -> int:
        """0 for regression."""
        return len(self.risk_factors)

    def as_counted(self, class_weights: Floats) -> Floats:
        """Class weights as the table has them, before `class_weight`."""
        return class_weights / np.where(self.weight_factors > 0, self.weight_factors, 1)

    def estimates(self, values: Floats) -> Floats:
        """Class probabilities from rows of class weights. Means stay as they are."""
        if not self.n_classes:
            return values
        scaled = values * self.risk_factors
        return scaled / scaled.sum(axis=1, keepdims=True)

    def answers(self, estimates: Floats) -> Indices | Floats:
        """The class of least expected loss, the first on a tie; or the mean."""
        if not self.n_classes:
            return estimates[:, 0]
        costs = estimates @ self.loss if self.loss.size else 1 - estimates
        tolerance = TIE * (self.loss.max() if self.loss.size else 1)
        return np.argmax(costs <= costs.min(axis=1, keepdims=True) + tolerance, axis=1)

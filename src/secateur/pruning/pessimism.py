"""C4.5's estimate of the errors that a leaf will make: the upper end of a confidence interval."""

import math
from statistics import NormalDist
from typing import NamedTuple

from ..jit import step


class Pessimism(NamedTuple):
    confidence: float
    z: float

    @classmethod
    def at(cls, confidence: float) -> Pessimism:
        return cls(float(confidence), -NormalDist().inv_cdf(confidence))


@step
def _extra_errors(weight: float, errors: float, z: float) -> float:
    """By the normal approximation, with a continuity correction."""
    if errors + 0.5 >= weight:
        return max(weight - errors, 0.0)
    rate = (errors + 0.5) / weight
    spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - errors


@step
def estimated_errors(weight: float, errors: float, pessimism: Pessimism) -> float:
    if weight <= 0:
        return 0.0
    if errors >= 1:
        return errors + _extra_errors(weight, errors, pessimism.z)
    with_none = weight * (1 - math.pow(pessimism.confidence, 1 / weight))  # exact, from the binomial
    return errors + with_none + errors * (_extra_errors(weight, 1.0, pessimism.z) - with_none)

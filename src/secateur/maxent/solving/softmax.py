"""From scores to probabilities, the loss and its derivatives."""

import math

import numpy as np

from ...arrays import Floats, Indices
from ...jit import at, inlined, kernel

_ROWS_AT_ONCE = 512
_ROUNDER = 1.5 * 2.0**52
"""Adding this rounds a float to a whole number, and leaves that number in its lowest bits."""
_LN2_HIGH, _LN2_LOW = 0.693145751953125, 1.4286068203094173e-06
_TAYLOR = tuple(1 / math.factorial(n) for n in range(12, -1, -1))


@inlined
def exp_of_negative(x: float) -> float:
    """Unlike a call to the C library, this can be done for several numbers at once. It stops falling at 1e-304."""
    x = x if x > -700.0 else -700.0
    rounded = x * (1 / math.log(2)) + _ROUNDER
    halvings = rounded - _ROUNDER
    rest, total = x - halvings * _LN2_HIGH - halvings * _LN2_LOW, 0.0
    for n in range(len(_TAYLOR)):
        total = total * rest + _TAYLOR[n]
    return total * np.int64((np.float64(rounded).view(np.int64) + 1023) << 52).view(np.float64)


@kernel
def softmax_loss(scores: Floats, flat: Floats, labels: Indices, shares: Floats, residuals: Floats) -> float:
    """Turns `scores`, of which `flat` is a view, into probabilities, and fills in the loss's derivative by each."""
    loss, (n_rows, n_classes) = 0.0, scores.shape
    for first in range(0, n_rows, _ROWS_AT_ONCE):
        last, part = min(first + _ROWS_AT_ONCE, n_rows), 0.0
        for row in range(at(first), at(last)):
            top = scores[row, 0]
            for k in range(n_classes):
                top = max(top, scores[row, k])
            for k in range(n_classes):
                scores[row, k] -= top
            part -= shares[row] * scores[row, at(labels[row])]
        for i in range(at(first * n_classes), at(last * n_classes)):
            flat[i] = exp_of_negative(flat[i])
        product, share = 1.0, shares[first]  # rows of equal weight share one logarithm
        for row in range(at(first), at(last)):
            if shares[row] != share or product > 1e300:
                part += share * math.log(product)
                product, share = 1.0, shares[row]
            total = 0.0
            for k in range(n_classes):
                total += scores[row, k]
            product *= total
            inverse = 1 / total
            for k in range(n_classes):
                probability = scores[row, k] * inverse
                scores[row, k], residuals[row, k] = probability, share * probability
            residuals[row, at(labels[row])] -= share
        loss += part + share * math.log(product)
    return loss


@kernel
def curvature_change(before: Floats, now: Floats, shares: Floats) -> tuple[float, float]:
    """From two sets of probabilities: how far the loss's second derivatives have moved in all, and their sum now."""
    moved, total = 0.0, 0.0
    for row in range(len(now)):
        row_moved, row_total = 0.0, 0.0
        for k in range(now.shape[1]):
            curvature = now[row, k] * (1 - now[row, k])
            row_moved += abs(curvature - before[row, k] * (1 - before[row, k]))
            row_total += curvature
        moved += shares[row] * row_moved
        total += shares[row] * row_total
    return moved, total

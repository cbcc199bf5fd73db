"""Gini, entropy and squared error, from additive statistics.

Statistics are a vector: the mass (weight, with priors), the size (what the size limits count), then the slots. For
Gini and entropy a slot is the mass of one class. For squared error the only slot is the weighted sum of the target.

Each impurity is a part that no split changes, less a *purity* made of one term a slot. So the gain of a split is
the purity of its sides less that of the whole, and moving a row across a cut changes one term on each side.
"""

import math

import numpy as np

from ..arrays import Floats
from ..jit import inlined, kernel, step

SQUARES, GINI, ENTROPY = 0, 1, 2
MASS, SIZE, SLOTS = 0, 1, 2

_TABLED = 4096
_X_LOG2_X = np.arange(_TABLED) * np.log2(np.maximum(np.arange(_TABLED), 1))


@inlined
def x_log2_x(x: float) -> float:
    if x <= 0:
        return 0.0
    if x < _TABLED and int(x) == x:
        return _X_LOG2_X[np.uintp(x)]  # type: ignore[no-any-return]
    return x * math.log(x) * (1 / math.log(2))


@inlined
def term(criterion: int, slot: float) -> float:
    return x_log2_x(slot) if criterion == ENTROPY else slot * slot


@inlined
def purity_of_terms(criterion: int, terms: float, mass: float) -> float:
    return terms - x_log2_x(mass) if criterion == ENTROPY else terms / mass


@step
def purity(criterion: int, stats: Floats) -> float:
    terms = 0.0
    for slot in range(SLOTS, len(stats)):
        terms += term(criterion, stats[slot])
    return purity_of_terms(criterion, terms, stats[MASS])


@step
def class_impurity(criterion: int, stats: Floats) -> float:
    """Gini, or entropy in bits, times the mass."""
    return (stats[MASS] if criterion == GINI else 0.0) - purity(criterion, stats)


def impurities(criterion: int, class_weights: Floats) -> Floats:
    """The Gini, or entropy in bits, of each row of class weights, times that row's weight."""
    stats = np.empty((len(class_weights), SLOTS + class_weights.shape[1]))
    stats[:, MASS], stats[:, SLOTS:] = class_weights.sum(axis=1), class_weights
    found = np.empty(len(stats))
    _fill_impurities(criterion, stats, found)
    return found


@kernel
def _fill_impurities(criterion: int, stats: Floats, found: Floats) -> None:
    for row in range(len(stats)):
        found[row] = max(class_impurity(criterion, stats[row]), 0.0) if stats[row, MASS] > 0 else 0.0


@step
def purity_of_sides(criterion: int, side: Floats, whole: Floats) -> float:
    """The purity of one side plus that of the rest."""
    rest_mass = whole[MASS] - side[MASS]
    if side[MASS] <= 0 or rest_mass <= 0:  # rounding has swallowed a side
        return -math.inf
    terms = rest_terms = 0.0
    for slot in range(SLOTS, len(whole)):
        terms += term(criterion, side[slot])
        rest_terms += term(criterion, whole[slot] - side[slot])
    return purity_of_terms(criterion, terms, side[MASS]) + purity_of_terms(criterion, rest_terms, rest_mass)


@inlined
def clear(stats: Floats) -> None:
    for i in range(len(stats)):
        stats[i] = 0.0


@inlined
def add(stats: Floats, more: Floats, sign: float) -> None:
    for i in range(len(stats)):
        stats[i] += sign * more[i]

"""The principle of maximum entropy, for one distribution."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
from scipy.optimize import linprog
from scipy.special import logsumexp, softmax

from ..arrays import Flags, Floats

_MAX_STEPS = 500
_MET = 1e-8
"""A constraint is met if it is off by less than this share of its function's range."""
_IMPOSSIBLE = "No distribution meets all the constraints together."


def max_entropy_distribution[Outcome: Hashable](
    outcomes: Iterable[Outcome], constraints: Iterable[tuple[Callable[[Outcome], Any], float]] = ()
) -> dict[Outcome, float]:
    """The distribution of greatest entropy among those that meet the constraints.

    Parameters
    ----------
    outcomes : the possible values, each once
    constraints : pairs (f, expected)
        Each asks that the mean of `f(outcome)` be `expected`. If `f` is true or false, that mean is a probability.

    Returns a dict from outcome to probability, in which one under about 1e-9 may come out as 0. Raises ValueError if
    no distribution meets the constraints.
    """
    outcomes = list(outcomes)
    if not outcomes or len(set(outcomes)) < len(outcomes):
        raise ValueError("outcomes must list at least one value, and none twice.")
    lines = [_excess(i, constraint, outcomes) for i, constraint in enumerate(constraints)]
    excess = np.array(lines).reshape(-1, len(outcomes))
    possible, probabilities = _possible(excess), np.zeros(len(outcomes))
    probabilities[possible] = _solve(excess[:, possible])
    if (np.abs(excess @ probabilities) > _MET).any():
        raise ValueError(_IMPOSSIBLE)
    return dict(zip(outcomes, probabilities.tolist(), strict=True))


def _excess(position: int, constraint: Any, outcomes: list[Any]) -> Floats:
    """f less its expectation, for each outcome, as a share of f's range."""
    if not (isinstance(constraint, tuple | list) and len(constraint) == 2 and callable(constraint[0])):
        raise ValueError(
            f"constraints[{position}] must be a pair: a function of the outcome, and its expected value. "
            "Put even a single pair in a list."
        )
    given = [*map(constraint[0], outcomes), constraint[1]]
    try:
        numbers = np.array([float(value) for value in given])
    except TypeError, ValueError:
        numbers = np.array([np.nan])
    if not np.isfinite(numbers).all():
        raise ValueError(f"constraints[{position}] needs finite numbers, from its function and as its expected value.")
    values, expected = numbers[:-1], numbers[-1]
    low, high, rounding = values.min(), values.max(), 1e-14 * np.abs(values).max()
    if not low - rounding <= expected <= high + rounding:
        raise ValueError(
            f"No distribution meets constraints[{position}]: it expects {expected:.15g}, "
            f"but its function runs from {low:.15g} to {high:.15g}."
        )
    return (values - np.clip(expected, low, high)) / (high - low or 1)  # type: ignore[no-any-return]


def _possible(excess: Floats) -> Flags:
    """The outcomes that have some probability in some distribution that meets the constraints.

    Masses that meet them can be added and scaled up, so one linear program can give every such outcome a mass of 1.
    """
    n = excess.shape[1]
    if not len(excess):
        return np.ones(n, np.bool_)
    gains, bounds = np.repeat([-1.0, 0.0], n), [(0, 1)] * n + [(0, None)] * n
    result = linprog(gains, A_eq=np.hstack([excess, excess]), b_eq=np.zeros(len(excess)), bounds=bounds)
    # If the program is too delicate to settle, Newton's method still decides whether the constraints are met.
    return result.x[:n] > 0.5 if result.success and result.fun < -0.5 else np.ones(n, np.bool_)


def _solve(excess: Floats) -> Floats:
    """Newton's method on the dual, log Z, which is the entropy at the optimum."""
    scores = np.zeros(excess.shape[1])
    for _ in range(_MAX_STEPS):
        probabilities, dual = softmax(scores), logsumexp(scores)
        gaps = excess @ probabilities
        if not (np.abs(gaps) > 1e-15).any() or dual < -1:  # no entropy is negative
            break
        centred = excess - gaps[:, None]
        change = -np.linalg.lstsq(centred * probabilities @ centred.T, gaps)[0] @ excess
        change /= max(1, change.max() / 100)  # only a rising score can overflow
        while logsumexp(scores + change) > dual + 1e-4 * (change @ probabilities) + 1e-14:
            change /= 2
        if np.abs(change).max() < 1e-13:
            break
        scores += change
    return softmax(scores)  # type: ignore[no-any-return]

"""Measures that take each different value as a symbol. "Missing" is one more, so the textbook identities all hold."""

import math
from numbers import Real
from typing import Any

from ..arrays import Floats
from ..data.parsing import Kind, Parsed
from ..data.target import parse_weights
from ..growing.criteria import ENTROPY, GINI
from .columns import as_symbols, parse_column
from .counting import Pairs, impurity, totals

_ROUNDING = 0.01 + 1e-9
"""How far from 1 a distribution may add up, so that 0.33 can stand for a third."""


def entropy(x: Any = None, *, probabilities: Any = None, base: float = 2, sample_weight: Any = None) -> float:
    """H(X) = -sum p log p, of a column `x` or of a distribution of `probabilities`.

    It is in bits, or in nats with `base=math.e`. A row of weight 3 counts as three rows.
    """
    shares = _distribution(x, "x", probabilities, sample_weight)
    return impurity(ENTROPY, shares) / float(shares.sum()) / _bits_in_a_unit(base)


def gini(y: Any = None, *, probabilities: Any = None, sample_weight: Any = None) -> float:
    """Gini(Y) = 1 - sum p^2, of a column `y` or of a distribution of `probabilities`."""
    shares = _distribution(y, "y", probabilities, sample_weight)
    return impurity(GINI, shares) / float(shares.sum())


def joint_entropy(x: Any, y: Any, *, base: float = 2, sample_weight: Any = None) -> float:
    """H(X, Y): the entropy of the pairs."""
    pairs = _pairs(x, "x", y, sample_weight)
    return _per_row(impurity(ENTROPY, pairs.weights), pairs, base)


def conditional_entropy(y: Any, given: Any, *, base: float = 2, sample_weight: Any = None) -> float:
    """H(Y|X) = H(X, Y) - H(X): what is still uncertain about `y` once `given` is known."""
    pairs = _pairs(given, "given", y, sample_weight)
    return _per_row(pairs.impurity_within(ENTROPY), pairs, base)


def mutual_information(x: Any, y: Any, *, base: float = 2, sample_weight: Any = None) -> float:
    """I(X; Y) = H(Y) - H(Y|X). For a measurement, whose values all differ, use `information_gain`."""
    pairs = _pairs(x, "x", y, sample_weight)
    return _per_row(pairs.gain(ENTROPY), pairs, base)


def _pairs(x: Any, x_name: str, y: Any, sample_weight: Any) -> Pairs:
    first, second = as_symbols(parse_column(x, x_name), x), as_symbols(parse_column(y, "y"), y)
    if len(first.codes) != len(second.codes):
        raise ValueError(f"{x_name} has {len(first.codes):,} rows, but y has {len(second.codes):,}.")
    return Pairs.of(first, second, parse_weights(sample_weight, len(first.codes)))


def _per_row(bits: float, pairs: Pairs, base: float) -> float:
    return bits / float(pairs.weights.sum()) / _bits_in_a_unit(base)


def _bits_in_a_unit(base: Any) -> float:
    if not isinstance(base, Real) or not 1 < float(base) < math.inf:
        raise ValueError(f"base must be a number above 1, such as 2 for bits or math.e for nats, not {base!r}.")
    return math.log2(base)


def _distribution(values: Any, name: str, probabilities: Any, sample_weight: Any) -> Floats:
    """The weight of each symbol."""
    if (values is None) == (probabilities is None):
        raise ValueError(f"Give either a column {name} or probabilities=[...].")
    if values is None:
        if sample_weight is not None:
            raise ValueError("sample_weight weighs the rows of a column, and has no meaning with probabilities.")
        parsed = parse_column(probabilities, "probabilities")
        if not _is_distribution(parsed):
            raise ValueError("probabilities must be numbers from 0 to 1 that add up to 1. Divide counts by their sum.")
        return parsed.values
    parsed = parse_column(values, name)
    if _is_distribution(parsed) and (parsed.values % 1).any():
        raise ValueError(
            f"{name} holds fractions that add up to 1. For a distribution, pass probabilities=[...]. "
            "To count them as symbols, make them text."
        )
    return totals(as_symbols(parsed, values), parse_weights(sample_weight, len(parsed.values)))


def _is_distribution(parsed: Parsed) -> bool:
    are_shares = parsed.kind is Kind.NUMBER and ((parsed.values >= 0) & (parsed.values <= 1)).all()
    return bool(are_shares and abs(parsed.values.sum() - 1) <= _ROUNDING)

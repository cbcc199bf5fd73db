"""What ID3, C4.5 and the Gini index make of one feature at the root of a tree."""

from typing import Any, NamedTuple, Self

import numpy as np

from ..arrays import Flags, Floats
from ..data.codes import coded_if_few
from ..data.parsing import Kind
from ..data.target import learn_classes, parse_target, parse_weights
from ..growing.criteria import ENTROPY, GINI
from ..tree.conditions import Threshold
from .columns import Symbols
from .counting import Pairs, impurity, totals
from .cuts import best_cuts


class Score(NamedTuple):
    gain: float
    gain_ratio: float
    gini_index: float
    n_branches: int
    n_missing: int
    threshold: Threshold | None
    """That of the greatest gain."""


class Target(NamedTuple):
    """The rows whose weight is not 0."""

    classes: Symbols
    weights: Floats
    is_kept: Flags
    """For each row of the user's table."""
    weight: float
    entropy: float
    gini: float

    @classmethod
    def of(cls, y: Any, n_rows: int, sample_weight: Any) -> Self:
        parsed, weights = parse_target(y, n_rows), parse_weights(sample_weight, n_rows)
        is_kept = weights > 0
        if parsed.kind is Kind.NUMBER and (parsed.values != parsed.values.round())[is_kept].any():
            raise ValueError("y is a quantity with fractions, and these scores need classes. Cut it into bands.")
        labels, positions = learn_classes(parsed, is_kept, y)
        classes, weights = Symbols(positions[is_kept].astype(np.intp), len(labels)), weights[is_kept]
        weight = float(weights.sum())
        entropy, gini = (impurity(criterion, totals(classes, weights)) / weight for criterion in (ENTROPY, GINI))
        return cls(classes, weights, is_kept, weight, entropy, gini)


def score(values: Floats, n_levels: int, target: Target) -> Score:
    """A column with levels has a branch for each, and any other is cut in two.

    Gains are measured on the known rows but shared among all, so a column is marked down for its blanks.
    """
    classes, weights, is_missing = target.classes, target.weights, np.isnan(values)
    n_missing, threshold = int(np.count_nonzero(is_missing)), None
    if n_levels:
        pairs = Pairs.of(Symbols.of_levels(values, n_levels), classes, weights).without(n_levels)
        gain, gini_gain = pairs.gain(ENTROPY), pairs.gain(GINI)
        branches = totals(Symbols(pairs.x, n_levels), pairs.weights)
    else:
        by_entropy, by_gini = best_cuts([ENTROPY, GINI], *_known_rows(values, classes, weights))
        (gain, branches, threshold), gini_gain = by_entropy, by_gini.gain
    split_info = impurity(ENTROPY, np.append(branches, weights[is_missing].sum()))
    return Score(
        gain=gain / target.weight,
        gain_ratio=min(gain / split_info, 1.0) if split_info else 0.0,
        gini_index=max(target.gini - gini_gain / target.weight, 0.0),
        n_branches=int(np.count_nonzero(branches)),
        n_missing=n_missing,
        threshold=threshold,
    )


def _known_rows(values: Floats, classes: Symbols, weights: Floats) -> tuple[Floats, Symbols, Floats]:
    """Where the values are few, the rows that are alike become one heavier row, which leaves little to sort."""
    if few := coded_if_few(values):
        pairs = Pairs.of(Symbols.of_numbers(few), classes, weights).without(len(few.distinct))
        return few.distinct[pairs.x], Symbols(pairs.y, classes.n_codes), pairs.weights
    known = ~np.isnan(values)
    return values[known], Symbols(classes.codes[known], classes.n_codes), weights[known]

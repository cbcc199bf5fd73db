"""What a column of a design stands for, as data. `export/` spells it."""

from typing import Any, Literal, NamedTuple

import numpy as np

from ...arrays import Flags, Floats


class Term(NamedTuple):
    name: str
    kind: Literal["bias", "number", "date", "level", "missing", "rule", "function"]
    level: Any = None


BIAS = Term("(bias)", "bias")


def mean_of_known(numbers: Floats, weights: Floats) -> tuple[Floats, Flags]:
    """Each column's mean, or 0 if it has no value; and whether it has holes."""
    means = weights @ numbers / weights.sum()
    has_holes = np.isnan(means)
    for column in np.flatnonzero(has_holes):
        known = ~np.isnan(numbers[:, column])
        means[column] = np.average(numbers[known, column], weights=weights[known]) if known.any() else 0
    # A mean is rounded. A constant column must come to exactly 0 once centred, or that dust could get a huge weight.
    for column in np.flatnonzero(~(np.abs(numbers[0] - means) > 1e-9 * np.abs(means))):
        if (low := np.fmin.reduce(numbers[:, column])) == np.fmax.reduce(numbers[:, column]):
            means[column] = low
    return means, has_holes

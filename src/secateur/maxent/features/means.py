"""The training means, on which numbers are centred and at which a blank stands."""

from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats


class Means(NamedTuple):
    values: Floats
    """Each column's mean, or 0 if it has no value."""
    masses: Floats
    """The weight of the rows that have one."""
    has_holes: Flags

    def joined(self, other: Means) -> Means:
        """Those of both sets of rows. Equal means give exactly that mean, as a constant column needs."""
        masses = self.masses + other.masses
        shares = np.divide(other.masses, masses, out=np.zeros(len(masses)), where=masses > 0)
        return Means(self.values + (other.values - self.values) * shares, masses, self.has_holes | other.has_holes)


def mean_of_known(numbers: Floats, weights: Floats) -> Means:
    masses = np.full(numbers.shape[1], weights.sum())
    means = weights @ numbers / masses
    has_holes = np.isnan(means)
    for column in np.flatnonzero(has_holes):
        known = ~np.isnan(numbers[:, column])
        found = np.average(numbers[known, column], weights=weights[known], returned=True) if known.any() else (0, 0)
        means[column], masses[column] = found
    # A mean is rounded. A constant column must come to exactly 0 once centred, or that dust could get a huge weight.
    for column in np.flatnonzero(~(np.abs(numbers[0] - means) > 1e-9 * np.abs(means))):
        if (low := np.fmin.reduce(numbers[:, column])) == np.fmax.reduce(numbers[:, column]):
            means[column] = low
    return Means(means, masses, has_holes)

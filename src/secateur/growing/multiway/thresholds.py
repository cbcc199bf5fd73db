"""Where ID3 and C4.5 put a threshold.

Their test is `x <= t`. It is stored as `x <` the float after t, so that one rule routes the rows of every tree.
"""

import numpy as np

from ...arrays import Floats, Indices, Records
from ...tree.records import LOW_FIRST
from .search import C45_TIE


def close_at_midpoints(splits: Records) -> None:
    """ID3's t is the midpoint, or the lower value if no float lies between the two."""
    threshold = np.where(splits["threshold"] < splits["high"], splits["threshold"], splits["low"])
    splits["threshold"] = np.where(splits["kind"] == LOW_FIRST, np.nextafter(threshold, np.inf), 0)


def close_at_training_values(splits: Records, matrix: Floats, rows: Indices) -> None:
    """C4.5's t is the largest value in all the training rows that does not pass the midpoint."""
    numeric = np.flatnonzero(splits["kind"] == LOW_FIRST)
    numeric = numeric[np.argsort(splits["column"][numeric], kind="stable")]
    columns, starts = np.unique(splits["column"][numeric], return_index=True)
    for column, own in zip(columns, np.split(numeric, starts)[1:], strict=True):
        values = np.sort(matrix[rows, column])
        low, high = splits["low"][own], splits["high"][own]
        with np.errstate(invalid="ignore", over="ignore"):  # an infinite value has no midpoint
            limit = np.fmax(low / 2 + high / 2 + C45_TIE * (high - low), low)
        above = np.minimum(np.searchsorted(values, limit, "right"), np.searchsorted(values, high))
        splits["low"][own], splits["high"][own] = values[above - 1], values[above]
        splits["threshold"][own] = np.nextafter(values[above - 1], np.inf)

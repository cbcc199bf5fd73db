"""The unit in which each constraint's gap is measured: its feature's standard deviation, as a rule."""

import numpy as np

from ...arrays import Floats
from ..design import Design

_CONSTANT = 1e-12
"""A variance under this share of the mean square is rounding."""
_FAINT = 1e-6
"""A feature whose variance is under this share of its penalty cannot move a probability."""
_WILD = 100
"""A unit is at most this many typical deviations. Otherwise one value such as 999999999 would hide any gap."""
_SAMPLE = 500


def gap_units(design: Design, means: Floats, mean_squares: Floats, penalty: Floats) -> Floats:
    variances = mean_squares - means**2
    variances = np.where(variances > _CONSTANT * mean_squares, variances, mean_squares)
    spreads = np.minimum(np.sqrt(np.where(variances > 0, variances, 1)), _WILD * _typical_deviations(design))
    return np.maximum(spreads, np.sqrt(_FAINT * penalty))


def _typical_deviations(design: Design) -> Floats:
    """For a column with gaps, the geometric mean size of its values. For a full one, the median distance from the
    median, among the values that differ from it. Infinity stands for no limit."""
    cells, counts, n_lines = design.cells, design.counts[design.n_dense :], len(design.dense)
    typical, sizes = np.full(design.shape[0], np.inf), np.abs(cells.data)
    if cells.nnz and sizes.max() > _WILD * sizes.min():
        logs = np.bincount(cells.indices, np.log(sizes), len(counts))
        typical[design.n_dense :] = np.exp(logs / np.maximum(counts, 1))
    sampled, full = slice(None, None, 1 + n_lines // _SAMPLE), np.flatnonzero(counts == n_lines)
    sample = np.hstack([design.dense[sampled], cells[sampled][:, full].toarray()])
    distances = np.sort(np.abs(sample - np.sort(sample, axis=0)[len(sample) // 2]), axis=0)
    middles = len(sample) - 1 - np.count_nonzero(distances, axis=0) // 2
    medians = distances[middles, np.arange(len(middles))]
    typical[design.counts == n_lines] = np.where(medians > 0, medians, np.inf)
    return typical

"""The unit in which each constraint's gap is measured: its feature's standard deviation, as a rule."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Indices
from ...parts import Parts
from .rows import Census, Rows

_CONSTANT = 1e-12
"""A variance under this share of the mean square is rounding."""
_FAINT = 1e-6
"""A feature whose variance is under this share of its penalty cannot move a probability."""
_WILD = 100
"""A unit is at most this many typical deviations. Otherwise one value such as 999999999 would hide any gap."""
_SAMPLE = 500


class _Sizes(NamedTuple):
    sample: Floats
    """Some values of each full column, in order."""
    logs: Floats
    """For each sparse column, the sum of the logarithms of its values' sizes, in the parts where some are wild."""
    n_logs: Indices


def gap_units(parts: Parts[Rows], census: Census, penalty: Floats) -> Floats:
    variances = census.mean_squares - census.means**2
    variances = np.where(variances > _CONSTANT * census.mean_squares, variances, census.mean_squares)
    limits = _WILD * _typical_deviations(parts, census)[:, None]
    return np.maximum(np.minimum(np.sqrt(np.where(variances > 0, variances, 1)), limits), np.sqrt(_FAINT * penalty))


def _typical_deviations(parts: Parts[Rows], census: Census) -> Floats:
    """For a column with gaps, the geometric mean size of its values. For a full one, the median distance from the
    median, among the values that differ from it. Infinity stands for no limit."""
    full, typical = np.flatnonzero(census.counts == census.n_lines), np.full(len(census.counts), np.inf)
    sample, logs, n_logs = parts.total(partial(_sizes, full, 1 + census.n_lines // _SAMPLE), combine=_joined)
    if n_logs.any():
        typical[-len(logs) :] = np.exp(logs / np.maximum(n_logs, 1))
    distances = np.sort(np.abs(sample - sample[len(sample) // 2]), axis=0)
    middles = len(sample) - 1 - np.count_nonzero(distances, axis=0) // 2
    medians = distances[middles, np.arange(len(middles))]
    typical[full] = np.where(medians > 0, medians, np.inf)
    return typical


def _sizes(full: Indices, stride: int, rows: Rows) -> _Sizes:
    """The same lines are sampled however the table is parted."""
    design, sampled = rows.design, slice(-rows.first_line % stride, None, stride)
    cells, sizes = design.cells, np.abs(design.cells.data)
    sample = np.hstack([design.dense[sampled], cells[sampled][:, full[design.n_dense :] - design.n_dense].toarray()])
    counted = slice(None if cells.nnz and sizes.max() > _WILD * sizes.min() else 0)
    tally = partial(np.bincount, cells.indices[counted], minlength=cells.shape[1])
    return _Sizes(np.sort(sample, axis=0), tally(np.log(sizes[counted])).astype(np.float64), tally())


def _joined(one: _Sizes, other: _Sizes) -> _Sizes:
    sample = np.sort(np.vstack([one.sample, other.sample]), axis=0)
    return _Sizes(sample, one.logs + other.logs, one.n_logs + other.n_logs)

"""Each column's values in a few bins: one for each value if they are few, and else about as many rows in each."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from dask.delayed import delayed
from numpy.typing import NDArray

from ...arrays import Flags, Floats, Indices, Ints
from ...data.codes import coded
from ...jit import at, kernel
from ..spread import Spread, combined, current_client, result_of, started
from ..table.encoding import Targets
from ..table.partitions import Partitions
from .sizes import sample_size

_CELLS_A_BLOCK = 1 << 24
"""A histogram costs the same for few rows as for many, so small partitions are joined up to this size."""
_ROWS_AT_ONCE = 1024
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""Its multiples wrap around evenly, and in no short cycle that a table could share."""


@dataclass(frozen=True)
class Bins:
    """The bins of all columns, end to end. The last of each column is for its missing values."""

    starts: Indices
    lows: Floats
    highs: Floats
    """The greatest value that the table has in each bin. It stands for them all when a row is sent down a crown."""
    may_be_missing: Flags

    @cached_property
    def known(self) -> list[slice]:
        return [slice(start, end - 1) for start, end in pairwise(self.starts.tolist())]


class Block(NamedTuple):
    """Rows as the passes read them."""

    bins: NDArray[np.unsignedinteger[Any]]
    """Rows by columns, counted from each column's first bin."""
    target: Floats
    weights: Floats
    folds: Ints


def bin_table(table: Partitions, folds: Spread[Ints], n_levels: Ints, max_bins: int) -> tuple[Bins, Spread[Block]]:
    matrices, stride = table.rows.matrices, -(-table.n_rows // sample_size(len(n_levels), max_bins))
    glance = partial(_glance, n_levels, max_bins, stride)
    choose = delayed(partial(_choose_lows, n_levels, max_bins), name="choose-bins", pure=False)
    by_column = result_of(choose(combined(matrices.tasks(glance, table.places), partial(_joined_glances, max_bins))))
    lows = np.concatenate([np.append(each, np.nan) for each in by_column])
    starts = np.cumsum([0, *(len(each) + 1 for each in by_column)])

    tasks = matrices.tasks(partial(_bin_partition, starts, lows), table.rows.targets, folds)
    join = delayed(_join, pure=False)
    joined = [join([tasks[i][0] for i in group]) for group in _groups(table.counts.sum(axis=1) * len(n_levels))]
    greatest, *blocks = started([combined([task[1] for task in tasks], np.maximum), *joined])
    highs = np.array(greatest.result())
    may_be_missing, highs[starts[1:] - 1] = highs[starts[1:] - 1] > 0, np.nan
    return Bins(starts, lows, highs, may_be_missing), Spread(blocks)


class _Glance(NamedTuple):
    distinct: list[Floats | None]
    """For each column; None if they are too many."""
    sample: Floats


def _glance(n_levels: Ints, max_bins: int, stride: int, matrix: Floats, places: Indices) -> _Glance:
    """The sample goes by the rows' places, so that the bins do not depend on the partitions."""
    distinct = [None if n_levels[i] else _few_values(matrix[:, i], max_bins) for i in range(len(n_levels))]
    return _Glance(distinct, matrix[np.flatnonzero(places.view(np.uint64) * _GOLDEN <= (2**64 - 1) // stride)])


def _few_values(values: Floats, limit: int) -> Floats | None:
    for some in values[: 2 * limit], values:  # the first few usually settle it
        if len(distinct := coded(some).distinct) > limit:
            return None
    return distinct


def _joined_glances(max_bins: int, one: _Glance, other: _Glance) -> _Glance:
    pairs = zip(one.distinct, other.distinct, strict=True)
    distinct = [None if a is None or b is None else _few_values(np.append(a, b), max_bins) for a, b in pairs]
    return _Glance(distinct, np.vstack([one.sample, other.sample]))


def _choose_lows(n_levels: Ints, max_bins: int, glance: _Glance) -> list[Floats]:
    """The least value of each bin. A column has at least one, even if it has no value."""
    lows = [
        np.arange(float(count)) if count else quantiles(values, max_bins) if distinct is None else distinct
        for count, distinct, values in zip(n_levels, glance.distinct, glance.sample.T, strict=True)
    ]
    return [each if len(each) else np.zeros(1) for each in lows]


def quantiles(sample: Floats, n_bins: int) -> Floats:
    """A very common value, such as 0, takes up only one bin."""
    values, counts = np.unique(sample[~np.isnan(sample)], return_counts=True)
    if len(values) <= n_bins:
        return values
    while counts.max() > 2 * (a_bin := -(-counts.sum() // n_bins)):
        counts = np.minimum(counts, a_bin)
    bins = (counts.cumsum() - counts) * n_bins // counts.sum()
    return values.compress(np.diff(bins, prepend=-1) > 0)


def _bin_partition(
    starts: Indices, lows: Floats, matrix: Floats, targets: Targets, folds: Ints
) -> tuple[Block, Floats]:
    bins = np.empty(matrix.shape, np.uint16 if np.diff(starts).max() <= 1 << 16 else np.uint32)
    highs = np.full(len(lows), -np.inf)
    _find_bins(matrix.ravel("F"), starts, lows, bins, highs, np.empty(_ROWS_AT_ONCE, np.intp))
    return Block(bins, targets.values, targets.weights, folds), highs


@kernel
def _find_bins(flat: Floats, starts: Indices, lows: Floats, bins: NDArray[Any], highs: Floats, found: Indices) -> None:
    """Also raises `highs` to the greatest value in each bin, or to 1 in a bin of missing values that is used.

    The rows of a batch take each step of the binary search together, so that none waits for its own last step.
    """
    n_rows, n_columns = bins.shape
    for top in range(0, n_rows, len(found)):
        n_now = min(len(found), n_rows - top)
        for column in range(n_columns):
            first, missing = starts[column], starts[column + 1] - 1
            values, count = flat[column * n_rows + top :], missing - first
            for i in range(n_now):
                found[i] = first
            while count > 1:
                half = count >> 1
                for i in range(n_now):
                    found[i] += half * (lows[at(found[i] + half)] <= values[i])
                count -= half
            for i in range(n_now):
                place, value = (found[i], values[i]) if values[i] == values[i] else (missing, 1.0)
                bins[at(top + i), at(column)] = place - first
                highs[at(place)] = max(highs[at(place)], value)


def _groups(n_cells: Indices) -> list[list[int]]:
    """Runs of partitions to join, leaving each thread a block."""
    n_threads = max(sum(current_client().nthreads().values()), 1)
    n_blocks = n_threads * -(-n_cells.sum() // (_CELLS_A_BLOCK * n_threads))
    blocks = (n_cells.cumsum() - n_cells / 2) * n_blocks // (n_cells.sum() + 1)
    return [list(group) for _, group in groupby(range(len(n_cells)), blocks.__getitem__)]


def _join(blocks: list[Block]) -> Block:
    return blocks[0] if len(blocks) == 1 else Block(*map(np.concatenate, zip(*blocks, strict=True)))

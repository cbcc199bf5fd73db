"""How large a node one worker takes, and how large a tree the client does.

Both go by the table alone, so the tree is the same on any cluster.
"""

from dataclasses import replace

from ...learning.settings import Settings

_MAX_LEAVES, _MAX_CLASS_COUNTS = 250_000, 5_000_000
_SMALL_CELLS = 1 << 22, 1 << 25
"""The least and the most. Growing takes about four times their 8 bytes each."""
_SMALL_NODES = 256
_ROWS_A_BIN = 8
"""With fewer, a node's histogram would outweigh its rows."""
_SAMPLED_A_BIN = 32


def small_size(n_rows: int, n_columns: int, max_bins: int) -> int:
    """The most rows that a node may have to be finished on one worker."""
    least, most = (cells // n_columns for cells in _SMALL_CELLS)
    return max(min(max(n_rows // _SMALL_NODES, _ROWS_A_BIN * max_bins, least), most), 1)


def sample_size(n_columns: int, max_bins: int) -> int:
    """The rows that the quantiles are taken from."""
    return max(min(_SAMPLED_A_BIN * max_bins, _SMALL_CELLS[0] // n_columns), 2 * max_bins)


def max_leaves(n_classes: int) -> int:
    """Each leaf holds a count of every class."""
    return min(_MAX_LEAVES, _MAX_CLASS_COUNTS // max(n_classes, 1))


def bounded(settings: Settings, n_rows: int, most: int) -> Settings:
    """Raise `min_samples_leaf` so that the grown tree has at most this many leaves, unless another rule does."""
    is_shallow = settings.max_depth is not None and settings.max_depth < most.bit_length()
    if settings.max_leaf_nodes is None:
        has_few_leaves = (settings.cp or 0) * most > 1 and not settings.early_stopping
    else:  # each small node is grown to that many
        has_few_leaves = settings.max_leaf_nodes**2 <= most and not settings.early_stopping
    least = -(-n_rows // most)
    if is_shallow or has_few_leaves or settings.min_samples_leaf >= least:
        return settings
    return replace(settings, min_samples_leaf=least)

"""Some rows of the training table, with their columns sorted."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..workers import Workers
from .lists import MISSING, ROW_SHIFT, SECOND_SHIFT, Entries, select_rows
from .sorting import sort_columns
from .workspace import Workspace


class Sample(NamedTuple):
    """A stretch of a workspace. Growing a tree uses it up."""

    space: Workspace
    start: int
    size: int
    end: int
    """Where its room ends. Rows that are shared among branches need more than its size."""

    @classmethod
    def of_table(cls, matrix: Floats, weights: Floats, workers: Workers) -> Sample:
        n_rows, n_columns = matrix.shape
        space = Workspace.empty(n_columns, n_rows)
        sort_columns(matrix, space.lists, workers)
        space.rows[:n_rows], space.weights[:n_rows] = np.arange(n_rows, dtype=np.uint32), weights
        return cls(space, 0, n_rows, n_rows)

    @property
    def rows(self) -> Entries:
        return self.space.rows[self.start : self.start + self.size]

    @property
    def weights(self) -> Floats:
        return self.space.weights[self.start : self.start + self.size]

    def columns_with_holes(self) -> Flags:
        return self.space.lists[:, self.start + self.size - 1] & MISSING > 0

    def reweighted(self, weights: Floats, room: int = 0, is_late: Flags | None = None) -> Sample:
        """A new sample of the rows whose new weight is not 0, with any late rows last. No column is sorted again."""
        kept = np.flatnonzero(weights > 0)
        if is_late is not None:
            kept = kept[np.argsort(is_late[kept], kind="stable")]
        size = len(kept)
        space = Workspace.empty(len(self.space.lists), max(size, room))
        moves = np.full(self.size, 1 << SECOND_SHIFT, np.uint32)
        moves[kept] = np.arange(size, dtype=np.uint32) << ROW_SHIFT
        select_rows(self.space.lists, self.start, moves, space.lists, np.empty_like(moves))
        space.rows[:size], space.weights[:size] = self.rows[kept], weights[kept]
        return Sample(space, 0, size, max(size, room))

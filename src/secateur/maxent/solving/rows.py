"""Some of the training rows. L-BFGS sees only sums over them, so they may be one part of many."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Indices
from ..design import Design
from .softmax import softmax_loss


class Rows(NamedTuple):
    design: Design
    labels: Indices
    shares: Floats
    """Each row's share of the whole table's weight."""
    first_line: int = 0
    """Where the design starts in that of the whole table."""

    @property
    def line_shares(self) -> Floats:
        lines_a_row = self.design.n_classes // self.design.shape[1]
        return np.repeat(self.shares / lines_a_row, lines_a_row)[:, None]

    def judged(self, weights: Floats) -> tuple[float, Floats, Floats]:
        """The loss, the probabilities, and the loss's derivative by each score."""
        scores = self.design.scores(weights)
        residuals = np.empty_like(scores)
        return softmax_loss(scores, scores.ravel(), self.labels, self.shares, residuals), scores, residuals


class Census(NamedTuple):
    """The sums that do not depend on the weights."""

    n_rows: int
    n_lines: int
    n_pairs: float
    """Of sparse cells that share a line."""
    class_shares: Floats
    counts: Indices
    """How many lines store a value in each column."""
    means: Floats
    mean_squares: Floats
    empirical: Floats
    """Each feature's mean over the rows, with their true classes."""


def census_of(rows: Rows) -> Census:
    design, line_shares = rows.design, rows.line_shares
    masses = np.zeros((len(rows.labels), design.n_classes))
    masses[np.arange(len(masses)), rows.labels] = rows.shares
    lengths = np.diff(design.cells.indptr).astype(np.float64)
    return Census(
        n_rows=len(rows.labels),
        n_lines=len(design.dense),
        n_pairs=float(lengths @ lengths),
        class_shares=np.bincount(rows.labels, rows.shares, design.n_classes).astype(np.float64),
        counts=design.counts(),
        means=design.totals(line_shares),
        mean_squares=design.square_totals(line_shares),
        empirical=design.totals(masses.reshape(-1, design.shape[1])),
    )

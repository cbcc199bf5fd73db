"""What the grower is told: the training rows, and the rules that make it CART, C4.5 or ID3.

Give each field exactly its type, or the kernel compiles again.
"""

from typing import NamedTuple

from ..arrays import Cells, Flags, Floats, Ints


class Problem(NamedTuple):
    """The training table, which every fold shares."""

    cells: Cells
    n_levels: Ints
    """For each column; 0 if it splits as a number."""
    target: Floats
    """A number, or a class's position."""
    risk_factors: Floats
    split_factors: Floats
    loss: Floats


class Limits(NamedTuple):
    """When to stop. A size counts rows in a binary tree, and weight in a multiway tree."""

    criterion: int
    max_depth: int
    min_split: float
    min_leaf: float
    min_gain: float
    min_risk: float
    """What `cp` charges for a split, or -1. A node with no more at stake would be cut, so it is not split."""


class Binary(NamedTuple):
    """CART's rules."""

    one_vs_rest: bool
    max_surrogates: int
    may_be_missing: Flags
    """For each column. A split that will meet no missing value, nor a level that it lacks, needs no surrogates."""


class Multiway(NamedTuple):
    """ID3's rules, or with `by_ratio` C4.5's."""

    by_ratio: bool
    mdl_correction: bool
    slack: float
    """Weights that differ by less than this are equal."""
    min_cut_side: float
    """The weight that ID3 needs on each side of a cut. C4.5 works out its own at each node."""
    in_average: Flags
    """For each column, whether its gain counts towards the average that C4.5's winner must reach."""

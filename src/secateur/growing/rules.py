"""What the grower is told: the training rows, and the rules that make it CART, C4.5 or ID3."""

from typing import NamedTuple

from ..arrays import Cells, Flags, Floats, Ints

# Ways to split a category.
ANY_SUBSET, ONE_VS_REST = 0, 1


class Problem(NamedTuple):
    """The training table, which every fold shares."""

    cells: Cells
    n_levels: Ints
    """For each column; 0 if it splits as a number."""
    may_be_missing: Flags
    """For each column. A split that will meet no missing value, nor a level that it lacks, needs no surrogates."""
    target: Floats
    """A number, or a class's position."""
    risk_factors: Floats
    split_factors: Floats
    loss: Floats


class Rules(NamedTuple):
    """How to choose a split and when to stop. Give each field its exact type, or the kernels compile again."""

    criterion: int
    category_split: int
    max_depth: int
    min_split: float
    min_leaf: float
    min_gain: float
    min_risk: float
    """A node with no more risk than this would be cut by `cp`, so it is not split."""
    max_surrogates: int

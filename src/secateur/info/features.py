"""Measures that score a feature as a tree would: a category by its levels, and anything ordered by its best cut."""

from typing import Any

from ..data.parsing import Kind, with_dates
from ..table import Table
from .columns import parse_column
from .ranking import rank_columns
from .scores import Score, Target, score


def information_gain(x: Any, y: Any, *, sample_weight: Any = None) -> float:
    """g(Y, X) = H(Y) - H(Y|X) in bits, by which ID3 chooses.

    A number, a date or an ordered category is cut in two where the gain is greatest. If `x` has missing values, it is
    the gain on the known rows times their share.
    """
    return _score(x, y, sample_weight).gain


def gain_ratio(x: Any, y: Any, *, sample_weight: Any = None) -> float:
    """`information_gain` over the entropy of the branches, by which C4.5 chooses. "Missing" is one more branch."""
    return _score(x, y, sample_weight).gain_ratio


def gini_index(x: Any, y: Any, *, sample_weight: Any = None) -> float:
    """The Gini of `y` within each branch of `x`, averaged by the branches' weights. Less is better.

    A number is cut in two where this is least. For CART's test of one category, pass `x == value`. If `x` has missing
    values, it is Gini(Y) less the fall on the known rows times their share.
    """
    return _score(x, y, sample_weight).gini_index


def rank_features(
    X: Any, y: Any, *, by: str = "gain", sample_weight: Any = None, categorical_features: Any = None
) -> Table:
    """Score each column of `X` on its own, and list them best first.

    Parameters
    ----------
    X, y, sample_weight, categorical_features
        As for a classification tree.
    by : {"gain", "gain_ratio", "gini_index"}

    Returns
    -------
    Table
        With the columns `feature`, `kind`, `gain`, `gain_ratio`, `gini_index`, `n_branches`, `n_missing` and
        `threshold`, which is the t of the `x <= t` that gains most. Identifiers come last, with NaN for scores.
    """
    return rank_columns(X, y, by, sample_weight, categorical_features).table()


def _score(x: Any, y: Any, sample_weight: Any) -> Score:
    parsed = with_dates(parse_column(x, "x", may_mix=False))
    target = Target.of(y, len(parsed.values), sample_weight)
    return score(parsed.values[target.is_kept], len(parsed.levels) if parsed.kind is Kind.CATEGORY else 0, target)

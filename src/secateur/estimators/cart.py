"""CART, as in Breiman, Friedman, Olshen and Stone (1984) and in R's rpart."""

from typing import Any, ClassVar

from ..pruning.pruners import Pruner
from .answering import Regressor
from .base import BaseTree, BaseTreeClassifier


class CARTClassifier(BaseTreeClassifier):
    """A binary classification tree. By default it is grown in full, cross-validated and pruned.

    Parameters
    ----------
    criterion : {"gini", "entropy"}
    categorical_split : {"subset", "one-vs-rest"}
        Part a category's levels in any two groups, or set one level apart.
    max_surrogates : int
        How many other columns may stand in for a missing value at each split.
    max_depth : int, optional
        The root's depth is 0.
    min_samples_split, min_samples_leaf : int
        The rows that a node needs to be split, and that each branch needs.
    cp : float or None
        Keep the smallest subtree that minimises risk + cp x the root's risk x leaves. 0 drops the splits that lower
        no risk, and None keeps them.
    max_leaf_nodes : int, optional
        Grow best-first up to this many leaves.
    min_gain : float
        The fall in impurity that a split needs at its own node.
    early_stopping : bool
        Make a split only if it lowers the error on the validation rows.
    pruning : a pruner from `secateur.pruning`, its name, or None
    cv : int, scikit-learn splitter, or pairs of row numbers
        A number gives that many shuffled, stratified folds.
    validation_fraction : float
        The share of the rows that is held out when validation rows are needed and `fit` is given none.
    class_weight : dict or "balanced", optional
        Multiplies the rows' weights.
    priors : one probability a class, optional
        The classes' shares in the population, in the order of `classes_`.
    loss_matrix : classes by classes, optional
        The cost of each answer (column) for each true class (row).
    categorical_features : names or positions, optional
        Columns of numbers that are really codes, or text that would be left out as an identifier.
    random_state : int or None
        Seeds the folds and the rows that are held out.
    n_jobs : int
        Threads; -1 is one a core. The tree does not depend on it.
    max_bins : int
        For a Dask table only. A column with more distinct values is cut at this many quantiles in the nodes that
        are too large for one worker.
    """

    _preset: ClassVar = {"algorithm": "cart", "task": "classification"}

    def __init__(
        self,
        *,
        criterion: str = "gini",
        categorical_split: str = "subset",
        max_surrogates: int = 5,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        cp: float | None = 0.0,
        max_leaf_nodes: int | None = None,
        min_gain: float = 0.0,
        early_stopping: bool = False,
        pruning: Pruner | str | None = "cost-complexity",
        cv: Any = 10,
        validation_fraction: float = 0.25,
        class_weight: Any = None,
        priors: Any = None,
        loss_matrix: Any = None,
        categorical_features: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = -1,
        max_bins: int = 1024,
    ) -> None:
        self._store(locals())


class CARTRegressor(Regressor, BaseTree):
    """A binary regression tree on squared error. By default it is grown in full, cross-validated and pruned.

    The parameters mean what those of `CARTClassifier` do.
    """

    _preset: ClassVar = {"algorithm": "cart", "task": "regression"}

    def __init__(
        self,
        *,
        categorical_split: str = "subset",
        max_surrogates: int = 5,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        cp: float | None = 0.0,
        max_leaf_nodes: int | None = None,
        min_gain: float = 0.0,
        early_stopping: bool = False,
        pruning: Pruner | str | None = "cost-complexity",
        cv: Any = 10,
        validation_fraction: float = 0.25,
        categorical_features: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = -1,
        max_bins: int = 1024,
    ) -> None:
        self._store(locals())

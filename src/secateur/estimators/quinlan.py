"""Quinlan's trees: a branch for each category, and a share of every branch for a row that lacks the value."""

from typing import Any, ClassVar

from ..pruning.pruners import Pruner
from .base import BaseTreeClassifier


class ID3Classifier(BaseTreeClassifier):
    """The textbook tree: at each node the split of greatest information gain, with no pruning by default.

    A number is cut in two, midway between neighbouring values. Sizes are sums of weights, since rows can be fractions.
    The parameters otherwise mean what those of `CARTClassifier` do.
    """

    _preset: ClassVar = {"algorithm": "id3", "task": "classification"}

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        min_samples_split: float = 0,
        min_samples_leaf: float = 0,
        cp: float | None = None,
        max_leaf_nodes: int | None = None,
        min_gain: float = 0.0,
        early_stopping: bool = False,
        pruning: Pruner | str | None = None,
        cv: Any = 10,
        validation_fraction: float = 0.25,
        class_weight: Any = None,
        categorical_features: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self._store(locals())


class C45Classifier(BaseTreeClassifier):
    """C4.5 release 8, which with its defaults gives the tree and the probabilities of Weka's J48.

    Among the splits whose gain is at least the average it takes the greatest gain ratio, and it prunes by a
    pessimistic estimate of the errors. Sizes are sums of weights, since rows can be fractions. The parameters not
    listed here mean what those of `CARTClassifier` do.

    Parameters
    ----------
    mdl_correction : bool
        Charge a number's gain for the cuts that it had to choose from. Textbooks leave this out.
    min_samples_leaf : float
        The weight that at least two branches need.
    """

    _preset: ClassVar = {"algorithm": "c45", "task": "classification"}

    def __init__(
        self,
        *,
        mdl_correction: bool = True,
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 2,
        cp: float | None = 0.0,
        max_leaf_nodes: int | None = None,
        min_gain: float = 0.0,
        early_stopping: bool = False,
        pruning: Pruner | str | None = "error-based",
        cv: Any = 10,
        validation_fraction: float = 0.25,
        class_weight: Any = None,
        categorical_features: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self._store(locals())

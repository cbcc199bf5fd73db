"""Everything that a user can set on a tree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..checks import check_choice, check_number
from ..pruning.pruners import Pruner, as_pruner


@dataclass(frozen=True, eq=False)
class Settings:
    """The estimators' parameters, which their docstrings describe. The defaults are CART's."""

    algorithm: str = "cart"
    task: str = "classification"
    criterion: str = "gini"
    categorical_split: str = "subset"
    max_surrogates: int = 5
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    cp: float | None = 0.0
    max_leaf_nodes: int | None = None
    min_gain: float = 0.0
    pruning: Pruner | str | None = "cost-complexity"
    cv: Any = 10
    class_weight: Any = None
    priors: Any = None
    loss_matrix: Any = None
    categorical_features: Any = None
    random_state: Any = 0
    n_jobs: int | None = -1

    @property
    def pruner(self) -> Pruner | None:
        return as_pruner(self.pruning)

    def check(self) -> None:
        """Raise a ValueError that names a bad setting. Those that depend on the data are checked with it."""
        check_choice("algorithm", self.algorithm, ("cart",))
        check_choice("task", self.task, ("classification", "regression"))
        check_choice("criterion", self.criterion, ("gini", "entropy"))
        check_choice("categorical_split", self.categorical_split, ("subset", "one-vs-rest"))
        check_number("max_surrogates", self.max_surrogates, 0, whole=True)
        check_number("max_depth", self.max_depth, 0, whole=True, optional=True)
        check_number("min_samples_split", self.min_samples_split, 1, whole=True)
        check_number("min_samples_leaf", self.min_samples_leaf, 1, whole=True)
        check_number("cp", self.cp, 0, optional=True)
        check_number("max_leaf_nodes", self.max_leaf_nodes, 1, whole=True, optional=True)
        check_number("min_gain", self.min_gain, 0)
        if self.pruner:
            self.pruner.check()
        if isinstance(self.cv, str) or not (hasattr(self.cv, "split") or isinstance(self.cv, Iterable)):
            check_number("cv", self.cv, 2, whole=True)
        if isinstance(self.class_weight, Mapping):
            for label, weight in self.class_weight.items():
                check_number(f"The class_weight of {label!r}", weight, 0)
        elif self.class_weight is not None:
            check_choice("class_weight, if it is not a dict,", self.class_weight, ("balanced",))
        if not isinstance(self.random_state, np.random.RandomState | np.random.Generator):
            check_number("random_state", self.random_state, 0, whole=True, optional=True)
        if self.n_jobs is not None and (not isinstance(self.n_jobs, int | np.integer) or self.n_jobs == 0):
            raise ValueError(f"n_jobs must be a number of threads, or -1 for one a core, not {self.n_jobs!r}.")

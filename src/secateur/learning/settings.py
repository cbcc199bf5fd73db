"""Everything that a user can set on a tree."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..checks import check_choice, check_class_weight, check_flag, check_number, check_share
from ..pruning.pruners import CostComplexity, EntropyPenalty, ErrorBased, Pruner, ReducedError, as_pruner

ALGORITHMS: dict[str, dict[str, Any]] = {
    "cart": {},
    "c45": {"min_samples_leaf": 2, "pruning": "error-based"},
    "id3": {"min_samples_split": 0, "min_samples_leaf": 0, "cp": None, "pruning": None},
}
"""Each algorithm's defaults, where they are not CART's."""


@dataclass(frozen=True, eq=False)
class Settings:
    """The estimators' parameters, which their docstrings describe. The defaults are CART's."""

    algorithm: str = "cart"
    task: str = "classification"
    criterion: str = "gini"
    categorical_split: str = "subset"
    max_surrogates: int = 5
    mdl_correction: bool = True
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    cp: float | None = 0.0
    max_leaf_nodes: int | None = None
    min_gain: float = 0.0
    early_stopping: bool = False
    pruning: Pruner | str | None = "cost-complexity"
    cv: Any = 10
    validation_fraction: float = 0.25
    class_weight: Any = None
    priors: Any = None
    loss_matrix: Any = None
    categorical_features: Any = None
    random_state: Any = 0
    n_jobs: int | None = -1
    max_bins: int = 1024

    @property
    def pruner(self) -> Pruner | None:
        return as_pruner(self.pruning)

    @property
    def needs_folds(self) -> bool:
        """Unless the user gives validation rows."""
        pruner = self.pruner
        return isinstance(pruner, CostComplexity) and pruner.alpha is None

    @property
    def needs_validation_rows(self) -> bool:
        pruner = self.pruner
        by_entropy = isinstance(pruner, EntropyPenalty) and pruner.rows == "validation"
        return self.early_stopping or by_entropy or isinstance(pruner, ReducedError)

    def check(self) -> None:
        """Raise a ValueError that names a bad setting. Those that depend on the data are checked with it."""
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_choice("task", self.task, ("classification", "regression"))
        check_choice("criterion", self.criterion, ("gini", "entropy"))
        check_choice("categorical_split", self.categorical_split, ("subset", "one-vs-rest"))
        check_number("max_surrogates", self.max_surrogates, 0, whole=True)
        check_number("max_depth", self.max_depth, 0, whole=True, optional=True)
        counts_rows = self.algorithm == "cart"
        check_number("min_samples_split", self.min_samples_split, int(counts_rows), whole=counts_rows)
        check_number("min_samples_leaf", self.min_samples_leaf, int(counts_rows), whole=counts_rows)
        if self.algorithm == "c45" and not self.min_samples_leaf:
            raise ValueError("min_samples_leaf must be above 0 in C4.5, which has no other floor on a branch's weight.")
        check_flag("mdl_correction", self.mdl_correction)
        check_flag("early_stopping", self.early_stopping)
        check_share("validation_fraction", self.validation_fraction, 1)
        check_number("cp", self.cp, 0, optional=True)
        check_number("max_leaf_nodes", self.max_leaf_nodes, 1, whole=True, optional=True)
        check_number("min_gain", self.min_gain, 0)
        check_number("max_bins", self.max_bins, 2, whole=True)
        self._check_pairings()
        if self.cv is None or (isinstance(self.cv, int) and self.cv == 0):
            raise ValueError("cv must be at least 2. For a tree with no validation, pass pruning=None.")
        if isinstance(self.cv, str) or not (hasattr(self.cv, "split") or isinstance(self.cv, Iterable)):
            check_number("cv", self.cv, 2, whole=True)
        check_class_weight(self.class_weight)
        if not isinstance(self.random_state, np.random.RandomState | np.random.Generator):
            check_number("random_state", self.random_state, 0, whole=True, optional=True)
        if self.n_jobs is not None and (not isinstance(self.n_jobs, int | np.integer) or self.n_jobs == 0):
            raise ValueError(f"n_jobs must be a number of threads, or -1 for one a core, not {self.n_jobs!r}.")

    def _check_pairings(self) -> None:
        pruner, is_regression = self.pruner, self.task == "regression"
        if is_regression and self.algorithm != "cart":
            raise ValueError(f"algorithm {self.algorithm} predicts only classes. Use CART for regression.")
        if pruner is None:
            return
        pruner.check()
        if is_regression and isinstance(pruner, EntropyPenalty | ErrorBased):
            raise ValueError(
                f"pruning {pruner.name} counts classes, which a regression tree does not have. "
                "Use cost-complexity or reduced-error."
            )
        if isinstance(pruner, ErrorBased) and (self.priors is not None or self.loss_matrix is not None):
            raise ValueError(
                "pruning error-based counts every mistake alike, and would disregard the priors or the loss matrix. "
                "Use cost-complexity or reduced-error."
            )

"""The parameters of a maximum-entropy fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ..checks import check_choice, check_number, check_share

SOLVERS = {"lbfgs": "L-BFGS", "iis": "improved iterative scaling", "gis": "generalised iterative scaling"}


@dataclass(frozen=True, eq=False)
class MaxEntSettings:
    """`MaxEntClassifier`'s docstring describes them."""

    algorithm: ClassVar[str] = "maxent"
    task: ClassVar[str] = "classification"

    solver: str = "lbfgs"
    l2: float = 1.0
    features: Any = None
    tol: float = 1e-6
    max_iter: int = 10_000
    class_weight: Any = None
    categorical_features: Any = None

    def check(self) -> None:
        """Raise a ValueError that names a bad setting. Those that depend on the data are checked with it."""
        check_choice("solver", self.solver, SOLVERS)
        check_number("l2", self.l2, 0)
        check_share("tol", self.tol, 1)
        check_number("max_iter", self.max_iter, 1, whole=True)
        if isinstance(self.class_weight, Mapping):
            for label, weight in self.class_weight.items():
                check_number(f"The class_weight of {label!r}", weight, 0)
        elif self.class_weight is not None:
            check_choice("class_weight, if it is not a dict,", self.class_weight, ("balanced",))
        if self.features is not None and self.categorical_features is not None:
            raise ValueError("categorical_features has no effect with features, which see the rows as they are.")

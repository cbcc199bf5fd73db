"""The parameters of a maximum-entropy fit."""

from dataclasses import dataclass
from typing import Any, ClassVar

from ..checks import check_choice, check_class_weight, check_number, check_share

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
        check_class_weight(self.class_weight)
        if self.features is not None and self.categorical_features is not None:
            raise ValueError("categorical_features has no effect with features, which see the rows as they are.")

"""The pruners that users choose among. They hold settings only."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

from ..checks import check_choice, check_flag, check_number, check_share


@dataclass
class Pruner:
    """Follows scikit-learn's protocol for parameters, so that a grid search can set `pruning__select`."""

    name: ClassVar[str]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change settings, by name."""
        for name, value in params.items():
            check_choice(f"A parameter of {type(self).__name__}", name, self.get_params())
            setattr(self, name, value)
        return self

    def check(self) -> None:
        """Raise a ValueError that names a bad setting."""
        raise NotImplementedError


@dataclass
class CostComplexity(Pruner):
    """Breiman's pruning: build the weakest-link sequence of subtrees, and pick one.

    The choice is made on `X_val, y_val` if `fit` is given them, and otherwise by the tree's `cv`.

    Parameters
    ----------
    select : {"min", "1se"}
        The subtree of least validated error, or the smallest within one standard error of that.
    risk : {"auto", "error", "impurity"}
        What a subtree is charged for. "error" is its mistakes, as in rpart. "impurity" also keeps splits that change
        only the probabilities, as scikit-learn does, and is validated by the Brier score. "auto" is "error", unless
        that leaves a classifier with no loss matrix only its root and "impurity" finds more.
    alpha : float, optional
        The price of a leaf, on the scale of scikit-learn's `ccp_alpha`. It fixes the choice, with no validation.
    """

    name: ClassVar[str] = "cost-complexity"
    select: str = "min"
    risk: str = "auto"
    alpha: float | None = None

    def check(self) -> None:
        check_choice("select", self.select, ("min", "1se"))
        check_choice("risk", self.risk, ("auto", "error", "impurity"))
        check_number("alpha", self.alpha, 0, optional=True)
        if self.alpha is not None and self.select != "min":
            raise ValueError("alpha fixes the subtree, so select has nothing to choose. Give only one of them.")


@dataclass
class EntropyPenalty(Pruner):
    """Find the subtree that minimises the sum over its leaves of weight x entropy, plus `alpha` bits for each leaf.

    Parameters
    ----------
    alpha : float
    rows : {"training", "validation"}
        Whose entropy is measured. The leaves answer from the training rows either way.
    """

    name: ClassVar[str] = "entropy-penalty"
    alpha: float = 1.0
    rows: str = "training"

    def check(self) -> None:
        check_number("alpha", self.alpha, 0)
        check_choice("rows", self.rows, ("training", "validation"))


@dataclass
class ReducedError(Pruner):
    """From the bottom up, make a leaf of each node that then does no worse on the validation rows.

    Parameters
    ----------
    ties : {"prune", "keep"}
        With "keep", the leaf must do better.
    """

    name: ClassVar[str] = "reduced-error"
    ties: str = "prune"

    def check(self) -> None:
        check_choice("ties", self.ties, ("prune", "keep"))


@dataclass
class ErrorBased(Pruner):
    """C4.5's pruning: judge each leaf by an upper confidence limit on its training errors.

    Parameters
    ----------
    confidence : float
        Above 0 and at most 0.5. A smaller value prunes more.
    subtree_raising : bool
        Also try putting a node's heaviest child in its place.
    """

    name: ClassVar[str] = "error-based"
    confidence: float = 0.25
    subtree_raising: bool = True

    def check(self) -> None:
        check_share("confidence", self.confidence, 0.5, may_reach=True)
        check_flag("subtree_raising", self.subtree_raising)


PRUNERS: dict[str, type[Pruner]] = {
    pruner.name: pruner for pruner in (CostComplexity, EntropyPenalty, ErrorBased, ReducedError)
}


def as_pruner(pruning: Any) -> Pruner | None:
    """A pruner's name stands for its defaults."""
    if pruning is None or isinstance(pruning, Pruner):
        return pruning
    if isinstance(pruning, type) and issubclass(pruning, Pruner):
        raise ValueError(f"pruning needs a pruner, and not its class. Write {pruning.__name__}(), with brackets.")
    check_choice("pruning, if it is not None or a pruner,", pruning, PRUNERS)
    return PRUNERS[pruning]()

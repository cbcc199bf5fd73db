"""The order of a fit, wherever its rows are: grow, stop early, apply cp, validate, prune."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from ..arrays import Records
from ..growing.best_first import best_splits
from ..growing.grower import Progress
from ..parts import Parts
from ..pruning import verdicts
from ..pruning.pruners import CostComplexity, EntropyPenalty, ReducedError
from ..pruning.sequence import Sequence
from ..pruning.validation import HeldOut, validated_on
from ..pruning.verdicts import Verdicts
from ..tree.records import OUT_OF_LEAVES
from ..tree.tree import Tree
from .model import TreeModel
from .settings import Settings
from .summary import Summary


class Grown(NamedTuple):
    """A tree before `cp`, and the verdicts that made it so."""

    tree: Tree
    early_stopping: Verdicts | None
    collapse: Verdicts | None


class Fitted(NamedTuple):
    """A model, and the working behind it."""

    model: TreeModel
    grown: Grown
    pruning: Verdicts | Records | None
    """Those on `model.sequence.grown`. Error-based pruning gives its decisions, and cost-complexity nothing."""


@dataclass(frozen=True, kw_only=True)
class Fitting(ABC):
    settings: Settings
    data: Summary
    target_name: str
    validation: Parts[HeldOut] | None
    n_folds: int
    progress: Progress
    """Is told of a total of 1, or of 2 if a rare outcome calls for a second round."""
    notice: str | None = None
    """Tells the user of a setting that had to be changed."""

    @abstractmethod
    def _sequence(self, risk: str) -> tuple[Grown, Sequence]:
        """Grow the tree and its folds, and cross-validate its sequence if there are any."""

    def run(self) -> Fitted:
        settings, data, pruner = self.settings, self.data, self.settings.pruner
        working = None
        if isinstance(pruner, CostComplexity):
            grown, sequence, row = self._by_cost_complexity(pruner)
            tree = sequence.tree(row)
        else:
            grown, sequence = self._validated("error")
            tree, working = self._pruned(sequence.grown)
        model = TreeModel(settings, data.schema, self.target_name, data.classes, tree, sequence, self.n_folds)
        return Fitted(model, grown, working)

    def _validated(self, risk: str) -> tuple[Grown, Sequence]:
        grown, sequence = self._sequence(risk)
        return grown, sequence if self.n_folds or self.validation is None else validated_on(sequence, self.validation)

    def _pruned(self, tree: Tree) -> tuple[Tree, Verdicts | Records | None]:
        match self.settings.pruner:
            case EntropyPenalty(alpha, rows):
                found = verdicts.penalise_entropy(tree, alpha, self.validation if rows == "validation" else None)
            case ReducedError(ties) if self.validation:
                found = verdicts.reduce_error(tree, self.validation, keep_ties=ties == "keep")
            case _:
                return tree, None
        return found.pruned(), found

    def _by_cost_complexity(self, pruner: CostComplexity) -> tuple[Grown, Sequence, int]:
        def choose(risk: str) -> tuple[Grown, Sequence, int]:
            grown, sequence = self._validated(risk)
            if pruner.alpha is not None:
                return grown, sequence, sequence.row_at("alpha", pruner.alpha)
            return grown, sequence, sequence.selected_row(pruner.select) if "xerror" in sequence.table else 0

        chosen = choose("impurity" if pruner.risk == "impurity" else "error")
        is_free = pruner.risk == "auto" and pruner.alpha is None and self.settings.loss_matrix is None
        if chosen[2] == 0 and is_free and self.data.classes is not None:
            by_impurity = choose("impurity")
            return by_impurity if by_impurity[2] else chosen
        return chosen

    @property
    def _leaves_to_grow(self) -> int | None:
        """A split that early stopping refuses must not use up a leaf, so then the leaves are counted afterwards."""
        return None if self.settings.early_stopping else self.settings.max_leaf_nodes

    def _min_risk(self, risk: str, weight: float) -> float:
        """`Limits.min_risk`, for a tree whose rows have this weight."""
        if self.settings.cp and risk == "error" and self.settings.max_leaf_nodes is None:
            return float(self.settings.cp * self.data.root_risk * weight / self.data.weight)
        return -1.0

    def _stopped(self, tree: Tree, risk: str) -> Grown:
        """Apply the rules for stopping that are judged on a whole tree."""
        settings = self.settings
        early = collapsed = None
        if settings.early_stopping and self.validation:
            early = verdicts.stop_early(tree, self.validation)
            tree = early.pruned()
            if settings.max_leaf_nodes is not None:
                tree, _ = tree.cut(best_splits(tree.nodes, settings.max_leaf_nodes), OUT_OF_LEAVES)
        if settings.algorithm == "c45" and settings.cp is not None and risk == "error":
            collapsed = verdicts.collapse(tree)
            tree = collapsed.pruned()
        return Grown(tree, early, collapsed)

"""A tree as if-then rules, one a leaf."""

from __future__ import annotations  # so that `inspect.signature` works though SciPy is not imported

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Cells
from ..learning.model import TreeModel
from ..table import Table
from ..tree.conditions import Condition, paths
from ..tree.sharing import arrivals
from . import text
from .wording import label, phrase

if TYPE_CHECKING:
    from scipy import sparse

_RULES_SHOWN = 60


@dataclass(frozen=True, repr=False)
class Rule:
    """The way to one leaf, and what is found there. Counts are the table's own, before class weights and priors."""

    node: int
    """The leaf, as `apply` and `nodes()` number it."""
    conditions: tuple[Condition, ...]
    """The tests on the way, merged into one a column."""
    phrases: tuple[str, ...]
    """The conditions in words."""
    answer: Any
    support: float
    """How many training rows reached the leaf, or how much `sample_weight`."""
    coverage: float
    """The support, as a share of all the training rows."""
    confidence: float
    """The share of those rows whose class is the answer. NaN for an empty leaf, and in regression."""
    shares: dict[Any, float] = field(hash=False)
    """Each class's share of those rows. Empty in regression."""
    conclusion: str
    """The answer in words, with its counts."""

    @property
    def premise(self) -> str:
        """All the conditions, in words."""
        return " and ".join(self.phrases) or "all rows"

    def __repr__(self) -> str:
        return f"if {self.premise} then {self.conclusion}" if self.phrases else f"always {self.conclusion}"


class Rules(Sequence[Rule]):
    """A tree's rules, in the order of its leaves from left to right. Printed, it is a rule a line."""

    def __init__(self, model: TreeModel) -> None:
        self.model = model

    @cached_property
    def _rules(self) -> tuple[Rule, ...]:
        model = self.model
        spelled = cache(partial(phrase, schema=model.schema))
        return tuple(
            _rule(model, node, conditions, tuple(map(spelled, conditions)))
            for node, conditions in paths(model.tree)
            if model.tree.is_leaf[node]
        )

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Rule, ...]: ...
    def __getitem__(self, index: int | slice) -> Rule | tuple[Rule, ...]:
        return self._rules[index]

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def __len__(self) -> int:
        return self.model.tree.n_leaves

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def __repr__(self) -> str:
        more = [f"… and {len(self) - _RULES_SHOWN:,} more, which print() shows"] * (len(self) > _RULES_SHOWN)
        return "\n".join([*map(str, self[:_RULES_SHOWN]), *more])

    def __reduce__(self) -> tuple[type[Self], tuple[TreeModel]]:
        return type(self), (self.model,)

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # nothing changes it, and scikit-learn copies parameters for every fold

    def to_table(self) -> Table:
        """A row a rule: its node, conditions, answer, support and coverage; then confidence and shares, or sd."""
        model, nodes = self.model, np.array([rule.node for rule in self])
        answers = model.tree.answers[nodes]
        columns: dict[str, ArrayLike] = {
            "node": nodes,
            "conditions": np.array([rule.premise for rule in self], object),
            "answer": answers if model.classes is None else model.classes[answers],
            "support": [rule.support for rule in self],
            "coverage": [rule.coverage for rule in self],
        }
        if model.classes is None:
            return Table(columns | {"sd": [text.deviation(model, rule.node) for rule in self]})
        columns["confidence"] = [rule.confidence for rule in self]
        return Table(columns | {f"share({k})": [rule.shares[k] for rule in self] for k in model.classes.tolist()})

    def memberships(self, X: Any) -> sparse.csr_matrix:
        """Each row's share in each rule, as a sparse matrix of rows by rules, exactly as the tree routes the row.

        A row's shares add up to 1, less what stops above the leaves: in ID3 and C4.5, at a category never seen.
        """
        from scipy import sparse

        tree, matrix = self.model.tree, self.model.encode(X)
        batches = arrivals(tree, Cells.of(matrix), np.arange(len(matrix)))
        rows, nodes, shares = map(np.concatenate, zip(*batches, strict=True))
        by_node = sparse.csr_matrix((shares, (rows, nodes)), shape=(len(matrix), len(tree.nodes)))
        return by_node[:, [rule.node for rule in self]].sorted_indices()


def _rule(model: TreeModel, node: int, conditions: tuple[Condition, ...], phrases: tuple[str, ...]) -> Rule:
    answer = model.tree.answers[node].item()
    if model.classes is None:
        support, total = model.tree.nodes["weight"][[node, 0]].tolist()
        confidence, shares = math.nan, {}
    else:
        support, total = model.class_counts[[node, 0]].sum(axis=1).tolist()
        classes = model.classes.tolist()
        shares = dict(zip(classes, (model.class_counts[node] / (support or math.nan)).tolist(), strict=True))
        answer = classes[answer]
        confidence = shares[answer]
    conclusion = f"{label(model.target_name)} = {text.answer(model, node)}  [{text.summary(model, node)}]"
    return Rule(node, conditions, phrases, answer, support, support / total, confidence, shares, conclusion)

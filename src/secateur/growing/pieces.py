"""Joining fragments into a tree."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..tree.outcome import Outcome
from ..tree.tree import Tree
from .workspace import Fragment


@dataclass
class Pieces:
    """The fragments so far, numbered as if they lay end to end."""

    fragments: list[Fragment] = field(default_factory=list)
    placeholders: list[int] = field(default_factory=list)
    roots: list[int] = field(default_factory=list)
    n_nodes: int = 0
    n_splits: int = 0
    n_sides: int = 0

    def add(self, placeholder: int, fragment: Fragment) -> int:
        """Take in the fragment that was grown from a pending node. Returns the number of its root."""
        if self.fragments:
            fragment.nodes["first_child"] += self.n_nodes
            fragment.nodes["first_split"] += self.n_splits
            fragment.splits["first_side"] += self.n_sides
        self.fragments.append(fragment)
        self.placeholders.append(placeholder)
        self.roots.append(self.n_nodes)
        self.n_nodes += len(fragment.nodes)
        self.n_splits += len(fragment.splits)
        self.n_sides += len(fragment.sides)
        return self.roots[-1]

    def join(self, outcome: Outcome, is_multiway: bool) -> Tree:
        """Put each fragment's root in its placeholder. The nodes are in no order until the tree is `cut`."""
        if len(self.fragments) > 1:
            parts = list(zip(*self.fragments, strict=True))
            self.fragments = self.fragments[:1]
            # One array at a time, so that each one's parts can be let go before the next is joined.
            nodes, values, splits, sides = (_concatenate(parts.pop(0)) for _ in range(4))
            shares = nodes["share"][self.placeholders]
            nodes[self.placeholders], values[self.placeholders] = nodes[self.roots], values[self.roots]
            nodes["share"][self.placeholders] = shares
            self.fragments[0] = self.fragments[0]._replace(nodes=nodes, values=values, splits=splits, sides=sides)
            self.placeholders, self.roots = [0], [0]
        return Tree(*self.fragments[0][:4], outcome, is_multiway)


def _concatenate(arrays: tuple[NDArray[Any], ...]) -> NDArray[Any]:
    """As bytes, because NumPy copies records one field at a time."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)

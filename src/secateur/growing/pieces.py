"""Joining subtrees into a tree."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, Records
from ..tree.outcome import Outcome
from ..tree.tree import Tree


class Piece(NamedTuple):
    """The arrays of a subtree."""

    nodes: Records
    values: Floats
    splits: Records
    sides: Ints


@dataclass
class Pieces:
    """The pieces so far, numbered as if they lay end to end."""

    pieces: list[Piece] = field(default_factory=list)
    placeholders: list[int] = field(default_factory=list)
    roots: list[int] = field(default_factory=list)
    n_nodes: int = 0
    n_splits: int = 0
    n_sides: int = 0

    def add(self, placeholder: int, piece: Piece) -> int:
        """Take in the piece that was grown from a pending node. Returns the number of its root."""
        if self.pieces:
            piece.nodes["first_child"] += self.n_nodes
            piece.nodes["first_split"] += self.n_splits
            piece.splits["first_side"] += self.n_sides
        self.pieces.append(piece)
        self.placeholders.append(placeholder)
        self.roots.append(self.n_nodes)
        self.n_nodes += len(piece.nodes)
        self.n_splits += len(piece.splits)
        self.n_sides += len(piece.sides)
        return self.roots[-1]

    def join(self, outcome: Outcome, is_multiway: bool) -> Tree:
        """Put each piece's root in its placeholder. The nodes are in no order until the tree is `cut`."""
        if len(self.pieces) > 1:
            parts, self.pieces = list(zip(*self.pieces, strict=True)), []
            # One array at a time, so that each one's parts can be let go before the next is joined.
            nodes, values, splits, sides = (_concatenate(parts.pop(0)) for _ in range(4))
            shares = nodes["share"][self.placeholders]
            nodes[self.placeholders], values[self.placeholders] = nodes[self.roots], values[self.roots]
            nodes["share"][self.placeholders] = shares
            self.pieces, self.placeholders, self.roots = [Piece(nodes, values, splits, sides)], [0], [0]
        return Tree(*self.pieces[0], outcome, is_multiway)


def _concatenate(arrays: tuple[NDArray[Any], ...]) -> NDArray[Any]:
    """As bytes, because NumPy copies records one field at a time."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)

"""ID3 and C4.5 as plain recursive Python, to test the kernels against. It shares no code with the package."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from tests.twins import impurity, values_of

TIE = 1e-6


@dataclass
class Node:
    counts: np.ndarray
    column: int = -1
    cut: float | None = None
    shares: list = field(default_factory=list)
    children: list = field(default_factory=list)

    def leaves(self):
        return [leaf for child in self.children for leaf in child.leaves()] or [self]

    def errors(self):
        return self.counts.sum() - self.counts.max()


class Twin:
    """Rows are a vector of weights over the whole table, 0 for those that are elsewhere."""

    def __init__(self, X, y, c45, min_leaf):
        self.x, is_category = zip(*(values_of(X[name]) for name in X), strict=True)
        self.n_levels = [len(X[name].cat.categories) if it else 0 for name, it in zip(X, is_category, strict=True)]
        self.y, self.n_classes, self.c45, self.min_leaf = y, y.max() + 1, c45, min_leaf

    def branches(self, column, cut):
        x = self.x[column]
        return [x == level for level in range(self.n_levels[column])] if cut is None else [x <= cut, x > cut]

    def gain(self, w, masks):
        def bits(mask):
            rows = mask & (w > 0)
            return impurity(self.y[rows], w[rows], "entropy")

        return (bits(np.any(masks, axis=0)) - sum(map(bits, masks))) / w.sum()

    def offer(self, w, column):
        """(gain, cut), or None."""
        x = self.x[column]
        if self.n_levels[column]:
            masks = self.branches(column, None)
            large = sum(w[mask].sum() > max(self.min_leaf - TIE, 0) for mask in masks)
            return (self.gain(w, masks), None) if large >= 2 else None
        side = 0.1 * w[~np.isnan(x)].sum() / self.n_classes
        side = (
            max(self.min_leaf, self.a_row)
            if not self.c45
            else self.min_leaf
            if side <= self.min_leaf
            else min(side, 25)
        )
        values, best, n_cuts = np.unique(x[(w > 0) & ~np.isnan(x)]), (0, None), 0
        for low, high in pairwise(values):
            masks = self.branches(column, low)
            if min(w[mask].sum() for mask in masks) > side - TIE:
                n_cuts += 1
                if (gain := self.gain(w, masks)) > best[0] + (TIE if self.c45 else 1e-11):
                    middle = (low + high) / 2
                    best = gain, x[x <= middle + TIE * (high - low)].max() if self.c45 else middle
        gain = best[0] - self.c45 * math.log2(n_cuts or 1) / w.sum()
        return (gain, best[1]) if gain > (TIE if self.c45 else 1e-11) else None

    def choose(self, w):
        offers = {column: offer for column in range(len(self.x)) if (offer := self.offer(w, column))}
        usual = [gain for column, (gain, _) in offers.items() if self.n_levels[column] < 0.3 * self.total]
        best, bar = None, TIE if self.c45 else 1e-11
        for column, (score, cut) in offers.items():
            if self.c45:
                if not usual or score < np.mean(usual) - 1e-3:
                    continue
                sizes = [w[mask].sum() for mask in [*self.branches(column, cut), np.isnan(self.x[column])]]
                score /= -sum(size / w.sum() * math.log2(size / w.sum()) for size in sizes if size)
            if score > bar:
                best, bar = (column, cut), score + (TIE if self.c45 else 1e-11)
        return best

    def deal(self, node, w):
        masks = self.branches(node.column, node.cut)
        known = np.array([w[mask].sum() for mask in masks])
        shares = known / known.sum() if known.sum() else np.full(len(masks), 1 / len(masks))
        missing = np.isnan(self.x[node.column])
        return shares, [w * (mask + share * missing) for mask, share in zip(masks, shares, strict=True)]

    def counts(self, w):
        return np.bincount(self.y, w, self.n_classes)

    def fit(self, w):
        self.total, self.a_row = w.sum(), min(1, w.min())
        return self.grow(w)

    def grow(self, w):
        node = Node(self.counts(w))
        is_large = w.sum() > 2 * self.min_leaf - TIE and (self.c45 or w.sum() > self.a_row + 1e-9)
        if is_large and node.errors() > (TIE if self.c45 else 1e-13) and (chosen := self.choose(w)):
            node.column, node.cut = chosen
            node.shares, parts = self.deal(node, w)
            node.children = [self.grow(part) for part in parts]
        return node

    def collapse(self, node):
        if sum(leaf.errors() for leaf in node.leaves()) >= node.errors() - 1e-3:
            node.children = []
        for child in node.children:
            self.collapse(child)

    def charge(self, node, w, confidence):
        if not node.children:
            return upper_limit(w.sum(), w.sum() - self.counts(w).max(), confidence)
        parts = self.deal(node, w)[1]
        return sum(self.charge(child, part, confidence) for child, part in zip(node.children, parts, strict=True))

    def prune(self, node, w, confidence, raising):
        """Returns the pruned node, and how many subtrees were raised."""
        node.counts, n_raised = self.counts(w), 0
        if not node.children:
            return node, 0
        node.shares, parts = self.deal(node, w)
        for i, part in enumerate(parts):
            node.children[i], n = self.prune(node.children[i], part, confidence, raising)
            n_raised += n
        heaviest = max(reversed(node.children), key=lambda child: round(child.counts.sum(), 7))
        leaf, tree = self.charge(Node(node.counts), w, confidence), self.charge(node, w, confidence)
        raised = self.charge(heaviest, w, confidence) if raising else math.inf
        if leaf <= min(tree, raised) + 0.1 + TIE:
            return Node(node.counts), n_raised
        if raised <= tree + 0.1 + TIE:
            node, n = self.prune(heaviest, w, confidence, raising)
            n_raised += n + 1
        return node, n_raised

    def probabilities(self, node, parent=None):
        own = node.counts if node.counts.sum() else parent.counts
        if not node.children:
            return np.tile(own / own.sum(), (len(self.y), 1))
        missing = np.isnan(self.x[node.column])
        parts = zip(self.branches(node.column, node.cut), node.shares, node.children, strict=True)
        return sum((mask + share * missing)[:, None] * self.probabilities(child, node) for mask, share, child in parts)


def upper_limit(n, errors, confidence):
    z = NormalDist().inv_cdf(1 - confidence)
    if n == 0:
        return 0
    if errors < 1:
        none = n * (1 - confidence ** (1 / n))
        return errors + none + errors * (upper_limit(n, 1, confidence) - 1 - none)
    if errors + 0.5 >= n:
        return max(n, errors)
    f = (errors + 0.5) / n
    return n * (f + z * z / (2 * n) + z * math.sqrt(f * (1 - f) / n + z * z / (4 * n * n))) / (1 + z * z / n)

"""Slow, obvious twins of the kernels. They share no code with the package."""

from itertools import combinations

import numpy as np
import pandas as pd


def impurity(y, w, criterion):
    """Impurity times weight."""
    if not len(y):
        return 0.0
    if criterion == "squares":
        return w @ (y - np.average(y, weights=w)) ** 2
    p = np.bincount(y, w) / w.sum()
    p = p[p > 0]
    return w.sum() * (1 - p @ p if criterion == "gini" else -p @ np.log2(p))


def values_of(column):
    """A column as floats, with codes for its levels, and whether it is a category with no order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.where(column.isna(), np.nan, column.cat.codes), not column.cat.ordered
    return column.to_numpy(float), False


def ways_to_split(x, is_category, one_vs_rest=False):
    """Every way to part these known values in two, each as a mask."""
    distinct = np.unique(x)
    if not is_category:
        return [x <= value for value in distinct[:-1]]
    sizes = [1] if one_vs_rest else range(1, len(distinct) // 2 + 1)
    return [np.isin(x, subset) for size in sizes if len(distinct) > 1 for subset in combinations(distinct, size)]


def best_gain(X, y, w, criterion, min_leaf=1, one_vs_rest=False):
    best = 0.0
    for name in X:
        x, is_category = values_of(X[name])
        known = ~np.isnan(x)
        y_known, w_known = y[known], w[known]
        for side in ways_to_split(x[known], is_category, one_vs_rest):
            if min(side.sum(), (~side).sum()) >= min_leaf:
                sides = sum(impurity(y_known[part], w_known[part], criterion) for part in (side, ~side))
                best = max(best, impurity(y_known, w_known, criterion) - sides)
    return best


def best_agreement(column, goes_left, placed, w):
    """The most weight of placed rows that a threshold on this column sends the way `goes_left` does."""
    x, _ = values_of(column)
    both = placed & ~np.isnan(x)
    best = 0.0
    for value in np.unique(x[~np.isnan(x)])[:-1]:
        low = x <= value
        if min((low & both).sum(), (~low & both).sum()) >= 2:
            best = max(best, w[both & (low == goes_left)].sum(), w[both & (low != goes_left)].sum())
    return best


def children_of(nodes):
    children = {node: [] for node in nodes["node"]}
    for node, parent in list(zip(nodes["node"], nodes["parent"], strict=True))[1:]:
        children[parent].append(node)
    return children


def leaves_under(children, node):
    return [leaf for child in children[node] for leaf in leaves_under(children, child)] or [node]


def weakest_link_sequence(nodes):
    """Breiman's procedure, step by step: (alpha, leaves, risk) for each subtree, the root first."""
    children, risk = children_of(nodes), nodes["risk"]

    def links(node):
        if not children[node]:
            return {}
        leaves = leaves_under(children, node)
        found = {node: (risk[node] - risk[leaves].sum()) / (len(leaves) - 1)}
        for child in children[node]:
            found |= links(child)
        return found

    sequence, alpha = [], 0.0
    while True:
        for node, g in links(0).items():
            if g <= alpha * (1 + 1e-9) + 1e-12:
                children[node] = []
        leaves = leaves_under(children, 0)
        sequence.append((alpha, len(leaves), risk[leaves].sum()))
        if len(leaves) == 1:
            return sequence[::-1]
        alpha = min(links(0).values())


def rows_by_node(model, X):
    """A mask of rows for each node."""
    return model.decision_path(X).toarray().T > 0

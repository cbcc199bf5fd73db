"""Grow, cross-validate and prune a real table, on every core."""

from functools import partial
from itertools import product

from secateur import CARTClassifier, CARTRegressor

from . import datasets, peers
from .harness import Result, compare, timed


def run() -> None:
    for n_rows, blank, estimator in product((None, 50_000), (0, 0.05), (CARTClassifier, CARTRegressor)):
        X, delay = datasets.flights(blank)
        if n_rows:
            X = X.sample(n_rows, random_state=0)
            delay = delay[X.index]
        y = delay > 15 if estimator is CARTClassifier else delay
        seconds, tree = timed(partial(estimator(cp=0.0001, min_samples_split=20, min_samples_leaf=7).fit, X, y))
        ours = Result(seconds, tree.get_n_leaves(), tree.cp_table_["xerror"].min())
        theirs = {"rpart": peers.rpart(X, y, split=20, leaf=7, cp=0.0001, folds=10, surrogates=5)}
        title = f"{len(X):,} flights, {estimator.__name__}, {blank:.0%} blank, 10 folds (xerror)"
        # The folds differ, and near the minimum many sizes have almost the same error.
        compare(title, ours, theirs, leaves=0.25, error=0.01)

"""One full tree on tables of many shapes, beside scikit-learn, on one thread."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from . import datasets, peers
from .harness import check_same_work

N_ROWS = 100_000
_THEIR_MOST_LEVELS = 255


def cases() -> Iterator[tuple[str, Any, Any, dict[str, Any]]]:
    """A name, X, y, and any weights or settings."""
    rng = np.random.default_rng(0)
    X, y = datasets.numbers(N_ROWS)
    for library, table in datasets.in_each_library(X).items():
        yield f"100,000 x 20, {library}", table, y, {}
    yield "entropy", X, y, {"criterion": "entropy"}
    yield "entropy, 10 classes", *datasets.numbers(N_ROWS, 10), {"criterion": "entropy"}
    yield "leaves of one row", X, y, {"min_samples_leaf": 1}
    yield "leaves of one row, regression", *datasets.numbers(N_ROWS, 0), {"min_samples_leaf": 1}
    yield "depth 4", X, y, {"max_depth": 4}
    yield "best 500 leaves", X, y, {"max_leaf_nodes": 500}
    yield "weights", X, y, {"weights": rng.uniform(0.1, 3, N_ROWS)}
    yield "100 classes", *datasets.numbers(N_ROWS, 100), {}
    yield "30% missing", np.where(rng.random(X.shape) < 0.3, np.nan, X), y, {"max_surrogates": 5}
    yield "5 values a column", X.round().clip(-2, 2), y, {}
    yield "2 values a column", 1.0 * (X > 0), y, {}
    yield "every column already sorted", np.sort(X, axis=0), y[X[:, 0].argsort()], {}
    tall = rng.normal(size=(2_000_000, 3))
    yield "tall: 2,000,000 x 3", tall, 1 * (tall.prod(axis=1) + rng.normal(size=len(tall)) / 4 > 0), {}
    wide, labels = datasets.numbers(5000, n_columns=2000)
    for library, table in datasets.in_each_library(wide).items():
        yield f"wide: 5,000 x 2,000, {library}", table, labels, {}
    for n_levels, n_classes in (1000, 2), (1000, 5), (250, 2):
        codes = rng.integers(n_levels, size=(N_ROWS, 5))
        signal = pd.Series(rng.normal(size=n_levels)[codes].sum(axis=1) + rng.normal(size=N_ROWS))
        labels = pd.qcut(signal, n_classes, labels=False).to_numpy()
        yield f"5 x {n_levels:,} levels, {n_classes} classes", codes, labels, {"categorical_features": [*range(5)]}


def run() -> None:
    print(f"\nOne full tree, one thread\n  {'':36}{'seconds':>9}{'leaves':>9}{'scikit-learn':>14}{'leaves':>9}")
    for name, X, y, settings in cases():
        weights = settings.pop("weights", None)
        ours = peers.estimator(peers.our_tree(y, **settings), X, y, weights)
        shared = {key: value for key, value in settings.items() if key in peers.their_tree(y).get_params()}
        if "categorical_features" in shared and X.max() >= _THEIR_MOST_LEVELS:
            del shared["categorical_features"]
        theirs = peers.estimator(peers.their_tree(y, **shared), X, y, weights)
        figures = f"{ours.seconds:9.3f}{ours.n_leaves:9,}{theirs.seconds / ours.seconds:13.1f}x{theirs.n_leaves:9,}"
        # It then cuts codes as numbers, and has another rule for blanks.
        print(f"  {name:36}{figures}{'' if shared == settings else '  (not the same work)'}", flush=True)
        if shared == settings:
            check_same_work(ours, {"scikit-learn": theirs}, leaves=0.1, error=0.01)

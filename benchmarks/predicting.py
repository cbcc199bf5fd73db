"""`predict` on a million new rows and on one, beside scikit-learn's tree with the same limits, on one thread."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from . import datasets, peers
from .harness import timed_in_turns

N_TRAINING, N_NEW = 100_000, 1_000_000


def _race(name: str, training: Any, y: Any, table: Any, text: tuple[str, ...] = (), **settings: Any) -> None:
    """scikit-learn needs an encoder for any columns of text, and is charged for it."""
    trees = [peers.our_tree(y, max_surrogates=5, **settings), peers.their_tree(y, **settings)]
    if text:
        encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
        trees[1] = make_pipeline(make_column_transformer((encoder, list(text)), remainder="passthrough"), trees[1])
    ours, theirs = timed_in_turns(*(partial(tree.fit(training, y).predict, table) for tree in trees))
    our_one, their_one = timed_in_turns(*(partial(tree.predict, table[:1]) for tree in trees))
    many, one = f"{1e3 * ours:.0f} ms {theirs / ours:5.1f}x", f"{1e6 * our_one:.0f} us {their_one / our_one:5.1f}x"
    print(f"  {name:28}{many:>22}{one:>22}", flush=True)


def run() -> None:
    print(f"\npredict\n  {'':28}{'a million rows':>22}{'one row':>22}")
    X, y = datasets.numbers(N_TRAINING + N_NEW)
    training, y = datasets.in_each_library(X[:N_TRAINING]), y[:N_TRAINING]
    for name, settings in ("full tree", {}), ("depth 6", {"max_depth": 6}):
        for library, table in datasets.in_each_library(X[N_TRAINING:]).items():
            _race(f"{name}, {library}", training[library], y, table, **settings)
    X[np.random.default_rng(0).random(X.shape) < 0.05] = np.nan
    _race("full tree, 5% blank", X[:N_TRAINING], y, X[N_TRAINING:])

    flights, delay = datasets.flights()
    flights = flights.sample(N_TRAINING + N_NEW, replace=True, random_state=0)
    late = (delay[flights.index[:N_TRAINING]] > 15).to_numpy()
    for library, table in ("pandas", flights), ("Polars", pl.from_pandas(flights)):
        _race(f"flights, {library}", table[:N_TRAINING], late, table[N_TRAINING:], ("carrier", "origin", "dest"))

"""One tree with no folds on a table so small that the time to set out counts, beside scikit-learn."""

from functools import partial

from . import datasets, peers
from .harness import timed_in_turns


def run() -> None:
    print(f"\nOne tree, default sizes, with its surrogates\n  {'':36}{'microseconds':>13}{'scikit-learn':>14}")
    for n_rows, n_columns, n_classes in (150, 13, 3), (500, 30, 2), (500, 30, 0):
        X, y = datasets.numbers(n_rows, n_classes, n_columns)
        trees = peers.our_tree(y, min_samples_leaf=1, max_surrogates=5, cp=0.0), peers.their_tree(y, min_samples_leaf=1)
        for library, table in datasets.in_each_library(X).items():
            ours, theirs = timed_in_turns(*(partial(tree.fit, table, y) for tree in trees))
            name = f"{n_rows} x {n_columns}, {f'{n_classes} classes' if n_classes else 'regression'}, {library}"
            print(f"  {name:36}{1e6 * ours:13,.0f}{theirs / ours:13.1f}x", flush=True)

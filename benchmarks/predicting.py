"""`predict` on a million new rows and on one, beside scikit-learn's tree of the same size, on one thread."""

from functools import partial

from . import datasets, peers
from .harness import timed, timed_often

N_TRAINING = 100_000


def run() -> None:
    print(f"\npredict\n  {'':28}{'a million rows':>22}{'one row':>22}")
    X, y = datasets.numbers(N_TRAINING + 1_000_000)
    training, y = datasets.in_each_library(X[:N_TRAINING]), y[:N_TRAINING]
    for name, settings in ("full tree", {}), ("depth 6", {"max_depth": 6}):
        for library, table in datasets.in_each_library(X[N_TRAINING:]).items():
            trees = [make(y, **settings).fit(training[library], y) for make in (peers.our_tree, peers.their_tree)]
            ours, theirs = (timed(partial(tree.predict, table))[0] for tree in trees)
            our_one, their_one = (timed_often(partial(tree.predict, table[:1])) for tree in trees)
            many, one = (
                f"{1e3 * ours:.0f} ms {theirs / ours:5.1f}x",
                f"{1e6 * our_one:.0f} us {their_one / our_one:5.1f}x",
            )
            print(f"  {f'{name}, {library}':28}{many:>22}{one:>22}", flush=True)

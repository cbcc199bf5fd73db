"""One full tree on numbers, on one thread."""

from secateur import CARTClassifier

from . import datasets, peers
from .harness import compare


def run() -> None:
    tree = CARTClassifier(min_samples_leaf=peers.LEAF, max_surrogates=0, cp=None, pruning=None, n_jobs=1)
    for n_rows in 200_000, 1_000_000:
        X, y = datasets.numbers(n_rows)
        ours = peers.estimator(tree, X, y)
        theirs = {name: peer(X, y) for name, peer in peers.ONE_TREE.items()}
        compare(f"One full tree, {n_rows:,} x 20, one thread (training error)", ours, theirs, leaves=0.1, error=0.01)

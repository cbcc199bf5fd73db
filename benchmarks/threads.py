"""What a second thread gives one large tree, and the default fit."""

from functools import partial

from sklearn.base import clone

from secateur import CARTClassifier

from . import datasets, peers
from .harness import timed_in_turns


def run() -> None:
    print(f"\n1,000,000 x 20\n  {'':28}{'one thread':>12}{'two':>9}")
    for name, n_classes in ("one tree, two classes", 2), ("one tree, regression", 0), ("the defaults: ten folds", 2):
        X, y = datasets.numbers(1_000_000, n_classes)
        tree = CARTClassifier() if "defaults" in name else peers.our_tree(y)
        one, two = timed_in_turns(*(partial(clone(tree).set_params(n_jobs=n_jobs).fit, X, y) for n_jobs in (1, 2)))
        print(f"  {name:28}{one:10.2f} s{two:7.2f} s{one / two:7.2f}x", flush=True)

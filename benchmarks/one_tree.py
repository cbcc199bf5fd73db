"""One full tree on numbers, on one thread."""

from . import datasets, peers
from .harness import compare


def against_every_peer(n_rows: int, n_classes: int) -> None:
    X, y = datasets.numbers(n_rows, n_classes)
    ours = peers.estimator(peers.our_tree(y), X, y)
    able = {
        name: peer for name, peer in peers.ONE_TREE.items() if n_classes <= 2 or name not in peers.TWO_CLASSES_AT_MOST
    }
    title = f"One full tree, {f'{n_classes} classes' if n_classes else 'regression'}, {n_rows:,} x 20 (training error)"
    by_entropy = able.pop("YDF") if n_classes else None  # it has no Gini
    compare(title, ours, {name: peer(X, y) for name, peer in able.items()}, leaves=0.1, error=0.01)
    if by_entropy:
        ours = peers.estimator(peers.our_tree(y, criterion="entropy"), X, y)
        compare("The same by entropy", ours, {"YDF": by_entropy(X, y)}, leaves=0.1, error=0.01)


def run() -> None:
    for n_classes in 2, 0, 5, 10:
        against_every_peer(200_000, n_classes)

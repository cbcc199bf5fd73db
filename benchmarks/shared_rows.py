"""How ID3 and C4.5 scale when 30% of the cells are blank, so that rows are shared among branches."""

import numpy as np

from secateur import C45Classifier, ID3Classifier

from . import datasets
from .memory import fit_measured, in_own_process

# With no cp, the grown tree keeps every node that was searched.
_TREES = {"C4.5": C45Classifier(cp=None, n_jobs=1), "ID3": ID3Classifier(n_jobs=1)}


def _measure(name: str, n_rows: int) -> tuple[float, int, int]:
    X, y = datasets.numbers(n_rows)
    X[np.random.default_rng(0).random(X.shape) < 0.3] = np.nan
    seconds, peak = fit_measured(_TREES[name], X, y)
    return seconds, peak, int(_TREES[name].model_.sequence.grown.nodes["n_rows"].sum())


def run() -> None:
    print("\nShared rows: 20 numbers with 30% blank, one thread. A visit is a row, or a share of one, at a node")
    print(f"  {'':6}{'rows':>9}{'seconds':>9}{'peak MB':>9}{'visits a row':>14}{'ns a visit':>12}")
    for name in _TREES:
        for n_rows in 10_000, 100_000:
            seconds, peak, visits = in_own_process(_measure, name, n_rows)
            figures = f"{seconds:9.2f}{peak / 1e6:9.0f}{visits / n_rows:14.0f}{seconds / visits * 1e9:12.0f}"
            print(f"  {name:6}{n_rows:9,}{figures}", flush=True)

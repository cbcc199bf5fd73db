"""Ranking discrete columns by information gain, against scikit-learn's `mutual_info_classif`, on one thread."""

import os
import subprocess
import sys
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from sklearn.feature_selection import mutual_info_classif
from sklearn.preprocessing import OrdinalEncoder

from secateur.info import rank_features

from . import datasets
from .harness import timed

N_ROWS, N_LEVELS = 100_000, 10


def _mutual_information(X: Any, y: Any, is_text: bool) -> Any:
    """scikit-learn refuses text until it is encoded."""
    codes = OrdinalEncoder(dtype=np.intp).fit_transform(X) if is_text else X
    return mutual_info_classif(codes, y, discrete_features=True, n_jobs=1)


def run() -> None:
    """In a process of its own, because Polars fixes its number of threads when it is imported."""
    subprocess.run([sys.executable, "-m", __name__], env=os.environ | {"POLARS_MAX_THREADS": "1"}, check=True)


def _measure() -> None:
    numbers, y = datasets.numbers(N_ROWS, n_classes=3)
    codes = numbers.argsort(axis=0).argsort(axis=0) * N_LEVELS // N_ROWS
    names = [f"x{i}" for i in range(codes.shape[1])]
    words = dict(zip(names, np.array([f"level {i}" for i in range(N_LEVELS)])[codes.T], strict=True))
    tables = {
        "array of codes": (codes, names),
        "pandas, codes": (pd.DataFrame(codes, columns=names), names),
        "pandas, text": (pd.DataFrame(words), None),
        "pandas, categorical": (pd.DataFrame(words).astype("category"), None),
        "Polars, codes": (pl.DataFrame(codes, names), names),
        "Polars, text": (pl.DataFrame(words), None),
        "codes, cut in two": (codes, None),
    }
    print(f"\nRanking {N_ROWS:,} x {len(names)} columns of {N_LEVELS} levels (seconds)")
    print(f"  {'':24}{'secateur':>9}{'scikit-learn':>14}{'ratio':>9}")
    for title, (X, categorical) in tables.items():
        ours, table = timed(partial(rank_features, X, y, categorical_features=categorical))
        theirs, nats = timed(partial(_mutual_information, X, y, is_text="codes" not in title))
        print(f"  {title:24}{ours:9.3f}{theirs:14.3f}{theirs / ours:8.1f}x", flush=True)
        expected = nats[[names.index(name) for name in table["feature"]]] / np.log(2)
        if "category" in table["kind"] and not np.allclose(table["gain"], expected):
            raise SystemExit("The scores differ from scikit-learn's, so that ratio does not count.")


if __name__ == "__main__":
    _measure()

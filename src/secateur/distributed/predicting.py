"""Answers for a Dask table, worked out partition by partition when the user asks for them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..data.target import as_numbers, as_weights, check_weights, parse_target
from .spread import sent
from .table.frames import as_frame, by_partition

Answer = Callable[[Any], NDArray[Any]]


def lazily(answer: Answer, X: Any, name: Any) -> Any:
    """A Dask Series of this name, with X's index; or, for an answer of several columns, a frame with these names."""
    X, labelled = as_frame(X), partial(_labelled, answer, name)
    meta = labelled(X._meta)  # a column that is absent is reported now
    return X.map_partitions(_apply, sent(labelled), meta=meta, enforce_metadata=False)


def _apply(X: Any, function: Callable[[Any], Any]) -> Any:
    return function(X)


def _labelled(answer: Answer, name: Any, X: Any) -> Any:
    """Parquet needs names that are text, and a type for every column."""
    found = answer(X)
    if found.ndim > 1:
        return pd.DataFrame(found, X.index, list(map(str, name)))
    return pd.Series(found, X.index, "string" if found.dtype == object else found.dtype, name)


def accuracy(answer: Answer, X: Any, y: Any, sample_weight: Any) -> float:
    right, weight = by_partition(partial(_hits, answer), X, y, sample_weight).total(np.array)
    check_weights(weight)
    return float(right / weight)


def _hits(answer: Answer, X: Any, y: Any, sample_weight: Any = None) -> tuple[float, float]:
    from sklearn.metrics import accuracy_score  # for its checks of the labels

    weights = as_weights(sample_weight, len(X))
    return accuracy_score(y, answer(X), normalize=False, sample_weight=weights) if weights.any() else 0, weights.sum()


def r_squared(answer: Answer, X: Any, y: Any, sample_weight: Any) -> float:
    errors, squares, means, weights = np.array(
        by_partition(partial(_squares, answer), X, y, sample_weight).each(tuple)
    ).T
    check_weights(weights.sum())
    spread = squares.sum() + weights @ (means - np.average(means, weights=weights)) ** 2
    return float(1 - errors.sum() / spread) if spread else float(not errors.any())


def _squares(answer: Answer, X: Any, y: Any, sample_weight: Any = None) -> tuple[Any, ...]:
    weights = as_weights(sample_weight, len(X))
    if not weights.any():
        return 0, 0, 0, 0
    truth = as_numbers(parse_target(y, len(X)))
    mean = np.average(truth, weights=weights)
    return weights @ (truth - answer(X)) ** 2, weights @ (truth - mean) ** 2, mean, weights.sum()

"""Maximum entropy against scikit-learn's solvers and NLTK's, on one thread."""

import time
import timeit
import tracemalloc
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
from nltk.classify import MaxentClassifier
from scipy import sparse
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model._linear_loss import LinearModelLoss
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

import secateur

from . import datasets
from .harness import timed

CLOSE = 1e-6
_FIRST_PATIENCE, _PATIENCE = 30, 10
"""The seconds that the first peer gets, and the others. None gets more than twice the best peer's time."""
_MAX_CHOLESKY_WEIGHTS = 5000
"""Beyond this, newton-cholesky's matrix takes gigabytes."""


def wide_flights() -> tuple[Any, Any]:
    """Seven categories with 4,222 levels, and five classes of delay."""
    table = datasets._flights()
    X = table[["carrier", "tailnum", "origin", "dest", "month", "day", "hour"]].astype("category")
    return X, np.digitize(table["arr_delay"], [-15, 0, 15, 60])


def word_counts(n_texts: int = 20_000, n_words: int = 30_000, n_classes: int = 10) -> tuple[Any, Any]:
    """Texts of uneven length that mix topics. Words follow Zipf's law, and each class favours some topics."""
    rng, n_topics = np.random.default_rng(0), 50
    topics = np.exp(rng.normal(size=(n_topics, n_words))) / (np.arange(n_words) + 2.7)
    y = rng.integers(n_classes, size=n_texts)
    mixtures = rng.gamma(0.02 + 0.5 * (np.arange(n_topics) % n_classes == y[:, None]))
    lengths = 5 + rng.lognormal(4.3, 0.8, (n_texts, 1))
    drawn = rng.poisson(lengths * mixtures / mixtures.sum(axis=1, keepdims=True))
    texts = np.concatenate([np.repeat(np.arange(n_texts), counts) for counts in drawn.T])
    words = np.concatenate([rng.choice(n_words, n, p=p / p.sum()) for n, p in zip(drawn.sum(0), topics, strict=True)])
    return sparse.csr_matrix((np.ones(len(words)), (texts, words)), (n_texts, n_words)), y


def _objective(scores: Any, y: Any, weights: Any, l2: float) -> float:
    return float(-log_softmax(scores, axis=1)[np.arange(len(y)), y].sum() + l2 / 2 * (weights**2).sum())


def _our_objective(model: Any, X: Any, y: Any) -> float:
    """Worked out from the answers and the weights, and not taken on trust."""
    weights = model.constraints_["weight"][len(model.classes_) :]
    return _objective(model.predict_log_proba(X), y, weights, 1)


class _Stop(Exception):
    pass


def _watched(solver: str, X: Any, y: Any, C: float, goal: float, limit: float) -> tuple[float, float]:
    """Stop a solver at its first value within the goal, which is kinder to it than any `tol`."""
    least = np.inf

    def watching(method: Callable[..., Any]) -> Callable[..., Any]:
        def watch(*args: Any, **kwargs: Any) -> Any:
            nonlocal least
            result = method(*args, **kwargs)
            least = min(least, len(y) * (result[0] if isinstance(result, tuple) else result))
            if least <= goal or time.perf_counter() - start > limit:
                raise _Stop
            return result

        return watch

    methods = {name: watching(getattr(LinearModelLoss, name)) for name in ("loss", "loss_gradient")}
    with patch.multiple(LinearModelLoss, **methods), suppress(_Stop):
        start = time.perf_counter()
        LogisticRegression(C=C, solver=solver, tol=1e-14, max_iter=100_000).fit(X, y)
    return time.perf_counter() - start, least


def _doubled(solver: str, X: Any, y: Any, C: float, goal: float, limit: float) -> tuple[float, float]:
    """The compiled solvers cannot be watched. They get more and more passes, and only the last run is timed."""
    n_passes = 2
    while True:
        start = time.perf_counter()
        model = LogisticRegression(C=C, solver=solver, tol=1e-14, max_iter=n_passes, random_state=0)
        model.set_params(intercept_scaling=100).fit(X, y)  # or liblinear's penalty on the bias keeps it from the goal
        seconds, scores = time.perf_counter() - start, model.decision_function(X)
        scores = np.column_stack([np.zeros(len(y)), scores]) if scores.ndim == 1 else scores
        reached = _objective(scores, y, model.coef_, 1 / C)
        if reached <= goal or seconds > 0.7 * limit:
            return seconds, reached
        n_passes = max(n_passes + 1, int(n_passes * min(limit / seconds, 2 if reached < 1.01 * goal else 4)))


def _race(title: str, X: Any, encoded: Any, y: Any) -> None:
    n_classes = y.max() + 1
    optimum = _our_objective(secateur.MaxEntClassifier(tol=1e-9).fit(X, y), X, y)
    goal = optimum * (1 + CLOSE)
    by_default, model = timed(partial(secateur.MaxEntClassifier().fit, X, y))
    if _our_objective(model, X, y) > goal:
        raise SystemExit("secateur's defaults stopped short of the optimum.")
    n_needed = int(np.argmax(-model.history_["objective"] <= goal))
    ours, stopped = timed(partial(secateur.MaxEntClassifier(max_iter=n_needed).fit, X, y))
    tracemalloc.start()
    stopped.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"\n{title}\n  {'':28}{'seconds':>9}{'short by':>10}{'ratio':>9}")
    print(f"  {'secateur':28}{ours:9.3f}{_our_objective(stopped, X, y) / optimum - 1:10.0e}    ({peak >> 20} MB)")
    print(f"  {'secateur, to its own tol':28}{by_default:9.3f}{_our_objective(model, X, y) / optimum - 1:10.0e}")
    solvers = {"newton-cg": _watched, "lbfgs": _watched, "sag": _doubled, "saga": _doubled}
    solvers |= {"newton-cholesky": _watched} if encoded.shape[1] * n_classes <= _MAX_CHOLESKY_WEIGHTS else {}
    solvers |= {"liblinear": _doubled} if n_classes == 2 else {}
    limit, C = _FIRST_PATIENCE, 2 if n_classes == 2 else 1
    for name, solve in solvers.items():
        seconds, reached = solve(name, encoded, y, C, goal, limit)
        if seconds < 1 and solve is _watched:
            seconds, reached = min((seconds, reached), *(solve(name, encoded, y, C, goal, limit) for _ in range(4)))
        if reached < optimum * (1 - 1e-9):
            raise SystemExit(f"{name} found a better optimum than secateur, so the ratios do not count.")
        ratio = f"{'' if reached <= goal else '>'}{seconds / ours:.1f}x"
        print(f"  {'scikit-learn ' + name:28}{seconds:9.3f}{reached / optimum - 1:10.0e}{ratio:>9}", flush=True)
        limit = min(limit, _PATIENCE, 2 * seconds if reached <= goal else limit)


def _scaling_against_nltk(n_rows: int = 5000) -> None:
    """An iteration is timed by the difference between a long fit and a short one, which leaves out the setting up."""
    X, y = (part[:n_rows] for part in wide_flights())
    rows = X.astype(str).to_dict("records")
    print(f"\nOne iteration of scaling, {n_rows:,} flights as dicts\n  {'':28}{'secateur':>9}{'NLTK':>10}{'ratio':>9}")

    def an_iteration(fit: Callable[[int], Any], few: int, many: int) -> float:
        short, long = (min(timeit.repeat(partial(fit, n), number=1, repeat=2)) for n in (few, many))
        return (long - short) / (many - few)

    for solver in "iis", "gis":
        ours = an_iteration(lambda n, s=solver: secateur.MaxEntClassifier(s, max_iter=n).fit(rows, y), 2, 102)
        train = partial(MaxentClassifier.train, list(zip(rows, y.tolist(), strict=True)), solver, trace=0)
        theirs = an_iteration(lambda n, train=train: train(max_iter=n), 2, 4)
        print(f"  {solver:28}{ours:9.4f}{theirs:10.4f}{theirs / ours:8.0f}x", flush=True)


def run() -> None:
    print(f"\nMaximum entropy on one thread, to within {CLOSE:g} of the optimum. > marks a solver stopped before that.")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        X, y = wide_flights()
        _race("Flights: 327,346 rows, 4,222 levels, 5 classes", X, OneHotEncoder().fit_transform(X), y)
        X, y = word_counts()
        _race("Word counts: 20,000 texts, 30,000 words, 10 classes", X, X, y)
        for n_classes in 2, 5:
            X, y = datasets.numbers(200_000, n_classes)
            _race(f"Numbers: 200,000 x 20, {n_classes} classes", X, X, y)
        _scaling_against_nltk()

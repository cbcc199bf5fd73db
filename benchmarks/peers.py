"""Other libraries, each set to grow one full tree on one thread."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from secateur import CARTClassifier, CARTRegressor

from .harness import Result, timed

LEAF = 7


def rpart(X: Any, y: Any, *, split: int, leaf: int, cp: float, folds: int, surrogates: int) -> Result:
    method = "anova" if is_regression(y) else "class"
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        pd.DataFrame(X).assign(target=y).to_csv(table, index=False)
        arguments = Path(__file__).with_name("rpart.R"), table, method, split, leaf, cp, folds, surrogates
        printed = subprocess.run(["Rscript", *map(str, arguments)], check=True, stdout=subprocess.PIPE).stdout
    seconds, n_leaves, error = map(float, printed.split())
    return Result(seconds, int(n_leaves), error)


def is_regression(y: Any) -> bool:
    return bool(y.dtype.kind == "f")


def error_of(answers: Any, y: Any) -> float:
    """A share of mistakes, or a squared error relative to the variance."""
    return float(np.mean((answers - y) ** 2) / y.var() if is_regression(y) else np.mean(answers.round() != y))


def estimator(model: Any, X: Any, y: Any, weights: Any = None) -> Result:
    seconds, _ = timed(lambda: model.fit(X, y, weights))
    return Result(seconds, model.get_n_leaves(), 1 - model.score(X, y))


def our_tree(y: Any, **settings: Any) -> Any:
    """Set to do the same work as the peers."""
    like_theirs = {"min_samples_leaf": LEAF, "max_surrogates": 0, "cp": None, "pruning": None, "n_jobs": 1}
    return (CARTRegressor if is_regression(y) else CARTClassifier)(**like_theirs | settings)


def their_tree(y: Any, **settings: Any) -> Any:
    kind = DecisionTreeRegressor if is_regression(y) else DecisionTreeClassifier
    return kind(**{"min_samples_leaf": LEAF, "random_state": 0} | settings)


def _scikit_learn(X: Any, y: Any) -> Result:
    return estimator(their_tree(y), X, y)


def _rpart(X: Any, y: Any) -> Result:
    """It stops at depth 30, and so does a little less work."""
    return rpart(X, y, split=2 * LEAF, leaf=LEAF, cp=-1, folds=0, surrogates=0)


def _ydf(X: Any, y: Any) -> Result:
    import ydf

    table = {f"x{i}": X[:, i] for i in range(X.shape[1])} | {"y": y}
    task = ydf.Task.REGRESSION if is_regression(y) else ydf.Task.CLASSIFICATION
    learner = ydf.CartLearner(
        label="y", task=task, min_examples=LEAF, max_depth=-1, validation_ratio=0.0, num_threads=1
    )
    seconds, model = timed(lambda: learner.train(table, verbose=0))
    error = error_of(model.predict(table), y) if is_regression(y) else 1 - model.evaluate(table).accuracy
    return Result(seconds, (model.num_nodes() + 1) // 2, error)


def _xgboost(X: Any, y: Any) -> Result:
    """Squared error on a 0 or 1 target, with no penalty, is Gini."""
    import xgboost

    settings = {"tree_method": "exact", "max_depth": 1000, "min_child_weight": LEAF, "lambda": 0, "eta": 1}
    seconds, model = timed(lambda: xgboost.train(settings | {"nthread": 1}, xgboost.DMatrix(X, y, nthread=1), 1))
    return Result(seconds, model.get_dump()[0].count("leaf="), error_of(model.inplace_predict(X), y))


def _lightgbm(X: Any, y: Any) -> Result:
    import lightgbm

    # It sets aside memory for every leaf that it may grow, so it is allowed little more than it needs.
    settings = {
        "num_leaves": len(y) // (8 if is_regression(y) else 15),
        "min_data_in_leaf": LEAF,
        "learning_rate": 1,
        "min_gain_to_split": 1e-9,
    }
    settings |= {"num_threads": 1, "verbose": -1}
    seconds, model = timed(lambda: lightgbm.train(settings, lightgbm.Dataset(X, y, params=settings), 1))
    n_leaves = model.model_to_string().partition("\nnum_leaves=")[2].split()[0]
    return Result(seconds, int(n_leaves), error_of(model.predict(X), y))


def _onedal(X: Any, y: Any) -> Result:
    """Its binned tree is offered as a forest, here of one tree on all rows and columns."""
    from sklearnex.ensemble import RandomForestClassifier, RandomForestRegressor

    kind = RandomForestRegressor if is_regression(y) else RandomForestClassifier
    model = kind(1, bootstrap=False, max_features=None, min_samples_leaf=LEAF, n_jobs=1)
    seconds, _ = timed(lambda: model.fit(X, y))
    return Result(seconds, model.estimators_[0].get_n_leaves(), 1 - model.score(X, y))


ONE_TREE: dict[str, Callable[[Any, Any], Result]] = {
    "scikit-learn": _scikit_learn,
    "rpart": _rpart,
    "YDF": _ydf,
    "XGBoost exact": _xgboost,
    "LightGBM (binned)": _lightgbm,
    "oneDAL (binned)": _onedal,
}
TWO_CLASSES_AT_MOST = "XGBoost exact", "LightGBM (binned)"
"""With more, they grow a tree for each class."""

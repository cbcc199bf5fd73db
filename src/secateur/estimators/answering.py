"""Answers and scores that leave a Dask table where it is. scikit-learn's own would fetch it."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin

from ..data.source import is_dask


def answered(answer: Callable[[Any], NDArray[Any]], X: Any, name: Any) -> NDArray[Any]:
    """`name` labels a lazy answer: its one column, or each of several."""
    if not is_dask(X):
        return answer(X)
    from ..distributed.predicting import lazily

    return lazily(answer, X, name)  # type: ignore[no-any-return]


class Classifier(ClassifierMixin):  # type: ignore[misc]
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows that get the right class."""
        if not is_dask(X):
            return super().score(X, y, sample_weight)  # type: ignore[no-any-return]
        from ..distributed.predicting import accuracy

        return accuracy(self._model.predict, X, y, sample_weight)


class Regressor(RegressorMixin):  # type: ignore[misc]
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the target's variance that the answers explain (R squared)."""
        if not is_dask(X):
            return super().score(X, y, sample_weight)  # type: ignore[no-any-return]
        from ..distributed.predicting import r_squared

        return r_squared(self._model.predict, X, y, sample_weight)

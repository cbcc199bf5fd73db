"""What every tree estimator does."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import Cells, Floats, Indices
from ..data.parsing import Kind
from ..data.source import is_dask
from ..learning.fitting import Fitting
from ..learning.job import Job
from ..learning.model import TreeModel
from ..pruning.pruners import as_pruner
from ..table import Table
from ..tree.sharing import arrivals
from .answering import Classifier, answered
from .exporting import Exporting
from .viewing import Viewing
from .working import Working


class BaseTree(Exporting, Viewing, Working):
    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, X_val: Any = None, y_val: Any = None) -> Self:
        """Grow the tree, and prune it.

        Parameters
        ----------
        X : pandas, Polars or Arrow table, or array
            Needs no encoding or imputing. Text, categorical and boolean columns are categories. Ordered categoricals
            and dates split as numbers do. Null and NaN are missing. CART also takes a Dask DataFrame, with
            Dask Series for `y` and the weights, and then works on the current `distributed.Client`.
        y : one value a row
        sample_weight : one number a row, optional
            A row of weight 0 is as good as absent.
        X_val, y_val : optional
            Validation rows, which then take the place of the folds and of `validation_fraction`.
        """
        kind: Callable[..., Fitting] = Job.of
        if is_dask(X):
            from ..distributed.job import ClusterJob

            kind = ClusterJob.of
        return self._holding(self._job(kind, X, y, sample_weight, X_val, y_val).run().model)

    def predict(self, X: Any) -> NDArray[Any]:
        """The answer for each row. Columns are matched by name and categories by value; others are ignored.

        For a Dask table it is a lazy Dask Series, as are the answers of the other methods that go row by row.
        """
        return answered(self._model.predict, self._rows(X), self._model.target_name)

    def apply(self, X: Any) -> Indices:
        """The leaf that each row reaches, as a row number of `nodes()`. For a shared row, that of its largest share."""
        return answered(self._model.apply, self._rows(X), "leaf")

    def decision_path(self, X: Any) -> sparse.csr_matrix:
        """A sparse matrix, rows by nodes, with a 1 for each node that a row, or a share of it, passes through."""
        tree, matrix = self._model.tree, self._model.encode(self._rows(X))
        visits = [np.empty((2, 0), np.intp)]
        for rows, nodes, _ in arrivals(tree, Cells.of(matrix), np.arange(len(matrix))):
            while len(rows):
                visits.append(np.stack([rows, nodes]))
                rows, nodes = rows[nodes > 0], tree.parents[nodes[nodes > 0]]
        places = tuple(np.concatenate(visits, axis=1))
        return sparse.csr_matrix((np.ones_like(places[0]), places), shape=(len(matrix), len(tree.nodes))).sign()

    def get_n_leaves(self) -> int:
        """The number of leaves, empty ones included."""
        return self._model.tree.n_leaves

    def get_depth(self) -> int:
        """The depth of the deepest leaf. The root's is 0."""
        return int(self._model.tree.depths[-1])

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the gain, counting what it earns as a surrogate, as rpart does."""
        return self._model.importances

    @property
    def ignored_features_(self) -> list[str]:
        """The text columns that were left out as identifiers."""
        return [column.name for column in self._model.schema.columns if column.kind is Kind.IDENTIFIER]

    @property
    def cp_table_(self) -> Table:
        """The weakest-link sequence of the grown tree, root first.

        Its columns are "cp", "alpha", "n_splits", "n_leaves" and "rel_error", and once validated "xerror" and "xstd".
        """
        return self._model.sequence.table

    @property
    def risk_(self) -> str:
        """What `cp_table_` measures: "error" or "impurity"."""
        return self._model.sequence.risk

    def prune(self, *, cp: float | None = None, alpha: float | None = None, n_leaves: int | None = None) -> Self:
        """A new estimator that holds another row of `cp_table_`, with no refit. It can be larger than this one.

        Give one argument: `cp` or `alpha` for the best subtree at that price, or `n_leaves` for the largest subtree
        with no more leaves than that.
        """
        model = self._model.prune(cp=cp, alpha=alpha, n_leaves=n_leaves)
        pruned = copy.copy(self)
        pruned.pruning = model.settings.pruning
        return pruned._holding(model)

    def set_params(self, **params: Any) -> Self:
        """Set parameters. A pruner's own, such as `pruning__select`, work even if `pruning` is only its name."""
        if any(name.startswith("pruning__") for name in params):
            params["pruning"] = copy.copy(as_pruner(params.get("pruning", self.pruning)))
            if params["pruning"] is None:
                raise ValueError("pruning is None, so it has no parameters to set.")
        return super().set_params(**params)  # type: ignore[no-any-return]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class BaseTreeClassifier(Classifier, BaseTree):
    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each class, in the order of `classes_`."""
        return answered(self._model.estimates, self._rows(X), self._model.classes)

    def predict_log_proba(self, X: Any) -> Floats:
        """The natural logarithm of `predict_proba`. It is -inf for a class that the row's leaf lacks."""
        return answered(partial(_log_estimates, self._model), self._rows(X), self._model.classes)


def _log_estimates(model: TreeModel, X: Any) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(model.estimates(X))

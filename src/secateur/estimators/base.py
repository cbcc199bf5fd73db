"""What every tree estimator does."""

import copy
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from ..arrays import Floats, Indices
from ..checks import check_number
from ..data.parsing import Kind
from ..export.model_file import save_model
from ..export.node_table import node_table
from ..export.text import to_text
from ..files import FilePath
from ..learning.fitting import fit_tree
from ..learning.model import TreeModel
from ..learning.settings import Settings
from ..pruning.pruners import as_pruner
from ..table import Table
from .inputs import checked_table, checked_target


class BaseTree(BaseEstimator):  # type: ignore[misc]
    """A subclass lists its parameters in `__init__`, and the settings that it fixes in `_preset`."""

    _preset: ClassVar[dict[str, str]]
    pruning: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, X_val: Any = None, y_val: Any = None) -> Self:
        """Grow the tree, and prune it.

        Parameters
        ----------
        X : pandas, Polars or Arrow table, or array
            Needs no encoding or imputing. Text, categorical and boolean columns are categories. Ordered categoricals
            and dates split as numbers do. Null and NaN are missing.
        y : one value a row
        sample_weight : one number a row, optional
            A row of weight 0 is as good as absent.
        X_val, y_val : optional
            Validation rows, which then take the place of the folds.
        """
        settings = Settings(**self._preset, **{name: getattr(self, name) for name in self._parameter_names()})  # type: ignore[arg-type]
        X_val = None if X_val is None else checked_table(X_val)
        y_val = None if y_val is None else checked_target(y_val)
        return self._holding(fit_tree(settings, checked_table(X), checked_target(y), sample_weight, X_val, y_val))

    @classmethod
    @cache
    def _parameter_names(cls) -> list[str]:
        return cls._get_param_names()  # type: ignore[no-any-return]

    def _store(self, arguments: dict[str, Any]) -> None:
        """Keep the arguments of `__init__` as they are, each under its own name."""
        self.__dict__.update((name, value) for name, value in arguments.items() if name != "self")

    @classmethod
    def _around(cls, model: TreeModel) -> Self:
        parameters = {name: getattr(model.settings, name) for name in cls._parameter_names()}
        return cls(**parameters)._holding(model)

    def _holding(self, model: TreeModel) -> Self:
        self.model_ = model
        self.n_features_in_ = len(model.schema.columns)
        self.__dict__.pop("feature_names_in_", None)
        if model.schema.is_named:
            self.feature_names_in_ = np.array(model.schema.names, object)
        if model.classes is not None:
            self.classes_ = model.classes
        return self

    @property
    def _model(self) -> TreeModel:
        if "model_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first.")
        return self.model_

    def _rows(self, X: Any) -> Any:
        model, X = self._model, checked_table(X, min_rows=0)
        if isinstance(X, np.ndarray) and X.shape[1] != len(model.schema.columns):
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting {self.n_features_in_} features "
                "as input."
            )
        return X

    def predict(self, X: Any) -> NDArray[Any]:
        """The answer for each row. Columns are matched by name and categories by value; others are ignored."""
        return self._model.predict(self._rows(X))

    def apply(self, X: Any) -> Indices:
        """The leaf that each row reaches, as a row number of `nodes()`."""
        return self._model.apply(self._rows(X))

    def decision_path(self, X: Any) -> sparse.csr_matrix:
        """A sparse matrix, rows by nodes, with a 1 for each node that a row passes through."""
        tree, nodes = self._model.tree, self.apply(X)
        ends = np.cumsum(tree.depths[nodes] + 1)
        path, places = np.empty(ends[-1] if len(ends) else 0, np.intp), ends - 1
        while len(nodes):
            path[places] = nodes
            places, nodes = places[nodes > 0] - 1, tree.parents[nodes[nodes > 0]]
        return sparse.csr_matrix((np.ones_like(path), path, np.append(0, ends)), shape=(len(ends), len(tree.nodes)))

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

    def nodes(self) -> Table:
        """A row for each node: the test that leads to it, that test's surrogates, its size, answer, shares and risk."""
        return node_table(self._model)

    def to_text(self, max_depth: int | None = None) -> str:
        """The tree as indented text, down to `max_depth` if that is given."""
        check_number("max_depth", max_depth, 0, whole=True, optional=True)
        return to_text(self._model, max_depth)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, for `secateur.load` and the command line."""
        save_model(self._model, path)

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


class BaseTreeClassifier(ClassifierMixin, BaseTree):  # type: ignore[misc]
    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each class, in the order of `classes_`."""
        return self._model.estimates(self._rows(X))

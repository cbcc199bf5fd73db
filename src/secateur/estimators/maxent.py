"""The maximum-entropy classifier."""

from __future__ import annotations  # so that `inspect.signature` works though Matplotlib is not imported

import warnings
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_array

from ..arrays import Floats
from ..checks import check_number
from ..data.parsing import Kind
from ..data.source import Source, is_dask
from ..export.maxent_tables import constraint_table, explanation, history_table, strongest_features
from ..export.model_file import save_model
from ..files import FilePath
from ..maxent.features.functions import FunctionFeatures
from ..maxent.features.matrices import MatrixFeatures
from ..maxent.features.rows import is_dicts
from ..maxent.features.tables import TableFeatures
from ..maxent.fitting import fit_maxent
from ..maxent.model import MaxEntModel
from ..maxent.settings import MaxEntSettings
from ..table import Table
from .answering import Classifier, answered
from .cautions import leaks
from .core import Core
from .inputs import checked_table, checked_target

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class MaxEntClassifier(Classifier, Core[MaxEntModel]):
    """The model of greatest conditional entropy that expects of each feature what the training rows show.

    P(y|x) is proportional to exp(sum of w f(x, y)). The weights maximise the summed log-likelihood, less `l2` / 2
    times the sum of their squares.

    Parameters
    ----------
    solver : "lbfgs", "iis" or "gis"
        L-BFGS, improved iterative scaling or generalised iterative scaling. All reach the same optimum, and the first
        does so far sooner.
    l2 : number
        The penalty. At 0 the constraints are met exactly, if any finite weights can meet them.
    features : list or dict of functions, or a tree's `rules()`, optional
        By default each pair of a class with a category or a number is a feature, and each class has a bias, which is
        not penalised. Functions `f(x, y)` take a dict of one row and a class, and are then the only features. Rules
        are paired with each class, beside the biases.
    tol : number
        Stop once no constraint is off by more than this, in units of its feature's standard deviation.
    max_iter : int
        Stop after so many iterations, with a `ConvergenceWarning`.
    class_weight : "balanced" or dict, optional
        Multiplies the weight of each class's rows.
    categorical_features : list of names or positions, optional
        Number columns, or keys of dicts, that are really codes.
    """

    def __init__(
        self,
        solver: str = "lbfgs",
        *,
        l2: float = 1.0,
        features: Any = None,
        tol: float = 1e-6,
        max_iter: int = 10_000,
        class_weight: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self._store(locals())

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the weights.

        Parameters
        ----------
        X : pandas, Polars or Arrow table, array, SciPy sparse matrix, or list of dicts
            Needs no encoding, imputing or scaling. A missing number stands at its training mean. A missing or new
            category, and an absent key, fire no feature. A Dask DataFrame, with Dask Series for `y` and the
            weights, is fitted on the current `distributed.Client`.
        y : one class a row
        sample_weight : one number a row, optional
            A row counts as that many rows.
        """
        X, y = _checked(X, min_rows=1), checked_target(y)
        settings = MaxEntSettings(**self.get_params(deep=False))
        if is_dask(X):
            from ..distributed.maxent import fit_on_cluster

            self._holding(fit_on_cluster(settings, X, y, sample_weight))
        else:
            self._holding(fit_maxent(settings, X, y, sample_weight))
        if self.features is not None and sparse.issparse(X):
            self.n_features_in_ = X.shape[1]
        elif self.features is not None and not is_dicts(X):
            self._note_columns(Source(X))
        for caution in leaks(X, y):
            warnings.warn(caution, stacklevel=2)
        if isinstance(self.model_.features, FunctionFeatures) and len(self.classes_) > 1:
            for term in np.flatnonzero(self.model_.spreads == 0):
                name = self.model_.features.terms[term].name
                warnings.warn(
                    f"The feature {name} never differs between a row's classes, so it does nothing.", stacklevel=2
                )
        if self.model_.warning:
            warnings.warn(self.model_.warning, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class for each row. Columns are matched by name and categories by value.

        For a Dask table it is a lazy Dask Series, and the probabilities are lazy too.
        """
        return answered(self._model.predict, self._rows(X), self._model.target_name)

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each class, in the order of `classes_`."""
        return answered(self._model.estimates, self._rows(X), self._model.classes)

    def predict_log_proba(self, X: Any) -> Floats:
        """The natural logarithm of `predict_proba`, exact even where that rounds to 0."""
        return answered(self._model.log_estimates, self._rows(X), self._model.classes)

    def explain(self, X: Any) -> Table:
        """Why each row gets its answer: a line for each feature that fires, the strongest first.

        "log_odds" is what the feature adds to the log-odds of "answer" against the runner-up, "over". A row's lines
        sum to those log-odds. "share" is the same as a signed share of all the row's pulls. A number that
        every training row had, as in a table, counts from its training mean.
        """
        return explanation(self._model, self._rows(X))

    def strongest_features(self, n: int | None = 10) -> Table:
        """The `n` features that move the answers most, or all for None.

        One unit of a feature adds "log_odds" to the class that it "favours", "over" the one that it favours least.
        "strength" is the same for one standard deviation, so that it can be compared between features.
        """
        check_number("n", n, 1, whole=True, optional=True)
        return strongest_features(self._model, n)

    def plot_likelihood(self, ax: Axes | None = None) -> Axes:
        """Draw the log-likelihood at each iteration, on new matplotlib axes or on `ax`, and return them."""
        from ..views.plots.likelihood import plot_likelihood

        return plot_likelihood(self._model, ax)

    def report(self, path: FilePath, X: Any, y: Any, sample_weight: Any = None) -> None:
        """Write one HTML page with the weights, constraints and convergence. Pass the rows that it was fitted on."""
        from ..views.report.maxent_page import write_maxent_report

        write_maxent_report(self._model, path, self._rows(X), checked_target(y), sample_weight)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, for `secateur.load` and the command line. Feature functions cannot be saved."""
        save_model(self._model, path)

    @property
    def constraints_(self) -> Table:
        """A line a feature: "feature", its "class", its "empirical" and "model" expectations, and its "weight"."""
        return constraint_table(self._model)

    @property
    def history_(self) -> Table:
        """A line for the start and for each "iteration": "log_likelihood", "objective" (less the penalty) and "gap"."""
        return history_table(self._model)

    @property
    def log_likelihood_(self) -> float:
        """The natural logarithm of the training classes' probability, summed over the rows."""
        return float(self._model.history[-1, 0])

    @property
    def conditional_entropy_(self) -> float:
        """The model's H(Y|X) over the training rows, in bits."""
        return self._model.entropy

    @property
    def converged_(self) -> bool:
        """Whether the weights are the optimum, to within `tol`."""
        return self._model.warning is None

    @property
    def ignored_features_(self) -> list[str]:
        """The text columns that were left out as identifiers."""
        columns = self._model.schema.columns if isinstance(self._model.features, TableFeatures) else ()
        return [column.name for column in columns if column.kind is Kind.IDENTIFIER]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = tags.input_tags.dict = True
        return tags

    def _holding(self, model: MaxEntModel) -> Self:
        super()._holding(model)
        self.n_iter_ = model.n_iter
        if isinstance(model.features, MatrixFeatures):
            self.n_features_in_ = model.features.n_columns
        elif isinstance(model.features, TableFeatures):
            self._note_columns(model.schema)
        return self

    def _rows(self, X: Any) -> Any:
        return self._of_fitted_width(_checked(X, min_rows=0))


def _checked(X: Any, min_rows: int) -> Any:
    if is_dicts(X):
        return list(X)
    if isinstance(X, dict) and not sparse.issparse(X):
        raise TypeError("X is one dict. Put a row in a list, or make a table of columns with pandas or Polars.")
    if isinstance(X, list) and all(isinstance(row, str) for row in X):
        raise ValueError("X is a list of texts. Count their words first, with collections.Counter or CountVectorizer.")
    if sparse.issparse(X):
        return check_array(X, accept_sparse="csr", ensure_all_finite=False, ensure_min_samples=min_rows, input_name="X")
    return checked_table(X, min_rows)

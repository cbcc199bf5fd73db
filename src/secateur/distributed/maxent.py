"""Fitting a maximum-entropy model to a table on a cluster. The solver runs on the client, and sees only sums."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..data.target import target_name
from ..maxent.features.means import Means, mean_of_known
from ..maxent.features.tables import TableFeatures
from ..maxent.fitting import solved
from ..maxent.model import MaxEntModel
from ..maxent.settings import SOLVERS, MaxEntSettings
from ..maxent.solving.problem import Problem
from ..maxent.solving.rows import Rows
from .spread import Spread, current_client
from .table.encoding import Encoded, Targets, encode


def fit_on_cluster(settings: MaxEntSettings, X: Any, y: Any, sample_weight: Any = None) -> MaxEntModel:
    """As `fit_maxent`, for a Dask table, on the current client. If the solver falls short, `warning` says why."""
    _check(settings)
    problem, features, classes = _posed(encode(X, y, sample_weight, settings, keeps_every_class=False), settings.l2)
    return solved(settings, problem, features, target_name(y), classes)


def _check(settings: MaxEntSettings) -> None:
    settings.check()
    if settings.solver != "lbfgs":
        raise ValueError(
            f"{SOLVERS[settings.solver].capitalize()} needs its rows in memory. On a Dask table use the solver lbfgs, "
            "which reaches the same optimum."
        )
    if settings.features is not None:
        raise ValueError(
            "features needs its rows in memory. On a Dask table, add your features as columns and leave features "
            "at None, or fit to `X.compute()`."
        )
    current_client()


def _posed(table: Encoded, l2: float) -> tuple[Problem, TableFeatures, NDArray[Any]]:
    """Nothing that it returns refers to the encoded table, so the workers can let go of that."""
    assert table.classes is not None
    counts, sizes = np.array(table.targets.each(_count_and_size)).T
    filled, size = np.flatnonzero(counts), float(sizes.sum())
    matrices: Spread[Floats] = Spread([table.matrices.futures[i] for i in filled])
    targets: Spread[Targets] = Spread([table.targets.futures[i] for i in filled])
    blank, n_classes = TableFeatures.uncentred(table.schema), len(table.classes)
    features = blank.centred(matrices.total(partial(_means, blank), targets, combine=Means.joined))
    firsts = (counts.cumsum() - counts)[filled].astype(np.int64).tolist()
    parts = matrices.map(partial(_rows, features, n_classes, size), targets, firsts)
    nothing = np.empty((0, len(table.schema.columns)))
    layout = features.design_of(nothing, features.numbers(nothing), n_classes, may_have_holes=False)
    return Problem(parts, layout, size, l2), features, table.classes


def _count_and_size(targets: Targets) -> tuple[int, float]:
    return len(targets.weights), float(targets.weights.sum())


def _means(features: TableFeatures, matrix: Floats, targets: Targets) -> Means:
    return mean_of_known(features.numbers(matrix), targets.weights)


def _rows(features: TableFeatures, n_classes: int, size: float, matrix: Floats, targets: Targets, first: int) -> Rows:
    design = features.design_of(matrix, features.numbers(matrix), n_classes, bool(features.with_holes))
    return Rows(design, targets.values.astype(np.intp), targets.weights / size, first)

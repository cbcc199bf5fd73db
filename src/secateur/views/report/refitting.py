"""Going back to a tree's training rows: checking that they are those, and fitting without some of them."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats, Indices
from ...learning.folds import plan_folds
from ...learning.job import Job
from ...learning.model import TreeModel
from ...learning.training import Training
from ...tree.sharing import arrivals
from .held_out import Scored, refitted


def training_job(model: TreeModel, X: Any, y: Any, weights: Floats, X_val: Any, y_val: Any) -> Job | None:
    """The job that made the model, if these rows fill its grown tree's nodes just as training did."""
    try:
        job = Job.of(replace(model.settings, cv=2), X, y, weights, X_val, y_val)
    except ValueError:  # a table that the settings do not suit was not the one
        return None
    data, tree = job.data, model.sequence.grown
    is_alike = [column[:3] for column in data.schema.columns] == [column[:3] for column in model.schema.columns]
    is_alike &= np.array_equal(np.asarray(data.classes), np.asarray(model.classes))
    if not is_alike or len(data.target) != tree.nodes["n_rows"][0]:
        return None
    sums = np.zeros(tree.values.shape)
    for rows, nodes, shares in arrivals(tree, data.cells, np.arange(len(data.target))):
        if model.classes is None:
            np.add.at(sums[:, 0], nodes, shares * data.weights[rows] * data.target[rows])
        else:
            np.add.at(sums, (nodes, data.target[rows].astype(np.intp)), shares * data.weights[rows])
    expected = tree.values * (tree.nodes["weight"][:, None] if model.classes is None else 1)
    is_same = np.allclose(tree.sums_under(sums), expected, atol=1e-9 * np.abs(expected).max())
    return job if is_same else None


def cross_validate(model: TreeModel, X: Any, y: Any, weights: Floats, X_val: Any, y_val: Any) -> Scored | None:
    """Answers from trees that were grown and pruned without the rows, over the model's own folds."""
    settings = model.settings
    data = Training.of(settings, X, y, weights)
    places = np.arange(len(weights)) if data.given_rows is None else data.given_rows
    try:
        folds = plan_folds(settings.cv, data, X, y, settings.random_state)
    except ValueError:  # a generator of folds, which the fit used up
        return None

    def split(fold: int) -> tuple[Floats, Indices]:
        training_weights, held_out = folds[fold]()
        kept = weights.copy()
        kept[places] *= training_weights / data.weights
        return kept, places[held_out]

    def answers_after_fit(kept: Floats) -> Any:
        return Job.of(settings, X, y, kept, X_val, y_val).run().model.predict(X)

    return refitted([partial(split, fold) for fold in range(len(folds))], answers_after_fit, data.matrix.size)

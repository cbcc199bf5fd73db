"""A maximum-entropy model's report."""

from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats, Indices
from ...data.schema import Schema
from ...data.source import Source
from ...data.target import class_positions, parse_target, parse_weights
from ...export.maxent_tables import constraint_table, strongest_features
from ...export.wording import label
from ...files import FilePath, replacing
from ...learning.folds import deal, stratified_places
from ...maxent.features.matrices import RuleFeatures
from ...maxent.features.rows import count_rows
from ...maxent.features.tables import TableFeatures
from ...maxent.fitting import fit_maxent, was_fitted_on
from ...maxent.model import MaxEntModel
from ...maxent.settings import SOLVERS
from ...table import Table
from .columns import Origin, table_read
from .held_out import Scored, as_given, refitted, results
from .page import filled

_N_FOLDS, _FEATURES_SHOWN, _CONSTRAINTS_SHOWN, _POINTS_SHOWN = 10, 20, 1_000, 300
_RULES_HAVE_SEEN = (
    "The weights were fitted again for each fold, without its rows. But the rules came from a tree that may have seen "
    "those rows, so expect the model to do worse on new ones."
)


def write_maxent_report(
    model: MaxEntModel, path: FilePath, X: Any, y: Any, sample_weight: Any = None, *, origin: Origin | None = None
) -> None:
    """Write the page. The table and its weights are those that the model was fitted on."""
    weights, constraints = parse_weights(sample_weight, count_rows(X)), constraint_table(model)
    largest = np.sort(np.argsort(-np.abs(constraints["weight"]), kind="stable")[:_CONSTRAINTS_SHOWN])
    schema, matrix = Schema((), is_named=False), np.empty((len(weights), 0))
    if isinstance(model.features, TableFeatures):
        schema, matrix = model.schema, model.schema.encode(Source(model.features.as_table(X)))
    with replacing(path) as file:
        scored = _scored(model, X, y, weights)
        page = filled(
            "maxent.html",
            target=label(model.target_name),
            kind="Maximum-entropy model",
            model=model,
            solver=SOLVERS[model.settings.solver],
            strongest=strongest_features(model, _FEATURES_SHOWN).to_dicts(),
            constraints=Table({name: constraints[name][largest] for name in constraints}).to_dicts(),
            n_constraints=len(constraints),
            likelihood=_curve(model.history[:, 0], model.history[:, 0]),
            gap=_curve(model.history[:, 2], np.log(np.maximum(model.history[:, 2], 1e-16))),
            held_out=scored and results(scored, y, weights, model.classes, model.classes),
            table=table_read(schema, matrix, weights, origin or Origin()),
        )
        file.write(page)


def _scored(model: MaxEntModel, X: Any, y: Any, weights: Floats) -> Scored | None:
    if not was_fitted_on(model, X, y, weights):
        return as_given(model.predict(X), weights)
    labels = class_positions(parse_target(y, len(weights)), model.classes)
    rows = np.flatnonzero((weights > 0) & (labels < len(model.classes)))
    n_folds = min(_N_FOLDS, len(rows))
    dealt = deal(stratified_places(labels[rows], len(rows)), n_folds, seed=0)

    def split(fold: int) -> tuple[Floats, Indices]:
        kept = weights.copy()
        kept[rows[dealt == fold]] = 0
        return kept, rows[dealt == fold]

    scored = refitted(
        [partial(split, fold) for fold in range(n_folds)],
        lambda kept: fit_maxent(model.settings, X, y, kept).predict(X),
        n_cells=len(rows) * len(model.classes) * max(model.n_iter, 1),
    )
    if scored and isinstance(model.features, RuleFeatures):
        return scored._replace(method=_RULES_HAVE_SEEN, is_held_out=False)
    return scored


def _curve(values: Floats, heights: Floats) -> dict[str, Any]:
    """A line through a square of side 100, and the values at its top and bottom."""
    steps = np.unique(np.linspace(0, len(values) - 1, _POINTS_SHOWN).round().astype(int))
    across, down = 100 * steps / max(steps[-1], 1), 100 * (heights.max() - heights[steps]) / (np.ptp(heights) or 1)
    points = " ".join(f"{x:.2f},{y:.2f}" for x, y in zip(across, down, strict=True))
    return {"points": points, "top": values.max(), "bottom": values.min()}

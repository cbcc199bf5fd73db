"""The rows of `--validation`, for a fit on a cluster."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from ...arrays import Floats
from ...data.target import class_totals
from ...distributed.table.encoding import encode
from ...learning.settings import Settings
from ...parts import added
from ...reading import Folder
from ..description import Description, Rows
from ..evaluation import Predictor, Score, error_sums, score_of
from ..matching import Findings
from ..validation_file import ValidationFile
from .pieces import Pieces
from .table import ClusterTable, Plan


class Validation:
    """Parquet is read by the workers. Any other file is read here, as it would be without a cluster."""

    def __init__(self, source: str | Folder, training: ClusterTable) -> None:
        self._training, described = training, training.description
        with training.pieces.progress("Finding the columns' types"):
            settings = Settings(task=described.task, categorical_features=described.categorical)
            schema = encode(*training.columns(), settings).schema
        self._file = ValidationFile(described, schema.columns, training.plan.options)
        self._rows: Rows | Pieces
        if isinstance(source, Folder):
            self._rows = Pieces(source)
            with self._rows.progress("Reading the validation rows"):
                n_kept, findings = self._rows.total(partial(_counted, self._file), added)
        else:
            self._rows, findings = self._file.read(source)
            n_kept = len(self._rows.y)
        self.notes = self._file.notes(n_kept, findings)

    def columns(self) -> tuple[Any, Any]:
        """X and y."""
        if isinstance(self._rows, Rows):
            return self._rows[:2]
        described = self._training.description
        rows = partial(_measured, self._file, Rows._make)
        return self._rows.as_columns(rows, described.features, described.roles.target)[:2]

    def score(self, model: Predictor) -> Score:
        measure = partial(error_sums, model, _usual_answer(self._training))
        if isinstance(self._rows, Rows):
            return score_of(measure(self._rows))
        with self._rows.progress("Validating"):
            return score_of(self._rows.total(partial(_measured, self._file, measure)))


def _counted(file: ValidationFile, piece: Folder) -> tuple[int, Findings]:
    rows, findings = file.read(piece)
    return len(rows.y), findings


def _measured[Other](file: ValidationFile, measure: Callable[[Rows], Other], piece: Folder) -> Other:
    return measure(file.read(piece)[0])


def _usual_answer(training: ClusterTable) -> Any:
    """The training rows' mean, or their commonest class as text."""
    with training.pieces.progress("Validating"):
        sums = training.pieces.total(partial(_target_sums, training.plan, training.description))
    if training.description.task == "regression":
        return sums[0] / sums[1]
    return pl.Series(training.description.labels).cast(str)[int(sums.argmax())]


def _target_sums(plan: Plan, description: Description, piece: Folder) -> Floats:
    """The weight of each class, or the weighted sum of the target and that of the weights."""
    _, y, given = plan.rows(description, piece)
    weights = np.ones(len(y)) if given is None else given.to_numpy()
    if description.task == "regression":
        return np.array([weights @ y.cast(float).to_numpy(), weights.sum()])
    labels = description.labels
    positions = y.replace_strict(labels, range(len(labels)), default=len(labels), return_dtype=pl.Int64)
    return class_totals(positions.to_numpy(), weights, len(labels))

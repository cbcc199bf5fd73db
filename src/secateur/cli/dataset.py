"""From a file and the column options to what `fit` takes."""

from dataclasses import asdict, dataclass, replace

import polars as pl

from ..arrays import Indices
from ..data.schema import learn_schema
from ..data.source import Source
from ..reading import Purpose, ReadOptions, read
from .description import Description, describe
from .options import Columns, Reading
from .roles import Roles
from .survey import Survey
from .validation_file import ValidationFile


@dataclass(frozen=True)
class Dataset(Description):
    """A table that is in memory."""

    X: pl.DataFrame
    y: pl.Series
    weights: pl.Series | None
    X_val: pl.DataFrame | None = None
    y_val: pl.Series | None = None
    n_dropped_val: int = 0
    """Validation rows with no target."""

    def take(self, rows: Indices) -> Dataset:
        """Some rows to fit to. The description stays that of them all."""
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], weights=weights)


def read_dataset(path: str, columns: Columns, reading: Reading, validation: str | None) -> Dataset:
    options = ReadOptions(**asdict(reading))
    result = read(path, options, Purpose(choose=lambda names: list(Roles.of(columns, reading, names).used)))
    roles = Roles.of(columns, reading, result.table.columns)
    description = describe("standard input" if path == "-" else path, roles, Survey.of(result, roles))
    dataset = Dataset(**vars(description), **description.rows(result.table)._asdict())
    if validation is None:
        return dataset
    file = ValidationFile(description, learn_schema(Source(dataset.X), dataset.categorical)[0].columns, options)
    (X, y, _), findings = file.read(validation)
    return replace(
        dataset, notes=file.notes(len(y), findings), X_val=X, y_val=y, n_dropped_val=findings.n_rows - len(y)
    )

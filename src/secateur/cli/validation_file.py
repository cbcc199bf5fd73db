"""Reads the file of `--validation`, whole or a piece at a time, as the training table was read."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from ..data.parsing import Kind
from ..data.schema import Column, Schema
from ..export.wording import counted
from ..reading import Folder, ReadOptions
from .description import Description, Rows, as_target, dropped_rows
from .matching import Findings, read_as_trained


class ValidationFile:
    def __init__(self, training: Description, features: Sequence[Column], options: ReadOptions) -> None:
        self._training = training
        target = _target_column(training.survey.targets, training.task)
        self._schema = training.as_read(Schema((*features, target), is_named=True))
        self._options = replace(options, categorical=None, header_row=None)

    def read(self, source: str | Folder) -> tuple[Rows, Findings]:
        training = self._training
        _, table, findings = read_as_trained(source, self._options, self._schema)
        if absent := [c.name for c in self._schema.columns if c.kind is not Kind.IDENTIFIER and c.name not in table]:
            raise ValueError(f"The validation file has no column {absent[0]!r}. It needs the training file's columns.")
        table = training.roles.with_target(table)
        y, saved_type = table[training.roles.target], training.survey.targets.dtype
        # Classes such as 1.0 and 1.5, of which it may have only 1.
        are_fractions = saved_type.is_numeric() and training.target_type == pl.String
        y = y.cast(saved_type).cast(pl.String) if are_fractions else as_target(y, training.task)
        return Rows(table, y), findings

    def notes(self, n_kept: int, findings: Findings) -> list[str]:
        """The training table's, and then these rows'."""
        target = self._training.roles.target
        return [
            *self._training.notes,
            *(f"Validation file: {note}" for note in findings.sentences(target)),
            *dropped_rows(target, n_kept, findings.n_rows - n_kept, "validation row"),
            f"Validation file: Read {counted(n_kept, 'row')}.",
        ]


def _target_column(y: pl.Series, task: str) -> Column:
    if y.dtype.is_temporal():
        return Column(y.name, Kind.DATE if y.dtype in (pl.Date, pl.Datetime) else Kind.NUMBER)
    if task == "regression":
        return Column(y.name, Kind.NUMBER)
    return Column(y.name, Kind.CATEGORY, tuple((y.cast(pl.Float64) if y.dtype.is_decimal() else y).unique()))

"""Scoring a file with a saved model."""

import io
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from ..export.explanations import explanations
from ..export.wording import counted
from ..learning.model import TreeModel
from ..reading import Folder, ReadOptions, match_columns
from ..reading import Reading as FileReading
from . import paths
from .magnitudes import check_magnitudes
from .matching import Findings, read_as_trained
from .options import Reading
from .terminal import notice, working

if TYPE_CHECKING:
    from ..maxent.model import MaxEntModel

_FORMULA = r"^(?:[\t\r]|\s*[=@+-].)"


class Scorer:
    """A model, and what is asked of it."""

    def __init__(
        self, model: TreeModel | MaxEntModel, reading: Reading, proba: bool, explain: bool, keep: list[str] | None
    ) -> None:
        if proba and model.classes is None:
            raise ValueError("--proba has no meaning for a regression tree, which answers with a number.")
        if explain and not isinstance(model, TreeModel):
            raise ValueError("--explain is for trees. For a maximum-entropy model, use its explain(X) in Python.")
        if reading.categorical:
            raise ValueError(
                "--categorical has no effect on predict, since the model gives each column its type. Drop it."
            )
        self._model, self._options = _matching_by_name(model), ReadOptions(**asdict(reading))
        self._proba, self._explain, self._keep = proba, explain, keep or []

    def read(self, source: str | Folder) -> tuple[FileReading, pl.DataFrame, Findings]:
        return read_as_trained(source, self._options, self._model.schema)

    def answers(self, result: FileReading, table: pl.DataFrame) -> pl.DataFrame:
        model = self._model
        kept = {name: result.table[name] for name in match_columns(self._keep, result.table.columns)}
        answers = [pl.Series("prediction", model.predict(table).tolist(), strict=False)]
        if self._proba and model.classes is not None:
            shares = model.estimates(table)
            answers += [pl.Series(f"probability_{label}", shares[:, k]) for k, label in enumerate(model.classes)]
        if self._explain and isinstance(model, TreeModel):
            answers.append(pl.Series("explanation", explanations(model, table), pl.String))
        if clashes := [answer.name for answer in answers if answer.name in kept]:
            raise ValueError(
                f"--keep {clashes[0]} has the name of a column that predict writes. Rename it in the file."
            )
        return pl.DataFrame([*kept.values(), *answers])

    def score(self, path: str, any_scale: bool) -> pl.DataFrame:
        result, table, findings = self.read(path)
        for note in findings.sentences():
            notice(note)
        if not any_scale:
            check_magnitudes(self._model, table)
        with working("Predicting"):
            answers = self.answers(result, table)
        return _with_gaps(answers, result.places)


def _with_gaps(table: pl.DataFrame, places: pl.Series | None) -> pl.DataFrame:
    """An empty row for each one skipped among the data, so that the answers can be pasted beside the file."""
    if places is None or places[-1] < len(places):
        return table
    n_rows = places[-1] + 1
    notice(f"Left {counted(n_rows - len(places), 'row')} of the output empty, to keep it in line with the file.")
    rows = pl.repeat(None, n_rows, dtype=pl.UInt32, eager=True).scatter(places, pl.int_range(len(places), eager=True))
    return pl.DataFrame([column.gather(rows) for column in table])


def _matching_by_name(model: TreeModel | MaxEntModel) -> TreeModel | MaxEntModel:
    """A file is never matched by position."""
    schema = replace(model.schema, is_named=True)
    return replace(model, schema=schema) if isinstance(model, TreeModel) else model.with_schema(schema)


def without_formulas(table: pl.DataFrame) -> pl.DataFrame:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""

    def defused(cells: pl.Series) -> pl.Series:
        risky = cells.str.contains(_FORMULA) & cells.cast(pl.Float64, strict=False).is_null()
        return ("'" + cells).zip_with(risky.fill_null(False), cells).alias(cells.name)

    texts = [column.cast(pl.String) for column in table if column.dtype in (pl.String, pl.Categorical, pl.Enum)]
    safe = pl.DataFrame(table.to_dict() | {text.name: defused(text) for text in texts})
    safe.columns = defused(pl.Series(table.columns)).to_list()
    if safe.columns != table.columns or not all(safe[text.name].equals(text) for text in texts):
        notice("Text that a spreadsheet would run as a formula has an apostrophe before it. Parquet keeps it as it is.")
    return safe


def write(table: pl.DataFrame, output: Path | None) -> None:
    suffix = output.suffix.lower() if output else ""
    content = io.BytesIO()
    if suffix == ".parquet":
        table.write_parquet(content)
    else:
        empty = '""' if table.width == 1 else ""  # Most readers would skip an empty line.
        without_formulas(table).write_csv(content, separator="\t" if suffix == ".tsv" else ",", null_value=empty)
    paths.write(content.getbuffer(), output, counted(table["prediction"].count(), "prediction"))

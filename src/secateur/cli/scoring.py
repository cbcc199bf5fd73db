"""Scoring a file with a saved model."""

import io
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from ..data.parsing import Kind
from ..data.schema import Column
from ..export.explanations import explanations
from ..export.wording import counted
from ..files import replacing
from ..learning.model import TreeModel
from ..reading import Kind as FileKind
from ..reading import read
from .matching import match_names, read_options, respelled
from .options import Reading
from .terminal import notice, working

if TYPE_CHECKING:
    from ..maxent.model import MaxEntModel

_FORMULA = r"^(?:[\t\r]|\s*[=@+-].)"


def score(
    model: "TreeModel | MaxEntModel", path: str, reading: Reading, proba: bool, explain: bool, keep: list[str] | None
) -> pl.DataFrame:
    if proba and model.classes is None:
        raise ValueError("--proba has no meaning for a regression tree, which answers with a number.")
    if explain and not isinstance(model, TreeModel):
        raise ValueError("--explain is for trees. For a maximum-entropy model, use its explain(X) in Python.")
    columns = [column for column in model.schema.columns if column.kind is not Kind.IDENTIFIER]
    result = read(path, read_options(reading), kinds={column.name: _file_kind(column) for column in columns})
    for note in result.notes:
        notice(note)
    kept = result.table.select(match_names(keep, result.table.columns))
    table = result.table.with_columns(
        _as_trained(result.table[column.name], column)
        for column in columns
        if _file_kind(column) == "category" and column.name in result.table.columns
    )
    model = _matching_by_name(model)
    with working("Predicting"):
        answers = [pl.Series("prediction", model.predict(table).tolist(), strict=False)]
        if proba and model.classes is not None:
            shares = model.estimates(table)
            answers += [pl.Series(f"probability_{label}", shares[:, k]) for k, label in enumerate(model.classes)]
        if explain and isinstance(model, TreeModel):
            answers.append(pl.Series("explanation", explanations(model, table), pl.String))
    if clashes := [answer.name for answer in answers if answer.name in kept.columns]:
        raise ValueError(f"--keep {clashes[0]} has the name of a column that predict writes. Rename it in the file.")
    return pl.DataFrame([*kept, *answers])


def _matching_by_name(model: "TreeModel | MaxEntModel") -> "TreeModel | MaxEntModel":
    """A file is never matched by position."""
    schema = replace(model.schema, is_named=True)
    return replace(model, schema=schema) if isinstance(model, TreeModel) else model.with_schema(schema)


def _file_kind(column: Column) -> FileKind:
    if column.kind is Kind.DATE:
        return "date"
    holds_numbers = all(type(level) in (int, float) for level in column.levels)
    return "number" if column.kind is Kind.NUMBER or (column.levels and holds_numbers) else "category"


def _as_trained(cells: pl.Series, column: Column) -> pl.Series:
    text = respelled(cells, column.levels)
    new = text.filter(~text.is_in(list(map(str, column.levels))))
    if len(new):
        n_cells = counted(len(new), "cell")
        notice(f"{column.name!r} has {n_cells} with a category that training never saw, such as {new[0]!r}.")
    return text


def _without_formulas(table: pl.DataFrame) -> pl.DataFrame:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""

    def defused(cells: pl.Series) -> pl.Series:
        risky = cells.str.contains(_FORMULA) & cells.cast(pl.Float64, strict=False).is_null()
        return ("'" + cells).zip_with(risky.fill_null(False), cells).alias(cells.name)

    texts = [column.cast(pl.String) for column in table if column.dtype in (pl.String, pl.Categorical, pl.Enum)]
    safe = table.with_columns(map(defused, texts))
    safe.columns = defused(pl.Series(table.columns)).to_list()
    if safe.columns != table.columns or not all(safe[text.name].equals(text) for text in texts):
        notice("Text that a spreadsheet would run as a formula has an apostrophe before it. Parquet keeps it as it is.")
    return safe


def write(table: pl.DataFrame, output: Path | None) -> None:
    suffix = output.suffix.lower() if output else ""
    if suffix in (".xlsx", ".xls", ".ods", ".json"):
        raise ValueError(f"predict cannot write {suffix} files. Name the output .csv, .tsv or .parquet.")
    content = io.BytesIO()
    if suffix == ".parquet":
        table.write_parquet(content)
    else:
        _without_formulas(table).write_csv(content, separator="\t" if suffix == ".tsv" else ",")
    if output is None:
        sys.stdout.buffer.write(content.getbuffer())
        return
    with replacing(output) as file:
        file.write(content.getbuffer())
    notice(f"Wrote {counted(len(table), 'prediction')} to {output}.")

"""From a file and the column options to what `fit` takes."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Any

import polars as pl

from ..arrays import Indices
from ..data.parsing import Kind
from ..data.schema import Column, Schema, learn_schema
from ..data.source import Source
from ..export.wording import counted
from ..notation import Notation
from ..reading import Purpose, ReadOptions, match_columns, read
from .matching import read_as_trained
from .options import Columns, Reading

_MAX_NUMBERED_CLASSES = 10
_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\s_.-])(id|no)\.?$|^id[\s_.-])|[a-z](Id|ID|No)$|[^\x00-\x7f](?i:id)$|编号$|序号$|編號$|序號$"
)


@dataclass(frozen=True)
class Dataset:
    source: str
    X: pl.DataFrame
    y: pl.Series
    weights: pl.Series | None
    task: str
    categorical: list[str]
    """Text columns that the user asked for, and so are not to be left out as identifiers."""
    left_out: dict[str, str]
    """Columns, each with the reason."""
    notes: list[str]
    spellings: dict[str, dict[str, list[str]]]
    notation: Notation
    X_val: pl.DataFrame | None = None
    y_val: pl.Series | None = None

    def as_read(self, schema: Schema) -> Schema:
        """`schema`, with what it takes to read a later file as this one was read."""
        return replace(schema.with_spellings(self.spellings), notation=self.notation)

    def take(self, rows: Indices) -> "Dataset":
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], weights=weights)

    @property
    def labels(self) -> list[Any]:
        """The classes, sorted. Rows of no weight are as good as absent."""
        return sorted((self.y if self.weights is None else self.y.filter(self.weights > 0)).unique().to_list())

    def n_missing(self, name: str) -> int:
        return int(_is_missing(self.X[name]).sum())


def _is_missing(column: pl.Series) -> pl.Series:
    return (column.fill_nan(None) if column.dtype.is_float() else column).is_null()


def read_dataset(path: str, columns: Columns, reading: Reading, validation: str | None) -> Dataset:
    def to_type(names: list[str]) -> list[str]:
        target, weights, chosen, ignored = _roles(columns, names)
        return [*target, *weights, *set(chosen or names).difference(ignored)]

    options = ReadOptions(**asdict(reading))
    result = read(path, options, Purpose(choose=to_type))
    table, notes = result.table, list(result.notes)
    target, weights, chosen, ignored = _roles(columns, table.columns)
    table = _with_target(table, target[0], notes, "")
    # Not by `select` or `drop`, which take names such as * for patterns.
    features = [column for column in table if column.name not in target + weights]
    left_out = _left_out(features, chosen, ignored)
    X = pl.DataFrame([column for column in features if column.name not in left_out])
    if not X.width:
        raise ValueError(f"No column is left to predict {target[0]!r} from. Check --features, --ignore and --sep.")
    asked_for = chosen + match_columns(reading.categorical or (), table.columns)
    task = columns.task or _task_of(table[target[0]])
    dataset = Dataset(
        source="standard input" if path == "-" else path,
        X=X,
        y=_as_target(table[target[0]], task),
        weights=_as_weights(table[weights[0]]) if weights else None,
        task=task,
        categorical=[name for name in X.columns if name in asked_for and X.schema[name] == pl.String],
        left_out=left_out,
        notes=notes,
        spellings=result.spellings,
        notation=result.notation,
    )
    return dataset if validation is None else _with_validation(dataset, table[target[0]], validation, options)


def _roles(columns: Columns, names: list[str]) -> tuple[list[str], list[str], list[str], list[str]]:
    """The names of the target, the weights, the chosen columns and the ignored ones."""
    if columns.target is None:
        listed = ", ".join(map(repr, names[:30])) + ", ..." * (len(names) > 30)
        raise ValueError(f"Say which column to predict with --target. The columns are {listed}.")
    target = match_columns([columns.target], names)
    if len(target) != 1:
        raise ValueError("--target takes one column.")
    weights = match_columns([columns.weights or ""], names)
    chosen = match_columns(columns.features or (), names)
    if overlap := set(target + weights) & set(chosen) | set(target) & set(weights):
        raise ValueError(f"{overlap.pop()!r} can be only one of the target, the weights and a feature.")
    return target, weights, chosen, match_columns(columns.ignore or (), names)


def _with_target(table: pl.DataFrame, target: str, notes: list[str], which: str) -> pl.DataFrame:
    has_target = ~_is_missing(table[target])
    if not has_target.any():
        raise ValueError(f"No {which}row has a value of {target!r}, so there is nothing to learn from.")
    if has_target.all():
        return table
    notes.append(f"Dropped {counted(int((~has_target).sum()), which + 'row')} with no {target}.")
    return table.filter(has_target)


def _left_out(table: list[pl.Series], chosen: list[str], ignored: list[str]) -> dict[str, str]:
    reasons = {}
    for column in table:
        if column.name in ignored:
            reasons[column.name] = "named in --ignore"
        elif chosen and column.name not in chosen:
            reasons[column.name] = "not in --features"
        elif not chosen and _IDENTIFIER_NAME.search(column.name) and _numbers_the_rows(column):
            reasons[column.name] = "it numbers the rows; name it in --features to use it"
    return reasons


def _is_whole(column: pl.Series) -> bool:
    return column.dtype.is_numeric() and bool((column.cast(pl.Float64) % 1 == 0).all())


def _numbers_the_rows(column: pl.Series) -> bool:
    present = column.drop_nulls()
    if present.dtype == pl.String:  # such as 001, which is read as text
        present = present.cast(pl.Int64, strict=False)
    return len(present) > 1 and not present.has_nulls() and _is_whole(present) and present.n_unique() == len(present)


def _task_of(y: pl.Series) -> str:
    if y.dtype.is_temporal():
        raise ValueError(f"{y.name!r} holds dates. Predict a number of days, or add --task classification.")
    is_quantity = y.dtype.is_numeric() and (not _is_whole(y) or y.n_unique() > _MAX_NUMBERED_CLASSES)
    return "regression" if is_quantity else "classification"


def _as_target(y: pl.Series, task: str) -> pl.Series:
    if task == "regression" and not (y.dtype.is_numeric() or y.dtype == pl.Boolean):
        raise ValueError(f"Regression needs numbers, but {y.name!r} holds values such as {str(y[0])!r}.")
    if task == "regression" or not y.dtype.is_numeric():
        return y
    return y.cast(pl.Int64, strict=False) if _is_whole(y) else y.cast(pl.String)


def _as_weights(weights: pl.Series) -> pl.Series:
    if not weights.dtype.is_numeric():
        raise ValueError(f"--weights needs a column of numbers, which {weights.name!r} is not.")
    return weights.cast(pl.Float64)


def _target_column(y: pl.Series, task: str) -> Column:
    if y.dtype.is_temporal():
        return Column(y.name, Kind.DATE if y.dtype in (pl.Date, pl.Datetime) else Kind.NUMBER)
    if task == "regression":
        return Column(y.name, Kind.NUMBER)
    return Column(y.name, Kind.CATEGORY, tuple((y.cast(pl.Float64) if y.dtype.is_decimal() else y).unique()))


def _with_validation(dataset: Dataset, y: pl.Series, path: str, options: ReadOptions) -> Dataset:
    """`y` is the target as the training file has it."""
    features = learn_schema(Source(dataset.X), dataset.categorical)[0].columns
    schema = dataset.as_read(Schema((*features, _target_column(y, dataset.task)), is_named=True))
    result, table = read_as_trained(path, replace(options, categorical=None, header_row=None), schema, y.name)
    if absent := [c.name for c in schema.columns if c.kind is not Kind.IDENTIFIER and c.name not in table]:
        raise ValueError(f"The validation file has no column {absent[0]!r}. It needs the training file's columns.")
    notes = dataset.notes + [f"Validation file: {note}" for note in result.notes]
    table = _with_target(table, y.name, notes, "validation ")
    notes.append(f"Validation file: Read {counted(len(table), 'row')}.")
    y_val = table[y.name]
    if (
        y.dtype.is_numeric() and dataset.y.dtype == pl.String
    ):  # Classes such as 1.0 and 1.5, of which it may have only 1.
        return replace(dataset, notes=notes, X_val=table, y_val=y_val.cast(y.dtype).cast(pl.String))
    return replace(dataset, notes=notes, X_val=table, y_val=_as_target(y_val, dataset.task))

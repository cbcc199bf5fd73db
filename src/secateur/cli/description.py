"""The choices that follow from what a training table holds, whether it is in memory or on a cluster."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import polars as pl

from ..data.schema import Schema
from ..export.wording import counted
from .roles import Roles
from .survey import Survey, is_whole

_MAX_NUMBERED_CLASSES = 10
_NUMBERS_THE_ROWS = "it numbers the rows; name it in --features to use it"


class Rows(NamedTuple):
    X: pl.DataFrame
    y: pl.Series
    weights: pl.Series | None = None


@dataclass(frozen=True)
class Description:
    source: str
    roles: Roles
    survey: Survey
    task: str
    target_type: pl.DataType
    features: list[str]
    left_out: dict[str, str]
    """Columns, each with the reason."""
    notes: list[str]

    @property
    def is_weighted(self) -> bool:
        return self.roles.weights is not None

    @property
    def labels(self) -> list[Any]:
        """The classes, sorted."""
        return sorted(self.survey.classes.cast(self.target_type, strict=False).unique().to_list())

    @property
    def categorical(self) -> list[str]:
        """Text columns that the user asked for, and so are not to be left out as identifiers."""
        asked_for = self.survey.texts.intersection(self.roles.chosen + self.roles.categorical)
        return [name for name in self.features if name in asked_for]

    def as_read(self, schema: Schema) -> Schema:
        """`schema`, with what it takes to read a later file as this one was read."""
        return replace(schema.with_spellings(self.survey.spellings), notation=self.survey.notation)

    def rows(self, table: pl.DataFrame) -> Rows:
        """What a fit takes from the table, or from a piece of it."""
        table = self.roles.with_target(table)
        # Not by `select` or `drop`, which take names such as * for patterns.
        X = pl.DataFrame([table[name] for name in self.features])
        return Rows(X, table[self.roles.target].cast(self.target_type, strict=False), self.roles.weights_in(table))


def describe(source: str, roles: Roles, survey: Survey) -> Description:
    notes = survey.notes + dropped_rows(roles.target, survey.n_rows, survey.n_dropped)
    numbering = [name for name in survey.numbering if survey.n_rows - survey.missing[name] > 1]
    reasons = roles.left_out | dict.fromkeys(numbering, _NUMBERS_THE_ROWS)
    features = [name for name in roles.others if name not in reasons]
    if not features:
        raise ValueError(f"No column is left to predict {roles.target!r} from. Check --features, --ignore and --sep.")
    task = roles.task or _task_of(survey.targets)
    left_out = {name: reasons[name] for name in roles.others if name in reasons}
    return Description(source, roles, survey, task, as_target(survey.targets, task).dtype, features, left_out, notes)


def dropped_rows(target: str, n_kept: int, n_dropped: int, noun: str = "row") -> list[str]:
    """A note, if there are any."""
    if not n_kept:
        raise ValueError(f"No {noun} has a value of {target!r}, so there is nothing to learn from.")
    return [f"Dropped {counted(n_dropped, noun)} with no {target}."] if n_dropped else []


def _task_of(y: pl.Series) -> str:
    if y.dtype.is_temporal():
        raise ValueError(f"{y.name!r} holds dates. Predict a number of days, or add --task classification.")
    is_quantity = y.dtype.is_numeric() and (not is_whole(y) or y.n_unique() > _MAX_NUMBERED_CLASSES)
    return "regression" if is_quantity else "classification"


def as_target(y: pl.Series, task: str) -> pl.Series:
    if y.dtype.is_nested():
        raise ValueError(f"{y.name!r} holds lists or records, and --target needs a column of single values.")
    if task == "regression" and not (y.dtype.is_numeric() or y.dtype == pl.Boolean):
        raise ValueError(f"Regression needs numbers, but {y.name!r} holds values such as {str(y[0])!r}.")
    if task == "regression" or not y.dtype.is_numeric():
        return y
    return y.cast(pl.Int64, strict=False) if is_whole(y) else y.cast(pl.String)

"""What the options make of each column, before any row is looked at."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import polars as pl

from ..reading import match_columns
from .options import Columns, Reading


@dataclass(frozen=True)
class Roles:
    target: str
    task: str | None
    weights: str | None
    others: list[str]
    """All the remaining columns."""
    chosen: list[str]
    ignored: list[str]
    categorical: list[str]

    @classmethod
    def of(cls, columns: Columns, reading: Reading, names: list[str]) -> Self:
        if columns.target is None:
            listed = ", ".join(map(repr, names[:30])) + ", ..." * (len(names) > 30)
            raise ValueError(f"Say which column to predict with --target. The columns are {listed}.")
        target, weights = match_columns([columns.target], names), match_columns([columns.weights or ""], names)
        if len(target) != 1:
            raise ValueError("--target takes one column.")
        if len(weights) > 1:
            raise ValueError("--weights takes one column.")
        chosen = match_columns(columns.features or (), names)
        if overlap := set(target + weights) & set(chosen) | set(target) & set(weights):
            raise ValueError(f"{overlap.pop()!r} can be only one of the target, the weights and a feature.")
        others = [name for name in names if name not in target + weights]
        ignored, categorical = (match_columns(given or (), names) for given in (columns.ignore, reading.categorical))
        return cls(target[0], columns.task, weights[0] if weights else None, others, chosen, ignored, categorical)

    @cached_property
    def left_out(self) -> dict[str, str]:
        """Columns, each with the reason."""
        unchosen = set(self.others).difference(self.chosen) if self.chosen else ()
        return dict.fromkeys(unchosen, "not in --features") | dict.fromkeys(self.ignored, "named in --ignore")

    @cached_property
    def candidates(self) -> list[str]:
        """The features, unless their values show some to be identifiers."""
        return [name for name in self.others if name not in self.left_out]

    @cached_property
    def used(self) -> set[str]:
        return {self.target, self.weights or self.target, *self.candidates}

    def with_target(self, table: pl.DataFrame) -> pl.DataFrame:
        lacks_target = is_missing(table[self.target])
        return table.filter(~lacks_target) if lacks_target.any() else table

    def weights_in(self, table: pl.DataFrame) -> pl.Series | None:
        if self.weights is None:
            return None
        if not table[self.weights].dtype.is_numeric():
            raise ValueError(f"--weights needs a column of numbers, which {self.weights!r} is not.")
        return table[self.weights].cast(pl.Float64)


def is_missing(column: pl.Series) -> pl.Series:
    return (column.fill_nan(None) if column.dtype.is_float() else column).is_null()

"""A small account of some rows of a training table. Those of a table's pieces add up to that of the whole."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import polars as pl

from ..data.target import MAX_CLASSES
from ..notation import Notation
from ..reading import Reading
from .roles import Roles, is_missing

_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\s_.-])(id|no|mrn)\.?$|^id[\s_.-])|[a-z](Id|ID|No)$|[^\x00-\x7f](?i:id)$"
    r"|(?i:^(patient|subject|participant|case|customer|row)[\s_.-]?(number|num|#)?$)"
    r"|(?i:^((medical[\s_.-]?)?record|account)[\s_.-]?(number|num|#)$)"  # alone, these can be amounts
    r"|(编|編|序|住院|病案|病历|病歷|学|學|工)[号號]$"
)


@dataclass(frozen=True)
class Survey:
    n_dropped: int
    """Rows with no target. They count nowhere else."""
    n_rows: int
    n_weightless: int
    missing: Counter[str]
    texts: set[str]
    targets: pl.Series
    """Enough of the target's values to settle the task."""
    classes: pl.Series
    """The same, for the rows that have weight."""
    numbering: dict[str, list[tuple[Any, Any]]]
    """The columns that seem to number the rows, with their least and greatest number in each piece."""
    notes: list[str]
    spellings: dict[str, dict[str, list[str]]]
    notation: Notation

    @classmethod
    def of(cls, read: Reading, roles: Roles) -> Self:
        table = roles.with_target(read.table)
        weights, targets = roles.weights_in(table), _telling(table[roles.target])
        columns = [table[name] for name in roles.candidates]
        numbered = [c for c in columns if not roles.chosen and _IDENTIFIER_NAME.search(c.name) and _numbers_rows(c)]
        return cls(
            n_dropped=len(read.table) - len(table),
            n_rows=len(table),
            n_weightless=0 if weights is None else int((weights == 0).sum()),
            missing=Counter({column.name: int(is_missing(column).sum()) for column in columns}),
            texts={column.name for column in columns if column.dtype == pl.String},
            targets=targets,
            classes=targets if weights is None else _telling(table[roles.target].filter(weights > 0)),
            numbering={n.name: [(n.min(), n.max())] if len(n) else [] for n in map(row_numbers, numbered)},
            notes=read.notes,
            spellings=read.spellings,
            notation=read.notation,
        )

    def __add__(self, other: Survey) -> Survey:
        """Only Parquet comes in pieces, and it has one way to spell a value."""
        fractions = tuple(name for name in self.notation.fractions if name in other.notation.fractions)
        return Survey(
            n_dropped=self.n_dropped + other.n_dropped,
            n_rows=self.n_rows + other.n_rows,
            n_weightless=self.n_weightless + other.n_weightless,
            missing=self.missing + other.missing,
            texts=self.texts,
            targets=_telling(pl.concat([self.targets, other.targets])),
            classes=_telling(pl.concat([self.classes, other.classes])),
            numbering={n: ends + other.numbering[n] for n, ends in self.numbering.items() if n in other.numbering},
            notes=list(dict.fromkeys(self.notes + other.notes)),
            spellings=self.spellings,
            notation=self.notation._replace(fractions=fractions),
        )


def _has_fraction(numbers: pl.Series) -> pl.Series:
    return numbers.cast(pl.Float64) % 1 != 0


def is_whole(column: pl.Series) -> bool:
    return column.dtype.is_numeric() and not _has_fraction(column).any()


def _telling(y: pl.Series) -> pl.Series:
    """The distinct values. Of more than there can be classes: just too many, and a fraction if there is one."""
    distinct = y.unique(maintain_order=True)
    first, rest = distinct[: MAX_CLASSES + 1], distinct[MAX_CLASSES + 1 :]
    return pl.concat([first, rest.filter(_has_fraction(rest)).head(1)]) if y.dtype.is_numeric() else first


def row_numbers(column: pl.Series) -> pl.Series:
    """The cells that are present. Text such as 001 becomes a number, and other text null."""
    present = column.drop_nulls()
    return present.cast(pl.Int64, strict=False) if present.dtype == pl.String else present


def _numbers_rows(column: pl.Series) -> bool:
    numbers = row_numbers(column)
    return not numbers.has_nulls() and is_whole(numbers) and numbers.n_unique() == len(numbers)

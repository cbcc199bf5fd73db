"""Matching what users type, in options and in later files, to a table's names and levels."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

import polars as pl

from ..data.parsing import Level
from ..reading import ReadOptions, match_column
from .options import Reading


def split_names(given: Iterable[str] | None) -> list[str]:
    return [name.strip() for names in given or () for name in re.split("[,，]", names) if name.strip()]


def match_names(given: Iterable[str] | None, columns: Sequence[str]) -> list[str]:
    """The columns that an option lists. A name that holds a comma is taken whole."""
    names = [name for each in given or () for name in ([each] if each in columns else split_names([each]))]
    return list(dict.fromkeys(match_column(name, columns) for name in names))


def read_options(reading: Reading) -> ReadOptions:
    return replace(ReadOptions(**asdict(reading)), categorical=split_names(reading.categorical) or None)


def _folded(level: Level) -> str:
    return " ".join(str(level).casefold().split())


def respelled(column: pl.Series, levels: Iterable[Level]) -> pl.Series:
    """A column as text, in which a cell that differs from one level only in case or spaces becomes that level."""
    exact = set(map(str, levels))
    by_fold: dict[str, list[str]] = {}
    for level in exact:
        by_fold.setdefault(_folded(level), []).append(level)
    text = column.cast(pl.String)
    matches = {cell: by_fold.get(_folded(cell), []) for cell in text.drop_nulls().unique() if cell not in exact}
    return text.replace({cell: found[0] for cell, found in matches.items() if len(found) == 1})

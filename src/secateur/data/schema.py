"""The columns that a model was trained on, and encoding tables by them."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arrays import UNSEEN, Flags, Floats, Ints
from ..notation import Notation
from .parsing import Kind, Level, Parsed, as_category, parse, translate, with_dates
from .source import ALL_ROWS, Source

MAX_LEVELS = 1_000_000
_IDENTIFIER_MIN_VALUES = 20
_IDENTIFIER_MIN_DISTINCT = 0.9


class Column(NamedTuple):
    name: str
    kind: Kind
    levels: tuple[Level, ...] = ()
    unit: str = ""
    spellings: tuple[tuple[str, int], ...] = ()
    """Other ways in which the training file spelled some levels, each with its level's position."""


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    is_named: bool
    """The training table had names, so later tables are matched by name."""
    notation: Notation | None = None
    """Known if the training table came straight from a file."""

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def n_levels(self) -> Ints:
        """For each column; 0 unless it is a category with no order."""
        return np.array([len(c.levels) if c.kind is Kind.CATEGORY else 0 for c in self.columns], np.int32)

    @cached_property
    def is_used(self) -> Flags:
        return np.array([column.kind is not Kind.IDENTIFIER for column in self.columns])

    @cached_property
    def _is_numeric(self) -> bool:
        return all(column.kind is Kind.NUMBER for column in self.columns)

    def with_spellings(self, merged: Mapping[str, Mapping[str, Iterable[str]]]) -> Schema:
        """Also know the spellings that the file reader merged: by column, then by the level that it kept."""

        def respelled(column: Column) -> Column:
            others = merged.get(column.name, {})
            pairs = [(text, code) for code, level in enumerate(column.levels) for text in others.get(str(level), ())]
            return column._replace(spellings=tuple((dict(column.spellings) | dict(pairs)).items()))

        return replace(self, columns=tuple(map(respelled, self.columns)))

    def encode(self, source: Source, wanted: Container[int] | None = None) -> Floats:
        """A new table, in the training table's codes. Columns that are not `wanted` may be left as zeros."""
        return self.encoder(source, wanted)(ALL_ROWS)

    def encoder(self, source: Source, wanted: Container[int] | None) -> Callable[[slice], Floats]:
        """As `encode`, for any stretch of the rows. Plain numbers are converted only when they are asked for."""
        places = self._places_in(source)
        if self._is_numeric and places is None and source.is_numeric:
            return source.numbers
        matrix = np.zeros((source.n_rows, len(self.columns)), order="F")
        for i, column in enumerate(self.columns):
            if column.kind is not Kind.IDENTIFIER and (wanted is None or i in wanted):
                cells = source.column(i if places is None else places[column.name])
                matrix[:, i] = recode(parse(cells, column.name, may_mix=bool(column.levels)), column)
        return matrix.__getitem__

    def _places_in(self, source: Source) -> dict[str, int] | None:
        """Where each column is in a new table, or None if each is where it was."""
        if not (self.is_named and source.is_named):
            if source.n_columns != len(self.columns):
                raise ValueError(
                    f"X has {source.n_columns} features, but the model is expecting {len(self.columns)} features "
                    "as input."
                )
            return None
        if source.names == self.names:
            return None
        places = {name: place for place, name in enumerate(source.names)}
        absent = [c.name for c in self.columns if c.name not in places and c.kind is not Kind.IDENTIFIER]
        if absent:
            listed = ", ".join(map(repr, absent[:10])) + (f" and {len(absent) - 10} more" if len(absent) > 10 else "")
            raise ValueError(f"The table lacks {listed}, which the model was trained on. Add it, blank if unknown.")
        return places


def learn_schema(source: Source, categorical_features: Iterable[Any] | None) -> tuple[Schema, Floats]:
    """Type and encode a training table."""
    names = source.names
    marked = positions_of(categorical_features, names)
    if not marked and source.is_numeric:
        return Schema(tuple([Column(name, Kind.NUMBER) for name in names]), source.is_named), source.numbers()
    columns, matrix = [], np.empty((source.n_rows, source.n_columns), order="F")
    for i, name in enumerate(names):
        parsed = parse(source.column(i), name, may_mix=i in marked)
        parsed = as_category(parsed) if i in marked else with_dates(parsed)
        n_values = int(np.count_nonzero(~np.isnan(parsed.values))) if parsed.is_text else 0
        if i not in marked and parsed.is_text and is_identifier(len(parsed.levels), n_values):
            parsed = Parsed(Kind.IDENTIFIER, np.zeros(source.n_rows))
        columns.append(column_of(name, parsed.kind, parsed.levels, parsed.unit))
        matrix[:, i] = parsed.values
    return Schema(tuple(columns), source.is_named), matrix


def column_of(name: str, kind: Kind, levels: Sequence[Level], unit: str) -> Column:
    if len(levels) > MAX_LEVELS:
        raise ValueError(f"Column {name!r} has {len(levels):,} categories; the limit is {MAX_LEVELS:,}.")
    return Column(name, kind, tuple(levels), unit, _truth_spellings(levels))


def _truth_spellings(levels: Sequence[Level]) -> tuple[tuple[str, int], ...]:
    """One library reads TRUE and FALSE as text and the next as booleans, so each must find the other."""
    words = [str(level).lower() for level in levels[:3]]
    if not set(words) <= {"true", "false"} or len(set(words)) < len(words):
        return ()
    forms = [(word, word.upper(), word.title(), str(int(word == "true"))) for word in words]
    return tuple((form, code) for code, each in enumerate(forms) for form in each if form != levels[code])


def positions_of(features: Iterable[Any] | None, names: list[str]) -> set[int]:
    if features is None:
        return set()
    features = [features] if isinstance(features, str | int) else list(features)
    if len(features) == len(names) and all(isinstance(feature, bool | np.bool_) for feature in features):
        return set(np.flatnonzero(features).tolist())
    positions = set()
    for feature in features:
        if isinstance(feature, str) and feature in names:
            positions.add(names.index(feature))
        elif isinstance(feature, int | np.integer) and -len(names) <= feature < len(names):
            positions.add(int(feature) % len(names))
        else:
            raise ValueError(f"categorical_features has {feature!r}, which is not the name or position of a column.")
    return positions


def is_identifier(n_levels: int, n_values: int) -> bool:
    """Whether a column of text names its rows."""
    return n_values >= _IDENTIFIER_MIN_VALUES and n_levels >= _IDENTIFIER_MIN_DISTINCT * n_values


def recode(parsed: Parsed, column: Column) -> Floats:
    if column.kind in (Kind.CATEGORY, Kind.ORDERED):
        unseen = UNSEEN if column.kind is Kind.CATEGORY else np.nan  # a new level has no place in an order
        return match_levels(as_category(parsed), column.levels, unseen, column.spellings)
    typed = with_dates(parsed._replace(is_text=True)) if column.kind is Kind.DATE else parsed
    if typed.kind is column.kind or np.isnan(typed.values).all():
        return typed.values
    if column.kind is Kind.NUMBER and parsed.levels:
        with suppress(ValueError):  # unless they are numbers that were typed as text
            return translate(parsed.values, np.array(parsed.levels, np.float64))
    odd = next((level for level in parsed.levels if not _looks_like(level, column.kind)), None)
    held = f"{parsed.kind}s" if odd is None else f"the text {odd!r}"
    raise ValueError(f"Column {column.name!r} held {column.kind}s in training, but here it holds {held}.")


def _looks_like(level: Level, kind: Kind) -> bool:
    return with_dates(parse(np.array([str(level)]), "")).kind is kind


def match_levels(
    parsed: Parsed, levels: Iterable[Level], unseen: float, spellings: Iterable[tuple[str, int]] = ()
) -> Floats:
    """A category's codes among other levels: by value, or else by spelling, so that "1" finds 1 and 1 finds "01"."""
    by_value: dict[Level, int] = {**dict(spellings), **{level: code for code, level in enumerate(levels)}}
    codes = [by_value.get(level, -1) for level in parsed.levels]
    if -1 in codes:
        by_text = {str(level): code for level, code in by_value.items()}
        by_number = _by_number(by_value) if any(type(level) in (int, float) for level in parsed.levels) else {}
        codes = [by_value.get(level, by_text.get(str(level), by_number.get(level, -1))) for level in parsed.levels]
    return translate(parsed.values, np.where(np.array(codes) < 0, unseen, codes))


def _by_number(codes: dict[Level, int]) -> dict[Level, int]:
    """The levels that a reader of CSV would have turned into numbers."""
    by_number: dict[Level, int] = {}
    for level, code in codes.items():
        if isinstance(level, str) and re.fullmatch(r"[-+]?\d+(\.\d*)?", level):
            if float(level) in by_number:
                raise ValueError(f"Codes such as {level!r} have been read as numbers, and can no longer be told apart.")
            by_number[float(level)] = code
    return by_number

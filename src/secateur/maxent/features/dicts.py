"""The features of a list of dicts: a number is itself, text is a category, and an absent key fires nothing."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from ...arrays import Floats, Indices
from ...data.parsing import Level, is_missing, plain
from ..design import Design, after_bias, as_cells
from .means import mean_of_known
from .rows import as_dicts, first_extreme, is_dicts, too_large
from .terms import BIAS, Term


class _Entries(NamedTuple):
    """What some dicts hold. Each entry's key is a position in `keys`."""

    n_rows: int
    rows: Indices
    codes: Indices
    values: Floats
    """NaN for a blank, and 1 for a level."""
    keys: list[str | tuple[str, Level]]
    """The name of a number, or a name and a level."""


def _read(dicts: Iterable[Mapping[Any, Any]], categorical: Container[str]) -> _Entries:
    seen: dict[Any, int] = {}
    codes, values, lengths = [], [], []
    for row in dicts:
        lengths.append(len(row))
        for key, value in row.items():
            key = str(key)
            if type(value) not in (int, float) or key in categorical:
                key, value = _entry(key, value, key in categorical)
            codes.append(seen.setdefault(key, len(seen)))
            values.append(value)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    entries = _Entries(len(lengths), rows, np.array(codes, np.intp), np.array(values, np.float64), list(seen))
    if (place := first_extreme(entries.values)) is not None:
        raise too_large(str(entries.keys[codes[place]]), entries.values[place])
    return entries


def _entry(key: str, value: Any, is_categorical: bool) -> tuple[str | tuple[str, Level], float]:
    if isinstance(value, str | bool | np.bool_):
        return (key, plain(value)), 1.0
    if is_missing(value):
        return key, np.nan
    if not isinstance(value, Real | Decimal):
        raise ValueError(
            f"{key!r} holds a {type(value).__name__}, but a dict's values must be numbers, text, booleans or None."
        )
    return ((key, plain(value)), 1.0) if is_categorical else (key, float(value))


@dataclass(frozen=True, eq=False)
class DictFeatures:
    """The columns are the bias, `numbers`, `with_holes` and `levels`."""

    numbers: tuple[str, ...]
    means: Floats
    """Each number's mean over the rows that gave it. None and NaN stand there."""
    n_centred: int
    """So many numbers, the first, were in every training row."""
    with_holes: tuple[str, ...]
    levels: tuple[tuple[str, Level], ...]

    @classmethod
    def learn(cls, X: Any, weights: Floats, categorical_features: Any, n_classes: int) -> tuple[Self, Design]:
        named = [categorical_features] if isinstance(categorical_features, str) else categorical_features
        categorical = set() if named is None else set(map(str, named))
        entries = _read(X, categorical)
        keys, known = entries.keys, ~np.isnan(entries.values)
        if unknown := categorical - {key if isinstance(key, str) else key[0] for key in keys}:
            raise ValueError(f"categorical_features has {min(unknown)!r}, which is not a key of any row.")
        given = weights[entries.rows] * known
        mass, counts = np.bincount(entries.codes, given, len(keys)), np.bincount(entries.codes, minlength=len(keys))
        totals = np.bincount(entries.codes, given * np.nan_to_num(entries.values), len(keys))
        numeric = [i for i, key in enumerate(keys) if isinstance(key, str) and mass[i]]
        numeric.sort(key=lambda i: (counts[i] < entries.n_rows, keys[i]))
        means, n_centred = totals[numeric] / mass[numeric], int((counts[numeric] == entries.n_rows).sum())
        everywhere = sparse.csc_array((entries.values, (entries.rows, entries.codes)), (entries.n_rows, len(keys)))
        means[:n_centred] = mean_of_known(everywhere[:, numeric[:n_centred]].toarray(), weights).values
        blank = set(entries.codes[~known].tolist())
        features = cls(
            tuple(str(keys[i]) for i in numeric),
            means,
            n_centred,
            tuple(str(keys[i]) for i in numeric if i in blank),
            tuple(sorted((key for key in keys if isinstance(key, tuple)), key=lambda key: (key[0], str(key[1])))),
        )
        return features, features._design(entries, n_classes)

    @property
    def centres(self) -> Floats:
        return self.means[: self.n_centred]

    @cached_property
    def terms(self) -> list[Term]:
        return [
            BIAS,
            *(Term(name, "number") for name in self.numbers),
            *(Term(name, "missing") for name in self.with_holes),
            *(Term(name, "level", level) for name, level in self.levels),
        ]

    @cached_property
    def _places(self) -> dict[Any, int]:
        keys = [*self.numbers, *((name, None) for name in self.with_holes), *self.levels]
        return {key: place for place, key in enumerate(keys)}

    @cached_property
    def _categorical(self) -> set[str]:
        return {name for name, _ in self.levels} - set(self.numbers)

    def design(self, X: Any, n_classes: int) -> Design:
        entries = _read(as_dicts(X), self._categorical)
        absent = set(self.numbers[: self.n_centred]) - {key if isinstance(key, str) else key[0] for key in entries.keys}
        if absent and entries.n_rows and not is_dicts(X):
            raise ValueError(
                f"The table lacks {min(absent)!r}, which the model was trained on. Add it, blank if unknown."
            )
        for key in entries.keys:
            if isinstance(key, tuple) and key[0] in self._places and key not in self._places:
                raise ValueError(f"{key[0]!r} held numbers in training, but here it holds {key[1]!r}.")
        return self._design(entries, n_classes)

    def _design(self, entries: _Entries, n_classes: int) -> Design:
        places = np.array([self._places.get(key, -1) for key in entries.keys], np.intp)[entries.codes]
        flags = np.array([self._places.get((key, None), -1) for key in entries.keys], np.intp)[entries.codes]
        values, blank = entries.values.copy(), np.isnan(entries.values) & (places >= 0)
        values[blank] = self.means[places[blank]]
        rows, places = np.append(entries.rows, entries.rows[blank]), np.append(places, flags[blank])
        values, fires = np.append(values, np.ones(blank.sum())), places >= 0
        shape = entries.n_rows, len(self._places)
        cells = as_cells(sparse.coo_array((values[fires], (rows[fires], places[fires])), shape))
        dense = after_bias(cells[:, : self.n_centred].toarray(), self.centres)
        return Design.paired(dense, cells[:, self.n_centred :], n_classes)

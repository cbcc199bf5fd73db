"""A table's features: the bias, each number, and then each column's levels or its "is missing"."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from ...arrays import Floats
from ...data.parsing import DAY, Kind
from ...data.schema import Column, Schema, learn_schema
from ...data.source import Source
from ..design import Design, after_bias
from .means import Means, mean_of_known
from .rows import first_extreme, is_dicts, too_large
from .terms import BIAS, Term


@dataclass(frozen=True, eq=False)
class TableFeatures:
    schema: Schema
    centres: Floats
    """The training mean of each number and date, at which a missing one stands. Dates count days from 1970."""
    with_holes: frozenset[int]
    """The columns of numbers and dates that had a missing value in training."""

    @classmethod
    def learn(cls, X: Any, weights: Floats, categorical_features: Any, n_classes: int) -> tuple[Self, Design]:
        schema, matrix = learn_schema(Source(X), categorical_features)
        blank = cls.uncentred(schema)
        numbers = blank.numbers(matrix)
        features = blank.centred(mean_of_known(numbers, weights))
        if features.numeric != blank.numeric:
            numbers = features.numbers(matrix)
        return features, features.design_of(matrix, numbers, n_classes, bool(features.with_holes))

    @classmethod
    def uncentred(cls, schema: Schema) -> Self:
        """Enough to pick out the `numbers`, whose means are yet to be found."""
        return cls(schema, np.empty(0), frozenset())

    def centred(self, means: Means) -> Self:
        """A column of blanks only seems to be numbers. As a category with no levels, it takes any value later."""
        has_values, columns = means.masses > 0, list(self.schema.columns)
        for i in np.compress(~has_values, self.numeric).tolist():
            columns[i] = Column(columns[i].name, Kind.CATEGORY)
        with_holes = frozenset(np.compress(means.has_holes & has_values, self.numeric).tolist())
        return type(self)(replace(self.schema, columns=tuple(columns)), means.values[has_values], with_holes)

    @cached_property
    def numeric(self) -> list[int]:
        return [i for i, column in enumerate(self.schema.columns) if column.kind in (Kind.NUMBER, Kind.DATE)]

    @cached_property
    def terms(self) -> list[Term]:
        columns = self.schema.columns
        terms = [
            BIAS,
            *(Term(columns[i].name, "date" if columns[i].kind is Kind.DATE else "number") for i in self.numeric),
        ]
        for i, column in enumerate(columns):
            terms += [Term(column.name, "missing")] * (i in self.with_holes)
            terms += [Term(column.name, "level", level) for level in column.levels]
        return terms

    @cached_property
    def _with_terms(self) -> set[int]:
        return {*self.numeric, *(i for i, column in enumerate(self.schema.columns) if column.levels)}

    def design(self, X: Any, n_classes: int) -> Design:
        matrix = self.schema.encode(Source(self.as_table(X)), self._with_terms)
        return self.design_of(matrix, self.numbers(matrix), n_classes, True)

    def as_table(self, X: Any) -> Any:
        if sparse.issparse(X):
            return X.toarray()
        if not is_dicts(X):
            return X
        table = np.empty((len(X), len(self.schema.columns)), object)
        for i, column in enumerate(self.schema.columns):
            if len(X) and column.kind is not Kind.IDENTIFIER and not any(column.name in row for row in X):
                raise ValueError(
                    f"No row has {column.name!r}, which the model was trained on. Add it, None if unknown."
                )
            table[:, i] = [row.get(column.name) for row in X]
        return table

    def numbers(self, matrix: Floats) -> Floats:
        """The numbers and dates of an encoded table."""
        numbers = matrix if len(self.numeric) == matrix.shape[1] else matrix[:, self.numeric]
        is_date = [self.schema.columns[i].kind is Kind.DATE for i in self.numeric]
        if (place := first_extreme(numbers)) is not None:
            raise too_large(self.schema.names[self.numeric[place % len(self.numeric)]], numbers.flat[place])
        return numbers / np.where(is_date, DAY, 1) if any(is_date) else numbers

    def design_of(self, matrix: Floats, numbers: Floats, n_classes: int, may_have_holes: bool) -> Design:
        dense = after_bias(numbers, self.centres)
        if may_have_holes:
            dense[np.isnan(dense)] = 0
        columns = [(i, len(c.levels)) for i, c in enumerate(self.schema.columns) if c.levels or i in self.with_holes]
        places, categories, n_cells = np.empty((len(matrix), len(columns)), np.int32), [], 0
        for slot, (i, n_levels) in enumerate(columns):
            codes = matrix[:, i]
            if n_levels:
                places[:, slot] = np.where(codes >= 0, codes + n_cells, -1)
            else:
                places[:, slot] = np.where(np.isnan(codes), n_cells, -1)
            categories.append(slice(dense.shape[1] + n_cells, dense.shape[1] + n_cells + (n_levels or 1)))
            n_cells += n_levels or 1
        fires = places >= 0
        starts = np.append(0, np.cumsum(fires.sum(axis=1))).astype(np.int32 if fires.size < 1 << 31 else np.int64)
        cells = sparse.csr_array((np.ones(starts[-1]), places[fires], starts), (len(matrix), n_cells))
        return Design.paired(dense, cells, n_classes, tuple(categories))

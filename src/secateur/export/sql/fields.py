"""A table's columns in SQL, and conditions on them."""

import math
import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ...arrays import UNSEEN
from ...data.parsing import Kind, Level
from ...data.schema import Column
from ...learning.model import TreeModel
from ...tree.conditions import Among, Condition
from .dialects import Dialect

_TYPED_TEXT = [r"[-+]?[0-9]+(\.[0-9]*)?", r"(?i)true|false", r"\d{4}-\d\d-\d\d([ T][\d:.]+)?"]
"""Categories that a database may well hold as numbers, booleans or dates."""


class Field:
    """A column that the tree tests."""

    def __init__(self, column: Column, dialect: Dialect) -> None:
        self.kind, self.dialect = column.kind, dialect
        name, is_date = dialect.identifier(column.name), column.kind is Kind.DATE
        spellings: list[list[Level]] = [[level] for level in column.levels]
        for text, code in column.spellings:
            spellings[code].append(text)
        every = [spelling for each in spellings for spelling in each]
        self.misfit = None
        if all(type(level) in (int, float) and float(level) == level for level in every):  # or it has no levels
            read = dialect.microseconds if is_date else dialect.seconds if column.unit == "s" else dialect.number
            self.sql = read(name)
            self.misfit = dialect.misfit(name, is_date)
            self._literals = [[dialect.double(float(level))] for level in column.levels]
            return
        # Left bare, a column makes the database read the literals in the column's own type.
        is_typed = any(all(isinstance(s, str) and re.fullmatch(form, s) for s in every) for form in _TYPED_TEXT)
        self.sql = name if is_typed else dialect.text(name)
        self._literals = [
            list({dialect.string(text): 0 for level in each for text in _texts(level)}) for each in spellings
        ]

    def meets(self, condition: Condition) -> str:
        """One branch's condition. It is NULL for a missing value."""
        if isinstance(condition, Among) or self.kind is Kind.ORDERED:
            return self._among(self._levels(condition), "=", "IN")
        cut = condition.upper or condition.lower
        assert cut
        value = cut.written
        below, above = ("<=", ">") if cut.is_closed else ("<", ">=")
        note = f" /* {np.datetime64(int(value), 'us').item()} */" if self.kind is Kind.DATE else ""
        return f"{self.sql} {below if condition.upper else above} {self.dialect.double(value)}{note}"

    def avoids(self, condition: Condition) -> str:
        """The opposite of `meets`, for a column of categories."""
        return self._among(self._levels(condition), "<>", "NOT IN")

    def encoded(self) -> str:
        """The cell as `Schema.encode` gives it: a number, or a category's code."""
        if not self._literals:
            return self.sql
        codes = " ".join(f"WHEN {text} THEN {code}" for code, each in enumerate(self._literals) for text in each)
        new = f" ELSE CASE WHEN {self.sql} IS NOT NULL THEN {UNSEEN:.0f} END" if self.kind is Kind.CATEGORY else ""
        return self.dialect.as_double(f"CASE {self.sql} {codes}{new} END")

    def _levels(self, condition: Condition) -> Iterable[int]:
        if isinstance(condition, Among):
            return condition.levels
        _, lower, upper = condition
        return range(math.ceil(lower.value) if lower else 0, math.ceil(upper.value) if upper else len(self._literals))

    def _among(self, levels: Iterable[int], one: str, many: str) -> str:
        literals = [literal for level in levels for literal in self._literals[level]]
        return f"{self.sql} {one} {literals[0]}" if len(literals) == 1 else f"{self.sql} {many} ({', '.join(literals)})"


def fields_of(model: TreeModel, dialect: Dialect) -> dict[int, Field]:
    """The columns that the tree tests, by position."""
    columns = {position: model.schema.columns[position] for position in sorted(model.tree.columns_used)}
    namesakes = Counter(name.encode(errors="replace").lower() for name in model.schema.names)  # only ASCII is folded
    for column in columns.values() if dialect.ignores_case_of_names else ():
        if namesakes[column.name.encode(errors="replace").lower()] > 1:
            raise ValueError(
                f"{dialect.title} cannot tell {column.name!r} from a column whose name differs only in case. "
                "Rename one, and fit again."
            )
    return {position: Field(column, dialect) for position, column in columns.items()}


def _texts(level: Level) -> list[str]:
    """A level as the databases turn it into text."""
    if isinstance(level, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", level):
        return [level, f"{level} 00:00:00"]
    return [str(level), str(level).lower(), str(int(level)), str(float(level))] if type(level) is bool else [str(level)]

"""The user's own features, f(x, y)."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse

from ...arrays import Floats
from ..design import LARGEST, Design, as_cells
from .rows import as_dicts
from .terms import Term


@dataclass(frozen=True, eq=False)
class FunctionFeatures:
    functions: tuple[Callable[[Any, Any], Any], ...]
    terms: list[Term]
    labels: list[Any]
    centres = np.empty(0)

    @classmethod
    def of(cls, given: Any, labels: list[Any]) -> Self:
        """From a list of functions, or a dict of them by name."""
        functions = tuple(
            given.values() if isinstance(given, Mapping) else given if isinstance(given, Iterable) else ()
        )
        if not functions or not all(map(callable, functions)):
            raise ValueError(
                "features must be a list of functions f(x, y), a dict of them by name, or a tree's rules()."
            )
        names = list(map(str, given)) if isinstance(given, Mapping) else [getattr(f, "__name__", "") for f in functions]
        uses = Counter(names)
        names = [name if uses[name] == 1 and name not in ("", "<lambda>") else f"f{i}" for i, name in enumerate(names)]
        return cls(functions, [Term(name, "function") for name in names], labels)

    def design(self, X: Any, n_classes: int) -> Design:
        starts, columns, values = [0], [], []
        for row, x in enumerate(as_dicts(X)):
            for y in self.labels:
                for column, function in enumerate(self.functions):
                    try:
                        value = function(x, y)
                    except Exception as error:
                        error.add_note(f"In the feature {self.terms[column].name}, on row {row}. A blank is None.")
                        raise
                    if value is not False and (value := self._checked(value, column, row)):
                        columns.append(column)
                        values.append(value)
                starts.append(len(values))
        shape = len(starts) - 1, len(self.functions)
        cells = sparse.csr_array((np.array(values), np.array(columns, np.intp), starts), shape)
        return Design(np.empty((shape[0], 0)), cells, n_classes, is_paired=False)

    def _checked(self, value: Any, column: int, row: int) -> float:
        if not isinstance(value, int | float | np.bool_ | Real | Decimal) or not abs(float(value)) <= LARGEST:
            raise ValueError(
                f"The feature {self.terms[column].name} gave {value!r} for row {row}. "
                "It must give a finite number or a boolean, also where a value is missing."
            )
        return float(value)


def from_zero(design: Design, row_shares: Floats) -> tuple[Design, Floats]:
    """Take from each function its least value over a row's classes, which changes no probability and no gap.

    Also gives how much that takes from each expectation.
    """
    n_classes = design.n_classes
    least = design.cells[::n_classes]
    for k in range(1, n_classes):
        least = least.minimum(design.cells[k::n_classes])
    cells = as_cells(design.cells - least[np.repeat(np.arange(least.shape[0]), n_classes)])
    return Design(design.dense, cells, n_classes, is_paired=False), (row_shares @ least)[:, None]

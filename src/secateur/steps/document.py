"""What a worked solution is made of. All of it is plain text, which each format escapes in its own way."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Self

from ..export.wording import number

Cell = str | int | float | None
"""A float is a score, which is rounded along with the rest of its column."""
Row = Mapping[str, Cell]

_DECIMALS, _MOST_DECIMALS = 3, 8
_LARGEST_DENOMINATOR = 1000


class Heading(NamedTuple):
    level: int
    text: str


class Listing(NamedTuple):
    """Lines whose layout matters."""

    lines: list[str]


class Count(str):
    """A number that is already spelled, and lines up as numbers do."""


class Fine(float):
    """A score in a column whose smallest values matter as much as its largest."""


class Grid(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    is_numeric: list[bool]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        """The rows have the same keys. A column with nothing in it is left out."""
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        columns = {name: cells for name, cells in columns.items() if any(cell not in (None, "") for cell in cells)}
        is_numeric = [any(isinstance(cell, int | float | Count) for cell in cells) for cells in columns.values()]
        return cls(list(columns), [list(row) for row in zip(*map(_spelled, columns.values()), strict=True)], is_numeric)


Block = Heading | str | Grid | Listing
"""A string is a paragraph."""


def _spelled(cells: list[Cell]) -> list[str]:
    sizes = [abs(cell) for cell in cells if isinstance(cell, float) and cell]
    scale = (min if isinstance(cells[0], Fine) else max)(sizes, default=0.0)
    return [
        figure(cell, scale) if isinstance(cell, float) else f"{cell:,}" if isinstance(cell, int) else str(cell or "")
        for cell in cells
    ]


def figure(value: float, scale: float | None = None) -> str:
    """To three decimals as in the books, or to as many as it takes to show three digits of `scale`."""
    scale = abs(value) if scale is None else scale
    decimals = max(_DECIMALS, 2 - math.floor(math.log10(scale))) if 0 < scale < math.inf else _DECIMALS
    if decimals > _MOST_DECIMALS or scale >= 1e12:
        return number(value, 4)
    return f"{round(float(value), decimals) + 0.0:.{decimals}f}"


def count(weight: float) -> Count:
    """A number of rows, or their weight."""
    if weight and abs(weight) < 0.1:
        return Count(number(weight, _DECIMALS))
    return Count(f"{round(float(weight), _DECIMALS) + 0.0:,}".removesuffix(".0"))


def fraction(weight: float) -> str:
    """A row's weight, as 7/15 if that is what it is."""
    simple = Fraction(weight).limit_denominator(_LARGEST_DENOMINATOR)
    return str(simple) if weight < 1 and math.isclose(simple, weight, rel_tol=1e-9) else count(weight)


def listed(texts: Iterable[str], total: int) -> str:
    """The texts, and how many of the total they leave out."""
    shown = list(texts)
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")

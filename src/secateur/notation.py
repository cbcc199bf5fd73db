"""How a training file wrote its values, which a model keeps so that later files are read alike."""

from typing import NamedTuple


class Notation(NamedTuple):
    na: tuple[str, ...] = ()
    date_format: str | None = None
    decimal: str | None = None
    """The decimal mark, unless the file never showed one."""
    signs: tuple[tuple[str, str], ...] = ()
    """The columns written with % or a currency, each with its sign."""
    fractions: tuple[str, ...] = ()
    """The columns of fractions from -1 to 1, which is how a workbook stores percentages."""

"""What a column of a design stands for, as data. `export/` spells it."""

from typing import Any, Literal, NamedTuple


class Term(NamedTuple):
    name: str
    kind: Literal["bias", "number", "date", "level", "missing", "rule", "function"]
    level: Any = None


BIAS = Term("(bias)", "bias")

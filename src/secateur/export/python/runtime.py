"""A decision tree, exported by secateur. It needs only Python's standard library.

Call `predict(row)`, `predict_proba(row)` or `apply(row)` with a dict from column name to value. None is missing.
"""

import datetime as dt
import re
from math import inf
from typing import Any

# BEGIN TABLES: an export has its own tree here
CLASSES: list[Any] = []
COLUMNS: dict[str, tuple[str, dict[Any, int]]] = {}
TESTS: dict[int, list[tuple[str, str, Any, Any]]] = {}
SHARES: dict[int, dict[int, float]] = {}
ENDS: dict[int, tuple[Any, dict[int, float]]] = {}
TIE = inf
# END TABLES

_NEW = -1
_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)


def predict(row: dict[str, Any]) -> Any:
    """The tree's answer."""
    ends = _ends(row)
    if len(ends) == 1:
        return ENDS[next(iter(ends))][0]
    return _first_largest(_blend(ends))


def predict_proba(row: dict[str, Any]) -> dict[Any, float]:
    """Each class's probability."""
    if not CLASSES:
        raise ValueError("A regression tree has no probabilities.")
    return _blend(_ends(row))


def apply(row: dict[str, Any]) -> Any:
    """The number of the leaf that the row reaches, or that its largest share does."""
    return _first_largest(_ends(row))


def _ends(row: dict[str, Any]) -> dict[int, float]:
    """The nodes where the row ends, from left to right, with the share of it that each gets."""
    values = {name: _encoded(row, name) for name in COLUMNS}
    ends, waiting = {}, [(0, 1.0)]
    while waiting:
        node, share = waiting.pop()
        children = _children(node, values)
        if not children:
            ends[node] = share
        waiting += [(child, share * part) for child, part in reversed(children.items())]
    return ends


def _children(node: int, values: dict[str, Any]) -> dict[int, float]:
    for name, kind, cut, children in TESTS.get(node, ()):
        value = values[name]
        if value is None:
            continue
        if kind in ("<", "<="):
            return {children[0 if (value < cut if kind == "<" else value <= cut) else 1]: 1.0}
        if value in children:
            return {children[value]: 1.0}
        if kind == "each":
            return {}
    return SHARES.get(node, {})


def _blend(ends: dict[int, float]) -> dict[Any, float]:
    totals = [0.0] * len(CLASSES)
    for node, share in ends.items():
        for position, probability in ENDS[node][1].items():
            totals[position] += share * probability
    return {label: totals[position] for position, label in enumerate(CLASSES)}


def _first_largest(amounts: dict[Any, float]) -> Any:
    largest = max(amounts.values())
    return next(key for key, amount in amounts.items() if amount >= largest - TIE)


def _encoded(row: dict[str, Any], name: str) -> float | None:
    """A number, a date as microseconds since 1970, a category's code, or None."""
    if name not in row:
        raise ValueError(f"The row lacks {name!r}, which the tree tests. Add it, as None if it is unknown.")
    cell, (kind, codes) = row[name], COLUMNS[name]
    if cell is None or type(cell).__name__ == "NAType" or cell != cell:
        return None
    if codes:
        code = _code(cell, codes)
        return None if code == _NEW and kind == "ordered" else code
    try:
        value = _microseconds(cell) if kind == "date" else _number(cell)
    except (TypeError, ValueError):
        raise ValueError(f"Column {name!r} held {kind}s in training, but here it holds {cell!r}.") from None
    return value if value == value else None


def _number(cell: Any) -> float:
    if isinstance(cell, dt.time):
        return 3600 * cell.hour + 60 * cell.minute + cell.second + cell.microsecond / 1e6
    return cell.total_seconds() if isinstance(cell, dt.timedelta) else float(cell)


def _microseconds(cell: Any) -> float:
    moment = dt.datetime.fromisoformat(str(cell))
    return float((moment.replace(tzinfo=moment.tzinfo or dt.UTC) - _EPOCH) // dt.timedelta(microseconds=1))


def _code(cell: Any, codes: dict[Any, int]) -> int:
    """By value, or else by spelling, so that "1" finds 1 and 1 finds "01"."""
    if cell in codes:
        return codes[cell]
    spellings = [str(cell)]
    if isinstance(cell, dt.date):
        moment = _EPOCH + dt.timedelta(microseconds=_microseconds(cell))
        spellings.append(re.sub(r"(T00:00:00\.000|:00\.000|\.000)?000$", "", f"{moment:%Y-%m-%dT%H:%M:%S.%f}"))
    elif not isinstance(cell, str) and str(cell) not in ("True", "False") and hasattr(cell, "__float__"):
        number = float(cell)
        alike = [text for text in map(str, codes) if re.fullmatch(r"[-+]?\d+(\.\d*)?", text) and float(text) == number]
        if len(alike) > 1:
            raise ValueError(f"Codes such as {alike[0]!r} have been read as numbers, and can no longer be told apart.")
        spellings += alike
    return next((code for text in spellings for level, code in codes.items() if str(level) == text), _NEW)

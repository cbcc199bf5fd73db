"""Numbers, names and conditions, spelled for people."""

import math
from decimal import ROUND_CEILING, Context
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.parsing import DAY, Kind
from ..data.schema import Column, Schema
from ..tree.conditions import Among, Condition, Interval, Threshold

ALGORITHM_NAMES = {"cart": "CART", "c45": "C4.5", "id3": "ID3"}


def number(value: float, digits: int = 6) -> str:
    """To so many significant digits, with an exponent only if it is very large or small."""
    rounded = float(f"{value:.{digits}g}") + 0.0
    return (
        np.format_float_positional(rounded, trim="-")
        if 1e-5 <= abs(rounded) < 1e17
        else repr(rounded).removesuffix(".0")
    )


def price(prices: Floats, row: int) -> str:
    """A row's cp or alpha, rounded up and to enough digits that pruning at the printed value gives that row."""
    exact, next_up = float(prices[row]), float(prices[row - 1]) if row else math.inf
    roundings = (Context(digits, ROUND_CEILING).create_decimal(f"{exact:.14e}") for digits in range(4, 16))
    return number(next((float(rounded) for rounded in roundings if rounded < next_up * (1 - 1e-9)), exact), 15)


def percent(share: float) -> str:
    """Never 0% or 100% unless it is so."""
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"


def amount(count: float) -> str:
    """A count, which can be a fraction."""
    return f"{round(float(count), 2):,}".removesuffix(".0") if count >= 0.005 or not count else number(count, 1)


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{amount(count)} {noun if amount(count) == '1' else plural or noun + 's'}"


def label(value: Any) -> str:
    """A user's name or category on one line, with nothing in it that a terminal would act on."""
    text = str(value)
    return text if text and text.isprintable() and text == text.strip() else repr(text)


def threshold(cut: Threshold, column: Column) -> str:
    """The shortest spelling that keeps every training row on its side."""
    if column.kind is Kind.DATE:
        whole_days = cut.low % DAY == cut.high % DAY == 0
        for unit, size in [("D", DAY)] * whole_days + [("s", 10**6), ("ms", 10**3), ("us", 1)]:
            if (count := -(-math.ceil(cut.value) // size)) * size <= cut.high:
                return str(np.datetime64(count, unit)).replace("T", " ")  # type: ignore[call-overload]
    value = cut.written
    low, high = (math.nextafter(end, -math.inf) if cut.is_closed else end for end in (cut.low, cut.high))
    spellings = (number(value, digits) for digits in range(6, 18))
    return next((text for text in spellings if low < float(text) <= high), repr(value))


def level_list(condition: Among, column: Column, max_levels: int | None) -> str:
    texts = [label(column.levels[level]) for level in condition.levels[:max_levels]]
    if len(condition.levels) == 1:
        return texts[0]
    listed = ", ".join(f'"{text}"' if "," in text else text for text in texts)
    n_hidden = len(condition.levels) - len(texts)
    return f"{listed} and {n_hidden:,} more" if n_hidden else listed


def bounds(condition: Interval, column: Column) -> list[tuple[str, str]]:
    """The sign and the value of each end that an interval has, the lower first: `(">=", "30")`."""
    found = []
    for cut, if_closed, if_open in (condition.lower, ">", ">="), (condition.upper, "<=", "<"):
        if cut and column.kind is Kind.ORDERED:
            found.append((if_closed, label(column.levels[math.ceil(cut.value) - 1])))
        elif cut:
            sign = if_closed if cut.is_closed and column.kind is Kind.NUMBER else if_open
            found.append((sign, f"{threshold(cut, column)} {column.unit}".rstrip()))
    return found


def phrase(condition: Condition, schema: Schema, max_levels: int | None = None) -> str:
    column = schema.columns[condition.column]
    name = label(column.name)
    if isinstance(condition, Among):
        levels = level_list(condition, column, max_levels)
        return f"{name} = {levels}" if len(condition.levels) == 1 else f"{name} in {{{levels}}}"
    ends, lower, upper = bounds(condition, column), condition.lower, condition.upper
    if not (lower and upper):
        return " ".join([name, *ends[0]])
    (over, low), (under, high) = ends
    if column.kind is Kind.ORDERED and math.ceil(upper.value) - math.ceil(lower.value) == 1:
        return f"{name} = {high}"
    return f"{low} {over.replace('>', '<')} {name} {under} {high}"

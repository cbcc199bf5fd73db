"""Numbers, names and conditions, spelled for people."""

import math
from decimal import ROUND_CEILING, Context
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.parsing import DAY, Kind
from ..data.schema import Column, Schema
from ..tree.conditions import Among, Condition, Threshold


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


def phrase(condition: Condition, schema: Schema, max_levels: int | None = None) -> str:
    column = schema.columns[condition.column]
    name = label(column.name)
    if isinstance(condition, Among):
        if len(condition.levels) == 1:
            return f"{name} = {label(column.levels[condition.levels[0]])}"
        texts = [label(column.levels[level]) for level in condition.levels[:max_levels]]
        listed = ", ".join(f'"{text}"' if "," in text else text for text in texts)
        n_hidden = len(condition.levels) - len(texts)
        return f"{name} in {{{listed}{f' and {n_hidden:,} more' if n_hidden else ''}}}"
    lower, upper = condition.lower, condition.upper
    if column.kind is Kind.ORDERED:
        low, high = (label(column.levels[math.ceil(cut.value) - 1]) if cut else "" for cut in (lower, upper))
        above, over, under = "<", ">", "<="
        if lower and upper and math.ceil(upper.value) - math.ceil(lower.value) == 1:
            return f"{name} = {high}"
    else:
        low, high = (f"{threshold(cut, column)} {column.unit}".rstrip() if cut else "" for cut in (lower, upper))
        is_closed = column.kind is Kind.NUMBER and any(cut and cut.is_closed for cut in (lower, upper))
        above, over, under = ("<", ">", "<=") if is_closed else ("<=", ">=", "<")
    if lower and upper:
        return f"{low} {above} {name} {under} {high}"
    return f"{name} {over} {low}" if lower else f"{name} {under} {high}"

"""Checks of parameters, each of which says what would have been right."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")


def check_number(name: str, value: Any, least: float, *, whole: bool = False, optional: bool = False) -> None:
    if optional and value is None:
        return
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not is_number or not least <= value < math.inf:
        raise ValueError(f"{name} must be a {'whole ' * whole}number of at least {least:g}, not {value!r}.")


def check_share(name: str, value: Any, limit: float, *, may_reach: bool = False) -> None:
    if not isinstance(value, Real) or not (0 < float(value) < limit or (may_reach and value == limit)):
        raise ValueError(f"{name} must be above 0 and {'at most' if may_reach else 'below'} {limit}, not {value!r}.")


def check_flag(name: str, value: Any) -> None:
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, not {value!r}.")


def check_class_weight(class_weight: Any) -> None:
    if isinstance(class_weight, Mapping):
        for label, weight in class_weight.items():
            check_number(f"The class_weight of {label!r}", weight, 0)
    elif class_weight is not None:
        check_choice("class_weight, if it is not a dict,", class_weight, ("balanced",))

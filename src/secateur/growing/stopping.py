"""Why a node stays a leaf."""

from ..arrays import Record
from ..jit import step
from ..tree.records import NO_GAIN, NOT_A_LEAF, PURE, TOO_DEEP, TOO_SMALL, UNDER_CP, UNDER_MIN_GAIN
from .rules import Limits


@step
def reason_to_stop(node: Record, size: float, depth: int, stake: float, limits: Limits, negligible: float) -> int:
    """Before the search."""
    if node["impurity"] <= 0 or node["risk"] < negligible:
        return PURE
    if depth >= limits.max_depth:
        return TOO_DEEP
    if size < limits.min_split:
        return TOO_SMALL
    return UNDER_CP if stake <= limits.min_risk else NOT_A_LEAF


@step
def reason_to_refuse(is_found: bool, gain: float, tolerance: float, mass: float, limits: Limits) -> int:
    """After it."""
    if not is_found:
        return NO_GAIN
    return UNDER_MIN_GAIN if gain + tolerance < limits.min_gain * mass else NOT_A_LEAF

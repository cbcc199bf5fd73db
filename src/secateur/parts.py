"""Rows that may be in one piece in memory, or in many on a cluster. Code that needs only sums of them serves both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol


def added(one: Any, other: Any) -> Any:
    """The sum of numbers or arrays, or of tuples of them."""
    return tuple(map(added, one, other, strict=True)) if isinstance(one, tuple) else one + other


class Parts[Part](Protocol):
    """`measure` may run in another process, so it must not change a part, nor hold on to much."""

    def total[Other](
        self, measure: Callable[[Part], Other], *, combine: Callable[[Other, Other], Other] = added
    ) -> Other: ...


@dataclass(frozen=True)
class Whole[Part]:
    part: Part

    def total[Other](
        self, measure: Callable[[Part], Other], *, combine: Callable[[Other, Other], Other] = added
    ) -> Other:
        return measure(self.part)

"""Rows that may be in one piece in memory, or in many on a cluster. Code that needs only sums of them serves both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

Part = TypeVar("Part", covariant=True)
Other = TypeVar("Other")


def added(one: Any, other: Any) -> Any:
    """The sum of numbers or arrays, or of tuples of them."""
    return tuple(map(added, one, other)) if isinstance(one, tuple) else one + other


class Parts(Protocol[Part]):
    """`measure` may run in another process, so it must not change a part, nor hold on to much."""

    def total(self, measure: Callable[[Part], Other], *, combine: Callable[[Other, Other], Other] = added) -> Other: ...


@dataclass(frozen=True)
class Whole(Generic[Part]):
    part: Part

    def total(self, measure: Callable[[Part], Other], *, combine: Callable[[Other, Other], Other] = added) -> Other:
        return measure(self.part)

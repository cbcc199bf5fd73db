"""Parts that lie on the workers."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any
from uuid import uuid4

from dask.delayed import Delayed, delayed
from distributed import Client, Future, get_client

from ..parts import added

_FAN_IN = 4
"""How many results are combined in one task, and so held at once."""


def current_client() -> Client:
    try:
        return get_client()
    except ValueError:
        raise ValueError(
            "To fit or score a Dask table, start a cluster first with `distributed.Client()`. If the table fits in "
            "memory, you can also pass `X.compute()`."
        ) from None


def _same[Other](value: Other) -> Other:
    return value


def _call[Other](function: Callable[..., Other], *parts: Any) -> Other:
    return function(*parts)


def sent(value: Any) -> Delayed:
    """A value that travels once to each worker that needs it, and that Dask does not look into.

    It is a task's result and not scattered data, so the scheduler can supply it again.
    """
    return delayed(partial(_same, value), name="send", pure=False)()  # type: ignore[no-any-return]


def started(tasks: Iterable[Delayed]) -> list[Future[Any]]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # a large tree; the advice does not apply
        return current_client().compute(list(tasks), optimize_graph=False)  # type: ignore[no-any-return]


def result_of(task: Delayed) -> Any:
    return started([task])[0].result()


@dataclass(frozen=True)
class Spread[Part]:
    """`Parts` on a cluster. A part is an array or a tuple, since Dask must know its size to spill it in time.

    Each method takes `others`, which have a further argument for each part: a spread, or a list from the client.
    """

    futures: list[Future[Any]]

    def map[Other](self, change: Callable[..., Other], *others: Spread[Any] | Sequence[Any]) -> Spread[Other]:
        return Spread(started(self.tasks(change, *others)))

    def each[Other](self, measure: Callable[..., Other], *others: Spread[Any] | Sequence[Any]) -> list[Other]:
        """Fetch a small result for each part."""
        return current_client().gather(self.map(measure, *others).futures)  # type: ignore[no-any-return]

    def total[Other](
        self,
        measure: Callable[..., Other],
        *others: Spread[Any] | Sequence[Any],
        combine: Callable[[Other, Other], Other] = added,
    ) -> Other:
        return result_of(combined(self.tasks(measure, *others), combine))  # type: ignore[no-any-return]

    def tasks(self, function: Callable[..., Any], *others: Spread[Any] | Sequence[Any]) -> list[Any]:
        """The calls, not yet started."""
        name = f"{getattr(function, 'func', function).__name__.strip('_')}-{uuid4().hex}"  # as the dashboard shows it
        call, shared = delayed(_call), sent(function)
        arguments = [other.futures if isinstance(other, Spread) else map(sent, other) for other in others]
        return [
            call(shared, *parts, dask_key_name=(name, i))
            for i, parts in enumerate(zip(self.futures, *arguments, strict=True))
        ]


def combined(tasks: list[Delayed], combine: Callable[[Any, Any], Any]) -> Delayed:
    """In a fixed order, so that the rounding does not depend on which worker was first."""
    join = delayed(partial(reduce, combine), name="combine", pure=False)
    while len(tasks) > 1:
        tasks = [join(tasks[first : first + _FAN_IN]) for first in range(0, len(tasks), _FAN_IN)]
    return tasks[0]

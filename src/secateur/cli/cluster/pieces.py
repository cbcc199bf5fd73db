"""A table of Parquet files, cut into pieces that the workers read for themselves."""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

import dask.dataframe as dd
import pandas as pd
import polars as pl
from distributed import get_worker

from ...distributed.spread import combined, current_client, sent, started
from ...reading import Folder
from ..description import Rows
from ..terminal import working

_CELLS_IN_A_PIECE = 8_000_000
"""64 MB as numbers."""


class Pieces:
    """Nothing is kept between passes: to read a piece again costs less than to spill it."""

    def __init__(self, folder: Folder) -> None:
        n_threads = sum(current_client().nthreads().values())
        n_pieces = math.ceil(folder.n_rows * len(folder.schema) / _CELLS_IN_A_PIECE)
        self._pieces = folder.split(max(n_pieces, n_threads))
        self._topic = f"secateur-{uuid4().hex}"

    def __len__(self) -> int:
        return len(self._pieces)

    @contextmanager
    def progress(self, description: str) -> Iterator[None]:
        """Show a bar for one pass. The workers report to it, so it also follows passes that others start."""
        client = current_client()
        with working(description) as advance:
            client.subscribe_topic(self._topic, lambda event: advance(1 / len(self)))
            yield
            client.unsubscribe_topic(self._topic)

    def total[Other](
        self, measure: Callable[[Folder], Other], combine: Callable[[Other, Other], Other] = operator.add
    ) -> Other:
        call = sent(partial(_reported, self._topic, measure))
        tasks = [call(sent(piece), pure=False) for piece in self._pieces]
        return started([combined(tasks, combine)])[0].result()  # type: ignore[no-any-return]

    def mapped(self, change: Callable[[Folder], Any], meta: Any) -> Any:
        """A lazy Dask collection with a partition for each piece."""
        read = partial(_reported, self._topic, change)
        return dd.from_map(read, self._pieces, meta=meta, label="read", enforce_metadata=False)

    def as_columns(self, read: Callable[[Folder], Rows], names: list[str], target: str) -> tuple[Any, Any, Any]:
        """X, y and the weights. X's partitions stay Polars, so each cell is typed just as it is in memory."""
        X, y = pd.DataFrame(columns=names), pd.Series(name=target)
        rows = self.mapped(read, X)
        return tuple(
            rows.map_partitions(partial(_field, field), meta=meta, enforce_metadata=False)
            for field, meta in zip(Rows._fields, (X, y, y), strict=True)
        )


def _field(name: str, rows: Rows) -> Any:
    part = getattr(rows, name)
    return part.to_pandas() if isinstance(part, pl.Series) else part


def _reported[Other](topic: str, function: Callable[[Folder], Other], piece: Folder) -> Other:
    result = function(piece)
    get_worker().log_event(topic, None)
    return result

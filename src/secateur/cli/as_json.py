"""What `--json` prints."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..data.schema import Schema
from ..learning.model import TreeModel
from .description import Description
from .overview import left_out
from .terminal import notice

if TYPE_CHECKING:
    from ..maxent.model import MaxEntModel


def print_json(result: dict[str, Any], notes: Iterable[str]) -> None:
    """The notes that a summary would hold go to standard error."""
    print(json.dumps(result, allow_nan=False))
    for note in notes:
        notice(note)


def data_keys(
    model: TreeModel | MaxEntModel, n_rows: int, schema: Schema | None, dataset: Description | None
) -> dict[str, Any]:
    """What the object of any model opens with."""
    return {
        "task": model.settings.task,
        "algorithm": model.settings.algorithm,
        "target": model.target_name,
        "classes": None if model.classes is None else model.classes.tolist(),
        "n_rows": n_rows,
        "columns": schema and {column.name: column.kind.value for column in schema.columns},
        "left_out": left_out(dataset, schema) if schema else {},
    }

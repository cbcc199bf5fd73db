"""What `--json` prints."""

import json
from collections.abc import Iterable
from typing import Any

from ..table import Table
from .terminal import notice


def print_json(result: dict[str, Any], notes: Iterable[str]) -> None:
    """The notes that a summary would hold go to standard error."""
    print(json.dumps(result, allow_nan=False))
    for note in notes:
        notice(note)


def records(table: Table) -> list[dict[str, Any]]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.to_dict().values(), strict=True)]

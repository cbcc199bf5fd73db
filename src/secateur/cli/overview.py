"""What was read and what was left out."""

from collections.abc import Iterator

from ..data.parsing import Kind
from ..data.schema import Schema
from ..export.wording import counted, label
from .description import Description
from .screen import some

WEIGHTS_NOTE = "A weight counts as that many rows, in the standard errors too."
_NAMES_SHOWN = 25
_ROWS_TO_SUSPECT = 5


def n_rows(dataset: Description) -> int:
    """A row of weight 0 is as good as absent."""
    return dataset.survey.n_rows - dataset.survey.n_weightless


def left_out(dataset: Description | None, schema: Schema) -> dict[str, str]:
    reason = "nearly every row has its own value, as an identifier does; name it in --features to use it"
    identifiers = {column.name: reason for column in schema.columns if column.kind is Kind.IDENTIFIER}
    return (dataset.left_out if dataset else {}) | identifiers


def left_out_lines(dataset: Description | None, schema: Schema, full: bool = False) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in left_out(dataset, schema).items():
        by_reason.setdefault(reason, []).append(name)
    for reason, names in by_reason.items():
        yield f"Left out {some(names, len(names), len(names) if full else _NAMES_SHOWN)}: {reason}."


def suspects(dataset: Description, schema: Schema) -> Iterator[str]:
    """In a table too short to be sure of an identifier, it is used, and ID3 then picks it."""
    for column in schema.columns:
        is_unique = column.kind is Kind.CATEGORY and len(column.levels) == n_rows(dataset) >= _ROWS_TO_SUSPECT
        if is_unique and column.name not in dataset.categorical:
            name = label(column.name)
            yield f"Every row has its own {name}. If that only names the rows, leave it out with --ignore."


def rows_read(dataset: Description) -> Iterator[str]:
    n_weightless = dataset.survey.n_weightless
    others = f", beside {n_weightless:,} of weight 0" if n_weightless else ""
    yield f"{counted(n_rows(dataset), 'row')} from {dataset.source}{others}."
    yield from dataset.notes


def overview(dataset: Description, schema: Schema) -> Iterator[str]:
    yield from rows_read(dataset)
    yield from left_out_lines(dataset, schema)

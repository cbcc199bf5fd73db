"""The part of a summary that describes the table, whatever the model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType

from ..data.parsing import Kind
from ..data.schema import Column
from ..export.wording import counted, label
from ..learning.model import TreeModel
from .description import Description
from .overview import WEIGHTS_NOTE, left_out_lines, rows_read, suspects
from .overview import n_rows as n_rows_of
from .screen import grid, some

if TYPE_CHECKING:
    from ..maxent.model import MaxEntModel

_COLUMNS_SHOWN = 25


def _type_of(column: Column) -> str:
    return f"{column.kind}: {some(column.levels, len(column.levels), 4)}" if column.levels else column.kind


def data_section(
    model: TreeModel | MaxEntModel, n_rows: int, is_weighted: bool, dataset: Description | None, full: bool
) -> Iterator[RenderableType]:
    schema = model.schema
    if dataset:
        yield from rows_read(dataset)
        if n_held_out := n_rows_of(dataset) - n_rows:
            why = "are held out as validation rows" if getattr(model.settings, "needs_validation_rows", False) else ""
            yield f"{n_held_out:,} of them {why or 'have a class weight of 0'}, which leaves {n_rows:,} to learn from."
    else:
        yield f"Trained on {counted(n_rows, 'row')}."
    if model.classes is None:
        task = "regression, as it is a quantity" + " (--task classification overrules this)" * bool(dataset)
    else:
        task = f"classification into {some(model.classes, len(model.classes), 6)}"
    yield f"Predicting {label(model.target_name)}: {task}."
    if is_weighted:
        yield WEIGHTS_NOTE
    used = [column for column in schema.columns if column.kind is not Kind.IDENTIFIER]
    shown = grid("column", "missing" if dataset else "", "type", left=(0, 2))
    for column in used if full else used[:_COLUMNS_SHOWN]:
        n_missing = dataset.survey.missing[column.name] if dataset else 0
        shown.add_row(label(column.name), f"{n_missing:,}" if n_missing else "", _type_of(column))
    yield shown
    if not full and len(used) > _COLUMNS_SHOWN:
        yield f"... and {counted(len(used) - _COLUMNS_SHOWN, 'more column')}."
    yield from left_out_lines(dataset, schema, full)
    if dataset:
        yield from suspects(dataset, schema)

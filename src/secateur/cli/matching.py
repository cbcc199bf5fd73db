"""Reads a later file as a model's training file was read, with the model's types and spellings."""

from dataclasses import replace

import polars as pl

from ..data.parsing import Kind
from ..data.schema import Column, Schema
from ..export.wording import counted
from ..reading import Kind as FileKind
from ..reading import Purpose, Reading, ReadOptions, match_spellings, read


def read_as_trained(
    path: str, options: ReadOptions, schema: Schema, target: str | None = None
) -> tuple[Reading, pl.DataFrame]:
    """The file, and its table in the model's spellings. `target` names the column of classes, if `schema` has it."""
    columns = [column for column in schema.columns if column.kind is not Kind.IDENTIFIER]
    result = read(path, options, Purpose({column.name: _file_kind(column) for column in columns}, schema.notation))
    table, notes = result.table.to_dict(), list(result.notes)
    for column in columns:
        if not column.levels or column.name not in table:
            continue
        cells = table[column.name]
        if _file_kind(column) == "category":
            levels = list(map(str, column.levels))
            merged = {text: levels[code] for text, code in column.spellings}
            cells = table[column.name] = match_spellings(cells.replace(merged), levels)
            new = cells.filter(~cells.is_in(levels))
        else:
            new = cells.filter(~cells.cast(pl.Float64).is_in(list(map(float, column.levels))))
        if len(new):
            n_cells, noun = counted(len(new), "cell"), "class" if column.name == target else "category"
            notes.append(f"{column.name!r} has {n_cells} with a {noun} that training never saw, such as {new[0]!r}.")
    return replace(result, notes=notes), pl.DataFrame(table)


def _file_kind(column: Column) -> FileKind:
    if column.kind is Kind.DATE:
        return "date"
    holds_numbers = all(type(level) in (int, float) for level in column.levels)
    return "number" if column.kind is Kind.NUMBER or (column.levels and holds_numbers) else "category"

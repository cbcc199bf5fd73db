"""Reads a later file as a model's training file was read, with the model's types and spellings."""

from dataclasses import dataclass

import polars as pl

from ..data.parsing import Kind
from ..data.schema import Column, Schema
from ..export.wording import counted
from ..reading import Folder, Purpose, Reading, ReadOptions, match_spellings, one_column_advice, read
from ..reading import Kind as FileKind


@dataclass(frozen=True)
class Findings:
    """What to tell of some rows. Those of a table's pieces add up to those of the whole."""

    n_rows: int
    notes: list[str]
    unseen: dict[str, tuple[int, object]]
    """For each column of categories, how many cells hold one that training never saw, and the first such."""

    def __add__(self, other: Findings) -> Findings:
        unseen = {
            name: (n + other.unseen[name][0], first if n else other.unseen[name][1])
            for name, (n, first) in self.unseen.items()
        }
        return Findings(self.n_rows + other.n_rows, list(dict.fromkeys(self.notes + other.notes)), unseen)

    def sentences(self, target: str | None = None) -> list[str]:
        """`target` names the column of classes."""
        return self.notes + [
            f"{name!r} has {counted(n, 'cell')} with a {'class' if name == target else 'category'} that training "
            f"never saw, such as {first!r}."
            for name, (n, first) in self.unseen.items()
            if n
        ]


def read_as_trained(path: str | Folder, options: ReadOptions, schema: Schema) -> tuple[Reading, pl.DataFrame, Findings]:
    """The file, and its table in the model's spellings."""
    columns = [column for column in schema.columns if column.kind is not Kind.IDENTIFIER]
    kinds = {column.name: _file_kind(column) for column in columns}
    result = read(path, options, Purpose(kinds, schema.notation, levels={c.name: c.levels for c in columns}))
    table, unseen = result.table.to_dict(), dict[str, tuple[int, object]]()
    if columns and len(table) == 1 and not table.keys() & {column.name for column in columns}:
        raise ValueError(f"The table has none of the model's columns. {one_column_advice(*table)}")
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
        unseen[column.name] = len(new), new.first()
    return result, pl.DataFrame(table), Findings(len(result.table), result.notes, unseen)


def _file_kind(column: Column) -> FileKind:
    if column.kind is Kind.DATE:
        return "date"
    holds_numbers = all(type(level) in (int, float) for level in column.levels)
    return "number" if column.kind is Kind.NUMBER or (column.levels and holds_numbers) else "category"

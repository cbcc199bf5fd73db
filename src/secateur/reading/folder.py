"""Parquet files that are one table, or some of its rows."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import polars as pl

from .limits import check_shape
from .listing import PathLike, list_files
from .notes import Notes, quote
from .parquet import ROW_LABELS, ROW_LABELS_NOTE, reporting_damage

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")


class _Span(NamedTuple):
    """Some rows of a file."""

    file: Path
    keys: dict[str, str | None]
    start: int
    n_rows: int


@dataclass(frozen=True)
class Folder:
    """It holds no rows, so it is cheap to send to the process that is to read them."""

    spans: list[_Span]
    schema: dict[str, pl.DataType]
    notes: list[str]
    first_row: int = 0

    @classmethod
    def open(cls, path: PathLike) -> Self:
        """Read the footers of a file, or of those in a folder or a glob, and check that they agree."""
        notes = Notes()
        files = list_files(path, notes)
        with ThreadPoolExecutor() as pool:
            schemas, lengths = zip(*pool.map(_footer, files), strict=True)
        spans = [_Span(file, keys, 0, n) for (file, keys), n in zip(files.items(), lengths, strict=True) if n]
        if not spans:
            raise ValueError(f"{path} has no data rows.")
        if any(name in schema for schema in schemas for name in ROW_LABELS):
            notes.repair(ROW_LABELS_NOTE)
        key_types, saved = _key_types(spans), dict(zip(files, schemas, strict=True))
        columns = {
            span.file: {name: dtype for name, dtype in saved[span.file].items() if name not in ROW_LABELS}
            | {name: key_types[name] for name in span.keys if name not in saved[span.file]}
            for span in spans
        }
        return cls(spans, _common_schema(columns), notes.sentences)

    @property
    def n_rows(self) -> int:
        return sum(span.n_rows for span in self.spans)

    def only(self, names: Iterable[str]) -> Self:
        return replace(self, schema={name: self.schema[name] for name in names})

    def head(self) -> Self:
        """The first row."""
        return replace(self, spans=[self.spans[0]._replace(n_rows=1)])

    def split(self, n_pieces: int) -> list[Self]:
        """Runs of rows of about one length, however large or small the files are. None is empty."""
        n_rows, left, pieces = self.n_rows, self.spans[::-1], []
        for start, stop in pairwise(sorted({n_rows * i // n_pieces for i in range(n_pieces + 1)})):
            spans, wanted = [], stop - start
            while wanted:
                span = left.pop()
                if span.n_rows > wanted:
                    left.append(span._replace(start=span.start + wanted, n_rows=span.n_rows - wanted))
                spans.append(span._replace(n_rows=min(span.n_rows, wanted)))
                wanted -= spans[-1].n_rows
            pieces.append(replace(self, spans=spans, first_row=self.first_row + start))
        return pieces

    def load(self) -> pl.DataFrame:
        check_shape(self.n_rows, len(self.schema), "Fit or predict with --workers, which reads a piece at a time.")
        return pl.concat(map(self._load, self.spans))

    def _load(self, span: _Span) -> pl.DataFrame:
        with reporting_damage(str(span.file)):
            scan = _scan(span.file)
            places = [place for place, name in enumerate(scan.collect_schema()) if name in self.schema]
            table = scan.select(pl.nth(places or [0])).slice(span.start, span.n_rows).collect()
        keys = {name: pl.repeat(value, span.n_rows, dtype=pl.String, eager=True) for name, value in span.keys.items()}
        columns = keys | table.to_dict()
        return pl.DataFrame({name: columns[name].cast(dtype) for name, dtype in self.schema.items()})


def _scan(file: Path) -> pl.LazyFrame:
    return pl.scan_parquet(file, glob=False, hive_partitioning=False)


def _footer(file: Path) -> tuple[dict[str, pl.DataType], int]:
    with reporting_damage(str(file)):
        scan = _scan(file)
        return dict(scan.collect_schema()), scan.select(pl.len()).collect().item()


def _key_types(spans: list[_Span]) -> dict[str, pl.DataType]:
    """As in a text file, a code such as 01 stays text."""
    types: dict[str, pl.DataType] = {}
    for name in {name for span in spans for name in span.keys}:
        values = [value for span in spans if (value := span.keys.get(name))]
        number = pl.Float64() if any("." in value for value in values) else pl.Int64()
        types[name] = number if all(map(_PLAIN_NUMBER.fullmatch, values)) else pl.String()
    return types


def _common_schema(files: dict[Path, dict[str, pl.DataType]]) -> dict[str, pl.DataType]:
    first = next(iter(files))
    common = dict(files[first])
    for file, schema in files.items():
        if odd := [name for name in common | schema if (name in common) != (name in schema)]:
            has, lacks = (first, file) if odd[0] in common else (file, first)
            raise ValueError(f"The files' columns differ: {has} has {quote(odd[0])}, and {lacks} does not.")
        for name, dtype in schema.items():
            if (both := _common_type(common[name], dtype)) is None:
                raise ValueError(
                    f"The files' columns differ: {quote(name)} is {dtype} in {file}, but {common[name]} before it."
                )
            common[name] = both
    return common


def _common_type(one: pl.DataType, other: pl.DataType) -> pl.DataType | None:
    """pandas chooses a type for each file: one blank makes floats of whole numbers, and all blanks make no type."""
    types = one, other
    if one == other or pl.Null in types:
        return other if one == pl.Null else one
    if all(each in (pl.String, pl.Categorical) for each in types):
        return pl.String()
    are_times = isinstance(one, pl.Datetime) and isinstance(other, pl.Datetime) and one.time_zone == other.time_zone
    if are_times or all(each.is_numeric() for each in types):
        return pl.concat([pl.DataFrame(schema={"": each}) for each in types], how="vertical_relaxed").dtypes[0]
    return None

"""From Parquet files and the column options to what a fit on the cluster takes."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, Self

import pandas as pd

from ...data.target import check_weights
from ...reading import Folder, Purpose, ReadOptions, read
from ..description import Description, Rows, describe
from ..options import Columns, Reading
from ..roles import Roles
from ..survey import Survey, row_numbers
from .pieces import Pieces


class Plan(NamedTuple):
    """How each piece is read."""

    roles: Roles
    options: ReadOptions

    @classmethod
    def of(cls, folder: Folder, columns: Columns, reading: Reading) -> tuple[Self, Folder]:
        """Also gives the folder without the columns of no use. It needs no cluster, so a wrong name is found early."""
        names = read(folder.head(), purpose=Purpose(choose=lambda _: [])).table.columns
        roles = Roles.of(columns, reading, names)
        options = replace(ReadOptions(**asdict(reading)), categorical=[n for n in roles.categorical if n in roles.used])
        used = [saved for saved, name in zip(folder.schema, names, strict=True) if name in roles.used]
        return cls(roles, options), folder.only(used)

    def survey(self, piece: Folder) -> Survey:
        return Survey.of(read(piece, self.options), self.roles)

    def rows(self, description: Description, piece: Folder) -> Rows:
        return description.rows(read(piece, self.options).table)

    def row_numbers(self, name: str, piece: Folder) -> Any:
        return row_numbers(self.roles.with_target(read(piece, self.options).table)[name]).alias("number").to_pandas()


@dataclass(frozen=True)
class ClusterTable:
    description: Description
    plan: Plan
    pieces: Pieces

    @classmethod
    def read(cls, source: str, folder: Folder, plan: Plan) -> Self:
        pieces = Pieces(folder)
        with pieces.progress("Reading"):
            survey = pieces.total(plan.survey)
        numbering = {name: ends for name, ends in survey.numbering.items() if _all_differ(name, ends, plan, pieces)}
        description = describe(source, plan.roles, replace(survey, numbering=numbering))
        check_weights(survey.n_rows - survey.n_weightless)
        return cls(description, plan, pieces)

    def columns(self) -> tuple[Any, Any, Any]:
        """X, y and the weights, if there are any, as Dask collections."""
        description = self.description
        rows = partial(self.plan.rows, description)
        X, y, weights = self.pieces.as_columns(rows, description.features, description.roles.target)
        return X, y, weights if description.is_weighted else None


def _all_differ(name: str, ends: list[tuple[Any, Any]], plan: Plan, pieces: Pieces) -> bool:
    """Whether a column whose numbers differ within each piece has none that two pieces share."""
    if all(high < low for (_, high), (low, _) in pairwise(sorted(ends))):
        return True
    with pieces.progress("Looking for identifiers"):
        numbers = pieces.mapped(partial(plan.row_numbers, name), pd.Series(name="number", dtype=int))
        distinct = numbers.drop_duplicates(split_out=len(pieces), shuffle_method="tasks")
        return bool((distinct.size == numbers.size).compute())

"""The ways of a row that ID3 or C4.5 shares among branches, as a recursive query over the tree's own rows.

As arithmetic it would nest once for each level of the tree, and be repeated for each class.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...arrays import TIE, UNSEEN
from ...learning.model import TreeModel
from ...tree.conditions import Among, condition_into
from ...tree.records import EACH_LEVEL
from ...tree.tree import Tree
from .dialects import Dialect, Row
from .fields import Field

# A branch takes the cells above `low` and up to `high`, and its `part` of a row whose cell is NULL.
_BRANCH = {"parent": int, "child": int, "low": float, "high": float, "part": float, "next_column": int}
_VOTE = {"end": int, "rank": int, "choice": int, "vote": float}
_WALK = """\
(
WITH RECURSIVE {tables}{_}walk({_}node, {_}share, {_}cell) AS (
  SELECT 0, {one}, {first_cell}
  UNION ALL
  SELECT {_}child, CASE WHEN {_}cell IS NULL THEN {_}share * {_}part ELSE {_}share END, CASE {_}next_column
{cells}
  END
  FROM {_}walk {branches}
  WHERE ({_}cell <= {_}low OR {_}cell > {_}high) IS NOT {true} AND ({_}cell IS NOT NULL OR {_}part > 0))
{result}
)"""
_TOTAL = "SELECT COALESCE(SUM({_}share * {_}vote), {zero}) FROM {_}walk {votes}"
_WINNER = """\
SELECT {answer} FROM (
  SELECT {_}rank, {_}choice, MAX(SUM({_}share * {_}vote)) OVER () - SUM({_}share * {_}vote) AS {_}behind
  FROM {_}walk {votes}
  GROUP BY {_}rank, {_}choice) AS {_}totals
WHERE {_}behind <= {tie} ORDER BY {_}rank LIMIT 1"""


class Vote(NamedTuple):
    """What a whole row that ends at a node adds to a choice. Of choices that tie, the lowest rank wins."""

    node: int
    rank: int
    choice: int
    weight: float


class Ballot(NamedTuple):
    votes: Iterable[Vote]
    elects: bool
    """The answer is the choice with most votes, and not the sum of the votes."""
    labels: Sequence[str] = ()
    """Each choice in SQL, unless its number is the answer."""


def walk(model: TreeModel, fields: Mapping[int, Field], dialect: Dialect, ballot: Ballot) -> str:
    """A subquery that answers for any row."""
    tree, prefix = model.tree, "_"
    while any(name.startswith(prefix) for name in model.schema.names):  # or our names would hide the user's
        prefix += "_"

    def lookup(name: str, types: Mapping[str, type], rows: Iterable[Row]) -> tuple[str, str]:
        return dialect.lookup(prefix + name, {prefix + key: types[key] for key in types}, rows, f"{prefix}node")

    branch_table, branches = lookup("branches", _BRANCH, _branches(tree))
    vote_table, votes = lookup("votes", _VOTE, _at_ends(tree, ballot.votes))
    labels = " ".join(f"WHEN {choice} THEN {label}" for choice, label in enumerate(ballot.labels))
    answer = f"CASE {prefix}choice {labels} END" if labels else f"{prefix}choice"
    result = _WINNER if ballot.elects else _TOTAL
    return _WALK.format(
        _=prefix,
        tables=branch_table + vote_table,
        one=dialect.as_double("1"),
        first_cell=fields[int(tree.tested_columns[0])].encoded(),
        cells="\n".join(f"    WHEN {position} THEN {field.encoded()}" for position, field in fields.items()),
        branches=branches,
        true=dialect.true,
        result=result.format(_=prefix, votes=votes, answer=answer, tie=TIE, zero=dialect.double(0.0)),
    )


def _branches(tree: Tree) -> Iterator[Row]:
    for node in range(len(tree.nodes)):
        for child in tree.children(node):
            test = condition_into(tree, child)
            if isinstance(test, Among):
                bounds: Row = test.levels[0] - 1, test.levels[0]
            else:
                bounds = tuple(cut.written if cut else None for cut in (test.lower, test.upper))
            yield node, child, *bounds, float(tree.nodes["share"][child]), int(tree.tested_columns[child])
        if _has_each_level(tree, node):
            yield node, _stop(node), None, int(UNSEEN), 0, -1


def _at_ends(tree: Tree, votes: Iterable[Vote]) -> Iterator[Row]:
    for vote in votes:
        if tree.is_leaf[vote.node]:
            yield vote
        elif _has_each_level(tree, vote.node):
            yield vote._replace(node=_stop(vote.node))


def _stop(node: int) -> int:
    """A leaf of our own, for the new categories that end at an inner node."""
    return -1 - node


def _has_each_level(tree: Tree, node: int) -> bool:
    return EACH_LEVEL in tree.splits_of(node)["kind"]

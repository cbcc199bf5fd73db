"""The ways of a row that ID3 or C4.5 shares among branches, as a recursive query over the tree's own rows.

As arithmetic it would nest once for each level of the tree, and be repeated for each class.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ...arrays import TIE, UNSEEN
from ...learning.model import TreeModel
from ...tree.conditions import Among, condition_into
from ...tree.records import EACH_LEVEL
from ...tree.tree import Tree
from .dialects import Dialect
from .fields import Field

# A branch takes the cells above `low` and up to `high`, and its `part` of a row whose cell is NULL.
_WALK = """\
(
WITH RECURSIVE
{_}branches({_}parent, {_}child, {_}low, {_}high, {_}part, {_}next_column) AS (VALUES
{branches}),
{_}votes({_}end, {_}rank, {_}answer, {_}vote) AS (VALUES
{votes}),
{_}walk({_}node, {_}share, {_}cell) AS (
  SELECT 0, {one}, {first_cell}
  UNION ALL
  SELECT {_}child, CASE WHEN {_}cell IS NULL THEN {_}share * {_}part ELSE {_}share END, CASE {_}next_column
{cells}
  END
  FROM {_}walk JOIN {_}branches ON {_}parent = {_}node
  WHERE ({_}cell <= {_}low OR {_}cell > {_}high) IS NOT {true} AND ({_}cell IS NOT NULL OR {_}part > 0))
{result}
)"""
_TOTAL = "SELECT COALESCE(SUM({_}share * {_}vote), {zero}) FROM {_}walk JOIN {_}votes ON {_}end = {_}node"
_WINNER = """\
SELECT {_}answer FROM (
  SELECT {_}rank, {_}answer, MAX(SUM({_}share * {_}vote)) OVER () - SUM({_}share * {_}vote) AS {_}behind
  FROM {_}walk JOIN {_}votes ON {_}end = {_}node GROUP BY {_}rank, {_}answer) AS {_}totals
WHERE {_}behind <= {tie} ORDER BY {_}rank LIMIT 1"""


class Vote(NamedTuple):
    """What a whole row that ends at a node adds to an answer. Of answers that tie, the lowest rank wins."""

    node: int
    rank: int
    answer: str
    weight: float


def walk(model: TreeModel, fields: Mapping[int, Field], dialect: Dialect, votes: Iterable[Vote], elect: bool) -> str:
    """A subquery for the answer with most votes or, unless `elect`, for the sum of the votes."""
    tree, prefix = model.tree, "_"
    while any(name.startswith(prefix) for name in model.schema.names):  # or our names would hide the user's
        prefix += "_"
    ends = (
        (node if tree.is_leaf[node] else _stop(node), rank, answer, dialect.double(weight))
        for node, rank, answer, weight in votes
        if tree.is_leaf[node] or _has_each_level(tree, node)
    )
    return _WALK.format(
        _=prefix,
        branches=_values(_branches(tree, dialect)),
        votes=_values(ends),
        true=dialect.true,
        one=dialect.as_double("1"),
        first_cell=fields[_column(tree, 0)].encoded(),
        cells="\n".join(f"    WHEN {position} THEN {field.encoded()}" for position, field in fields.items()),
        result=(_WINNER if elect else _TOTAL).format(_=prefix, tie=TIE, zero=dialect.double(0.0)),
    )


def _branches(tree: Tree, dialect: Dialect) -> Iterator[tuple[object, ...]]:
    for node in range(len(tree.nodes)):
        for child in tree.children(node):
            test = condition_into(tree, child)
            if isinstance(test, Among):
                low, high = str(test.levels[0] - 1), str(test.levels[0])
            else:
                low, high = (
                    dialect.double(math.nextafter(cut.value, -math.inf)) if cut else "NULL"
                    for cut in (test.lower, test.upper)
                )
            share = dialect.double(float(tree.nodes["share"][child]))
            yield node, child, low, high, share, -1 if tree.is_leaf[child] else _column(tree, child)
        if not tree.is_leaf[node] and _has_each_level(tree, node):
            yield node, _stop(node), "NULL", int(UNSEEN), 0, -1


def _stop(node: int) -> int:
    """A leaf of our own, for the new categories that end at an inner node."""
    return -1 - node


def _column(tree: Tree, node: int) -> int:
    return int(tree.splits_of(node)["column"][0])


def _has_each_level(tree: Tree, node: int) -> bool:
    return bool(tree.splits_of(node)["kind"][0] == EACH_LEVEL)


def _values(rows: Iterable[tuple[object, ...]]) -> str:
    return ",\n".join(f"  ({', '.join(map(str, row))})" for row in rows)

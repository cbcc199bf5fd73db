"""A tree as a Python module: `runtime.py`, with the tree in its tables.

Nested `if`s would fail at Python's 100 levels of indentation, and could not share a row among branches.
"""

from importlib.resources import files
from typing import Any

import numpy as np

from ...arrays import TIE, Record
from ...data.schema import Column
from ...learning.model import TreeModel
from ...tree.conditions import Among, condition
from ...tree.records import EACH_LEVEL

_TABLES = """\
CLASSES = {classes!r}

# Each column that the tree tests: its kind, and the code of each category.
COLUMNS = {columns}

# Each node's test, then its surrogates. The first that can place a row does.
#   (column, "<" or "<=", threshold, (child if so, child if not)); a date is in microseconds since 1970
#   (column, "among" or "each", None, {{code: child}}); a category that "each" lacks ends at that node
TESTS = {tests}

# Where a row goes that no test can place: {{child: share}}.
SHARES = {shares}

# Where a row can end: (answer, {{position in CLASSES: probability}}).
ENDS = {ends}

# Probabilities or shares that differ by less than this are equal, and the first wins.
TIE = {tie!r}
"""


def to_python(model: TreeModel) -> str:
    tree, classes = model.tree, [] if model.classes is None else model.classes.tolist()
    inner, used = np.flatnonzero(~tree.is_leaf).tolist(), [model.schema.columns[i] for i in sorted(tree.columns_used)]
    shares = tree.nodes["share"].tolist()
    tests = {node: [_test(model, node, split) for split in tree.splits_of(node)] for node in inner}
    ends = [node for node in range(len(tree.nodes)) if node not in tests or tests[node][0][1] == "each"]
    tables = _TABLES.format(
        classes=classes,
        columns=_table({column.name: (column.kind.value, _codes(column)) for column in used}),
        tests=_table(tests),
        shares=_table(
            {node: {child: shares[child] for child in tree.children(node) if shares[child]} for node in inner}
        ),
        ends=_table({node: _end(model, node, classes) for node in ends}),
        tie=TIE,
    )
    head, rest = files(__name__).joinpath("runtime.py").read_text(encoding="utf-8").split("# BEGIN TABLES")
    return head + tables + rest.split("# END TABLES\n")[1]


def _table(entries: dict[Any, Any]) -> str:
    """`repr` keeps users' text as text and floats exact. It writes infinity as `inf`, which the runtime imports."""
    return "".join(["{\n", *(f"    {key!r}: {value!r},\n" for key, value in entries.items()), "}"])


def _codes(column: Column) -> dict[Any, int]:
    return dict(column.spellings) | {level: code for code, level in enumerate(column.levels)}


def _test(model: TreeModel, node: int, split: Record) -> tuple[str, str, Any, Any]:
    name, children = model.schema.names[split["column"]], model.tree.children(node)
    routes: dict[int, int] = {}
    for branch, child in enumerate(children):
        asked = condition(model.tree, split, branch)
        if isinstance(asked, Among):
            routes |= dict.fromkeys(asked.levels, child)
        elif cut := asked.upper:
            sign, value = "<=" if cut.is_closed else "<", cut.written
            return name, sign, value, (child, children[1 - branch])
    return name, "each" if split["kind"] == EACH_LEVEL else "among", None, routes


def _end(model: TreeModel, node: int, classes: list[Any]) -> tuple[Any, dict[int, float]]:
    answer = model.tree.answers[node].item()
    if not classes:
        return answer, {}
    return classes[answer], {k: p for k, p in enumerate(model.tree.estimates[node].tolist()) if p}

"""The summary that `fit`, `show` and `prune` print."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from ..export.text import heaviest_nodes, lines, to_text
from ..export.wording import counted, label, percent, price
from ..learning.model import TreeModel
from .as_json import data_keys, print_json
from .data_display import data_section
from .description import Description
from .evaluation import Score
from .screen import Screen, grid
from .terminal import notice
from .verdict import accuracy, validated_score, why_only_the_root

_TABLE_ROWS_SHOWN, _TREE_LINES_SHOWN, _LEVELS_SHOWN, _IMPORTANT_SHOWN = 16, 45, 8, 10


def present(
    model: TreeModel,
    dataset: Description | None = None,
    measured: Score | None = None,
    *,
    as_json: bool,
    full: bool,
    saved_to: Path | None = None,
) -> None:
    if as_json:
        print_json(_as_json(model, dataset, measured), dataset.notes if dataset else ())
    else:
        screen = Screen()
        n_rows = int(model.tree.nodes["n_rows"][0])
        screen.section("Data", data_section(model, n_rows, model.has_row_weights, dataset, full))
        if full or (model.row is not None and (model.settings.algorithm == "cart" or model.settings.pruner)):
            screen.section("Tree sizes (the cp table)", _cp_table(model, full))
        _tree(screen, model, full)
        screen.section("How well it predicts", accuracy(model, measured))
        if model.tree.n_leaves > 1:
            screen.section("Important columns", _importances(model, full, screen.plain("█")))
    if saved_to:
        notice(f"Saved the model to {saved_to}.")


def _as_json(model: TreeModel, dataset: Description | None, measured: Score | None) -> dict[str, Any]:
    score = measured or validated_score(model)
    return {
        **data_keys(model, int(model.tree.nodes["n_rows"][0]), model.schema, dataset),
        "n_leaves": model.tree.n_leaves,
        "depth": int(model.tree.depths[-1]),
        "risk": model.sequence.risk,
        "validation": score and score._asdict(),
        "importances": dict(zip(model.schema.names, model.importances.tolist(), strict=True)),
        "cp_table": model.sequence.table.to_dicts(),
        "tree": to_text(model),
    }


def _tree(screen: Screen, model: TreeModel, full: bool) -> None:
    tree = model.tree
    screen.console.print(f"Tree ({counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depths[-1]})", style="bold")
    expanded = ~tree.is_leaf if full else heaviest_nodes(tree, _TREE_LINES_SHOWN)
    shown = lines(model, expanded, None if full else _LEVELS_SHOWN)
    for line in shown if full else islice(shown, _TREE_LINES_SHOWN + 1):
        screen.node(line)
    if not full and len(tree.nodes) > _TREE_LINES_SHOWN:
        screen.console.print("  Only the largest branches are shown. --full prints them all.")
    if model.is_reweighted:
        screen.indented("Counts and shares are the table's own. Answers and probabilities go by the reweighted shares.")
    if tree.n_leaves == 1:
        screen.indented(f"The tree has no split. {why_only_the_root(model)}")
    screen.console.print()


def _marks(model: TreeModel) -> dict[int, list[str]]:
    marks: dict[int, list[str]] = {}
    if "xerror" in model.sequence.table:
        marks.setdefault(model.sequence.selected_row("min"), []).append("minimum")
        marks.setdefault(model.sequence.selected_row("1se"), []).append("1 SE")
    if model.row is not None:
        marks.setdefault(model.row, []).append("this tree")
    return marks


def _cp_table(model: TreeModel, full: bool) -> Iterator[RenderableType]:
    table, marks = model.sequence.table, _marks(model)
    rows: Iterable[int] = range(len(table))
    if not full and len(table) > _TABLE_ROWS_SHOWN:
        rows = sorted(
            {0, *marks, *(np.geomspace(1, len(table), _TABLE_ROWS_SHOWN - 4).round().astype(int) - 1).tolist()}
        )
    errors = [name for name in ("rel_error", "xerror", "xstd") if name in table]
    shown = grid("cp", "splits", "leaves", *errors, "", left=(3 + len(errors),))
    for row in rows:
        sizes = (f"{table[name][row]:,}" for name in ("n_splits", "n_leaves"))
        cells = price(table["cp"], row), *sizes, *(f"{table[name][row]:.4f}" for name in errors)
        shown.add_row(*cells, ", ".join(marks.get(row, [])), style="bold" if row in marks else None)
    yield shown
    if shown.row_count < len(table):
        yield f"{shown.row_count} of {len(table):,} rows are shown. --full prints them all."
    key = "Errors are relative to no split at all: rel_error on the training rows"
    yield key + (", xerror ± xstd on rows that the tree had not seen." if "xerror" in table else ".")
    if "xerror" in table:
        yield "1 SE is the smallest tree within one standard error of the minimum; --select 1se chooses it."


def _importances(model: TreeModel, full: bool, block: str) -> Iterator[RenderableType]:
    shares = model.importances
    ranked = [column for column in np.argsort(-shares, kind="stable") if shares[column] > 0]
    shown = grid("", "", "", left=(0, 2))
    for column in ranked if full else ranked[:_IMPORTANT_SHOWN]:
        bar = block * round(30 * shares[column] / shares.max())
        shown.add_row(label(model.schema.names[column]), percent(shares[column]), Text(bar, "green"))
    yield shown
    if (model.tree.nodes["n_splits"] > 1).any():
        yield "A column also earns credit where it could stand in for the one that the tree tests."

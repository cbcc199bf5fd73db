"""A tree's report."""

import shlex
from dataclasses import replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ...data.source import Source, is_frame
from ...data.target import parse_weights
from ...export.text import heaviest_nodes
from ...export.wording import ALGORITHM_NAMES, counted, label, price
from ...files import FilePath, replacing
from ...learning.job import Job
from ...learning.model import TreeModel
from ...tree.records import PRUNED
from ..captions import Names, quantity, renamed, shortened
from ..certainty import certainty_note
from ..choices import chosen_rows, error_name, ranked_columns, validation_name
from ..colours import Palette
from .columns import FEWEST_ROWS, Origin, table_read
from .details import node_details
from .held_out import as_given, results
from .nodes import colours_of, node_fields, range_of
from .page import filled
from .refitting import cross_validate, training_job

_MOST_BYTES, _MOST_NODES, _FEWEST_NODES = 4_900_000, 14_000, 100
_COLUMNS_SUMMARISED, _IMPORTANCES_SHOWN = 10, 20


def write_report(
    model: TreeModel,
    path: FilePath,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    X_val: Any = None,
    y_val: Any = None,
    origin: Origin | None = None,
    names: Names = None,
) -> None:
    """Write the page. The table, its weights and any validation rows are those that the model was fitted on."""
    shown, origin = renamed(model, names), origin or Origin()
    matrix = model.schema.encode(Source(X))
    if not len(matrix):
        raise ValueError("The report needs the rows that the tree was fitted on, and this table has none.")
    if model.schema.is_named and is_frame(X) and set(model.schema.names) <= set((frame := nw.from_native(X)).columns):
        X = frame[:, model.schema.names].to_native()  # other columns, or another order, would make another fit
    weights = parse_weights(sample_weight, len(matrix))
    if model.has_row_weights and sample_weight is None and len(matrix) == model.tree.nodes["n_rows"][0]:
        raise ValueError("This tree was fitted with sample_weight, so its report needs the same weights.")
    with replacing(path) as file:  # first, so that a bad path is found before the work
        job = training_job(model, X, y, weights, X_val, y_val)
        scored = cross_validate(model, X, y, weights, X_val, y_val) if job else as_given(model.predict(X), weights)
        context = {
            "held_out": scored and results(scored, y, weights, model.classes, shown.classes),
            "table": table_read(shown.schema, matrix, weights, origin),
            **_overview(shown),
        }
        most_nodes = _MOST_NODES
        while True:
            data = _script_data(shown, job, origin, most_nodes)
            page = filled("tree.html", data=data, **context)
            if len(page) <= _MOST_BYTES or most_nodes <= _FEWEST_NODES:
                break
            largest = max(len(tree["parent"]) for tree in data["trees"])
            most_nodes = int(min(most_nodes, largest) * 0.9 * _MOST_BYTES / len(page))
        file.write(page)


def _overview(model: TreeModel) -> dict[str, Any]:
    tree, pruner, shares, ranked = model.tree, model.settings.pruner, model.importances, ranked_columns(model)
    return {
        "target": label(model.target_name),
        "kind": f"{ALGORITHM_NAMES[model.settings.algorithm]} {model.settings.task} tree",
        "pruning": f"{pruner.name} pruning" if pruner else "no pruning",
        "n_rows": int(tree.nodes["n_rows"][0]),
        "n_leaves": tree.n_leaves,
        "depth": int(tree.depths[-1]),
        "importances": [(label(model.schema.names[i]), shares[i]) for i in ranked[:_IMPORTANCES_SHOWN]],
        "n_important": len(ranked),
        "has_surrogates": bool((tree.nodes["n_splits"] > 1).any()),
        "notes": certainty_note(model),
        "error_name": error_name(model),
        "validation_name": validation_name(model) if chosen_rows(model) else "",
        "class_names": None if model.classes is None else Palette.of(model).names,
    }


def _script_data(model: TreeModel, job: Job | None, origin: Origin, most_nodes: int) -> dict[str, Any]:
    """The largest tree of the sequence that fits on the page; and the model's own, if that is not within it."""
    sequence, own_row = model.sequence, model.row
    last = int(np.count_nonzero(sequence.table["n_leaves"] + sequence.table["n_splits"] <= most_nodes)) - 1
    largest, kept = sequence.grown.cut(sequence.first_rows <= last, PRUNED)
    own_row = own_row if own_row is not None and own_row <= last else None
    trees = [(largest, sequence.first_rows[kept])]
    limits = []
    if last < len(sequence.table) - 1:
        limits.append(
            f"To keep the page small, the slider stops at {counted(largest.n_leaves, 'leaf', 'leaves')}. "
            f"The sequence goes on to {sequence.table['n_leaves'][-1]:,}."
        )
    if own_row is None:
        own, _ = model.tree.cut(heaviest_nodes(model.tree, most_nodes), PRUNED)
        trees.append((own, own.is_leaf.astype(np.intp)))
        if own.n_leaves < model.tree.n_leaves:
            limits.append(f"The fitted tree is shown cut back to its {own.n_leaves:,} largest branches.")
    columns = list(dict.fromkeys([*ranked_columns(model), *np.flatnonzero(model.schema.is_used).tolist()]))
    columns, means, described = columns[:_COLUMNS_SUMMARISED], range_of(model), []
    for tree, first_rows in trees:
        is_in_model = np.append(True, first_rows[tree.parents[1:]] <= (own_row or 0))
        each = replace(model, tree=tree)
        details = node_details(each, job, columns, is_in_model) if job else {}
        described.append(node_fields(each, means, is_in_model) | {"firstRow": first_rows.tolist(), "details": details})
    used = {*columns, *(column for tree, _ in trees for column in tree.columns_used)}
    return {
        "target": label(model.target_name),
        "columns": {i: shortened(label(model.schema.names[i]), 120) for i in used},
        "summarised": columns,
        "fewestRows": FEWEST_ROWS,
        "hasRows": job is not None,
        "scores": ["gain", "gain ratio"] if model.settings.algorithm == "c45" else ["gain"],
        "colours": colours_of(model),
        "means": [quantity(model, end) for end in means] if model.classes is None else None,
        "trees": described,
        "rows": _rows(model, last),
        "fittedRow": own_row,
        "fittedLeaves": model.tree.n_leaves,
        "choices": {name: row for name, row in chosen_rows(model).items() if row <= last},
        "modelPath": shlex.quote(origin.model_path),
        "limits": limits,
    }


def _rows(model: TreeModel, last: int) -> list[dict[str, Any]]:
    table = model.sequence.table
    errors = [name for name in ("rel_error", "xerror", "xstd") if name in table]
    return [
        {"leaves": int(table["n_leaves"][row]), **{name: price(table[name], row) for name in ("alpha", "cp")}}
        | {name: round(float(table[name][row]), 4) for name in errors}
        for row in range(last + 1)
    ]

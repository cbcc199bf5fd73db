"""A tree as the page's script takes it: a list for each field, with an item a node."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...arrays import Flags
from ...export.text import answer, size, summary
from ...export.wording import percent, phrase
from ...learning.model import TreeModel
from ...tree.conditions import condition, condition_into, paths
from ..captions import branch_text, short_answer, shortened
from ..certainty import certainty
from ..colours import Palette, shades

_LEVELS_ON_A_BRANCH, _LEVELS_IN_A_RULE, _LONGEST_TEXT = 4, 12, 300
_N_SHADES = 9
_FEWEST_TO_ANSWER = 5


def colours_of(model: TreeModel) -> list[str]:
    return shades(np.linspace(0, 1, _N_SHADES)) if model.classes is None else Palette.of(model).colours


def range_of(model: TreeModel) -> tuple[float, float]:
    """The means that the lightest and darkest shades stand for."""
    means = model.tree.answers
    return float(means.min()), float(means.max())


def node_fields(model: TreeModel, means: tuple[float, float], is_in_model: Flags) -> dict[str, list[Any]]:
    tree, schema, nodes = model.tree, model.schema, range(len(model.tree.nodes))
    branches, merged = [""] * len(nodes), [""] * len(nodes)
    for node, conditions in paths(tree):
        if node:
            test = condition_into(tree, node)
            own = next(each for each in conditions if each.column == test.column)
            branches[node] = shortened(branch_text(test, schema, _LEVELS_ON_A_BRANCH), _LONGEST_TEXT)
            merged[node] = shortened(phrase(own, schema, _LEVELS_IN_A_RULE), _LONGEST_TEXT)
    if model.classes is None:
        places = (tree.answers - means[0]) / (means[1] - means[0] or 1)
        colours, bars, weights = np.round(places.clip(0, 1) * (_N_SHADES - 1)).astype(int), [], tree.nodes["weight"]
    else:
        palette, weights = Palette.of(model), model.class_counts.sum(axis=1)
        colours = palette.of_class[tree.answers]
        bars = [
            np.ceil(100 * palette.totals(row) / (row.sum() or 1)).astype(int).tolist() for row in model.class_counts
        ]
    fields: dict[str, list[Any]] = {
        "parent": tree.parents.tolist(),
        "column": tree.tested_columns.tolist(),
        "branch": branches,
        "merged": merged,
        "share": [percent(share) if share else "" for share in tree.nodes["share"].tolist()],
        "weight": [float(f"{weight:.5g}") for weight in weights.tolist()],
        "colour": colours.tolist(),
        "bar": bars,
        "answer": [answer(model, node) for node in nodes],
        "shortAnswer": [short_answer(model, node) for node in nodes] if model.classes is None else [],
        "size": [size(model, node) for node in nodes],
        "summary": [summary(model, node) for node in nodes],
        "certainty": [certainty(model, node) for node in nodes],
        "surrogates": [list(_surrogates(model, node)) for node in nodes],
    }
    for node in np.flatnonzero(~is_in_model & (tree.nodes["n_rows"] < _FEWEST_TO_ANSWER) & (weights > 0)).tolist():
        _withhold(fields, node)
    return fields


def _withhold(fields: dict[str, list[Any]], node: int) -> None:
    """A tiny node that pruning removed would give away what its rows hold. It is drawn in its parent's colour."""
    hidden = {"answer": "withheld", "shortAnswer": "withheld", "certainty": "", "summary": fields["size"][node]}
    hidden |= {name: fields[name][fields["parent"][node]] for name in ("colour", "bar") if fields[name]}
    for name, value in hidden.items():
        if fields[name]:
            fields[name][node] = value


def _surrogates(model: TreeModel, node: int) -> Iterator[tuple[str, str]]:
    for split in model.tree.splits_of(node)[1:]:
        text = phrase(condition(model.tree, split, 0), model.schema, _LEVELS_ON_A_BRANCH)
        yield shortened(text, _LONGEST_TEXT), percent(float(split["agreement"]))

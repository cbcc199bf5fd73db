"""A tree as a table, one row a node."""

import numpy as np
from numpy.typing import ArrayLike

from ..learning.model import TreeModel
from ..table import Table
from ..tree.conditions import conditions_into
from .wording import percent, phrase


def node_table(model: TreeModel) -> Table:
    tree, nodes = model.tree, model.tree.nodes
    tests, surrogates = [""], [""]
    for node in range(1, len(nodes)):
        test, *stand_ins = (phrase(condition, model.schema) for condition in conditions_into(tree, node))
        agreements = tree.splits_of(tree.parents[node])["agreement"][1:]
        tests.append(test)
        surrogates.append("; ".join(f"{text} ({percent(a)})" for text, a in zip(stand_ins, agreements, strict=True)))
    columns: dict[str, ArrayLike] = {
        "node": np.arange(len(nodes)),
        "parent": tree.parents.copy(),
        "depth": tree.depths.copy(),
        "is_leaf": tree.is_leaf.copy(),
        "test": np.array(tests, object),
        "n_rows": nodes["n_rows"].copy(),
        "weight": nodes["weight"].copy(),
        "answer": tree.answers.copy() if model.classes is None else model.classes[tree.answers],
    }
    if model.classes is not None:
        columns |= {f"p({label})": tree.estimates[:, k].copy() for k, label in enumerate(model.classes)}
    columns |= {"risk": nodes["risk"].copy(), "gain": nodes["gain"].copy(), "surrogates": np.array(surrogates, object)}
    return Table(columns)

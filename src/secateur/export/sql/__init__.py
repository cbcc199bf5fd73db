"""A tree as one SQL expression. SQLGlot quotes names and text; `dialects` has what it leaves to us."""

from typing import Any

import numpy as np

from ...checks import check_choice
from ...data.parsing import plain
from ...learning.model import TreeModel
from ...tree.conditions import paths
from .cases import cases
from .dialects import DIALECTS, Dialect
from .fields import fields_of
from .walk import Ballot, Vote, walk


def to_sql(model: TreeModel, dialect: str, output: str = "prediction", of_class: Any = None) -> str:
    check_choice("dialect", dialect, DIALECTS)
    check_choice("output", output, ("prediction", "probability", "leaf"))
    if of_class is not None and output != "probability":
        raise ValueError("A class can be named only when the SQL is to give a probability.")
    tree, spelling = model.tree, DIALECTS[dialect]
    fields = fields_of(model, spelling)
    refusals = [field.misfit for field in fields.values() if field.misfit]
    answers, ballot = _answers(model, spelling, output, of_class)
    if tree.is_multiway and not tree.is_leaf[0]:
        # Most rows are whole, and the CASE is much the quicker way for them.
        shared = walk(model, fields, spelling, ballot)
        sql = f"COALESCE({cases(tree, fields, spelling, answers)}, {shared})"
        if refusals:
            sql = "\n".join(["CASE", *(f"  WHEN {refusal} THEN NULL" for refusal in refusals), f"ELSE {sql} END"])
    else:
        sql = cases(tree, fields, spelling, answers, refusals)
    is_number = output == "probability" or (output == "prediction" and model.classes is None)
    return spelling.advice(tree.n_leaves) + (spelling.as_double(sql) if is_number else sql)


def class_position(model: TreeModel, of_class: Any) -> int:
    """Whose probability is wanted: a class by value or by spelling. Of two, it is the second unless one is named."""
    if model.classes is None:
        raise ValueError("A regression tree has no probabilities: it answers with a number.")
    classes = model.classes.tolist()
    if of_class is None and len(classes) <= 2:
        return len(classes) - 1
    for candidates in classes, list(map(str, classes)):
        if of_class in candidates:
            return int(candidates.index(of_class))
    listed = ", ".join(map(repr, classes[:10])) + ", ..." * (len(classes) > 10)
    given = "" if of_class is None else f", not {of_class!r}"
    raise ValueError(f"Say whose probability to give, with of_class or --of-class: one of {listed}{given}.")


def _answers(model: TreeModel, dialect: Dialect, output: str, of_class: Any) -> tuple[list[str], Ballot]:
    """Each node's answer for a whole row, and the votes that decide for a shared one."""
    tree = model.tree
    if output == "leaf":
        votes = (Vote(node, rank, node, 1.0) for rank, (node, _) in enumerate(paths(tree)))
        return list(map(str, range(len(tree.nodes)))), Ballot(votes, elects=True)
    if output == "probability" or model.classes is None:
        values = tree.estimates[:, class_position(model, of_class) if output == "probability" else 0].tolist()
        votes = (Vote(node, 0, 0, value) for node, value in enumerate(values))
        return list(map(dialect.double, values)), Ballot(votes, elects=False)
    classes = [plain(label) for label in model.classes.tolist()]
    if len(set(map(type, classes))) > 1:  # an expression has one type
        classes = list(map(str, classes))
    labels = list(map(dialect.value, classes))
    votes = (Vote(node, k, k, float(tree.estimates[node, k])) for node, k in np.argwhere(tree.estimates).tolist())
    return [labels[k] for k in tree.answers], Ballot(votes, elects=True, labels=labels)

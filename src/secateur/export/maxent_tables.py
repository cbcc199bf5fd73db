"""What a maximum-entropy model has learnt, as tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..maxent.features.functions import FunctionFeatures
from ..maxent.features.terms import Term
from ..maxent.model import MaxEntModel, log_softmax
from ..table import Table
from .wording import label

HISTORY = ("log_likelihood", "objective", "gap")


def term_name(term: Term) -> str:
    if term.kind == "level":
        return f"{label(term.name)} = {label(term.level)}"
    return label(term.name) + {"missing": " is missing", "date": " (days since 1970)"}.get(term.kind, "")


def _names(model: MaxEntModel, terms: NDArray[Any]) -> NDArray[Any]:
    distinct, places = np.unique(terms, return_inverse=True)
    return np.array([term_name(model.features.terms[term]) for term in distinct], object)[places]


def constraint_table(model: MaxEntModel) -> Table:
    n_terms, width = model.empirical.shape
    names: dict[str, Any] = {"feature": _names(model, np.arange(n_terms)).repeat(width)}
    if not isinstance(model.features, FunctionFeatures):
        names["class"] = np.tile(model.classes, n_terms)
    numbers = {"empirical": model.empirical, "model": model.expected, "weight": model.weights}
    return Table(names | {name: values.ravel() for name, values in numbers.items()})


def history_table(model: MaxEntModel) -> Table:
    columns = dict(zip(HISTORY, model.history.T, strict=True))
    return Table({"iteration": np.arange(len(model.history)), **columns})


def strongest_features(model: MaxEntModel, most: int | None = None) -> Table:
    """A row a term, by how far one standard deviation of it moves the log-odds of the class that it favours most."""
    weights, first = model.centred_weights, int(not isinstance(model.features, FunctionFeatures))
    reach = np.ptp(weights, axis=1) if first else np.abs(weights[:, 0])
    strengths = reach * model.spreads
    terms = first + np.argsort(-strengths[first:], kind="stable")[:most]
    terms = terms[strengths[terms] > 0]
    columns: dict[str, Any] = {"feature": _names(model, terms)}
    if first:
        columns["favours"] = model.classes[weights[terms].argmax(axis=1)]
        columns["over"] = model.classes[weights[terms].argmin(axis=1)]
    return Table(columns | {"log_odds": (reach if first else weights[:, 0])[terms], "strength": strengths[terms]})


def explanation(model: MaxEntModel, X: Any) -> Table:
    """A line for each row and feature, with what it adds to the log-odds of the row's answer over the runner-up."""
    design, weights, n_classes = model.design(X), model.centred_weights, len(model.classes)
    logs = log_softmax(design.scores(weights))
    ranked = np.argsort(-np.exp(logs), axis=1, kind="stable")
    answers, rivals = ranked[:, 0], ranked[:, min(1, n_classes - 1)]
    matrix = design.matrix()
    if not design.is_paired:
        firsts = np.arange(len(answers)) * n_classes
        matrix = matrix[firsts + answers] - matrix[firsts + rivals]
    cells = matrix.tocoo()
    rows, terms, values = cells.row.astype(np.intp), cells.col, cells.data
    pulls = weights[terms, answers[rows]] - weights[terms, rivals[rows]] if design.is_paired else weights[terms, 0]
    centres = np.zeros(len(weights))
    centres[1 : 1 + len(model.features.centres)] = model.features.centres
    sizes = np.abs(values * pulls)
    totals = np.bincount(rows, sizes, len(answers))[rows]
    columns = {
        "row": rows,
        "answer": model.classes[answers[rows]],
        "probability": np.exp(logs[rows, answers[rows]]),
        "over": model.classes[rivals[rows]],
        "feature": _names(model, terms),
        "value": values + centres[terms],
        "log_odds": values * pulls,
        "share": values * pulls / np.where(totals > 0, totals, 1),
    }
    order = np.lexsort((-sizes, rows))
    return Table({name: column[order] for name, column in columns.items()})

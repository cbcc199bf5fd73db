"""How a model does on rows that it has not seen: a confusion matrix, or residuals."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Indices
from ...data.target import as_numbers, class_positions, parse_target
from ...export.wording import counted, label, number, percent
from ...pruning.validation import rows_behind
from .columns import FEWEST_ROWS

_MOST_FOLDS, _MOST_CELLS_REFITTED = 10, 40_000_000
_CLASSES_SHOWN, _N_BINS, _N_BANDS = 15, 21, 8

Split = Callable[[], tuple[Floats, Indices]]
"""Gives a fold: each row's weight in training, which is 0 for those left out, and the rows to score."""


class Scored(NamedTuple):
    """Some rows of the table, the answers for them, and how those were got."""

    rows: Indices
    answers: NDArray[Any]
    method: str
    is_held_out: bool = True


def refitted(
    folds: Sequence[Split], answers_after_fit: Callable[[Floats], NDArray[Any]], n_cells: int
) -> Scored | None:
    """Fit afresh for each fold, or for as many as the table's size allows. None if no fold can be fitted."""
    n_tried = min(len(folds), _MOST_FOLDS, max(1, _MOST_CELLS_REFITTED // n_cells))
    found, refusals = [], []
    for fold in np.linspace(0, len(folds) - 1, n_tried).round().astype(int):
        weights, rows = folds[fold]()
        try:
            found.append((rows, answers_after_fit(weights)[rows]))
        except ValueError as error:  # such as priors for a class that this fold lacks
            refusals.append(str(error))
    if not found:
        return None
    which = f"each of {len(folds):,} folds" if len(found) == len(folds) else f"{len(found)} of {len(folds):,} folds"
    method = (
        f"For {which}, the whole fit was run again with the same settings and without that fold's rows, which the "
        "new model then answered. No row had a say in the model that scored it."
    )
    if refusals:
        method += f" {counted(len(refusals), 'fold')} could not be fitted: {refusals[0]}"
    rows, answers = map(np.concatenate, zip(*found, strict=True))
    return Scored(rows, answers, method)


def as_given(answers: NDArray[Any], weights: Floats) -> Scored:
    method = (
        "These rows are not the training table as it was fitted, so the model answered them as it is. They are held "
        "out only if none of them was used in fitting."
    )
    rows = np.flatnonzero(weights)
    return Scored(rows, answers[rows], method, is_held_out=False)


def results(
    scored: Scored, y: Any, weights: Floats, classes: NDArray[Any] | None, shown_classes: Iterable[Any] | None
) -> dict[str, Any]:
    truth, counts = parse_target(y, len(weights)), weights[scored.rows]
    common = {"method": scored.method, "is_held_out": scored.is_held_out, "n_rows": len(np.unique(scored.rows))}
    common["is_weighted"] = bool((counts != 1).any())
    if classes is None or shown_classes is None:
        return common | _residuals(as_numbers(truth)[scored.rows], scored.answers, counts)
    answers = class_positions(parse_target(scored.answers, len(scored.answers)), classes).astype(np.intp)
    actual = class_positions(truth, classes)[scored.rows].astype(np.intp)
    if np.mean(actual == len(classes)) > 0.5:
        raise ValueError(f"Most of y is not among the model's classes, {classes.tolist()[:10]}. Check its spelling.")
    once = weights[np.unique(scored.rows)]
    n = rows_behind(float(once.sum()), len(once))
    return common | _confusion(actual, answers, counts, [*map(label, shown_classes), "(not in training)"], n)


def _confusion(actual: Indices, answers: Indices, weights: Floats, names: list[str], n: float) -> dict[str, Any]:
    size = len(names)
    counts = np.bincount(actual * size + answers, weights, size * size).reshape(size, size)
    totals, answered, right = counts.sum(axis=1), counts.sum(axis=0), counts.diagonal()
    error, baseline = float(np.average(actual != answers, weights=weights)), 1 - totals.max() / totals.sum()
    present = np.flatnonzero(totals + answered)
    shown = np.sort(present[np.argsort(-totals[present], kind="stable")[:_CLASSES_SHOWN]])

    def share(part: float, whole: float) -> str:
        return percent(part / whole) if whole else "–"

    return {
        "headline": f"{percent(error)} ± {percent(np.sqrt(error * (1 - error) / n))}",
        "measure": "error",
        "baseline": f"{percent(baseline)} for always answering {names[totals.argmax()]}",
        "classes": [names[k] for k in shown],
        "n_classes": len(present),
        "counts": counts[np.ix_(shown, shown)].tolist(),
        "totals": totals[shown].tolist(),
        "recall": [share(right[k], totals[k]) for k in shown],
        "precision": [share(right[k], answered[k]) for k in shown],
    }


def _residuals(actual: Floats, answers: Floats, weights: Floats) -> dict[str, Any]:
    """In bins and bands, since a point for each row would give the rows away."""
    residuals = actual - answers

    def rms(values: Floats, rows: Any = slice(None)) -> float:
        return float(np.sqrt(np.average(values[rows] ** 2, weights=weights[rows])))

    def mean(values: Floats, rows: Any = slice(None)) -> float:
        return float(np.average(values[rows], weights=weights[rows]))

    reach = float(number(3 * rms(residuals), 1)) or 1.0
    heights, edges = np.histogram(residuals.clip(-reach, reach), _N_BINS, (-reach, reach), weights=weights)
    n_bands = min(_N_BANDS, len(answers) // FEWEST_ROWS)
    bands = np.array_split(np.argsort(answers, kind="stable"), n_bands) if n_bands else []
    return {
        "headline": number(rms(residuals), 4),
        "measure": "root mean squared error",
        "baseline": f"{number(rms(actual - mean(actual)), 4)} for always answering the mean",
        "mean_absolute": mean(np.abs(residuals)),
        "bias": mean(residuals),
        "reach": reach,
        "bins": list(zip(edges[:-1], edges[1:], heights, heights / heights.max(), strict=True)),
        "bands": [(len(rows), mean(answers, rows), mean(actual, rows), rms(residuals, rows)) for rows in bands],
    }

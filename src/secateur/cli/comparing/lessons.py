"""What a comparison shows, for a reader who is no statistician."""

import math
from collections.abc import Iterator

from ...export.wording import counted, label, number
from ..dataset import Dataset
from ..overview import n_rows
from ..verdict import spelled_error
from .contest import Contest, Result
from .contestants import POST_PRUNED, PRE_PRUNED, UNPRUNED

_CLEAR = 2
"""Standard errors that make a difference clear."""
_FEW_ROWS = 100
_RARE = 0.1


def spelled(dataset: Dataset, error: float, standard_error: float | None = None) -> str:
    return spelled_error("root mean squared error" if dataset.task == "regression" else "error", error, standard_error)


def guess(contest: Contest, dataset: Dataset) -> str:
    answer = contest.baseline.answer
    return f"always answering {number(answer, 4) if dataset.task == 'regression' else label(answer)}"


def lessons(contest: Contest, dataset: Dataset) -> Iterator[str]:
    if not contest.baseline.error or dataset.y.n_unique() == 1:  # a mean leaves an error of rounding
        yield f"Every row has the same {label(dataset.y.name)}, so there is nothing to learn. Check --target."
        return
    if unpruned := [result for result in contest.results if result.contestant.pruning == UNPRUNED]:
        worst = max(unpruned, key=lambda result: result.held_out_error - result.training_error)
        yield _overfitting(worst, dataset)
        yield from _remedies(worst, contest, dataset)
    yield _choice(contest, dataset)


def _is_clear(gap: float, *standard_errors: float) -> bool:
    return gap > _CLEAR * max(standard_errors)


def _is_clearly_worse(result: Result, other: Result) -> bool:
    return _is_clear(result.held_out_error - other.held_out_error, result.standard_error, other.standard_error)


def _leaves(result: Result) -> str:
    return counted(result.n_leaves or 0, "leaf", "leaves")


def _overfitting(tree: Result, dataset: Dataset) -> str:
    errors = (
        f"Unpruned {tree.contestant.algorithm} has an error of {spelled(dataset, tree.training_error)} on the rows "
        f"that it learned from, and {spelled(dataset, tree.held_out_error)} on rows that it had not seen."
    )
    if _is_clear(tree.held_out_error - tree.training_error, tree.standard_error):
        return f"{errors} That gap is overfitting: the tree has memorised accidents of this table."
    return f"{errors} Those are too close, for this many rows, to show that it has memorised accidents (overfitting)."


def _remedies(unpruned: Result, contest: Contest, dataset: Dataset) -> Iterator[str]:
    remedies = {PRE_PRUNED: "Pre-pruning (stopping early)", POST_PRUNED: "Post-pruning (cutting back)"}
    for result in contest.results:
        if result.contestant.algorithm != unpruned.contestant.algorithm or result.contestant.pruning not in remedies:
            continue
        is_better, is_worse = _is_clearly_worse(unpruned, result), _is_clearly_worse(result, unpruned)
        verdict = "clearly better" if is_better else "clearly worse" if is_worse else "no clear change"
        if is_better and result.n_leaves == 1:
            verdict += ", but only by answering as the baseline does"
        same = result.n_leaves == unpruned.n_leaves
        size = f"also gives {_leaves(result)}" if same else f"gives {_leaves(result)} in place of {unpruned.n_leaves:,}"
        error = spelled(dataset, result.held_out_error)
        yield f"{remedies[result.contestant.pruning]} {size}, and a held-out error of {error}: {verdict}."


def _choice(contest: Contest, dataset: Dataset) -> str:
    def size(result: Result) -> float:
        return result.n_leaves or math.inf

    def beats_baseline(result: Result) -> bool:
        _, error, standard_error = contest.baseline
        return _is_clear(error - result.held_out_error, result.standard_error, standard_error)

    best = min(contest.results, key=lambda result: (result.held_out_error, size(result)))
    if not beats_baseline(best):
        return f"Nothing here is clearly better than {guess(contest, dataset)}. {_why_not(contest, dataset)}"
    close = [result for result in contest.results if beats_baseline(result) and not _is_clearly_worse(result, best)]
    smallest = min(close, key=lambda result: (size(result), result.held_out_error))
    lowest = _lowest(best, contest, dataset)
    if size(smallest) == size(best):
        return lowest
    return f"{lowest} The smallest tree that is not clearly worse is {smallest.contestant.name} ({_leaves(smallest)})."


def _lowest(best: Result, contest: Contest, dataset: Dataset) -> str:
    start = f"The lowest held-out error, {spelled(dataset, best.held_out_error)},"
    tied = [result for result in contest.results if math.isclose(result.held_out_error, best.held_out_error)]
    if len(tied) == 1:
        return f"{start} is that of {best.contestant.name}."
    *others, last = (result.contestant.name for result in tied)
    lowest = f"{start} is shared by {', '.join(others)} and {last}."
    if best.n_leaves and any((result.n_leaves or 0) > best.n_leaves for result in tied):
        return f"{lowest} Of those, none is smaller than {best.contestant.name} ({_leaves(best)})."
    return lowest


def _why_not(contest: Contest, dataset: Dataset) -> str:
    if dataset.task != "regression" and contest.baseline.error < _RARE:
        return "Counting mistakes says little about a rare outcome: secateur fit also looks for risk groups."
    if n_rows(dataset) < _FEW_ROWS:
        return f"With only {counted(n_rows(dataset), 'row')}, even a large difference can be chance."
    return f"These columns may tell little about {label(dataset.y.name)}."

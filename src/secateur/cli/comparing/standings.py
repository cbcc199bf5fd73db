"""What `compare` prints."""

import shlex
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from ...export.wording import label
from ..as_json import print_json
from ..dataset import Dataset
from ..overview import WEIGHTS_NOTE, left_out, n_rows, overview
from ..screen import Screen, grid
from .contest import Contest, Result
from .contestants import as_arguments
from .lessons import guess, lessons, spelled


def present(contest: Contest, dataset: Dataset, command: str, *, as_json: bool) -> None:
    """`command` is the start of a `secateur fit` on the same table."""
    refusals = [f"Could not fit {name}: {reason}" for name, reason in contest.refusals.items()]
    if as_json:
        print_json(_as_json(contest, dataset, command), dataset.notes + refusals)
        return
    screen = Screen()
    screen.section("Data", [*overview(dataset, contest.schema), *_task(dataset)])
    measure = "Root mean squared error" if dataset.task == "regression" else "Share of wrong answers"
    screen.section(f"{measure} ({contest.n_folds} folds)", [*_table(contest, dataset, screen), *refusals])
    screen.section("What it shows", lessons(contest, dataset))
    screen.console.print("To fit one of these, add its options to", style="bold")
    screen.console.print(f"  {label(command)}", soft_wrap=True)
    options = grid("", "", left=(0, 1))
    for result in contest.results:
        options.add_row(result.contestant.name, _options(result))
    screen.indented(options)


def _options(result: Result) -> str:
    return shlex.join(as_arguments(result.contestant.options))


def _task(dataset: Dataset) -> Iterator[str]:
    if dataset.task == "regression":
        yield f"{label(dataset.y.name)} is taken for a quantity, which only CART predicts (--task overrules this)."
    if dataset.weights is not None:
        yield WEIGHTS_NOTE


def _table(contest: Contest, dataset: Dataset, screen: Screen) -> Iterator[RenderableType]:
    shown = grid("", "", "training", "held-out", "leaves", "seconds", left=(0, 1))
    _, error, standard_error = contest.baseline
    shown.add_row("baseline", "", spelled(dataset, error), screen.plain(spelled(dataset, error, standard_error)), "1")
    least = min(error, *(result.held_out_error for result in contest.results))
    for result in contest.results:
        shown.add_row(
            result.contestant.algorithm,
            result.contestant.pruning,
            spelled(dataset, result.training_error),
            screen.plain(spelled(dataset, result.held_out_error, result.standard_error)),
            "" if result.n_leaves is None else f"{result.n_leaves:,}",
            f"{result.seconds:.3f}",
            style="bold" if result.held_out_error == least else None,
        )
    yield shown
    yield (
        f"The baseline is {guess(contest, dataset)}. The held-out error, ± its standard error, is what to expect on "
        "new rows. The other figures are of one fit to the whole table."
    )


def _as_json(contest: Contest, dataset: Dataset, command: str) -> dict[str, Any]:
    def row(result: Result) -> dict[str, Any]:
        figures = result._asdict()
        contestant = figures.pop("contestant")
        names = {"algorithm": contestant.algorithm, "pruning": contestant.pruning}
        return names | figures | {"command": f"{command} {_options(result)}"}

    return {
        "task": dataset.task,
        "target": dataset.y.name,
        "n_rows": n_rows(dataset),
        "n_folds": contest.n_folds,
        "left_out": left_out(dataset, contest.schema),
        "measure": "mean squared error" if dataset.task == "regression" else "error",
        "baseline": contest.baseline._asdict(),
        "results": [row(result) for result in contest.results],
        "not_fitted": contest.refusals,
        "summary": " ".join(lessons(contest, dataset)),
    }

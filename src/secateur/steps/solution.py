"""The order of a worked solution: the rules, growing, each kind of pruning, and the tree."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..arrays import Indices
from ..checks import check_flag, check_number
from ..export.text import heaviest_nodes, lines
from ..export.wording import ALGORITHM_NAMES, counted, label, number
from ..growing.criteria import SQUARES
from ..learning.job import Job
from ..learning.training import Training
from ..pruning.pruners import CostComplexity, EntropyPenalty, ErrorBased, ReducedError
from ..pruning.verdicts import Verdicts
from . import pruning, weakest_link
from .document import Block, Heading, Listing, listed
from .formats import Steps
from .growth import growth
from .outline import MOST_NODES, Outline
from .scores import AFTER, IMPURITY
from .trials import Trials


def drawn_rows(job: Job, X: Any, y: Any, sample_weight: Any, X_val: Any) -> Indices | None:
    """Where in the user's table the validation rows are, if the job drew them from it."""
    if job.held_out is None or X_val is not None:
        return None
    with_weight = Training.of(job.settings, X, y, sample_weight).given_rows
    return np.sort(job.held_out.rows if with_weight is None else with_weight[job.held_out.rows])


def work_out(
    job: Job, drawn: Indices | None, depth: int | None = None, full: bool = False, notes: Iterable[str] = ()
) -> Steps:
    """Run a job, and show its working. `notes` are sentences about where the table came from."""
    check_number("depth", depth, 0, whole=True, optional=True)
    check_flag("full", full)
    outline, trials = Outline(job, job.run(), depth, full), Trials.of(job)
    title = Heading(1, f"{ALGORITHM_NAMES[job.settings.algorithm]}, step by step")
    table, rules = " ".join([*_table(outline, drawn), *notes]), " ".join(_rules(outline, trials))
    return Steps([title, table, rules, *growth(outline, trials), *_pruning(outline), *_result(outline)])


def _table(outline: Outline, drawn: Indices | None) -> Iterator[str]:
    data, schema = outline.job.data, outline.model.schema
    n_rows = len(data.weights)
    size = f"{counted(n_rows, 'row')} and {counted(int(schema.is_used.sum()), 'column')}"
    yield f"Predicting {label(outline.model.target_name)} from {size}."
    yield "Rows are numbered from 1 in the order given, and nodes from 1, level by level."
    if drawn is not None:
        numbers = listed(map(str, drawn[: outline.most] + 1), len(drawn))
        yield f"Held out at random for validation, {counted(len(drawn), 'other row')}: {numbers}."
    if data.given_rows is not None and (drawn is None or max(drawn[-1], data.given_rows[-1]) >= n_rows + len(drawn)):
        yield "Rows of weight 0 are skipped."
    if unused := [label(name) for name, is_used in zip(schema.names, schema.is_used, strict=True) if not is_used]:
        yield f"Left out as identifiers: {listed(unused[: outline.most], len(unused))}."
    if (data.weights != 1).any() or (outline.tree.is_multiway and np.isnan(data.matrix).any()):
        yield "A row's weight follows it in brackets unless it is 1, and sizes and counts are sums of weights."
    if data.classes is not None and np.ptp(factors := data.outcome.split_factors) > 0:
        pairs = (f"{label(name)}: {number(factor, 4)}" for name, factor in zip(data.classes, factors, strict=True))
        yield f"To score splits, the priors and losses multiply the classes' counts by {', '.join(pairs)}."


def _rules(outline: Outline, trials: Trials) -> Iterator[str]:
    criterion, data = trials.grower.limits.criterion, outline.job.data
    impurity, has_numbers = IMPURITY[criterion], (data.schema.is_used & (data.schema.n_levels == 0)).any()
    if criterion == SQUARES:
        yield "Squared error is summed about the mean. A split's is that of its two sides, and its gain is the fall."
    else:
        yield "Gini is 1 - sum p^2." if impurity == "Gini" else "Entropy is -sum p log2 p, in bits."
        yield f"A split's {AFTER[criterion]} is the {impurity} of its branches, averaged by size."
        yield f"Its gain is the node's {impurity} less that."
    if np.isnan(data.matrix).any():
        scaled = ", and their gain is multiplied by their share of the node" * (criterion != SQUARES)
        yield f"A column is scored on the rows where it is known{scaled}."
    if trials.c45:
        yield "Split info is the entropy of the branches' sizes, with any rows that lack the column as one more."
        yield "The gain ratio is the gain divided by the split info."
        if has_numbers and trials.c45.mdl_correction:
            yield "A number's gain first pays the MDL charge, log2(its allowed thresholds) / the node's size."
        if has_numbers:
            yield "A threshold is the largest training value that does not pass the midpoint of two neighbours."
    elif has_numbers:
        yield "A threshold lies midway between two neighbouring values."


def _pruning(outline: Outline) -> Iterator[Block]:
    _, grown, working = outline.fitted
    if grown.early_stopping is not None:
        yield from pruning.early_stopping(outline, grown.early_stopping)
    if grown.collapse is not None:
        yield from pruning.collapse(outline, grown.collapse)
    yield from weakest_link.cut_at_cp(outline)
    match outline.job.settings.pruner:
        case CostComplexity() as pruner:
            yield from weakest_link.cost_complexity(outline, pruner)
        case ReducedError() as pruner if isinstance(working, Verdicts):
            yield from pruning.reduced_error(outline, pruner, working)
        case EntropyPenalty() as pruner if isinstance(working, Verdicts):
            yield from pruning.entropy_penalty(outline, pruner, working)
        case ErrorBased() as pruner if isinstance(working, np.ndarray):
            yield from pruning.error_based(outline, pruner, working)


def _result(outline: Outline) -> Iterator[Block]:
    tree, room = outline.model.tree, max(MOST_NODES, outline.n_shown)
    yield Heading(2, "The tree")
    yield f"It has {counted(tree.n_leaves, 'leaf', 'leaves')} and depth {tree.depths[-1]}." + (
        " Only its largest branches are shown." if len(tree.nodes) > room and not outline.full else ""
    )
    if outline.full:
        yield Listing(list(map(str, lines(outline.model, ~tree.is_leaf))))
    else:
        yield Listing(list(map(str, islice(lines(outline.model, heaviest_nodes(tree, room), outline.most), room))))

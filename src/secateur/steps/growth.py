"""Each node in turn: its rows, its search, and its split or the reason that it has none."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import TIE
from ..export.text import answer
from ..export.wording import counted, label, number, percent
from ..growing.criteria import SQUARES
from ..tree import records
from ..tree.conditions import condition
from .candidates import Search
from .document import Block, Heading, count, figure, listed
from .outline import Outline
from .scores import AFTER, IMPURITY, name_of, tables
from .trials import Trials

_SEARCHED = records.NOT_A_LEAF, records.NO_GAIN, records.UNDER_MIN_GAIN, records.OUT_OF_LEAVES, records.STOPPED_EARLY


def growth(outline: Outline, trials: Trials) -> Iterator[Block]:
    yield Heading(2, "Growing")
    for node, rows in enumerate(outline.rows_by_node()):
        yield Heading(3, f"Node {node + 1}: {_path_to(outline, node)}")
        yield from _node(Search(outline, trials, node, rows))
    if n_hidden := len(outline.tree.nodes) - outline.n_shown:
        yield (
            f"The {counted(n_hidden, 'node')} below depth {outline.depth} are left out, here and in the tables that "
            "follow. Ask for a greater depth to see them."
        )


def _path_to(outline: Outline, node: int) -> str:
    branches = [outline.branch_into(node)]
    while (node := int(outline.tree.parents[node])) > 0:
        branches.append(outline.branch_into(node))
    return ", ".join(reversed(branches))


def _node(search: Search) -> Iterator[Block]:
    tree, node = search.outline.tree, search.node
    stop = tree.nodes["stop"][node]
    if stop == records.EMPTY:
        yield f"A leaf, because no row comes here. It answers as its parent would: {_answer(search)}."
        return
    yield f"{_rows(search)} {_contents(search)}"
    if stop in _SEARCHED and search.candidates:
        yield from tables(search)
        yield from _choice(search)
    if tree.is_leaf[node]:
        yield f"A leaf, because {_why_a_leaf(search)}. It answers {_answer(search)}."
    else:
        yield from _split(search)


def _rows(search: Search) -> str:
    rows = search.rows
    weight = "" if (rows.weights == 1).all() else f", of weight {count(search.summary.weight)}"
    return f"{counted(len(rows.places), 'row')}{weight}: {search.outline.row_numbers(rows)}."


def _contents(search: Search) -> str:
    summary, classes = search.summary, search.outline.model.classes
    impurity = (
        f"{IMPURITY[search.trials.grower.limits.criterion].capitalize()} {figure(summary.impurity / summary.unit)}"
    )
    if classes is None:
        return f"Mean {_answer(search)}. {impurity}."
    present = np.flatnonzero(summary.values)
    counts = (f"{label(classes[k])}: {count(summary.values[k])}" for k in present[: search.outline.most])
    return f"Classes {listed(counts, len(present))}. {impurity}."


def _answer(search: Search) -> str:
    tree = search.outline.tree
    text, estimates = answer(replace(search.outline.model, tree=tree), search.node), tree.estimates[search.node]
    if tree.outcome.loss.size:
        return f"{text}, which has the least expected loss"
    return text + ", the first of the classes that tie" * int(np.count_nonzero(estimates > estimates.max() - TIE) > 1)


def _choice(search: Search) -> Iterator[Block]:
    outline, criterion, schema = search.outline, search.trials.grower.limits.criterion, search.outline.model.schema
    spent = [label(name) for i, name in enumerate(schema.names) if schema.is_used[i] and i not in search.columns]
    sentences = []
    if spent:
        sentences.append(f"With fewer than two values here, {listed(spent[: outline.most], len(spent))} cannot split.")
    if search.winner is not None:
        merit = f"the greatest gain, {figure(search.winner.gain / search.summary.unit)}"
        if search.trials.c45:
            merit = f"the greatest gain ratio, {figure(search.merit(search.winner))}, of those not under the average"
        elif not outline.tree.is_multiway and not np.isnan(search.trials.data.matrix[search.rows.places]).any():
            merit = f"{merit}, and so the least {AFTER[criterion]}"
        sentences.append(f"The best is {name_of(search, search.winner)}, with {merit}.")
    if search.winner is not None and search.tied:
        others = listed((name_of(search, each) for each in search.tied[: outline.most]), len(search.tied))
        within = ", then to the split tried first" * (search.tied[0].column == search.winner.column)
        sentences.append(f"It ties with {others}. A tie goes to the first column{within}.")
    if sentences:
        yield " ".join(sentences)


def _split(search: Search) -> Iterator[Block]:
    outline, tree = search.outline, search.outline.tree
    children = tree.children(search.node)
    branches = (f"node {child + 1} ({outline.branch_into(child)})" for child in children[: outline.most])
    yield f"Split into {listed(branches, len(children))}."
    test, *surrogates = tree.splits_of(search.node)
    column = search.columns[int(test["column"])]
    lacking = search.rows.where(np.isnan(column.values))
    if not len(lacking.places):
        return
    name = label(outline.model.schema.names[column.column])
    who, shares = f"Rows that lack {name}: {outline.row_numbers(lacking)}.", tree.nodes["share"][children]
    if tree.is_multiway:
        known = column.known.weights.sum()
        parts = (f"{count(share * known)}/{count(known)}" for share in shares[: outline.most])
        yield f"{who} They go down every branch, in the shares of the known rows: {listed(parts, len(shares))}."
        return
    heavier = f"node {children[int(shares.argmax())] + 1}, the heavier branch"
    if not surrogates:
        yield f"{who} With no surrogate, they go to {heavier}."
        return
    tests = (f"{outline.phrase(condition(tree, s, 0))} (agrees on {percent(s['agreement'])})" for s in surrogates)
    yield (
        f"{who} Each goes by the first surrogate that can place it, to node {children[0] + 1} if it passes: "
        f"{'; '.join(tests)}. Failing those, it goes to {heavier}."
    )


def _why_a_leaf(search: Search) -> str:
    settings = search.outline.job.settings
    match search.outline.tree.nodes["stop"][search.node]:
        case records.PURE if settings.task == "regression":
            return "its rows all have the same value"
        case records.PURE:
            is_pure = np.count_nonzero(search.summary.values) == 1
            return "its rows are of one class" if is_pure else "its errors weigh next to nothing"
        case records.TOO_DEEP:
            return f"it is at max_depth = {settings.max_depth}"
        case records.TOO_SMALL:
            return _too_small(search)
        case records.NO_GAIN if not search.candidates:
            return "no column is left that separates its rows"
        case records.NO_GAIN if search.trials.c45 and search.average_gain is None:
            return "every candidate is ruled out, or does not count in the average"
        case records.NO_GAIN:
            return "no allowed split gains anything"
        case records.UNDER_MIN_GAIN:
            return _under_min_gain(search)
        case records.UNDER_CP:
            return f"no subtree here could save enough to pay the price that cp = {number(settings.cp or 0)} sets"
        case records.OUT_OF_LEAVES:
            return f"max_leaf_nodes = {settings.max_leaf_nodes} leaves no room for its branches"
    return "that split does not lower the validation error (see Early stopping)"


def _too_small(search: Search) -> str:
    settings, size = search.outline.job.settings, search.trials.size(search.rows)
    if size < settings.min_samples_split - search.trials.slack:
        return f"its size, {count(size)}, is under min_samples_split = {number(settings.min_samples_split)}"
    if size < 2 * settings.min_samples_leaf:
        least = settings.min_samples_leaf
        return (
            f"its size, {count(size)}, is under the {number(2 * least)} that two branches need "
            f"with min_samples_leaf = {number(least)}"
        )
    return "it weighs no more than one row"


def _under_min_gain(search: Search) -> str:
    """To more digits than usual, since 0.419973 is under 0.42."""
    is_regression, summary = search.trials.grower.limits.criterion == SQUARES, search.summary
    gain = search.contest.fragment.nodes["gain"][0] / (summary.weight if is_regression else summary.unit)
    least = number(search.outline.job.settings.min_gain)
    return f"the best gain{' for each row' * is_regression}, {number(gain)}, is under min_gain = {least}"

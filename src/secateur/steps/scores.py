"""The tables of a node's search: each candidate's branches, each threshold, and the scores."""

from collections.abc import Iterator

from ..export.wording import counted, label
from ..growing.criteria import ENTROPY, GINI, SQUARES
from ..tree.conditions import Among, meets
from .candidates import Candidate, ColumnSearch, Search
from .document import Block, Cell, Count, Grid, Row, count, figure
from .trials import Rows, Summary

IMPURITY = {ENTROPY: "entropy", GINI: "Gini", SQUARES: "squared error"}
AFTER = {ENTROPY: "conditional entropy", GINI: "Gini index", SQUARES: "squared error"}
"""What the books call the impurity that a split leaves."""
_MOST_CLASSES = 6


def name_of(search: Search, candidate: Candidate) -> str:
    """A split in two goes by its first branch, and any other by its column."""
    outline, branches = search.outline, candidate.branches
    if not branches or (outline.tree.is_multiway and isinstance(branches[0], Among)):
        return label(outline.model.schema.names[candidate.column])
    return outline.phrase(branches[0])


def tables(search: Search) -> Iterator[Block]:
    most, candidates = search.outline.most, search.candidates
    is_small, room = len(search.rows.places) <= 2 * most, 2 * most
    for column in search.columns.values():
        if len(column.distinct) - 1 <= room and (cuts := column.cuts()):
            room -= len(cuts)
            yield f"Each threshold of {label(search.outline.model.schema.names[column.column])}:"
            yield Grid.of([_threshold(search, column, cut, i) for i, cut in enumerate(cuts)])
    if 0 < sum(len(candidate.branches) for candidate in candidates) <= 2 * most and is_small:
        yield "The branches that each candidate would make:"
        yield Grid.of([row for candidate in candidates for row in _branches(search, candidate)])
    best = {id(candidate) for candidate in search.ranked[: 2 * most]}
    yield "The scores:" if len(best) == len(candidates) else f"The best {len(best)} of {len(candidates):,} scores:"
    has_holes = any(len(column.known.places) < len(search.rows.places) for column in search.columns.values())
    yield Grid.of([_score(search, candidate, has_holes) for candidate in candidates if id(candidate) in best])
    if search.trials.c45 and search.average_gain is not None:
        average = figure(search.average_gain / search.summary.unit)
        rest = " Those that are ruled out do not count." * any(search.ratio(each) is None for each in candidates)
        yield f"The average gain of {counted(len(search.averaged_gains), 'candidate')} is {average}.{rest}"


def _criterion(search: Search) -> int:
    return search.trials.grower.limits.criterion


def _parts(search: Search, candidate: Candidate) -> list[Rows]:
    values = search.columns[candidate.column].values
    return [search.rows.where(meets(values, branch)) for branch in candidate.branches]


def _after(search: Search, known: Summary, candidate: Candidate) -> float:
    left = known.impurity - candidate.gain
    return left / known.unit if left > search.rounding else 0.0


def _branches(search: Search, candidate: Candidate) -> Iterator[Row]:
    outline = search.outline
    classes = outline.model.classes
    for i, (branch, rows) in enumerate(zip(candidate.branches, _parts(search, candidate), strict=True)):
        summary = search.trials.summary(rows)
        row: dict[str, Cell] = {"candidate": "" if i else name_of(search, candidate), "branch": outline.phrase(branch)}
        row["size"] = count(summary.weight)
        if classes is None:
            row["mean"] = float(summary.values[0])
        elif len(classes) <= _MOST_CLASSES or outline.full:
            row[" : ".join(map(label, classes))] = Count(" : ".join(map(count, summary.values)))
        yield row | {IMPURITY[_criterion(search)]: summary.impurity / summary.unit, "rows": outline.row_numbers(rows)}


def _threshold(search: Search, column: ColumnSearch, cut: Candidate, place: int) -> Row:
    best, sums = column.candidates[0], column.cut_sums
    sizes, means = sums.weights[place].tolist(), (None, None) if sums.means is None else sums.means[place].tolist()
    is_as_good = cut.gain >= best.gain - search.rounding and cut.gain > 0
    return {
        "threshold": name_of(search, cut),
        "size below": count(sizes[0]),
        "size above": count(sizes[1]),
        "mean below": means[0],
        "mean above": means[1],
        AFTER[_criterion(search)]: _after(search, column.summary, cut),
        "gain": cut.gain / search.summary.unit,
        "": cut.objection or ("its best" if cut.branches == best.branches else "ties" if is_as_good else ""),
    }


def _score(search: Search, candidate: Candidate, has_holes: bool) -> Row:
    criterion, whole = _criterion(search), search.summary
    known = search.columns[candidate.column].summary if has_holes else whole
    figures: dict[str, Cell] = {}
    if has_holes:
        sizes = (known.weight, whole.weight) if criterion == SQUARES else (known.unit, whole.unit)
        figures["known"] = Count("/".join(map(count, sizes)))
        figures[f"their {IMPURITY[criterion]}"] = known.impurity / known.unit
    figures[AFTER[criterion]] = _after(search, known, candidate)
    if has_holes and criterion != SQUARES:
        figures["their gain"] = candidate.gain / known.unit
    figures["gain"] = candidate.gain / whole.unit
    if search.trials.c45:
        figures |= _ratio_figures(search, candidate)
    if not candidate.branches:
        figures = dict.fromkeys(figures)
    return {"candidate": name_of(search, candidate), **figures, "": _remark(search, candidate)}


def _ratio_figures(search: Search, candidate: Candidate) -> dict[str, Cell]:
    offer, unit = search.contest.offers[candidate.column], search.summary.unit
    is_measured = offer["stands"] or search.columns[candidate.column].n_levels
    return {
        "MDL charge": float(offer["penalty"] / unit) or None,
        "net gain": float((candidate.gain - offer["penalty"]) / unit) if offer["penalty"] else None,
        "split info": float(offer["split_info"] / unit) if is_measured else None,
        "gain ratio": search.ratio(candidate),
    }


def _remark(search: Search, candidate: Candidate) -> str:
    if candidate.objection:
        return f"ruled out: {candidate.objection}"
    remarks = ["best"] * (candidate is search.winner) + ["ties"] * (candidate in search.tied)
    if rules := search.trials.c45:
        if search.ratio(candidate) is None:
            return "ruled out: no gain" + " after the charge" * bool(candidate.gain)
        if search.average_gain is not None and search.is_under_average(candidate):
            remarks.append("under the average")
        if not rules.in_average[candidate.column]:
            remarks.append("too many levels to count in the average")
    return "; ".join(remarks)

"""Giving a node the test that the search chose, with its surrogates, and sending each row to a branch."""

from typing import NamedTuple

from ..arrays import TIE, Floats, Record
from ..jit import step
from ..tree.records import HIGH_FIRST, LOW_FIRST
from ..tree.routing import branch_of
from .lists import Entries, row_of
from .partition import NOWHERE, mark_by_cut, mark_by_run
from .recording import begin_split, record_subset, record_threshold
from .rules import Problem
from .surrogates import Leaning, among_known, imitate_by_subset, imitate_by_threshold, majority, next_best
from .workspace import CHOSEN, N_SIDES, N_SPLITS, TRIED, Fragment, Scratch


class Site(NamedTuple):
    """The node being split, and its stretch of the workspace."""

    node: Record
    lists: Entries
    start: int
    rows: Entries
    weights: Floats
    masses: Floats
    branches: Entries


@step
def record_offer(problem: Problem, site: Site, column: int, notes: int, scratch: Scratch, fragment: Fragment) -> None:
    """Add a column's offer to the node's splits. A category's branches are in that row of the level notes."""
    offer, counts = scratch.offers[column], fragment.counts
    entries = site.lists[column, site.start : site.start + offer["n_known"]]
    split = fragment.splits[counts[N_SPLITS]]
    begin_split(split, column, LOW_FIRST)
    if problem.n_levels[column]:
        branches = scratch.level_notes[notes]
        counts[N_SIDES] = record_subset(
            split, problem.cells, site.rows, entries, branches, fragment.sides, counts[N_SIDES]
        )
    else:
        record_threshold(split, problem.cells, site.rows, entries, offer["cut"])
    counts[N_SPLITS] += 1
    site.node["n_splits"] += 1


@step
def mark_rows(site: Site, column: int, is_category: bool, scratch: Scratch) -> None:
    """Send each row that has the column down its branch, and the others nowhere."""
    entries, offer = site.lists[column, site.start : site.start + len(site.rows)], scratch.offers[column]
    if is_category:
        mark_by_run(entries[: offer["n_known"]], scratch.level_notes[CHOSEN], site.branches)
    else:
        mark_by_cut(entries[: offer["n_known"]], offer["cut"], site.branches)
    for i in range(offer["n_known"], len(entries)):
        site.branches[row_of(entries[i])] = NOWHERE


@step
def _greater_branch(target: Floats, site: Site, otherwise: int) -> int:
    """The branch with the greater mean target or class position. Ties go to it, as they go right in rpart."""
    origin, spread = target[site.rows[0]], 0.0
    first_sum = first_mass = second_sum = second_mass = 0.0
    for i in range(len(site.rows)):
        value = target[site.rows[i]] - origin
        first, second = site.masses[i] * (site.branches[i] == 0), site.masses[i] * (site.branches[i] == 1)
        first_sum, first_mass = first_sum + first * value, first_mass + first
        second_sum, second_mass = second_sum + second * value, second_mass + second
        spread = max(spread, abs(value))
    lead = second_sum / second_mass - first_sum / first_mass
    return otherwise if abs(lead) <= TIE * spread else int(lead > 0)


@step
def lean_rows(target: Floats, site: Site, last_resort: int, meets_levels: bool, leans: Floats) -> Leaning:
    net = gross = 0.0
    for i in range(len(site.rows)):
        leans[i] = site.weights[i] * ((site.branches[i] == 0) - (site.branches[i] == 1) * 1.0)
        net += leans[i]
        gross += abs(leans[i])
    may_tie = meets_levels or abs(net) <= TIE * gross
    return Leaning(leans, net, gross, _greater_branch(target, site, last_resort) if may_tie else 0)


@step
def add_surrogates(
    problem: Problem, site: Site, tested: int, leaning: Leaning, limit: int, scratch: Scratch, fragment: Fragment
) -> None:
    """Record the columns that agree with the test more often than its heavier branch does, best first."""
    heavier, lighter = (leaning.gross + abs(leaning.net)) / 2, (leaning.gross - abs(leaning.net)) / 2
    tolerance, branches = TIE * leaning.gross, scratch.level_notes[TRIED]
    for column in range(len(site.lists)):
        offer = scratch.offers[column]
        offer["agreement"] = 0.0
        if column != tested and offer["n_known"]:
            entries = site.lists[column, site.start : site.start + len(site.rows)]
            known, entries = among_known(leaning, entries[offer["n_known"] :]), entries[: offer["n_known"]]
            if known.gross <= heavier + tolerance:
                continue
            if problem.n_levels[column]:
                offer["agreement"] = imitate_by_subset(entries, known, branches)
            else:
                offer["agreement"], offer["cut"] = imitate_by_threshold(entries, known, heavier + tolerance)
    for _ in range(limit):
        column = next_best(scratch.offers, heavier + tolerance, tolerance)
        if column < 0:
            break
        offer, split = scratch.offers[column], fragment.splits[fragment.counts[N_SPLITS]]
        if problem.n_levels[column]:  # its branches have been written over
            entries = site.lists[column, site.start : site.start + len(site.rows)]
            known = among_known(leaning, entries[offer["n_known"] :])
            imitate_by_subset(entries[: offer["n_known"]], known, branches)
        record_offer(problem, site, column, TRIED, scratch, fragment)
        if offer["agreement"] < 0:
            split["kind"] = HIGH_FIRST
        split["agreement"] = abs(offer["agreement"]) / leaning.gross
        split["credit"] = (abs(offer["agreement"]) - heavier) / lighter
        offer["agreement"] = 0.0


@step
def place_the_rest(problem: Problem, site: Site, missing: Entries, leaning: Leaning, fragment: Fragment) -> None:
    """Give the heavier branch the whole share, and route the rows that lack the tested column."""
    heavier = majority(leaning.net, leaning)
    for branch in range(2):
        fragment.nodes[site.node["first_child"] + branch]["share"] = branch == heavier
    for i in range(len(missing)):
        row = row_of(missing[i])
        site.branches[row] = branch_of(
            site.node, fragment.nodes, fragment.splits, fragment.sides, problem.cells, site.rows[row]
        )

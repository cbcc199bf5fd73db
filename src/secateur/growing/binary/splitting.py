"""Giving a node the test that the search chose, with its surrogates, and sending each row to a branch."""

from ...arrays import TIE, Cells, Floats, Ints, Record
from ...jit import at, inlined, step
from ...tree.records import LOW_FIRST
from ...tree.routing import branch_by, branch_of, cell
from ..halving import halve_lists, halve_rows
from ..lists import NEW_VALUE, NOWHERE, Entries, row_of
from ..offers import Site, list_of
from ..recording import add_node, add_task, begin_split, record_subset, record_threshold
from ..rules import Binary, Limits, Problem
from ..tally import Tally
from ..workspace import CHOSEN, N_NODES, N_SIDES, N_SPLITS, N_STACKED, Fragment, Scratch
from .surrogates import (
    Sides,
    agreement_to_beat,
    can_be_imitated,
    heavier_branch,
    imitate,
    lean_rows,
    next_best,
    rate_surrogate,
)


@step
def _mark_by_cut(entries: Entries, cut: int, branches: Entries) -> None:
    for i in range(len(entries)):
        branches[row_of(entries[i])] = i >= cut


@step
def _mark_by_run(entries: Entries, branch_of_run: Ints, branches: Entries) -> None:
    run = -1
    for i in range(len(entries)):
        run += entries[i] & NEW_VALUE
        branches[row_of(entries[i])] = branch_of_run[at(run)]


@step
def _record(problem: Problem, site: Site, column: int, offer: Record, branches: Ints, fragment: Fragment) -> None:
    """Add a column's offer to the node's splits. `branches` has the branch of each run of a category."""
    entries, counts = list_of(site, column)[: offer["n_known"]], fragment.counts
    split = fragment.splits[counts[N_SPLITS]]
    begin_split(site.node, fragment, column, LOW_FIRST)
    if problem.n_levels[column]:
        counts[N_SIDES] = record_subset(
            split, problem.cells, site.rows, entries, branches, fragment.sides, counts[N_SIDES]
        )
    else:
        record_threshold(split, problem.cells, site.rows, entries, offer["cut"])


@step
def _add_surrogates(
    problem: Problem, site: Site, tested: int, sides: Sides, limit: int, scratch: Scratch, fragment: Fragment
) -> None:
    """Record the columns that agree with the test more often than its heavier branch does, best first."""
    bar, branches = agreement_to_beat(sides), scratch.surrogate_notes
    n_noted = 0
    for column in range(len(site.lists)):
        offer, is_category = scratch.offers[column], problem.n_levels[column] > 0
        offer["agreement"] = 0.0
        if column != tested and offer["n_known"]:
            imitate(list_of(site, column), is_category, sides, bar, offer, branches[n_noted:])
            offer["first_note"] = n_noted
            n_noted += offer["n_runs"] * is_category
    for _ in range(limit):
        column = next_best(scratch.offers, bar, TIE * sides.gross)
        if column < 0:
            break
        offer, split = scratch.offers[column], fragment.splits[fragment.counts[N_SPLITS]]
        _record(problem, site, column, offer, branches[offer["first_note"] :], fragment)
        rate_surrogate(split, offer, sides)


@inlined
def _place_by_surrogates(
    cells: Cells, site: Site, missing: Entries, fragment: Fragment, values: Floats, branches: Entries
) -> None:
    """The first surrogate places nearly all. Its values are fetched in a loop of their own, so the waits overlap."""
    node, splits = site.node, fragment.splits
    stand_in = splits[node["first_split"] + (node["n_splits"] > 1)]
    for i in range(len(missing)):
        values[i] = cell(cells, site.rows[row_of(missing[i])], stand_in["column"])
    for i in range(len(missing)):
        row, branch = row_of(missing[i]), branch_by(stand_in, fragment.sides, values[i])
        if branch < 0:
            branch = branch_of(node, fragment.nodes, splits, fragment.sides, cells, site.rows[row])
        branches[row] = branch


@step
def split_binary(
    problem: Problem,
    site: Site,
    column: int,
    limits: Limits,
    rules: Binary,
    tally: Tally,
    scratch: Scratch,
    fragment: Fragment,
) -> None:
    """The tally has served, and its arrays are put to other uses."""
    node, entries, offer, branches = site.node, list_of(site, column), scratch.offers[column], tally.slots
    known, missing, by_run = entries[: offer["n_known"]], entries[offer["n_known"] :], scratch.level_notes[CHOSEN]
    _record(problem, site, column, offer, by_run, fragment)
    last_resort = 0  # the low side, or the side without the last level
    if problem.n_levels[column]:
        _mark_by_run(known, by_run, branches)
        last_resort = 1 - by_run[offer["n_runs"] - 1]
    else:
        _mark_by_cut(known, offer["cut"], branches)
    for i in range(len(missing)):
        branches[row_of(missing[i])] = NOWHERE

    net, gross = lean_rows(site.weights, branches, tally.amounts)
    sides = Sides(
        branches, tally.amounts, tally.unweighted, net, gross, problem.target, site.rows, tally.masses, last_resort
    )
    may_not_place = rules.may_be_missing[column] | (offer["n_runs"] < problem.n_levels[column])
    if rules.max_surrogates * may_not_place * can_be_imitated(sides):
        _add_surrogates(problem, site, column, sides, rules.max_surrogates, scratch, fragment)

    first_child = fragment.counts[N_NODES]
    node["first_child"], node["n_children"] = first_child, 2
    heavier = heavier_branch(sides, net)
    for branch in range(2):
        add_node(fragment, 1.0 * (branch == heavier))
    _place_by_surrogates(problem.cells, site, missing, fragment, tally.amounts, branches)

    n_first = halve_rows(site, tally)
    n_second = len(site.rows) - n_first
    # The larger child is grown last, when the cost of its sibling is known and can lower its stake.
    for branch in (int(n_second > n_first), int(n_second <= n_first)):
        size = n_second if branch else n_first
        add_task(fragment, first_child + branch, site.start + branch * n_first, size, site.depth + 1, site.stake)
    top = fragment.counts[N_STACKED] - 1
    fragment.stack[top - 1]["follows"] = fragment.stack[top]["node"]
    # Children that are sure to be leaves need no lists. Each limit here must also be one of `reason_to_stop`'s.
    if (
        site.depth + 1 < limits.max_depth
        and max(n_first, n_second) >= limits.min_split
        and site.stake > limits.min_risk
    ):
        halve_lists(site.lists, site.start, n_first, site.moves, scratch.offers, site.spare)

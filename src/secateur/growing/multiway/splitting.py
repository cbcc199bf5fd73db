"""Giving a node a branch for each level, or two for a number, and dealing its rows among them.

A row that lacks the column goes to every branch that has known rows, with that branch's share of its weight. So the
children can need more room than their parent had.
"""

from ...arrays import Floats, Records
from ...jit import at, signed, step
from ...tree.records import EACH_LEVEL, EMPTY, LOW_FIRST
from ...tree.routing import cell
from ..criteria import clear
from ..halving import halve_lists, halve_rows
from ..lists import MISSING, NEW_VALUE, NOWHERE, ROW_SHIFT, Entries, copy_entries, row_of, run_end
from ..offers import Site, list_of
from ..recording import add_node, add_task, begin_split, record_threshold
from ..rules import Problem
from ..tally import Tally
from ..workspace import DEFERRED, N_NODES, N_SPLITS, Fragment, Scratch


@step
def _form_groups(site: Site, entries: Entries, cut: int, group_of: Entries, groups: Records) -> int:
    """Number the branches that have known rows, and the rows within each. With no `cut`, each run is a group."""
    start = n_groups = 0
    while start < len(entries):
        end = run_end(entries, start) if not cut else cut if not start else len(entries)
        weight = 0.0
        for i in range(start, end):
            group_of[row_of(entries[at(i)])] = n_groups
            weight += site.weights[row_of(entries[at(i)])]
        group = groups[n_groups]
        group["first_row"], group["share"], group["n_own"] = site.rows[row_of(entries[start])], weight, 0
        start, n_groups = end, n_groups + 1
    return n_groups


@step
def _number_rows(group_of: Entries, moves: Entries, groups: Records) -> None:
    """A child's own rows come first, and then the shared ones, which are numbered among themselves."""
    n_shared = 0
    for i in range(len(group_of)):
        if group_of[i] == NOWHERE:
            moves[i] = n_shared
            n_shared += 1
        else:
            moves[i] = groups[group_of[i]]["n_own"]
            groups[group_of[i]]["n_own"] += 1


@step
def _deal_rows(site: Site, group_of: Entries, groups: Records, rows: Entries, weights: Floats, old: Floats) -> None:
    """`old` is room for a copy of the weights."""
    for i in range(len(group_of)):
        site.spare[i], old[i] = site.rows[i], site.weights[i]
    for i in range(len(group_of)):
        if group_of[i] != NOWHERE:
            place = at(groups[group_of[i]]["start"] + site.moves[i])
            rows[place], weights[place] = site.spare[i], old[i]
            continue
        for number in range(len(groups)):
            place = at(groups[number]["start"] + groups[number]["n_own"] + site.moves[i])
            rows[place], weights[place] = site.spare[i], old[i] * groups[number]["share"]


@step
def _deal_list(entries: Entries, group_of: Entries, moves: Entries, groups: Records, dealt: Entries) -> None:
    for number in range(len(groups)):
        groups[number]["next"], groups[number]["last_run"] = groups[number]["start"], 0
    run = 0
    for i in range(len(entries)):
        entry, row = signed(entries[i]), row_of(entries[i])
        run += entry & NEW_VALUE
        is_shared = group_of[row] == NOWHERE
        first = 0 if is_shared else signed(group_of[row])
        for number in range(first, len(groups) if is_shared else first + 1):
            group = groups[at(number)]
            new_row = moves[row] + is_shared * group["n_own"]
            dealt[at(group["next"])] = new_row << ROW_SHIFT | entry & MISSING | (group["last_run"] != run)
            group["next"] += 1
            group["last_run"] = run


@step
def _add_children(problem: Problem, site: Site, column: int, groups: Records, fragment: Fragment) -> None:
    """Every level gets a child, which stays empty unless a group has that level."""
    first_child = site.node["first_child"] = fragment.counts[N_NODES]
    site.node["n_children"] = problem.n_levels[column] if problem.n_levels[column] else 2
    for child in range(first_child, first_child + site.node["n_children"]):
        add_node(fragment, 0.0)
        fragment.nodes[child]["stop"] = EMPTY
        clear(fragment.values[child])
    known_weight = 0.0
    for number in range(len(groups)):
        known_weight += groups[number]["share"]
    for number in range(len(groups)):
        group = groups[number]
        branch = int(cell(problem.cells, group["first_row"], column)) if problem.n_levels[column] else number
        group["node"] = first_child + branch
        group["share"] = fragment.nodes[first_child + branch]["share"] = group["share"] / known_weight


@step
def split_multiway(
    problem: Problem,
    site: Site,
    column: int,
    tally: Tally,
    scratch: Scratch,
    fragment: Fragment,
    room: tuple[Entries, Floats],
) -> None:
    """`room` is the workspace's rows and weights, as far as this fragment may use them.

    If the children do not fit, they are left to Python: the node itself goes back on the stack, marked as deferred,
    and `tally.slots` holds each row's group.
    """
    entries, offer, size = list_of(site, column), scratch.offers[column], len(site.rows)
    is_category, n_known, group_of = problem.n_levels[column] > 0, offer["n_known"], tally.slots
    split = fragment.splits[fragment.counts[N_SPLITS]]
    begin_split(site.node, fragment, column, EACH_LEVEL if is_category else LOW_FIRST)
    if not is_category:
        record_threshold(split, problem.cells, site.rows, entries, offer["cut"])
    n_groups = _form_groups(site, entries[:n_known], 0 if is_category else offer["cut"], group_of, scratch.groups)
    for i in range(n_known, size):
        group_of[row_of(entries[i])] = NOWHERE
    groups = scratch.groups[:n_groups]
    _add_children(problem, site, column, groups, fragment)
    if n_groups == 2 and n_known == size:
        n_first = halve_rows(site, tally)
        halve_lists(site.lists, site.start, n_first, site.moves, scratch.offers, site.spare)
        add_task(fragment, groups[0]["node"], site.start, n_first, site.depth + 1, site.stake)
        add_task(fragment, groups[1]["node"], site.start + n_first, size - n_first, site.depth + 1, site.stake)
        return
    if site.start + n_known + n_groups * (size - n_known) > len(room[0]):
        fragment.counts[DEFERRED] = 1
        return

    _number_rows(group_of, site.moves, groups)
    start = site.start
    for number in range(n_groups):
        group = groups[number]
        group["start"] = start
        add_task(fragment, group["node"], start, group["n_own"] + size - n_known, site.depth + 1, site.stake)
        start += group["n_own"] + size - n_known
    _deal_rows(site, group_of, groups, room[0], room[1], tally.amounts)
    for other in range(len(site.lists)):
        if site.lists[other, site.start] & MISSING or (other == column and is_category):
            for number in range(n_groups):
                site.lists[other, groups[number]["start"]] = MISSING
        else:
            copy_entries(list_of(site, other), site.spare)
            _deal_list(site.spare, group_of, site.moves, groups, site.lists[other])

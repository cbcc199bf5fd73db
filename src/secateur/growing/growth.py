"""The kernel that grows a piece of tree, depth first."""

from ..arrays import TIE, Record
from ..jit import kernel, step
from ..tree.records import NO_GAIN, NOT_A_LEAF, PENDING, PURE, TOO_DEEP, TOO_SMALL, UNDER_CP, UNDER_MIN_GAIN
from .criteria import MASS, SLOTS
from .partition import halve_lists, halve_rows
from .rules import Problem, Rules
from .search import best_column
from .splitting import Site, add_surrogates, lean_rows, mark_rows, place_the_rest, record_offer
from .tally import (
    Tally,
    count_classes,
    searching_criterion,
    sum_up_classes,
    sum_up_numbers,
    tally_classes,
    tally_numbers,
)
from .workspace import CHOSEN, N_NODES, N_SIDES, N_SPLITS, N_STACKED, WHOLE, Fragment, Scratch, Workspace


@step
def _reason_to_stop(node: Record, depth: int, rules: Rules) -> int:
    if node["impurity"] <= 0:
        return PURE
    if depth >= rules.max_depth:
        return TOO_DEEP
    if node["n_rows"] < max(rules.min_split, 2 * rules.min_leaf):
        return TOO_SMALL
    return UNDER_CP if node["risk"] <= rules.min_risk else NOT_A_LEAF


@step
def _stack_node(fragment: Fragment, start: int, size: int, depth: int) -> None:
    """Add a node that is yet to be grown."""
    node, task = fragment.nodes[fragment.counts[N_NODES]], fragment.stack[fragment.counts[N_STACKED]]
    node["first_child"] = node["n_children"] = node["first_split"] = node["n_splits"] = 0
    node["weight"] = node["risk"] = node["impurity"] = node["gain"] = 0.0
    node["n_rows"], node["stop"], node["share"] = size, PENDING, 1.0
    task["node"], task["start"], task["size"], task["depth"] = fragment.counts[N_NODES], start, size, depth
    fragment.counts[N_NODES] += 1
    fragment.counts[N_STACKED] += 1


@step
def _has_room(fragment: Fragment, max_splits: int, max_levels: int) -> bool:
    counts = fragment.counts
    return bool(
        counts[N_NODES] + 2 <= len(fragment.nodes)
        and counts[N_SPLITS] + max_splits <= len(fragment.splits)
        and counts[N_SIDES] + max_splits * max_levels <= len(fragment.sides)
    )


@kernel
def grow_fragment(
    problem: Problem,
    rules: Rules,
    space: Workspace,
    scratch: Scratch,
    fragment: Fragment,
    start: int,
    size: int,
    depth: int,
    budget: int,
) -> None:
    """Grow from one node until its subtree is done, the fragment is full, or nodes of `budget` rows are searched."""
    counts, whole, origin = fragment.counts, scratch.stats[WHOLE], start
    has_categories = len(scratch.keys) > 0
    _stack_node(fragment, start, size, depth)
    while counts[N_STACKED] and budget > 0 and _has_room(fragment, 1 + rules.max_surrogates, len(scratch.keys)):
        counts[N_STACKED] -= 1
        task = fragment.stack[counts[N_STACKED]]
        start, size, depth = task["start"], task["size"], task["depth"]
        node, value = fragment.nodes[task["node"]], fragment.values[task["node"]]
        rows, weights = space.rows[start : start + size], space.weights[start : start + size]
        # Every node borrows the front of its fragment's stretch, which therefore stays in the cache.
        masses, amounts = space.masses[origin : origin + size], space.amounts[origin : origin + size]
        slots, moves = space.slots[origin : origin + size], space.moves[origin : origin + size]

        width = SLOTS + 1
        if len(scratch.class_slots):
            count_classes(problem.target, rows, weights, slots, value)
            width = sum_up_classes(problem, rules.criterion, value, scratch.class_slots, whole, node)
        else:
            value[0] = sum_up_numbers(problem.target, rows, weights, amounts, node)
        node["stop"] = _reason_to_stop(node, depth, rules)
        if node["stop"]:
            continue

        criterion = searching_criterion(rules.criterion, width)
        tally = Tally(criterion, TIE * node["impurity"], False, masses, amounts, slots)
        if len(scratch.class_slots):
            unweighted = tally_classes(weights, problem.split_factors, scratch.class_slots, tally, whole)
        else:
            unweighted = tally_numbers(weights, tally, whole)
        tally = Tally(criterion, tally.tolerance, unweighted, masses, amounts, slots)
        width = width if criterion else SLOTS + 1
        column = best_column(space.lists, start, size, problem.n_levels, rules, tally, width, scratch)
        budget -= size
        offer = scratch.offers[column]
        if column < 0 or offer["gain"] + tally.tolerance < rules.min_gain * whole[MASS]:
            node["stop"] = NO_GAIN if column < 0 else UNDER_MIN_GAIN
            continue

        node["gain"], node["first_split"] = offer["gain"], counts[N_SPLITS]
        node["first_child"], node["n_children"] = counts[N_NODES], 2
        site = Site(node, space.lists, start, rows, weights, masses, slots)
        is_category = problem.n_levels[column] > 0
        record_offer(problem, site, column, CHOSEN, scratch, fragment)
        mark_rows(site, column, is_category, scratch)
        last_resort = 1 - scratch.level_notes[CHOSEN, offer["n_runs"] - 1] if is_category else 0
        wants_surrogates = rules.max_surrogates > 0 and (
            problem.may_be_missing[column] or offer["n_runs"] < problem.n_levels[column]
        )
        leaning = lean_rows(problem.target, site, last_resort, wants_surrogates and has_categories, amounts)
        if wants_surrogates:
            add_surrogates(problem, site, column, leaning, rules.max_surrogates, scratch, fragment)
        _stack_node(fragment, start, size, depth + 1)
        _stack_node(fragment, start, size, depth + 1)
        place_the_rest(problem, site, space.lists[column, start + offer["n_known"] : start + size], leaning, fragment)

        n_first = halve_rows(rows, weights, slots, moves, masses)
        first, second = fragment.stack[counts[N_STACKED] - 2], fragment.stack[counts[N_STACKED] - 1]
        first["size"], second["start"], second["size"] = n_first, start + n_first, size - n_first
        fragment.nodes[first["node"]]["n_rows"], fragment.nodes[second["node"]]["n_rows"] = n_first, size - n_first
        if depth + 1 < rules.max_depth and max(n_first, size - n_first) >= max(rules.min_split, 2 * rules.min_leaf):
            halve_lists(space.lists, start, n_first, moves, scratch.offers, space.spare[origin:])

"""The kernel that grows a piece of tree, depth first."""

from ..arrays import TIE, Floats, Records
from ..jit import kernel, step
from .binary.search import choose_binary
from .binary.splitting import split_binary
from .criteria import MASS, SLOTS
from .multiway.search import C45_TIE, choose_multiway
from .multiway.splitting import split_multiway
from .offers import Site
from .recording import add_node, add_task
from .rules import Binary, Limits, Multiway, Problem
from .stopping import reason_to_refuse, reason_to_stop
from .tally import Tally, are_all_one, count_classes, sum_up_classes, sum_up_numbers, tally_rows, weigh_by_class
from .workspace import DEFERRED, N_NODES, N_SIDES, N_SPLITS, N_STACKED, WHOLE, Fragment, Scratch, Workspace


@step
def _least_cost(nodes: Records, root: int, first_below: int, price: float, costs: Floats) -> float:
    """The least risk plus price for each split that pruning can leave in the subtree that was grown last."""
    for number in range(len(nodes) - 1, first_below - 2, -1):
        node = nodes[number if number >= first_below else root]
        costs[number] = node["risk"]
        if node["n_children"]:
            costs[number] = min(node["risk"], price + costs[node["first_child"]] + costs[node["first_child"] + 1])
    return costs[first_below - 1]  # type: ignore[no-any-return]


@step
def _has_room(fragment: Fragment, n_nodes: int, n_splits: int, n_sides: int) -> bool:
    counts = fragment.counts
    return bool(
        (counts[N_NODES] + n_nodes <= len(fragment.nodes))
        & (counts[N_SPLITS] + n_splits <= len(fragment.splits))
        & (counts[N_SIDES] + n_sides <= len(fragment.sides))
    )


@kernel
def grow_fragment(
    problem: Problem,
    limits: Limits,
    binary: Binary | None,
    multiway: Multiway | None,
    space: Workspace,
    stretch: tuple[int, int, int],
    depth: int,
    stake: float,
    scratch: Scratch,
    fragment: Fragment,
    most_for_a_node: tuple[int, int, int],
    budget: int,
) -> None:
    """Grow from one node until its subtree is done, the fragment is full, or nodes of `budget` rows are searched.

    `stretch` is where the node starts in the workspace, its size, and where its room ends. One of `binary` and
    `multiway` is None, and Numba then leaves out the code for it.
    """
    origin, size, end = stretch
    counts, whole = fragment.counts, scratch.stats[WHOLE]
    has_priors = not are_all_one(problem.split_factors)
    add_node(fragment, 1.0)
    add_task(fragment, 0, origin, size, depth, stake)
    while counts[N_STACKED] and budget > 0 and _has_room(fragment, *most_for_a_node):
        counts[N_STACKED] -= 1
        task = fragment.stack[counts[N_STACKED]]
        number, start, size, depth = task["node"], task["start"], task["size"], task["depth"]
        node, value = fragment.nodes[number], fragment.values[number]
        # For scratch, every node borrows the front of the fragment's stretch, which so stays in the cache.
        own, front = slice(start, start + size), slice(origin, origin + size)
        rows, weights = space.rows[own], space.weights[own]
        amounts, slots = space.amounts[front], space.slots[front]

        node["n_rows"], width = size, SLOTS + 1
        if len(scratch.class_slots):
            count_classes(problem.target, rows, weights, slots, value)
            width = sum_up_classes(problem, limits.criterion, value, scratch.class_slots, whole, node)
        else:
            value[0] = sum_up_numbers(problem.target, rows, weights, amounts, node)
        measure, negligible, tolerance = float(size), 0.0, TIE * node["impurity"]
        if multiway is not None:
            measure = node["weight"]
            if multiway.by_ratio:
                negligible, tolerance = multiway.slack, C45_TIE * node["weight"]
        stake, sibling = task["stake"], task["follows"]
        if sibling and limits.min_risk > 0:
            subtree = fragment.nodes[: counts[N_NODES]]
            stake -= _least_cost(subtree, sibling, max(sibling, number) + 1, limits.min_risk, scratch.costs)
        stake = min(stake, node["risk"])
        node["stop"] = reason_to_stop(node, measure, depth, stake, limits, negligible)
        if node["stop"]:
            continue

        masses, unweighted = weights, are_all_one(weights)
        if has_priors:
            masses, unweighted = space.masses[front], False
            weigh_by_class(weights, slots, problem.split_factors, masses)
        criterion, width, imbalance = tally_rows(
            limits.criterion, width, scratch.class_slots, masses, amounts, slots, whole
        )
        tally = Tally(criterion, width, tolerance, unweighted, imbalance, masses, amounts, slots)
        stake -= limits.min_risk
        site = Site(node, depth, stake, start, space.lists, rows, weights, space.moves[front], space.spare[front])
        column = -1
        if binary is not None:
            column = choose_binary(site, problem.n_levels, limits.min_leaf, binary.one_vs_rest, tally, scratch)
        if multiway is not None:
            column = choose_multiway(site, problem.n_levels, limits, multiway, tally, scratch)
        budget -= size
        gain = scratch.offers[column]["gain"]
        node["stop"] = reason_to_refuse(column >= 0, gain, tolerance, whole[MASS], limits)
        if node["stop"]:
            continue

        node["gain"], node["first_split"] = gain, counts[N_SPLITS]
        if binary is not None:
            split_binary(problem, site, column, limits, binary, tally, scratch, fragment)
        if multiway is not None:
            split_multiway(problem, site, column, tally, scratch, fragment, (space.rows[:end], space.weights[:end]))
            if counts[DEFERRED]:
                counts[N_STACKED] += 1
                break

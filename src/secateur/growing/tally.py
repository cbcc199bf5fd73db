"""Summing up a node, and working out what each of its rows adds to the statistics."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Record
from ..jit import step
from .criteria import GINI, MASS, SIZE, SLOTS, SQUARES, class_impurity, clear
from .lists import Entries, row_of
from .rules import Problem


class Tally(NamedTuple):
    """Row i of a node adds `masses[i]` to the mass, and `amounts[i]` to the statistic `slots[i]`."""

    criterion: int
    tolerance: float
    """Gains that differ by no more than this are equal."""
    unweighted: bool
    """Every mass is 1."""
    masses: Floats
    amounts: Floats
    slots: Entries


@step
def sum_up_numbers(target: Floats, rows: Entries, weights: Floats, amounts: Floats, node: Record) -> float:
    """Fill in a regression node, and each row's amount. Returns the mean."""
    origin = target[rows[0]]  # measuring from a row keeps the digits of a target that is far from 0
    weight = total = 0.0
    for i in range(len(rows)):
        amounts[i] = target[rows[i]] - origin
        weight += weights[i]
        total += weights[i] * amounts[i]
    shift, squares = total / weight, 0.0
    for i in range(len(rows)):
        residual = amounts[i] - shift
        amounts[i] = weights[i] * residual
        squares += amounts[i] * residual
    node["weight"] = weight
    node["risk"] = node["impurity"] = squares
    return origin + shift  # type: ignore[no-any-return]


@step
def count_classes(target: Floats, rows: Entries, weights: Floats, labels: Entries, class_weights: Floats) -> None:
    """Find each row's class, and each class's weight."""
    clear(class_weights)
    for i in range(len(rows)):
        labels[i] = np.int32(target[rows[i]])
        class_weights[labels[i]] += weights[i]


@step
def least_risk(class_weights: Floats, risk_factors: Floats, loss: Floats) -> float:
    if len(loss) == 0:
        heaviest = others = 0.0
        for k in range(len(class_weights)):
            weight = class_weights[k] * risk_factors[k]
            others += min(heaviest, weight)
            heaviest = max(heaviest, weight)
        return others
    least = math.inf
    for answer in range(len(loss)):
        cost = 0.0
        for k in range(len(loss)):
            cost += class_weights[k] * risk_factors[k] * loss[k, answer]
        least = min(least, cost)
    return least


@step
def sum_up_classes(
    problem: Problem, criterion: int, class_weights: Floats, class_slots: Indices, whole: Floats, node: Record
) -> int:
    """Fill in a classification node and its statistics, and return their length.

    Only the classes present get a slot, so a table with many classes costs little in its small nodes.
    """
    width, weight = SLOTS, 0.0
    whole[MASS] = 0.0
    for k in range(len(class_weights)):
        weight += class_weights[k]
        mass = class_weights[k] * problem.split_factors[k]
        class_slots[k] = width
        if mass > 0:
            whole[width] = mass
            whole[MASS] += mass
            width += 1
    node["weight"] = weight
    node["risk"] = least_risk(class_weights, problem.risk_factors, problem.loss)
    node["impurity"] = class_impurity(criterion, whole[:width]) if width > SLOTS + 1 else 0.0
    return width


@step
def tally_numbers(weights: Floats, tally: Tally, whole: Floats) -> bool:
    """Finish the tally that `sum_up_numbers` began. Returns whether it is unweighted."""
    unweighted, mass, total = True, 0.0, 0.0
    for i in range(len(weights)):
        tally.masses[i], tally.slots[i] = weights[i], SLOTS
        mass += weights[i]
        total += tally.amounts[i]
        unweighted &= weights[i] == 1
    whole[MASS], whole[SIZE], whole[SLOTS] = mass, len(weights), total
    return unweighted


@step
def tally_classes(weights: Floats, split_factors: Floats, class_slots: Indices, tally: Tally, whole: Floats) -> bool:
    """Turn the labels that `count_classes` left in `slots` into a tally. Returns whether it is unweighted.

    The Gini of two classes is twice the squared error of a 0 or 1 target. That has one slot and the faster search,
    so under `SQUARES` the rows are tallied as such a target, scaled by the root of 2.
    """
    unweighted, first_share = True, whole[SLOTS] / whole[MASS]
    for i in range(len(weights)):
        label = tally.slots[i]
        mass, slot = weights[i] * split_factors[label], class_slots[label]
        tally.masses[i] = mass
        unweighted &= mass == 1
        if tally.criterion == SQUARES:
            tally.amounts[i], tally.slots[i] = mass * math.sqrt(2) * ((slot == SLOTS) - first_share), SLOTS
        else:
            tally.amounts[i], tally.slots[i] = mass, slot
    whole[SIZE] = len(weights)
    if tally.criterion == SQUARES:
        whole[SLOTS] = 0.0
    return unweighted


@step
def searching_criterion(criterion: int, width: int) -> int:
    return SQUARES if criterion == GINI and width == SLOTS + 2 else criterion


@step
def add_rows(stats: Floats, entries: Entries, tally: Tally, sign: float) -> None:
    mass = 0.0
    if tally.criterion == SQUARES:
        total = 0.0
        for i in range(len(entries)):
            mass += tally.masses[row_of(entries[i])]
            total += tally.amounts[row_of(entries[i])]
        stats[SLOTS] += sign * total
    else:
        for i in range(len(entries)):
            row = row_of(entries[i])
            mass += tally.masses[row]
            stats[tally.slots[row]] += sign * tally.masses[row]
    stats[MASS] += sign * mass
    stats[SIZE] += sign * len(entries)

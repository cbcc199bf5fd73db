"""Summing up a node, and working out what each of its rows adds to the statistics."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Record
from ..jit import step, summing
from .criteria import GINI, MASS, SIZE, SLOTS, SQUARES, class_impurity, clear
from .lists import Entries, row_of
from .rules import Problem


class Tally(NamedTuple):
    """Row i of a node adds `masses[i]` to the mass. It adds `amounts[i]` to the one slot, or its mass to `slots[i]`.

    Under entropy with two classes both hold: the amount is what the row adds to the first class.
    """

    criterion: int
    width: int
    """The length of a vector of statistics."""
    tolerance: float
    """Gains that differ by no more than this are equal."""
    unweighted: bool
    """Every weight and every mass is 1."""
    imbalance: float
    """With two classes in one slot, the second's share less the first's; else 1."""
    masses: Floats
    amounts: Floats
    slots: Entries


@summing
def _weighted_sums(values: Floats, weights: Floats) -> tuple[float, float]:
    weight = total = 0.0
    for i in range(len(values)):
        weight += weights[i]
        total += weights[i] * values[i]
    return weight, total


@summing
def _centre(values: Floats, weights: Floats, mean: float) -> float:
    """Turn each value into its weighted distance from the mean. Returns the sum of squares."""
    squares = 0.0
    for i in range(len(values)):
        residual = values[i] - mean
        values[i] = weights[i] * residual
        squares += weights[i] * residual * residual
    return squares


@step
def sum_up_numbers(target: Floats, rows: Entries, weights: Floats, amounts: Floats, node: Record) -> float:
    """Fill in a regression node, and each row's amount. Returns the mean."""
    origin = target[rows[0]]  # measuring from a row keeps the digits of a target that is far from 0
    for i in range(len(rows)):
        amounts[i] = target[rows[i]] - origin
    weight, total = _weighted_sums(amounts, weights)
    node["weight"] = weight
    node["risk"] = node["impurity"] = _centre(amounts, weights, total / weight)
    return origin + total / weight  # type: ignore[no-any-return]


@summing
def _count_two_classes(labels: Entries, weights: Floats, class_weights: Floats) -> None:
    first = second = 0.0
    for i in range(len(labels)):
        weight = weights[i] * np.int32(labels[i])
        first += weights[i] - weight
        second += weight
    class_weights[0], class_weights[1] = first, second


@step
def count_classes(target: Floats, rows: Entries, weights: Floats, labels: Entries, class_weights: Floats) -> None:
    """Find each row's class, and each class's weight."""
    for i in range(len(rows)):
        labels[i] = np.int32(target[rows[i]])
    if len(class_weights) == 2:
        _count_two_classes(labels, weights, class_weights)
    else:
        clear(class_weights)
        for i in range(len(rows)):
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
    node["impurity"] = max(class_impurity(criterion, whole[:width]), 0.0) if width > SLOTS + 1 else 0.0
    return width


@step
def weigh_by_class(weights: Floats, labels: Entries, split_factors: Floats, masses: Floats) -> None:
    for i in range(len(weights)):
        masses[i] = weights[i] * split_factors[labels[i]]


@step
def are_all_one(values: Floats) -> bool:
    found = True
    for i in range(len(values)):
        found &= values[i] == 1
    return found


@step
def tally_rows(
    criterion: int, width: int, class_slots: Indices, masses: Floats, amounts: Floats, slots: Entries, whole: Floats
) -> tuple[int, int, float]:
    """Finish what summing up began. Returns the tally's `criterion`, `width` and `imbalance`.

    The Gini of two classes is twice the squared error of a 0 or 1 target. That has one slot and the faster search, so
    such rows are tallied as that target, scaled by the root of 2.
    """
    whole[SIZE] = len(masses)
    if criterion == SQUARES:
        whole[SLOTS], whole[MASS] = _weighted_sums(masses, amounts)[0], _weighted_sums(amounts, masses)[0]
        return criterion, width, 1.0
    if criterion == GINI and width == SLOTS + 2:
        first = 0
        for k in range(len(class_slots)):  # a class that is absent has the slot of the next one present
            first = k if class_slots[k] == SLOTS else first
        first_amount, second_amount = whole[SLOTS + 1] / whole[MASS], -whole[SLOTS] / whole[MASS]
        for i in range(len(masses)):
            amounts[i] = masses[i] * math.sqrt(2) * (first_amount if slots[i] == first else second_amount)
        whole[SLOTS] = 0.0
        return SQUARES, SLOTS + 1, first_amount + second_amount
    for i in range(len(masses)):
        slots[i] = class_slots[slots[i]]
    for i in range(len(masses) if width == SLOTS + 2 else 0):
        amounts[i] = masses[i] * (slots[i] == SLOTS)
    return criterion, width, 1.0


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

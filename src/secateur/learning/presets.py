"""CART, C4.5 and ID3, as rules for the one grower."""

import numpy as np

from ..arrays import TIE, Cells, Flags, Floats
from ..growing.criteria import ENTROPY, GINI, SQUARES
from ..growing.grower import Grower, Progress
from ..growing.multiway.search import C45_TIE
from ..growing.multiway.thresholds import close_at_midpoints, close_at_training_values
from ..growing.rules import Binary, Limits, Multiway, Problem
from ..growing.sample import Sample
from ..tree.tree import Tree
from ..workers import Workers
from .settings import Settings
from .summary import Summary
from .training import Training

_UNLIMITED = 1 << 31
_MANY_VALUED = 0.3
"""C4.5 leaves out of its average a category with this many levels for each row."""


def criterion_of(settings: Settings) -> int:
    if settings.task == "regression":
        return SQUARES
    return GINI if settings.algorithm == "cart" and settings.criterion == "gini" else ENTROPY


def limits_for(settings: Settings, min_risk: float) -> Limits:
    min_leaf = float(settings.min_samples_leaf)
    min_split = float(max(settings.min_samples_split, 2 * min_leaf))
    max_depth = _UNLIMITED if settings.max_depth is None else min(int(settings.max_depth), _UNLIMITED)
    return Limits(criterion_of(settings), max_depth, min_split, min_leaf, float(settings.min_gain), min_risk)


def binary_rules(settings: Settings, may_be_missing: Flags) -> Binary:
    n_surrogates = min(int(settings.max_surrogates), len(may_be_missing) - 1)
    return Binary(settings.categorical_split == "one-vs-rest", n_surrogates, may_be_missing)


def problem_of(data: Summary, cells: Cells, target: Floats) -> Problem:
    outcome = data.outcome
    return Problem(cells, data.schema.n_levels, target, outcome.risk_factors, outcome.split_factors, outcome.loss)


def grower_for(settings: Settings, data: Training, sample: Sample, may_be_missing: Flags, min_risk: float) -> Grower:
    limits, n_levels = limits_for(settings, min_risk), data.schema.n_levels
    min_split = limits.min_split
    rules: Binary | Multiway
    if settings.algorithm == "cart":
        rules = binary_rules(settings, may_be_missing)
    elif settings.algorithm == "c45":
        many_valued = (n_levels > 0) & (n_levels > _MANY_VALUED * sample.weights.sum() - C45_TIE)
        in_average = ~many_valued | many_valued[data.schema.is_used].all()
        rules = Multiway(True, bool(settings.mdl_correction), C45_TIE, 0.0, in_average)
        min_split -= C45_TIE
    else:
        # Without these floors, shared rows would be split into ever smaller fractions.
        a_row = min(1.0, float(sample.weights.min()))
        rules = Multiway(False, False, 10 * TIE * a_row, max(limits.min_leaf, a_row), in_average=data.schema.is_used)
        min_split = max(min_split - rules.slack, a_row + rules.slack)
    return Grower(problem_of(data, data.cells, data.target), limits._replace(min_split=min_split), rules, data.outcome)


def grow(
    grower: Grower, data: Training, sample: Sample, max_leaves: int | None, workers: Workers, progress: Progress
) -> Tree:
    rules = grower.rules
    rows = sample.rows.astype(np.intp) if isinstance(rules, Multiway) else np.empty(0, np.intp)
    tree = grower.grow(sample, max_leaves, workers, progress)
    if isinstance(rules, Multiway) and rules.by_ratio:
        close_at_training_values(tree.splits, data.matrix, rows)
    elif isinstance(rules, Multiway):
        close_at_midpoints(tree.splits)
    return tree

"""The splits that a node could have had, with the grower's score for each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import TIE, Cells, Floats
from ..growing.grower import Growth
from ..growing.lists import ROW_SHIFT
from ..growing.multiway.search import BELOW_AVERAGE, C45_TIE
from ..growing.multiway.thresholds import close_at_midpoints, close_at_training_values
from ..growing.recording import record_threshold
from ..growing.rules import Binary
from ..tree.conditions import Among, Condition, condition, meets
from ..tree.records import SPLIT
from .document import count
from .outline import Outline
from .trials import Cuts, Rows, Summary, Trials

_MOST_SPLITS = 1000
"""Even a full solution lists no more splits of one column."""


class Candidate(NamedTuple):
    column: int
    branches: tuple[Condition, ...]
    """Nothing, if the column has no split that gains."""
    gain: float
    """A sum over the rows, before any MDL charge."""
    objection: str = ""
    """Why it is ruled out."""


@dataclass(frozen=True)
class ColumnSearch:
    """One column at one node."""

    search: Search
    column: int

    @property
    def values(self) -> Floats:
        return self.search.trials.data.matrix[:, self.column][self.search.rows.places]

    @property
    def known(self) -> Rows:
        return self.search.rows.where(~np.isnan(self.values))

    @cached_property
    def summary(self) -> Summary:
        """That of the known rows."""
        return self.search.trials.summary(self.known)

    @cached_property
    def distinct(self) -> Floats:
        values = self.values
        return np.unique(values[~np.isnan(values)])

    @property
    def n_levels(self) -> int:
        return int(self.search.trials.data.schema.n_levels[self.column])

    @cached_property
    def candidates(self) -> list[Candidate]:
        if not self.n_levels:
            return [self._best_cut()]
        rules, levels = self.search.trials.grower.rules, self.distinct.astype(int).tolist()
        if not isinstance(rules, Binary):
            return [self._each_level(levels)]
        if len(levels) > 3 and not (rules.one_vs_rest and self._are_few(len(levels))):
            return [self._best_subset()]
        # Up to three levels, every way to part them sets one apart. With two, it does not matter which.
        parts = (((level,), tuple(other for other in levels if other != level)) for level in levels)
        found = [self._scored(Among(self.column, one), Among(self.column, rest)) for one, rest in parts]
        return found[:1] if len(levels) == 2 else found

    def cuts(self) -> list[Candidate]:
        """Every cut of a number, if there are several but few."""
        if self.n_levels or len(self.distinct) < 3 or not self._are_few(len(self.distinct) - 1):
            return []
        least, sums = self.search.trials.least_side(self.known), self.cut_sums
        each = zip(self._sides(self.distinct), sums.gains.tolist(), sums.sizes.min(axis=1).tolist(), strict=True)
        return [self._candidate(sides, gain, self._if_too_small(size, least)) for sides, gain, size in each]

    @cached_property
    def cut_sums(self) -> Cuts:
        values = self.values
        return self.search.trials.cuts(self.known, values[~np.isnan(values)])

    def _are_few(self, n_splits: int) -> bool:
        return n_splits <= min(self.search.outline.most, _MOST_SPLITS)

    def _alone(self) -> Growth:
        return self.search.trials.alone(self.search.rows, self.values, self.n_levels)

    def _scored(self, first: Condition, second: Condition) -> Candidate:
        trials, rows, values = self.search.trials, self.search.rows, self.values
        gain = trials.gain_of(rows, np.where(np.isnan(values), np.nan, meets(values, second)))
        size = min(trials.size(rows.where(meets(values, side))) for side in (first, second))
        return self._candidate((first, second), gain, self._if_too_small(size, trials.least_side(self.known)))

    def _if_too_small(self, size: float, least: float) -> str:
        return "" if size >= least - self.search.trials.slack else f"a side is under {self._least(least)}"

    def _least(self, size: float) -> str:
        """C4.5 may ask more of a threshold's sides than the parameter does."""
        return "min_samples_leaf = " * (size == self.search.outline.job.settings.min_samples_leaf) + count(size)

    def _candidate(self, branches: tuple[Condition, ...], gain: float, objection: str = "") -> Candidate:
        return Candidate(self.column, branches, float(gain) if gain > self.search.rounding else 0.0, objection)

    def _each_level(self, levels: list[int]) -> Candidate:
        offer, least = self._alone().offers[0], self.search.trials.grower.limits.min_leaf
        branches = tuple(Among(self.column, (level,)) for level in levels)
        objection = "" if offer["stands"] else f"fewer than two branches reach {self._least(least)}"
        return self._candidate(branches, offer["gain"], objection)

    def _best_subset(self) -> Candidate:
        growth = self._alone()
        branches = self.search.branches_of(growth)
        if not branches:
            return self._without_gain()
        return self._candidate(tuple(side._replace(column=self.column) for side in branches), growth.offers["gain"][0])

    def _best_cut(self) -> Candidate:
        if len(self.distinct) == 2:
            return self._scored(*next(self._sides(self.distinct)))
        growth = self._alone()
        if not len(growth.fragment.splits):
            return self._without_gain()
        split = growth.fragment.splits[0]
        return self._candidate(next(self._sides(np.array([split["low"], split["high"]]))), growth.offers["gain"][0])

    def _without_gain(self) -> Candidate:
        least = self.search.trials.least_side(self.known)
        return Candidate(self.column, (), 0.0, f"no split with {self._least(least)} on each side gains")

    def _sides(self, rising: Floats) -> Iterator[tuple[Condition, Condition]]:
        """The two sides of the cut between each pair of neighbours, with the threshold where the tree would put it."""
        splits, rows = np.zeros(len(rising) - 1, SPLIT), np.arange(len(rising), dtype=np.uint32)
        tree, matrix = self.search.outline.tree, self.search.trials.data.matrix
        with np.errstate(invalid="ignore", over="ignore"):  # an infinite value has no midpoint
            for cut, split in enumerate(splits, 1):
                record_threshold(split, Cells.of(rising[:, None]), rows, rows << np.uint32(ROW_SHIFT), cut)
        splits["column"] = self.column
        if self.search.trials.c45:
            close_at_training_values(splits, matrix, np.arange(len(matrix)))
        elif tree.is_multiway:
            close_at_midpoints(splits)
        return ((condition(tree, split, 0), condition(tree, split, 1)) for split in splits)


@dataclass(frozen=True)
class Search:
    """The choice of a split at one node."""

    outline: Outline
    trials: Trials
    node: int
    rows: Rows

    @cached_property
    def summary(self) -> Summary:
        return self.trials.summary(self.rows)

    @property
    def rounding(self) -> float:
        return TIE * self.summary.impurity

    @cached_property
    def columns(self) -> dict[int, ColumnSearch]:
        """Those that have more than one value here."""
        every = (ColumnSearch(self, column) for column in range(self.trials.data.matrix.shape[1]))
        return {each.column: each for each in every if len(each.distinct) > 1}

    @cached_property
    def candidates(self) -> list[Candidate]:
        return [candidate for column in self.columns.values() for candidate in column.candidates]

    @cached_property
    def contest(self) -> Growth:
        return self.trials.contest(self.rows)

    def branches_of(self, growth: Growth) -> tuple[Condition, ...]:
        """The first two branches of the split that a trial made, if it made one."""
        stump = replace(self.outline.tree, sides=growth.fragment.sides)
        return tuple(condition(stump, split, branch) for split in growth.fragment.splits[:1] for branch in (0, 1))

    @cached_property
    def winner(self) -> Candidate | None:
        tree = self.outline.tree
        made = [condition(tree, split, 0) for split in tree.splits_of(self.node)[:1]] or self.branches_of(self.contest)
        if not made:
            return None
        own = self.columns[made[0].column].candidates
        return next((candidate for candidate in own if made[0] in candidate.branches), own[0])

    @cached_property
    def ranked(self) -> list[Candidate]:
        """The winner, and then the other candidates from best to worst."""
        return sorted(self.candidates, key=lambda each: (each is not self.winner, -self.merit(each), -each.gain))

    @cached_property
    def averaged_gains(self) -> Floats:
        """Those that count in C4.5's average."""
        rules, offers = self.trials.c45, self.contest.offers
        return offers["gain"][(offers["stands"] > 0) & rules.in_average] if rules else np.empty(0)

    @cached_property
    def average_gain(self) -> float | None:
        """The gain, summed over the rows, that C4.5's winner must reach. None if there is nothing to average."""
        return float(self.averaged_gains.mean()) if len(self.averaged_gains) else None

    def ratio(self, candidate: Candidate) -> float | None:
        """C4.5's gain ratio, unless the candidate is ruled out."""
        offer = self.contest.offers[candidate.column]
        return float(max(offer["gain"], 0) / offer["split_info"]) if offer["stands"] and offer["split_info"] else None

    def is_under_average(self, candidate: Candidate) -> bool:
        gain, average = self.contest.offers["gain"][candidate.column], self.average_gain
        return average is None or bool(gain < average - BELOW_AVERAGE * self.summary.weight)

    def merit(self, candidate: Candidate) -> float:
        """What the winner has most of: gain, or in C4.5 gain ratio. It is -1 for a candidate that cannot win."""
        if not self.trials.c45:
            return -1.0 if candidate.objection else candidate.gain
        ratio = self.ratio(candidate)
        return -1.0 if ratio is None or self.is_under_average(candidate) else ratio

    @cached_property
    def tied(self) -> list[Candidate]:
        """The other candidates that are as good as the winner."""
        if self.winner is None:
            return []
        bar = self.merit(self.winner) - (C45_TIE if self.trials.c45 else self.rounding)
        return [each for each in self.candidates if each is not self.winner and self.merit(each) >= bar]

"""Putting questions to the grower: what are these rows like, and what would it make of this column?"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Cells, Flags, Floats, Indices, Ints
from ..growing.criteria import impurities
from ..growing.grower import Grower, Growth, Shoot
from ..growing.multiway.search import min_cut_side
from ..growing.rules import Binary, Limits, Multiway
from ..growing.sample import Sample
from ..learning.job import Job
from ..learning.presets import grower_for
from ..learning.training import Training
from ..workers import Workers


class Rows(NamedTuple):
    """Some training rows, each with the weight that it has at a node."""

    places: Indices
    weights: Floats

    def where(self, chosen: Flags) -> Rows:
        return Rows(self.places[chosen], self.weights[chosen])


class Summary(NamedTuple):
    weight: float
    values: Floats
    """The weight of each class, or the mean."""
    impurity: float
    """A sum over the rows, as gains are."""
    unit: float
    """What turns such a sum into the books' figure: the weight with priors, or 1 for squared error."""


class Cuts(NamedTuple):
    """Every cut of a number, in rising order. All but the gains are pairs: below the cut, and above it."""

    gains: Floats
    weights: Floats
    sizes: Floats
    """What the limits on size count."""
    means: Floats | None


@dataclass(frozen=True)
class Trials:
    """The job's grower, made to search one node at a time."""

    data: Training
    grower: Grower

    @classmethod
    def of(cls, job: Job) -> Self:
        data = job.data
        root = Sample.of_table(np.zeros((len(data.weights), 1)), data.weights, Workers())
        settings = replace(job.settings, max_surrogates=0)
        return cls(data, grower_for(settings, data, root, np.ones(data.matrix.shape[1], np.bool_), -1.0))

    @property
    def c45(self) -> Multiway | None:
        """The rules, if they are C4.5's."""
        rules = self.grower.rules
        return rules if isinstance(rules, Multiway) and rules.by_ratio else None

    def summary(self, rows: Rows) -> Summary:
        no_split = self.grower.limits._replace(max_depth=0)
        root = self._search(rows, np.zeros((len(rows.places), 1)), np.zeros(1, np.int32), no_split).fragment
        factors, values = self.data.outcome.split_factors, root.values[0]
        unit = float(values @ factors) if len(factors) else 1.0
        return Summary(float(root.nodes["weight"][0]), values, float(root.nodes["impurity"][0]), unit)

    def contest(self, rows: Rows) -> Growth:
        """The search among all the columns, as in the fit."""
        return self._search(rows, self.data.matrix[rows.places], self.data.schema.n_levels, self._open_limits)

    def alone(self, rows: Rows, values: Floats, n_levels: int) -> Growth:
        """The search of one column, with no MDL charge. In the contest, a column that cannot win is cut short."""
        return self._uncharged._search(rows, values[:, None], np.array([n_levels], np.int32), self._open_limits)

    def gain_of(self, rows: Rows, branches: Floats) -> float:
        """The gain of sending each row to branch 0 or 1, or neither if NaN, however small the branches are."""
        limits = self._open_limits._replace(min_leaf=1.0)
        return float(self._search(rows, branches[:, None], np.array([2], np.int32), limits).offers["gain"][0])

    def cuts(self, known: Rows, values: Floats) -> Cuts:
        """From running sums, since a search for each cut would be a pass over the rows for each."""
        _, ranks = np.unique(values, return_inverse=True)

        def sides(amounts: Floats) -> Floats:
            at_each_value = np.bincount(ranks, amounts)
            return np.stack([at_each_value.cumsum()[:-1], at_each_value[::-1].cumsum()[-2::-1]], axis=1)

        target, weights = self.data.target[known.places], sides(known.weights)
        sizes = sides(np.ones(len(values))) if isinstance(self.grower.rules, Binary) else weights
        if self.data.classes is None:
            mean = np.average(target, weights=known.weights)
            shifts = sides(known.weights * (target - mean)) / weights
            means = sides(known.weights * target) / weights
            return Cuts((weights * shifts**2).sum(axis=1), weights, sizes, means)
        factors, criterion = self.data.outcome.split_factors, self.grower.limits.criterion
        masses = np.stack([sides(known.weights * (target == k)) * factors[int(k)] for k in np.unique(target)], axis=2)
        below, above, whole = (impurities(criterion, each) for each in (masses[:, 0], masses[:, 1], masses.sum(axis=1)))
        return Cuts(whole - below - above, weights, sizes, None)

    def size(self, rows: Rows) -> float:
        """What the limits on size count."""
        return len(rows.places) if isinstance(self.grower.rules, Binary) else float(rows.weights.sum())

    def least_side(self, known: Rows) -> float:
        """The size that each side of a split in two needs."""
        limits, rules = self.grower.limits, self.grower.rules
        if isinstance(rules, Binary):
            return limits.min_leaf
        return min_cut_side(limits, rules, self.size(known), self.data.outcome.n_classes)

    @property
    def slack(self) -> float:
        return 0.0 if isinstance(self.grower.rules, Binary) else self.grower.rules.slack

    @property
    def _open_limits(self) -> Limits:
        return self.grower.limits._replace(max_depth=1, min_split=0.0, min_gain=0.0)

    @property
    def _uncharged(self) -> Trials:
        if self.c45 is None:
            return self
        rules = self.c45._replace(mdl_correction=False, in_average=np.ones(1, np.bool_))
        return replace(self, grower=replace(self.grower, rules=rules))

    def _search(self, rows: Rows, matrix: Floats, n_levels: Ints, limits: Limits) -> Growth:
        target = self.data.target[rows.places]
        problem = self.grower.problem._replace(cells=Cells.of(matrix), n_levels=n_levels, target=target)
        sample = Sample.of_table(matrix, rows.weights, Workers())
        grower = replace(self.grower, problem=problem, limits=limits)
        return grower.advance(Shoot(0, lambda: sample, sample.size, 0), n_cells=1)

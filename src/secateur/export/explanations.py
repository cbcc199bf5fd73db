"""Why each row got its answer, in a sentence."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Cells, Floats, Indices
from ..data.parsing import Kind
from ..learning.model import TreeModel
from ..tree import predicting
from ..tree.conditions import condition_into, conditions_into, meets, paths
from ..tree.sharing import spread
from . import text
from .wording import counted, label, percent, phrase

_SHARES_SHOWN = 3
_LEVELS_SHOWN = 8


class _Detour(NamedTuple):
    """A test that could not place a row."""

    column: int
    cause: str
    remedy: str


def explanations(model: TreeModel, X: Any) -> list[str]:
    """A sentence for each row: its answer, the tests that it met, and what was done where a test could not place it."""
    matrix, narrator = model.encode(X), _Narrator(model)
    ends = model.tree.ends(Cells.of(matrix), np.arange(len(matrix)))
    detours, blends = narrator.detours(matrix, ends), dict(narrator.blends(matrix, ends))
    whole = cache(narrator.whole)
    return [
        narrator.shared(end, detours[row], *blends[row]) if row in blends else whole(end, detours[row])
        for row, end in enumerate(ends.tolist())
    ]


class _Narrator:
    """Words each node and condition once, since many rows share them."""

    def __init__(self, model: TreeModel) -> None:
        self.model, self.tree = model, model.tree
        self.target = label(model.target_name)
        self.paths = dict(paths(model.tree))
        self.spelled = cache(partial(phrase, schema=model.schema, max_levels=_LEVELS_SHOWN))
        self.answer, self.summary = cache(partial(text.answer, model)), cache(partial(text.summary, model))
        self.tests, self.cause, self.destination = cache(self._tests), cache(self._cause), cache(self._destination)

    def whole(self, end: int, detours: tuple[_Detour, ...]) -> str:
        clauses = self._clauses(end, detours)
        if not self.tree.is_leaf[end]:
            name = label(self.model.schema.names[self.tree.tested_columns[end]])
            clauses.append(f"{name} is a category that training never saw, so the row went no further")
        reasons = "; ".join(clauses) or "the tree has no tests"
        return f"{self.target} = {self.answer(end)}, because {reasons}  [{self.summary(end)}]"

    def shared(self, end: int, detours: tuple[_Detour, ...], verdict: str, parts: str) -> str:
        cause = self.cause(int(self.tree.tested_columns[end]), None)
        last = f"{cause}, so the row was shared among the branches: {parts}"
        return f"{self.target} = {verdict}, because {'; '.join([*self._clauses(end, detours), last])}"

    def detours(self, matrix: Floats, ends: Indices) -> list[tuple[_Detour, ...]]:
        """For each row, the tests on its way to its end at which a surrogate or the majority decided."""
        found: list[tuple[_Detour, ...]] = [()] * len(matrix)
        for node, rows in self._visitors(ends):
            test = condition_into(self.tree, node)
            rows = rows[~meets(matrix[rows, test.column], test)]
            if not len(rows):
                continue
            # The row came this way, so the first surrogate that it meets is the one that sent it.
            for stand_in in [*conditions_into(self.tree, node)[1:], None]:
                is_sent = meets(matrix[rows, stand_in.column], stand_in) if stand_in else np.ones(len(rows), np.bool_)
                sent, rows = rows[is_sent], rows[~is_sent]
                if not len(sent):
                    continue
                how = f"{self.spelled(stand_in)} stood in for" if stand_in else "the row followed the majority to"
                remedy = f"{how} {self.spelled(test)}"
                for row, code in zip(sent.tolist(), matrix[sent, test.column].tolist(), strict=True):
                    cause = self.cause(test.column, None if code != code else int(code))
                    found[row] += (_Detour(test.column, cause, remedy),)
        return found

    def blends(self, matrix: Floats, ends: Indices) -> Iterator[tuple[int, tuple[str, str]]]:
        """Each row that is shared among branches, with its answer and where its largest shares went."""
        tree, places = self.tree, np.flatnonzero(~self.tree.is_leaf[ends])
        for batch in spread(tree, Cells.of(matrix), np.arange(len(matrix)), ends, places):
            starts = batch.starts()
            rows, counts = batch.places[starts], np.diff(starts, append=len(batch.places))
            estimates = predicting.estimates(tree, matrix[rows])
            verdicts = map(self._verdict, estimates.tolist(), tree.outcome.answers(estimates).tolist(), strict=True)
            order = np.lexsort((-batch.shares, batch.places))
            nodes, shares = batch.nodes[order], batch.shares[order]
            for row, start, count, verdict in zip(*(a.tolist() for a in (rows, starts, counts)), verdicts, strict=True):
                if count > 1:
                    end, shown = int(ends[row]), slice(start, start + min(count, _SHARES_SHOWN))
                    largest = zip(nodes[shown].tolist(), shares[shown].tolist(), strict=True)
                    parts = [f"{percent(share)} {self.destination(end, node)}" for node, share in largest]
                    if count > _SHARES_SHOWN:
                        parts.append(f"the rest to {counted(count - _SHARES_SHOWN, 'other leaf', 'other leaves')}")
                    yield row, (verdict, ", ".join(parts))

    def _visitors(self, ends: Indices) -> Iterator[tuple[int, Indices]]:
        """Each node below the root with its rows, which are neighbours once sorted by their ends from left to right."""
        nodes = np.array(list(self.paths))
        positions = np.argsort(nodes)[ends]
        rows = np.argsort(positions, kind="stable")
        firsts, sizes = np.arange(len(nodes)), self.tree.sums_under(np.ones(len(nodes)))[nodes]
        starts, stops = np.searchsorted(positions[rows], [firsts, firsts + sizes])
        for i in np.flatnonzero(starts < stops)[1:]:
            yield int(nodes[i]), rows[starts[i] : stops[i]]

    def _clauses(self, end: int, detours: tuple[_Detour, ...]) -> list[str]:
        met, remedies = dict(self.tests(end)), defaultdict(list)
        for column, cause, remedy in detours:
            met.pop(column, None)
            remedies[cause].append(remedy)
        clauses = [f"{cause}, so {' and '.join(each)}" for cause, each in remedies.items()]
        return [" and ".join(met.values()), *clauses] if met else clauses

    def _tests(self, node: int) -> dict[int, str]:
        return {condition.column: self.spelled(condition) for condition in self.paths[node]}

    def _cause(self, position: int, code: int | None) -> str:
        column = self.model.schema.columns[position]
        if code is None:
            return f"{label(column.name)} is missing{' or new' * (column.kind is Kind.ORDERED)}"
        if code < 0:
            return f"{label(column.name)} is a category that training never saw"
        return f"{label(column.name)} = {label(column.levels[code])} was not seen at this point in training"

    def _destination(self, end: int, node: int) -> str:
        further = [test for column, test in self.tests(node).items() if self.tests(end).get(column) != test]
        return f"to ({' and '.join(further)} → {self.answer(node)})"

    def _verdict(self, probabilities: list[float], answer: int) -> str:
        assert self.model.classes is not None  # only classifiers share rows
        return f"{label(self.model.classes[answer])} ({percent(round(probabilities[answer], 12))})"

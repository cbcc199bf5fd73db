"""What only the training rows can tell of a node: what they are like, and which other splits it could have had."""

from typing import Any

import numpy as np
from scipy import sparse

from ...arrays import Flags, Indices
from ...export.wording import number
from ...learning.fitting import Fitted, Grown
from ...learning.job import Job
from ...learning.model import TreeModel
from ...steps.candidates import Candidate, Search
from ...steps.outline import Outline
from ...steps.scores import name_of
from ...steps.trials import Rows, Trials
from ...tree.records import PRUNED
from ...tree.sharing import arrivals
from ...tree.tree import Tree
from ..captions import shortened
from .columns import FEWEST_ROWS, digest

_MOST_NODES, _MOST_SEARCHES, _MOST_CELLS = 400, 4_000, 50_000_000
"""Limits on the work: nodes, nodes times columns, and the nodes' rows times columns."""
_SPLITS_SHOWN = 6


def node_details(model: TreeModel, job: Job, columns: list[int], is_favoured: Flags) -> dict[int, dict[str, Any]]:
    """For the favoured nodes and then the largest, as many as a few seconds allow."""
    tree, data, n_columns = model.tree, job.data, job.data.matrix.shape[1]
    ranked = np.lexsort((-tree.nodes["weight"], ~is_favoured))[: min(_MOST_NODES, max(1, _MOST_SEARCHES // n_columns))]
    n_cells = np.cumsum(tree.nodes["n_rows"][ranked], dtype=np.float64) * n_columns
    ranked = ranked[: max(1, int(np.searchsorted(n_cells, _MOST_CELLS)))]
    outline, trials = Outline(job, Fitted(model, Grown(tree, None, None), None), None, False), Trials.of(job)
    # Summaries are of the table's own rows, as counts are.
    factors = 1.0 if model.classes is None else tree.outcome.weight_factors[data.target.astype(np.intp)]
    own_weights, details = data.weights / factors, {}
    for node, places, shares in _rows_at(tree, job, ranked):
        found: dict[str, Any] = {}
        if len(places) >= FEWEST_ROWS:
            weights = own_weights[places] * shares
            found["rows"] = [digest(model.schema.columns[i], data.matrix[places, i], weights) for i in columns]
        if len(places) > 1 and not tree.is_leaf[node]:
            found["rivals"] = _rivals(Search(outline, trials, node, Rows(places, data.weights[places] * shares)))
        details[node] = found
    return details


def _rows_at(tree: Tree, job: Job, nodes: Indices) -> list[tuple[int, Indices, Any]]:
    """The rows of some nodes, each with its share. The nodes include their own ancestors."""
    top, kept = tree.cut(np.isin(np.arange(len(tree.nodes)), tree.parents[nodes]), PRUNED)
    n_rows = len(job.data.target)
    rows, ends, shares = map(np.concatenate, zip(*arrivals(top, job.data.cells, np.arange(n_rows)), strict=True))
    at_ends = sparse.csc_array((shares, (rows, ends)), shape=(n_rows, len(kept)))
    lines = [[0]]  # each node's ancestors, and itself
    for node in range(1, len(kept)):
        lines.append([*lines[top.parents[node]], node])
    above = np.concatenate(lines)
    passing = at_ends @ sparse.csr_array((np.ones(len(above)), above, np.cumsum([0, *map(len, lines)])))
    passing = passing.tocsc().sorted_indices()
    spans = {int(node): slice(*passing.indptr[i : i + 2]) for i, node in enumerate(kept)}
    wanted = set(nodes.tolist())
    return [
        (node, passing.indices[span].astype(np.intp), passing.data[span])
        for node, span in spans.items()
        if node in wanted
    ]


def _rivals(search: Search) -> list[list[str]]:
    """Each column's best split, the node's own first: its name, its gain, its gain ratio in C4.5, and a remark."""
    best: dict[int, Candidate] = {}
    for candidate in search.ranked:
        if candidate.branches and candidate.gain and not candidate.objection:
            best.setdefault(candidate.column, candidate)
    lines = []
    for candidate in list(best.values())[:_SPLITS_SHOWN]:
        figures = [number(candidate.gain / search.summary.unit, 3)]
        if search.trials.c45:
            figures.append("–" if (ratio := search.ratio(candidate)) is None else number(ratio, 3))
        remark = "chosen" if candidate is search.winner else "ties" if candidate in search.tied else ""
        if not remark and search.merit(candidate) < 0:
            remark = "too little gain"
        lines.append([shortened(name_of(search, candidate), 200), *figures, remark])
    return lines

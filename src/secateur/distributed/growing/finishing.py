"""Bringing each small node's rows to one worker, and growing its subtree there.

Each tree sends the rows its own way, so each has a shuffle. What that moves is
*parcels*: the rows that one partition has in one node.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import delayed
from distributed import Future

from ...arrays import Cells, Floats, Indices, Ints
from ...growing.best_first import best_splits
from ...growing.grower import Grower
from ...growing.pieces import Piece
from ...growing.sample import Sample
from ...jit import at, kernel
from ...pruning.sequence import node_risks
from ...pruning.weakest_link import collapse_points
from ...tree.records import OUT_OF_LEAVES, UNDER_CP
from ...tree.tree import Tree
from ...workers import Workers
from ..spread import Spread, sent, started
from ..table.encoding import Encoded, Targets
from .crown import Bud, Crown

_IN_ONE_STAGE = 64
"""With more partitions or bundles, Dask moves each parcel in several stages, to save on tasks."""


class Recipe(NamedTuple):
    """How to grow the subtrees of one tree."""

    grower: Grower
    max_leaves: int | None
    risk: str
    price: float | None
    """Splits that save less risk than this are cut at once, and never reach the client."""


class Bundle(NamedTuple):
    """Small nodes of one tree, with no more rows in all than one may have."""

    buds: list[Bud]
    subtrees: Future[list[Piece]]


def start_finishing(crown: Crown, recipe: Recipe, rows: Encoded, folds: Spread[Ints]) -> list[Bundle]:
    groups, bundle_of = list(_bundled(crown)), np.full(len(crown.tree.nodes), -1)
    if not groups:
        return []
    for number, buds in enumerate(groups):
        bundle_of[[bud.node for bud in buds]] = number
    pack = partial(_pack, crown.tree, crown.fold, bundle_of)
    delivered = _shuffled(rows.matrices.tasks(pack, rows.targets, folds, range(len(folds.futures))), len(groups))
    finish, shared = delayed(_finish, pure=False), sent(recipe)
    tasks = [finish(shared, sent(buds), parcels) for buds, parcels in zip(groups, delivered, strict=True)]
    return list(map(Bundle, groups, started(tasks), strict=True))


def finished(crown: Crown, bundles: list[Bundle], max_leaves: int | None) -> Tree:
    """Wait for a crown's subtrees, and join them to it. That empties the list, so the workers let them go."""
    while bundles:
        buds, subtrees = bundles.pop(0)
        for bud, piece in zip(buds, subtrees.result(), strict=True):
            crown.pieces.add(bud.node, Piece(*map(np.array, piece)))
            crown.progress(bud.work)
    tree = crown.tree
    return tree.cut(~tree.is_leaf if max_leaves is None else best_splits(tree.nodes, max_leaves), OUT_OF_LEAVES)[0]


def _bundled(crown: Crown) -> Iterator[list[Bud]]:
    sizes = crown.tree.nodes["n_rows"].tolist()
    buds, room = list[Bud](), crown.small_size
    for bud in sorted(crown.small, key=lambda bud: -sizes[bud.node]):
        if sizes[bud.node] > room:
            yield buds
            buds, room = [], crown.small_size
        buds.append(bud)
        room -= sizes[bud.node]
    if buds:
        yield buds


def _pack(
    tree: Tree, fold: int, bundle_of: Indices, matrix: Floats, targets: Targets, folds: Ints, partition: int
) -> pd.DataFrame:
    """A parcel has a line for each column, then one of targets and one of weights."""
    ends = tree.ends(Cells.of(matrix), np.arange(len(matrix)))
    ends[(folds == fold) | (bundle_of < 0)[ends]] = len(bundle_of)  # these stay behind
    sizes, n_lines = np.bincount(ends, minlength=len(bundle_of) + 1)[:-1], matrix.shape[1] + 2
    starts = n_lines * np.append(0, sizes.cumsum())
    contents = np.empty(starts[-1] + 1)
    for line, values in enumerate([*matrix.T, *targets]):
        _deal(values, ends, starts + line * np.append(sizes, 0), contents)
    nodes = np.flatnonzero(sizes)
    # Copies, or one parcel that is still waiting would keep them all in memory.
    parcels = [contents[starts[node] : starts[node + 1]].reshape(n_lines, -1).copy() for node in nodes]
    return _labelled(parcels, bundle_of[nodes], nodes, partition)


@kernel
def _deal(values: Floats, ends: Indices, places: Indices, contents: Floats) -> None:
    """Write each value at its node's next place. The last node is the rows that stay, and its place never moves."""
    for row in range(len(values)):
        node = at(ends[row])
        contents[at(places[node])] = values[row]
        places[node] += ends[row] < len(places) - 1


def _labelled(parcels: list[Floats], bundles: Any, nodes: Any, partition: int) -> pd.DataFrame:
    labels = {"bundle": bundles, "node": nodes, "partition": np.full(len(parcels), partition)}
    return pd.DataFrame(labels, dtype=np.int64).assign(parcel=np.fromiter(parcels, object, len(parcels)))


def _shuffled(packing: list[Any], n_bundles: int) -> list[Any]:
    """A table of parcels for each bundle.

    Dask's other shuffle, "p2p", copies each parcel several times, in buffers that it cannot spill.
    """
    with dask.config.set({"dataframe.convert-string": False}):
        parcels = dd.from_delayed(packing, meta=_labelled([], [], [], 0), verify_meta=False)
        by_bundle = parcels.set_index(
            "bundle", divisions=list(range(n_bundles + 1)), shuffle_method="tasks", max_branch=_IN_ONE_STAGE
        )
        return by_bundle.to_delayed()  # type: ignore[no-any-return]


def _finish(recipe: Recipe, buds: list[Bud], parcels: pd.DataFrame) -> list[Piece]:
    in_order = parcels.sort_values("partition")  # that of the table, and not of their arrival
    nodes, contents = in_order["node"].to_numpy(), in_order["parcel"].to_numpy()
    return [_subtree(recipe, bud.depth, np.concatenate(contents[nodes == bud.node], axis=1)) for bud in buds]


def _subtree(recipe: Recipe, depth: int, lines: Floats) -> Piece:
    grower, matrix, one_thread = recipe.grower, lines[:-2].T, Workers()
    problem = grower.problem._replace(cells=Cells.of(matrix), target=lines[-2])
    grower = replace(grower, problem=problem, limits=grower.limits._replace(max_depth=grower.limits.max_depth - depth))
    tree = grower.grow(Sample.of_table(matrix, lines[-1], one_thread), recipe.max_leaves, one_thread)
    if recipe.price is not None:
        alphas, _ = collapse_points(tree.nodes, node_risks(tree, recipe.risk))
        tree, _ = tree.cut(alphas > recipe.price, UNDER_CP)
    tree = tree.compact()
    return Piece(tree.nodes, tree.values, tree.splits, tree.sides)

"""Bringing each small node's rows to one worker, and growing its subtree there.

One shuffle moves the rows of every tree. What it moves is *parcels*: the rows that one partition has in one node.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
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

_FEW_BUNDLES = 32
"""Dask's usual shuffle goes by way of the disk, which pays only for more."""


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


def start_finishing(
    crowns: list[Crown], recipes: list[Recipe], rows: Encoded, folds: Spread[Ints]
) -> list[list[Bundle]]:
    """For each crown, its bundles."""
    by_crown = [list(_bundled(crown)) for crown in crowns]
    packing, n_bundles, numbers = [], 0, range(len(folds.futures))
    for crown, bundles in zip(crowns, by_crown, strict=True):
        bundle_of = np.full(len(crown.tree.nodes), -1)
        for buds in bundles:
            bundle_of[[bud.node for bud in buds]] = n_bundles
            n_bundles += 1
        if bundles:
            packing.append(
                rows.matrices.tasks(partial(_pack, crown.tree, crown.fold, bundle_of), rows.targets, folds, numbers)
            )
    if not n_bundles:
        return [[] for _ in crowns]
    delivered = iter(_shuffled([task for tasks in zip(*packing, strict=True) for task in tasks], n_bundles))
    finish, tasks = delayed(_finish, pure=False), []
    for recipe, bundles in zip(map(sent, recipes), by_crown, strict=True):
        tasks += [finish(recipe, sent(buds), next(delivered)) for buds in bundles]
    futures = iter(started(tasks))
    return [[Bundle(buds, next(futures)) for buds in bundles] for bundles in by_crown]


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
    return _parcels(bundle_of[nodes], nodes, partition, starts[np.append(nodes, -1)], contents)


@kernel
def _deal(values: Floats, ends: Indices, places: Indices, contents: Floats) -> None:
    """Write each value at its node's next place. The last node is the rows that stay, and its place never moves."""
    for row in range(len(values)):
        node = at(ends[row])
        contents[at(places[node])] = values[row]
        places[node] += ends[row] < len(places) - 1


def _parcels(bundles: Any, nodes: Any, partition: int, starts: Indices, contents: Floats) -> pd.DataFrame:
    buffers = [None, pa.py_buffer(starts * contents.itemsize), pa.py_buffer(contents)]
    rows = pd.arrays.ArrowExtensionArray(pa.Array.from_buffers(pa.large_binary(), len(nodes), buffers))
    labels = {"bundle": bundles, "node": nodes, "partition": np.full(len(nodes), partition)}
    return pd.DataFrame(labels, dtype=np.int64).assign(rows=rows)


def _shuffled(packing: list[Any], n_bundles: int) -> list[Any]:
    """A table of parcels for each bundle."""
    with dask.config.set({"dataframe.convert-string": False}):
        parcels = dd.from_delayed(
            packing, meta=_parcels([], [], 0, np.zeros(1, np.intp), np.empty(0)), verify_meta=False
        )
        method = "tasks" if n_bundles <= _FEW_BUNDLES else None
        by_bundle = parcels.set_index("bundle", divisions=list(range(n_bundles + 1)), shuffle_method=method)
        return by_bundle.to_delayed()  # type: ignore[no-any-return]


def _finish(recipe: Recipe, buds: list[Bud], parcels: pd.DataFrame) -> list[Piece]:
    n_lines = len(recipe.grower.problem.n_levels) + 2
    nodes, contents = parcels["node"].to_numpy(), pa.chunked_array(parcels["rows"])
    in_order = np.argsort(parcels["partition"].to_numpy(), kind="stable")  # of the table, not of their arrival
    pieces = []
    for bud in buds:
        own = [
            np.frombuffer(contents[i].as_buffer()).reshape(n_lines, -1) for i in in_order[nodes[in_order] == bud.node]
        ]
        pieces.append(_subtree(recipe, bud.depth, np.concatenate(own, axis=1)))
    return pieces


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

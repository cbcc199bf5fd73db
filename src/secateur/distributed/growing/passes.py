"""Growing several crowns at once, so that they share each pass over the rows."""

from collections.abc import Iterator
from functools import partial
from itertools import count as counting
from itertools import islice

import numpy as np

from ...tree.records import PENDING
from ..spread import Spread
from .bins import Bins, Block
from .crown import Crown, Request
from .histograms import Order, count, summed, width_of

_BYTES_A_PASS = 1 << 25
"""Of histograms. A task holds a few such results at once, and so does the client."""
_MAX_NODES_A_PASS = 1 << 12
_MAX_BYTES_A_NODE = 1 << 28


def grow_crowns(crowns: list[Crown], bins: Bins, blocks: Spread[Block], max_leaves: int | None) -> None:
    bytes_a_node = 8 * len(bins.lows) * width_of(crowns[0].grower.outcome.n_classes)
    if bytes_a_node > _MAX_BYTES_A_NODE:
        raise ValueError(
            f"A node's histogram would take {bytes_a_node >> 20:,} MB, over the limit of {_MAX_BYTES_A_NODE >> 20} MB: "
            f"it has a cell for each class in each of {len(bins.lows):,} bins. Lower max_bins, or leave out a category "
            "with very many levels."
        )
    while batch := _next_batch(crowns, min(_BYTES_A_PASS // bytes_a_node, _MAX_NODES_A_PASS)):
        lines = counting()
        orders = [_order(crown, requests, lines) for crown, requests in batch]
        counted, lines = blocks.total(partial(count, bins, orders), combine=summed), counting()
        for crown, requests in batch:
            for request in requests:
                request.then([counted.of_node(next(lines)) for _ in request.buds])
            if max_leaves is not None:
                crown.limit_leaves(max_leaves)


def _next_batch(crowns: list[Crown], room: int) -> list[tuple[Crown, list[Request]]]:
    """Take requests until the room is used, and at least one."""
    batch: list[tuple[Crown, list[Request]]] = []
    for crown in crowns:
        taken: list[Request] = []
        while crown.requests and (room > 0 or not (batch or taken)):
            taken.append(crown.requests.pop(0))
            room -= len(taken[-1].buds)
        if taken:
            batch.append((crown, taken))
    return batch


def _order(crown: Crown, requests: list[Request], lines: Iterator[int]) -> Order:
    """Its tree ends wherever no wanted node lies below, so most rows are soon done with."""
    buds, grown = [bud for request in requests for bud in request.buds], crown.tree
    line_of = np.full(len(grown.nodes), -1)
    line_of[[bud.node for bud in buds]] = list(islice(lines, len(buds)))
    tree, kept = grown.cut(~grown.is_leaf, PENDING)
    is_wanted = line_of[kept] >= 0
    tree, still_kept = tree.cut(tree.sums_under(is_wanted) > is_wanted, PENDING)
    return Order(tree.compact(), crown.fold, line_of[kept[still_kept]], np.array([bud.origin for bud in buds]))

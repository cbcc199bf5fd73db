"""Growing several crowns at once, so that they share each pass over the rows."""

from functools import partial
from itertools import count as counting

import numpy as np

from ..spread import Spread
from .bins import Bins, Block
from .crown import Crown, Request
from .histograms import Order, both, count, width_of

_BYTES_A_PASS = 1 << 25
"""Of histograms. A task holds a few such results at once, and so does the client."""
_MAX_NODES_A_PASS = 1 << 12


def grow_crowns(crowns: list[Crown], bins: Bins, blocks: Spread[Block], max_leaves: int | None) -> None:
    bytes_a_node = 8 * len(bins.lows) * width_of(crowns[0].grower.outcome.n_classes)
    while batch := _next_batch(crowns, min(_BYTES_A_PASS // bytes_a_node, _MAX_NODES_A_PASS)):
        orders = [_order(crown, requests) for crown, requests in batch]
        counted, lines = blocks.total(partial(count, bins, orders), combine=both), counting()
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


def _order(crown: Crown, requests: list[Request]) -> Order:
    buds = [bud for request in requests for bud in request.buds]
    return Order(crown.tree, crown.fold, np.array([bud.node for bud in buds]), np.array([bud.origin for bud in buds]))

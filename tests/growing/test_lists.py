import numpy as np
import pytest

from secateur.growing.lists import MISSING, NEW_VALUE, ROW_SHIFT, SECOND_SHIFT, divide
from secateur.jit import kernel

UNTOUCHED = 0xABCDEF


@kernel
def _divide(entries, moves, first, second, has_ties):
    divide(entries, moves, first, second, has_ties)


def list_of(values):
    rows = np.argsort(values, kind="stable")
    starts = np.append(True, values[rows][1:] != values[rows][:-1])[: len(rows)]
    return (rows << ROW_SHIFT | np.where(np.isnan(values[rows]), MISSING, starts)).astype(np.uint32)


def without_starts_on_missing(entries):
    return np.where(entries & MISSING, entries & ~np.uint32(NEW_VALUE), entries)


@pytest.mark.parametrize(("n_values", "blank"), [(None, 0), (2, 0), (5, 0.3), (60, 0.1)])
@pytest.mark.parametrize("share", [0.03, 0.5, 0.97])
def test_dividing_a_list_in_place_is_sorting_each_child(n_values, blank, share):
    random = np.random.default_rng(0)
    for size in [*range(1, 70), 1000]:
        values = random.random(size) if n_values is None else 1.0 * random.integers(n_values, size=size)
        values[random.random(size) < blank] = np.nan
        is_second = random.random(size) < share
        places = np.where(is_second, is_second.cumsum(), (~is_second).cumsum()) - 1
        moves = (places << ROW_SHIFT | is_second << SECOND_SHIFT).astype(np.uint32)
        first, second = np.full((2, size + 20), UNTOUCHED, np.uint32)
        first[:size] = list_of(values)

        _divide(first[:size], moves, first[:size], second[:size], n_values is not None)

        for found, own in (first, values[~is_second]), (second, values[is_second]):
            assert without_starts_on_missing(found[: len(own)]).tolist() == list_of(own).tolist()
            assert (found[size:] == UNTOUCHED).all()  # a neighbouring node, which another thread may be growing

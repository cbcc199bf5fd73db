import numpy as np
import pytest

from secateur.growing.lists import MISSING, NEW_VALUE, ROW_SHIFT
from secateur.growing.sample import Sample
from secateur.workers import Workers

rng = np.random.default_rng(0)
N = 3000
COLUMNS = {
    "normal": rng.normal(size=N),
    "tenths": rng.integers(-20, 20, N) / 10,
    "extremes": rng.choice([-np.inf, -1e308, -5e-324, -0.0, 0.0, 5e-324, 1e308, np.inf, np.nan], N),
    "a few differ in their last bits": np.repeat(rng.normal(size=N // 3), 3) * (1 + 2.0**-52 * rng.integers(3, size=N)),
    "all differ in their last bits": np.where(rng.random(N) < 0.1, np.nan, 1 + 2.0**-52 * rng.integers(2000, size=N)),
    "all missing": np.full(N, np.nan),
}


def assert_lists(values, entries):
    order = np.argsort(values, kind="stable")
    known = ~np.isnan(values[order])
    if not known.any():
        assert entries[0] & MISSING
        return
    assert ((entries >> ROW_SHIFT) == order).all()
    assert ((entries & MISSING > 0) == ~known).all()
    in_order = values[order][known]
    assert (entries[known][1:] & NEW_VALUE == (in_order[1:] > in_order[:-1])).all()


@pytest.mark.parametrize("order", "CF")
def test_lists_are_in_order_and_flag_their_runs(order):
    matrix = np.array(np.column_stack(list(COLUMNS.values())), order=order)
    sample = Sample.of_table(matrix, np.ones(N), Workers())
    for values, entries in zip(matrix.T, sample.space.lists, strict=True):
        assert_lists(values, entries[:N])


def test_a_fold_is_as_if_sorted_afresh():
    matrix, weights = np.column_stack(list(COLUMNS.values())), np.arange(N) % 3 * 1.0
    fold = Sample.of_table(matrix, np.ones(N), Workers()).reweighted(weights)
    for values, entries in zip(matrix[weights > 0].T, fold.space.lists, strict=True):
        assert_lists(values, entries[: fold.size])

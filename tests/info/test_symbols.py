import math
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

from secateur import info
from secateur.data.codes import coded, coded_if_few


def plain_entropy(symbols):
    return -sum(n / len(symbols) * math.log2(n / len(symbols)) for n in Counter(symbols).values())


@pytest.mark.parametrize(("n_x", "n_y"), [(1, 3), (4, 3), (40, 50), (3000, 2)])
def test_measures_match_their_definitions(n_x, n_y):
    rng = np.random.default_rng(n_x)
    x, y = rng.integers(n_x, size=2000), rng.integers(n_y, size=2000)
    h_x, h_y, h_xy = plain_entropy(x), plain_entropy(y), plain_entropy(list(zip(x, y, strict=True)))
    assert info.entropy(x) == approx(h_x)
    assert info.joint_entropy(x, y) == approx(h_xy)
    assert info.conditional_entropy(y, given=x) == approx(h_xy - h_x)
    assert info.mutual_information(x, y, base=math.e) == approx((h_x + h_y - h_xy) * math.log(2))
    assert info.gini(y) == approx(1 - sum((n / len(y)) ** 2 for n in Counter(y).values()))


@pytest.mark.parametrize("wrap", [list, pd.Series, pl.Series, lambda cells: pa.chunked_array([cells])])
@pytest.mark.parametrize("cells", [["a", "b", "b", None], [0.0, 2.5, 2.5, None], [True, False, False, None]])
def test_missing_is_one_more_symbol_in_every_library(wrap, cells):
    assert info.entropy(wrap(cells)) == approx(1.5)


def test_a_weight_repeats_a_row():
    x, y, weights = np.array(list("aabbc")), np.array(list("pqpqq")), [3, 1, 2, 4, 0]
    for measure in info.joint_entropy, info.conditional_entropy, info.mutual_information:
        assert measure(x, y, sample_weight=weights) == approx(measure(x.repeat(weights), y.repeat(weights)))
    assert info.entropy(["yes", "no"], sample_weight=[9, 5]) == approx(0.940286, abs=1e-6)


def test_no_information_is_exactly_zero():
    assert info.mutual_information(list("aaabbbccc"), list("pqrpqrpqr"), sample_weight=0.1) == 0
    assert info.entropy(list("aaa")) == info.conditional_entropy(list("ppq"), given=list("abc")) == 0


@pytest.mark.parametrize("wrap", [list, np.array, pl.Series])
def test_64_bit_keys_stay_apart(wrap):
    assert info.entropy(wrap([2**62 + i for i in range(8)])) == approx(3)


def test_memory_grows_with_the_rows_and_not_with_the_pairs_of_symbols():
    x = np.random.default_rng(0).permutation(100_000)
    info.mutual_information(x[:9], x[:9])
    tracemalloc.start()
    found = info.mutual_information(x, x // 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == approx(math.log2(50_000))
    assert peak < 300 * len(x)


def test_a_distribution():
    assert info.entropy(probabilities=[0.5, 0.25, 0.25, 0]) == approx(1.5)
    assert info.entropy(probabilities=[0.33] * 3, base=3) == approx(1)
    assert info.gini(probabilities=np.array([0.6, 0.4])) == approx(0.48)
    assert info.entropy([0, 0, 0, 1]) == approx(info.entropy(probabilities=[0.75, 0.25]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: info.entropy([0.5, 0.5]), "probabilities="),
        (lambda: info.gini([0.33, 0.33, 0.33]), "probabilities="),
        (lambda: info.entropy(probabilities=[9, 5]), "add up to 1"),
        (lambda: info.entropy(probabilities=[1.5, -0.5]), "from 0 to 1"),
        (lambda: info.entropy(probabilities=["a", "b"]), "must be numbers"),
        (lambda: info.entropy(probabilities=[1], sample_weight=[1]), "no meaning"),
        (lambda: info.entropy([1], probabilities=[1]), "either"),
        (lambda: info.entropy([]), "no rows"),
        (lambda: info.entropy("hello"), "single str"),
        (lambda: info.entropy([[1, 2]]), "shape"),
        (lambda: info.entropy([1, 2], base=1), "base"),
        (lambda: info.conditional_entropy([1, 2], given=[1]), "given has 1 rows, but y has 2"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("n_values", [1, 1000, 1024, 5000])
def test_numbers_are_coded_in_order(n_values):
    rng = np.random.default_rng(n_values)
    values = rng.choice(np.append(rng.normal(size=n_values), [0.0, -0.0, np.inf, np.nan, -np.nan]), 30_000)
    distinct, codes = coded(values[::-1])
    assert distinct.tolist() == sorted(set(values[~np.isnan(values)]))
    np.testing.assert_array_equal(np.append(distinct, np.nan)[codes], values[::-1])
    assert (coded_if_few(values) is None) == (n_values > 1000)

import numpy as np
import pytest
from scipy.special import softmax

from secateur import max_entropy_distribution

DIE = range(1, 7)


def test_with_no_constraint_all_are_equally_likely():
    assert max_entropy_distribution(["red", "white"]) == {"red": 0.5, "white": 0.5}


@pytest.mark.parametrize("seed", range(20))
def test_an_exponential_family_is_found_from_its_expectations(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(4, 30))
    expected = softmax(rng.normal(size=4) * (1 + seed / 10) @ values)
    values = (values + 100) * 10.0 ** rng.integers(-9, 9, (4, 1))
    found = max_entropy_distribution(range(30), [(line.__getitem__, line @ expected) for line in values])
    assert list(found.values()) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("chance", [1e-3, 1e-7])
def test_a_small_probability_is_not_rounded_to_zero(chance):
    assert max_entropy_distribution(DIE, [(lambda face: face == 1, chance)])[1] == pytest.approx(chance, 1e-3, 0)


def test_an_implied_zero_is_exact():
    found = max_entropy_distribution(DIE, [(lambda face: face <= 2, 0.2), (lambda face: face == 1, 0.2)])
    assert found[2] == 0
    assert found[6] == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("outcomes", "constraints", "words"),
    [
        (DIE, [(float, 7)], "runs from 1 to 6"),
        (DIE, [(float, 3), (float, 3.0001)], "together"),
        (DIE, [(float, 5), (lambda face: face == 1, 0.5)], "together"),
        (DIE, [(float, np.nan)], "finite"),
        (DIE, [(3, float)], "a pair"),
        ([], [], "at least one"),
        ("aa", [], "twice"),
    ],
)
def test_what_cannot_be_met_is_refused(outcomes, constraints, words):
    with pytest.raises(ValueError, match=words):
        max_entropy_distribution(outcomes, constraints)


def test_a_narrow_distribution_among_many_outcomes():
    found = max_entropy_distribution(range(501), [(lambda x: x, 2), (lambda x: x * x, 5)])
    assert sum(x * x * p for x, p in found.items()) == pytest.approx(5, abs=1e-4)

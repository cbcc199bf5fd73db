"""Seeded random tables with every kind of column."""

import numpy as np
import pandas as pd


def mixed_table(seed, n_rows=150, n_classes=2, missing=0.0, n_levels=5):
    """Numbers with and without ties, two categories and an ordered one. No classes means a number to predict."""
    rng = np.random.default_rng(seed)
    levels = [f"k{i:02}" for i in range(n_levels)]
    smooth, kind, grade = rng.normal(size=n_rows), rng.integers(n_levels, size=n_rows), rng.integers(4, size=n_rows)
    X = pd.DataFrame(
        {
            "smooth": smooth,
            "coarse": np.round(smooth + rng.normal(size=n_rows), 1),
            "count": rng.poisson(2, n_rows).astype(float),
            "kind": pd.Categorical.from_codes(kind, levels),
            "sign": pd.Categorical.from_codes((smooth + rng.normal(size=n_rows) > 0).astype(int), ["down", "up"]),
            "grade": pd.Categorical.from_codes(grade, ["poor", "fair", "good", "best"], ordered=True),
        }
    )
    signal = smooth + rng.normal(size=n_levels)[kind] + grade / 3 + rng.normal(size=n_rows)
    y = signal.argsort().argsort() * n_classes // n_rows if n_classes else signal
    return X.mask(rng.random(X.shape) < missing), y


def random_weights(seed, n_rows):
    return np.random.default_rng(seed).uniform(0.2, 3, n_rows)

"""Dealing rows into folds."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..parts import Whole
from ..pruning.validation import HeldOut
from .settings import Settings
from .training import Training


class Fold(NamedTuple):
    training_weights: Floats
    """A weight for each row of the table, which is 0 for those left out."""
    held_out_rows: Indices


def seed_of(random_state: Any) -> int:
    if isinstance(random_state, int | np.integer):
        return int(random_state) % (1 << 64)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(1 << 31))
    return int(np.random.default_rng(random_state).integers(1 << 31))


def _scrambled(numbers: Indices, seed: int) -> Indices:
    """A hash (SplitMix64's), so that what a row gets depends on its place alone, in every version of NumPy."""
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15) ^ np.uint64(seed)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return (mixed >> np.uint64(33)).astype(np.intp)


def deal(places: Indices, n_folds: int, seed: int) -> Indices:
    """The fold of the row at each place: every `n_folds` neighbours go one to a fold, from a random start."""
    return (places + _scrambled(places // n_folds, seed)) % n_folds


def set_aside(class_sizes: Indices, fraction: float, seed: int, places: Indices) -> Flags:
    """Whether the row at each place is held out: one at random in every 1 / `fraction`, but never all of a class."""
    n_held = int(class_sizes.sum() * fraction + 1e-9)
    spared = (class_sizes.cumsum() - class_sizes)[(class_sizes > 0) & (class_sizes * (1 - fraction) <= 2)]
    stretches = (places * fraction + 1e-9).astype(np.intp)
    starts, ends = (np.ceil((stretches + i - 1e-9) / fraction).astype(np.intp) for i in range(2))
    chosen = starts + _scrambled(stretches, seed) % np.maximum(ends - starts, 1)
    return (places == chosen) & (stretches < n_held) & ~np.isin(places, spared)  # type: ignore[no-any-return]


def check_held_out(n_rows: int) -> None:
    if not n_rows:
        raise ValueError("validation_fraction of so few rows is no row at all. Raise it, or give validation rows.")


def hold_out(data: Training, settings: Settings) -> tuple[Training, Whole[HeldOut]]:
    n_rows, labels = len(data.target), None if data.classes is None else data.target
    counts = np.array([n_rows]) if labels is None else np.bincount(labels.astype(np.intp))
    places = stratified_places(labels, n_rows)
    is_held = set_aside(counts, settings.validation_fraction, seed_of(settings.random_state), places)
    check_held_out(int(is_held.sum()))
    return data.take(np.flatnonzero(~is_held), settings), Whole(data.held_out(np.flatnonzero(is_held)))


def stratified_places(labels: Floats | None, n_rows: int) -> Indices:
    """Each row's place when the rows are listed class by class."""
    places = np.arange(n_rows)
    if labels is not None:
        places[np.argsort(labels.astype(np.int16), kind="stable")] = np.arange(n_rows)
    return places


def plan_folds(cv: Any, data: Training, X: Any, y: Any, random_state: Any) -> list[Callable[[], Fold]]:
    """A function for each fold, so that only the folds being grown take up memory."""
    if isinstance(cv, int | np.integer):
        n_folds = min(int(cv), len(data.target))
        places = stratified_places(None if data.classes is None else data.target, len(data.target))
        dealt = deal(places, n_folds, seed_of(random_state)).astype(np.int32)

        def dealt_fold(number: int) -> Fold:
            return Fold(data.weights * (dealt != number), np.flatnonzero(dealt == number))

        return [partial(dealt_fold, number) for number in range(n_folds)] if n_folds > 1 else []

    def given_fold(training: Indices, held_out: Indices) -> Fold:
        return Fold(data.weights * np.bincount(training, minlength=len(data.weights)), held_out)

    places = np.arange(len(np.asarray(y)))
    if data.given_rows is not None:
        places[:] = -1
        places[data.given_rows] = np.arange(len(data.given_rows))
    try:
        pairs = [(places[training], places[held_out]) for training, held_out in _pairs(cv, X, y)]
    except (IndexError, TypeError) as error:
        raise ValueError(f"cv must give pairs of training and held-out row numbers: {error}.") from None
    pairs = [(training[training >= 0], held_out[held_out >= 0]) for training, held_out in pairs]
    folds: list[Callable[[], Fold]] = [partial(given_fold, *pair) for pair in pairs if len(pair[0]) and len(pair[1])]
    if not folds:
        raise ValueError(
            "cv gives no fold that has both training and held-out rows. A generator can be used only once."
        )
    return folds


def _pairs(cv: Any, X: Any, y: Any) -> Any:
    if type(cv).__name__.count("Group"):
        raise ValueError(
            f"cv needs the groups, which fit is not given. Pass list({type(cv).__name__}().split(X, y, groups))."
        )
    return cv.split(X, y) if hasattr(cv, "split") else cv

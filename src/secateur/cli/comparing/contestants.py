"""The rows of the comparison. Each is some options of `secateur fit`, so that command fits the same model."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from ...maxent.settings import MaxEntSettings
from ..dataset import Dataset
from ..evaluation import Predictor
from ..fitting import fit_dataset, settings_for
from ..maxent import fit_maxent_dataset
from ..options import Classes, Growing, Pruning, flag

Options = Mapping[str, Any]

UNPRUNED, PRE_PRUNED, POST_PRUNED = "unpruned", "pre-pruned", "post-pruned"


def fit_tree(options: Options, dataset: Dataset) -> Predictor:
    def given_to(group: type) -> dict[str, Any]:
        return {field.name: options[field.name] for field in fields(group) if field.name in options}

    settings = settings_for(dataset, Growing(**given_to(Growing)), Pruning(**given_to(Pruning)), Classes())
    return fit_dataset(settings, dataset)


class Contestant(NamedTuple):
    algorithm: str
    pruning: str
    options: Options
    does_regression: bool = False
    fit: Callable[[Options, Dataset], Predictor] = fit_tree
    """Is given its own options, and those of `cv`, `random_state` and `n_jobs` that the user set."""

    @property
    def name(self) -> str:
        return f"{self.pruning} {self.algorithm}".strip()


_STOP_EARLY = {"pruning": "none", "early_stopping": True}

CONTESTANTS = [
    Contestant("CART", UNPRUNED, {"algorithm": "cart", "pruning": "none"}, does_regression=True),
    Contestant("CART", PRE_PRUNED, {"algorithm": "cart", **_STOP_EARLY}, does_regression=True),
    Contestant("CART", POST_PRUNED, {"algorithm": "cart", "pruning": "cost-complexity"}, does_regression=True),
    Contestant("C4.5", UNPRUNED, {"algorithm": "c45", "pruning": "none"}),
    Contestant("C4.5", PRE_PRUNED, {"algorithm": "c45", **_STOP_EARLY}),
    Contestant("C4.5", POST_PRUNED, {"algorithm": "c45", "pruning": "error-based"}),
    Contestant("ID3", UNPRUNED, {"algorithm": "id3", "pruning": "none"}),
    Contestant("ID3", PRE_PRUNED, {"algorithm": "id3", **_STOP_EARLY}),
    Contestant("ID3", POST_PRUNED, {"algorithm": "id3", "pruning": "reduced-error"}),
    Contestant("MaxEnt", "", {"algorithm": "maxent"}, fit=lambda _, rows: fit_maxent_dataset(MaxEntSettings(), rows)),
]


def as_arguments(options: Options) -> list[str]:
    """Options as they are typed."""
    arguments: list[str] = []
    for name, given in options.items():
        option = flag(name)
        for value in given if isinstance(given, list) else [] if given is None else [given]:
            text = str(value)
            arguments += [option] if value is True else [f"{option}={text}"] if text[:1] == "-" else [option, text]
    return arguments

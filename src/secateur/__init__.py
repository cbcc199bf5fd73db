"""Decision trees that people can read and trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .version import __version__

if TYPE_CHECKING:
    from . import info, pruning
    from .estimators.cart import CARTClassifier, CARTRegressor
    from .estimators.loading import load
    from .estimators.maxent import MaxEntClassifier
    from .estimators.quinlan import C45Classifier, ID3Classifier
    from .maxent.distribution import max_entropy_distribution
    from .reading import load_example, read_table

__all__ = [
    "C45Classifier",
    "CARTClassifier",
    "CARTRegressor",
    "ID3Classifier",
    "MaxEntClassifier",
    "__version__",
    "info",
    "load",
    "load_example",
    "max_entropy_distribution",
    "pruning",
    "read_table",
]

# Numba, scikit-learn and Polars take seconds to import, so each name is imported when it is first used.
_HOMES = {
    "C45Classifier": ".estimators.quinlan",
    "ID3Classifier": ".estimators.quinlan",
    "CARTClassifier": ".estimators.cart",
    "CARTRegressor": ".estimators.cart",
    "MaxEntClassifier": ".estimators.maxent",
    "max_entropy_distribution": ".maxent.distribution",
    "load": ".estimators.loading",
    "load_example": ".reading",
    "read_table": ".reading",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'secateur' has no attribute {name!r}")
        value = (
            getattr(import_module(_HOMES[name], __name__), name)
            if name in _HOMES
            else import_module(f".{name}", __name__)
        )
        globals()[name] = value
        return value


def __dir__() -> list[str]:
    return __all__

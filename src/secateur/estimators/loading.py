"""Opening a saved model as the estimator that it was."""

from ..export.model_file import load_model
from ..files import FilePath
from ..learning.model import TreeModel
from .base import BaseTree
from .cart import CARTClassifier, CARTRegressor
from .maxent import MaxEntClassifier
from .quinlan import C45Classifier, ID3Classifier

_TREES = CARTClassifier, CARTRegressor, C45Classifier, ID3Classifier


def load(path: FilePath) -> BaseTree | MaxEntClassifier:
    """Open a model that `save` or `secateur fit --output` wrote. No code in the file is run."""
    model = load_model(path)
    if not isinstance(model, TreeModel):
        return MaxEntClassifier._around(model)
    preset = {"algorithm": model.settings.algorithm, "task": model.settings.task}
    return next(tree for tree in _TREES if tree._preset == preset)._around(model)

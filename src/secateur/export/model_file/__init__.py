"""The model file: JSON, which loading only reads and never runs. `docs/model-file.md` describes it."""

import json
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...files import FilePath, replacing
from ...learning.model import TreeModel
from ...learning.settings import Settings
from ...pruning.pruners import PRUNERS, Pruner
from ...pruning.sequence import Sequence
from ...tree.outcome import Outcome
from ...version import __version__
from .arrays import require, to_array, to_list
from .schema import classes_from_json, parameters_from_json, parameters_to_json, schema_from_json, schema_to_json
from .tree import tree_from_json, tree_to_json

if TYPE_CHECKING:  # it needs SciPy, which a tree has no use for
    from ...maxent.model import MaxEntModel

FORMAT = "secateur-model"
VERSION = 1
MAX_BYTES = 4 << 30


def save_model(model: TreeModel | MaxEntModel, path: FilePath) -> None:
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION, "written_by": f"secateur {__version__}"}
    if isinstance(model, TreeModel):
        document |= _model_to_json(model)
    else:
        from .maxent import maxent_to_json

        document |= maxent_to_json(model, _model_to_json)
    with replacing(path) as file:
        for i, (key, value) in enumerate(document.items()):  # a line a part, so that the short ones can be read
            text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
            file.write(f'{"," if i else "{"}\n"{key}": {text}'.encode(errors="backslashreplace"))
        file.write(b"\n}\n")
        if file.seekable() and file.tell() > MAX_BYTES:
            remedy = "Grow a smaller tree, with a greater cp" if isinstance(model, TreeModel) else "Use fewer features"
            raise ValueError(f"The model takes over {MAX_BYTES >> 30} GB. {remedy}.")


def load_tree(path: FilePath) -> TreeModel:
    """For work that only a tree allows."""
    model = load_model(path)
    if not isinstance(model, TreeModel):
        raise ValueError(f"{path} holds a maximum-entropy model, and this needs a tree. Use show or predict with it.")
    return model


def load_model(path: FilePath) -> TreeModel | MaxEntModel:
    if Path(path).stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than a model file can be ({MAX_BYTES >> 30} GB).")
    try:
        document = json.loads(Path(path).read_bytes())
    except ValueError, RecursionError:
        raise ValueError(f"{path} is not a model file, or it is cut short. Save the model again.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{path} is not a secateur model. Make one with `secateur fit --output` or `save`.")
    if isinstance(document.get("version"), int) and document["version"] > VERSION:
        raise ValueError(
            f"{path} is in format {document['version']}, newer than this secateur reads. Upgrade secateur."
        )
    try:
        require(document["version"] == VERSION, "its version is unknown")
        if document["settings"].get("algorithm") != "maxent":
            return _model_from_json(document)
        from .maxent import maxent_from_json

        return maxent_from_json(document, _model_from_json)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ValueError(f"{path} is damaged: {fault}. Save the model again.") from None


def _model_to_json(model: TreeModel) -> dict[str, Any]:
    outcome, sequence = model.tree.outcome, model.sequence
    return {
        "settings": _settings_to_json(model),
        "target": model.target_name,
        "classes": None if model.classes is None else model.classes.tolist(),
        **schema_to_json(model.schema),
        "outcome": {field.name: to_list(getattr(outcome, field.name)) for field in fields(outcome)},
        "tree": tree_to_json(model.tree),
        "validation": {"risk": sequence.risk, "n_folds": model.n_folds}
        | {name: to_list(sequence.table[name]) for name in ("xerror", "xstd") if name in sequence.table},
        "grown": None if sequence.grown is model.tree else tree_to_json(sequence.grown),
    }


def _model_from_json(document: dict[str, Any]) -> TreeModel:
    settings = _settings_from_json(document["settings"])
    schema = schema_from_json(document)
    classes = None if settings.task == "regression" else classes_from_json(document["classes"])
    n_classes = 0 if classes is None else len(classes)
    outcome = _outcome_from_json(document["outcome"], n_classes)
    read_tree = partial(tree_from_json, schema=schema, outcome=outcome, is_multiway=settings.algorithm != "cart")
    tree = read_tree(document["tree"])
    grown = tree if document["grown"] is None else read_tree(document["grown"])
    validation = document["validation"]
    require(validation["risk"] in ("error", "impurity"), "its risk is unknown")
    sequence = Sequence.of(grown, validation["risk"], settings.cp)
    if "xerror" in validation:
        shape = (len(sequence.table),)
        sequence = sequence.validated(*(to_array(validation[n], np.float64, shape, n) for n in ("xerror", "xstd")))
    n_folds = int(to_array(validation["n_folds"], np.intp, (), "n_folds"))
    return TreeModel(settings, schema, str(document["target"]), classes, tree, sequence, n_folds)


def _outcome_from_json(stored: dict[str, Any], n: int) -> Outcome:
    risk_factors = to_array(stored["risk_factors"], np.float64, (n,), "risk_factors")
    require(risk_factors > 0, "a prior is 0")
    split_factors = to_array(stored["split_factors"], np.float64, (n,), "split_factors")
    weight_factors = to_array(stored["weight_factors"], np.float64, (n,), "weight_factors")
    loss = to_array(stored["loss"], np.float64, (n, n) if stored["loss"] else (0, 0), "loss")
    return Outcome(weight_factors, risk_factors, split_factors, loss)


def _settings_to_json(model: TreeModel) -> dict[str, Any]:
    stored = {field.name: getattr(model.settings, field.name) for field in fields(Settings)}
    # A splitter or a generator is code, which a model file does not hold. Neither is needed to use the model.
    if not isinstance(stored["cv"], int | np.integer):
        stored["cv"] = max(model.n_folds, 2)
    if not isinstance(stored["random_state"], int | np.integer):
        stored["random_state"] = None
    if isinstance(stored["pruning"], Pruner):
        stored["pruning"] = {"name": stored["pruning"].name} | stored["pruning"].get_params()
    return parameters_to_json(stored)


def _settings_from_json(stored: dict[str, Any]) -> Settings:
    if isinstance(stored["pruning"], dict):
        stored["pruning"] = PRUNERS[stored["pruning"].pop("name")](**stored["pruning"])
    settings = Settings(**parameters_from_json(stored))
    settings.check()
    return settings

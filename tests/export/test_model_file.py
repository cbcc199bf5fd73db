import json
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold

import secateur
from secateur import CARTClassifier, CARTRegressor
from secateur.files import replacing
from secateur.pruning import CostComplexity
from tests.tables import mixed_table

MODELS = [
    CARTRegressor(cp=0.001, cv=KFold(3)),
    CARTRegressor(pruning=None, cp=None),
    CARTClassifier(priors=np.array([0.2, 0.3, 0.5]), loss_matrix=1 - np.eye(3), class_weight={"1": 2}),
    CARTClassifier(pruning=CostComplexity(select="1se", risk="impurity"), categorical_features=["count"]),
]


def fitted(model, n_rows=150):
    X, y = mixed_table(0, n_rows, 3, missing=0.1)
    X["when"] = pd.to_datetime(y * 40 + np.arange(n_rows) % 60, unit="D")
    X.loc[:20, "smooth"] = np.inf
    return model.fit(X, y if isinstance(model, CARTRegressor) else y.astype(str)), X


@pytest.mark.parametrize("model", MODELS)
def test_saving_and_pickling_change_nothing(model, tmp_path):
    model, X = fitted(model)
    model.save(tmp_path / "first.json")
    for twin in secateur.load(tmp_path / "first.json"), pickle.loads(pickle.dumps(model)):
        assert type(twin) is type(model)
        assert (twin.predict(X) == model.predict(X)).all()
        assert twin.cp_table_.to_dict() == model.cp_table_.to_dict()
        assert twin.prune(cp=0).nodes().to_dict() == model.prune(cp=0).nodes().to_dict()
        twin.save(tmp_path / "second.json")
        assert (tmp_path / "second.json").read_bytes() == (tmp_path / "first.json").read_bytes()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:-50], "cut short"),
        (lambda text: "[" * 100_000, "not a model file"),
        (lambda text: "{}", "not a secateur model"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "Upgrade"),
        (lambda text: text.replace('"n_children":[2', '"n_children":[3'), "damaged"),
        (lambda text: text.replace('"column":[', '"column":[9'), "damaged"),
    ],
)
def test_a_bad_file_is_explained(edit, message, tmp_path):
    path = tmp_path / "model.json"
    fitted(CARTClassifier())[0].save(path)
    path.write_text(edit(path.read_text()))
    with pytest.raises(ValueError, match=message):
        secateur.load(path)


def test_a_file_with_any_one_value_changed_is_refused_or_works(tmp_path):
    path, rng, refused = tmp_path / "model.json", random.Random(0), 0
    model, X = fitted(CARTClassifier(), 60)
    model.save(path)
    text = path.read_text()
    for _ in range(300):
        document = holder = json.loads(text)
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.95):
                break
            holder = holder[key]
        holder[key] = rng.choice([None, -1, 0, 1, 3, 2**31 - 1, 1e300, 0.5, "text", [], {}])
        path.write_text(json.dumps(document))
        try:
            loaded = secateur.load(path)
            assert len(loaded.prune(cp=0).predict(X)) == len(X)
            assert loaded.to_text()
        except ValueError:
            refused += 1
    assert refused > 150


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "model.json"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_weights_far_apart_still_give_a_file_that_loads(tmp_path):
    CARTClassifier(pruning=None).fit([[0], [0]], [0, 1], [0.1, 1e-18]).save(tmp_path / "model.json")
    assert secateur.load(tmp_path / "model.json").predict([[0]]) == [0]

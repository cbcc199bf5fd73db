"""Files that earlier releases wrote. Never rewrite one: a new format adds a folder, by running this module."""

import json
from pathlib import Path

import polars as pl
import pytest

import secateur
from secateur.cli import run
from secateur.export.model_file import VERSION

SAVED = Path(__file__).with_name("saved")
OPTIONS = {
    "cart-classifier": "--target species --class-weight balanced --loss-matrix 0,1,1;2,0,1;1,1,0 --select 1se",
    "cart-regressor": "--target body_mass_g --cp 0.005 --na -999",
    "c45": "--target species --algorithm c45",
    "id3": "--target species --algorithm id3 --max-depth 3",
    "maxent": "--target species --algorithm maxent",
}


def behaviour(path):
    """What a model answers for some penguins, and what else the file must still hold."""
    model, rows = secateur.load(path), secateur.load_example("penguins")[::11]
    rows = pl.concat([rows, rows[:8].with_columns(bill_length_mm=None, flipper_length_mm=None)], how="vertical_relaxed")
    estimates = model.predict_proba(rows) if hasattr(model, "classes_") else model.predict(rows)
    numbers = estimates.ravel().tolist()
    if hasattr(model, "cp_table_"):
        numbers += [number for column in model.cp_table_.to_dict().values() for number in column]
        numbers += model.prune(cp=0).feature_importances_.tolist()
    return {"estimator": type(model).__name__, "numbers": numbers}


@pytest.mark.parametrize("name", OPTIONS)
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_saved_model_still_opens_whole(version, name):
    folder = SAVED / f"version-{version}"
    expected, found = json.loads((folder / "expected.json").read_text())[name], behaviour(folder / f"{name}.json")
    assert found["estimator"] == expected["estimator"]
    assert found["numbers"] == pytest.approx(expected["numbers"], rel=1e-9)


if __name__ == "__main__":
    folder = SAVED / f"version-{VERSION}"
    folder.mkdir()
    for name, options in OPTIONS.items():
        assert run(["fit", "example:penguins", *options.split(), "--output", str(folder / f"{name}.json")]) == 0
    (folder / "expected.json").write_text(json.dumps({name: behaviour(folder / f"{name}.json") for name in OPTIONS}))

"""What must not change a tree, on mixed tables with missing values."""

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import PredefinedSplit

import secateur
from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier, workers
from secateur.growing import grower
from tests.tables import mixed_table

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
pytestmark = pytest.mark.filterwarnings("ignore:cv has no effect")
TREES = [
    CARTRegressor(),
    CARTClassifier(),
    CARTClassifier(cp=0.02),
    CARTClassifier(criterion="entropy", categorical_split="one-vs-rest", pruning="error-based"),
    C45Classifier(),
    C45Classifier(pruning="cost-complexity"),
    ID3Classifier(),
]


@st.composite
def problems(draw):
    model = clone(draw(st.sampled_from(TREES)))
    n_classes = 0 if isinstance(model, CARTRegressor) else draw(st.integers(2, 4))
    seed, n_rows = draw(st.integers(0, 10_000)), draw(st.integers(6, 250))
    X, y = mixed_table(seed, n_rows, n_classes, draw(st.sampled_from([0, 0.1, 0.4])), draw(st.integers(2, 15)))
    return model, X, y, np.random.default_rng(seed)


def estimates(model, X):
    return model.predict(X) if isinstance(model, CARTRegressor) else model.predict_proba(X)


def assert_same(one, other, X, X_other=None):
    assert one.cp_table_["n_leaves"].tolist() == other.cp_table_["n_leaves"].tolist()
    assert one.get_n_leaves() == other.get_n_leaves()
    assert estimates(one, X) == pytest.approx(estimates(other, X if X_other is None else X_other))


@quick
@given(problems())
def test_the_number_of_threads(problem):
    model, X, y, _ = problem
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "_CELLS_WORTH_THREADS", 0)
        patch.setattr(grower, "_CELLS_A_SHARED_CALL", 200)
        assert_same(clone(model).set_params(n_jobs=1).fit(X, y), model.set_params(n_jobs=3).fit(X, y), X)


@quick
@given(problems())
def test_the_table_library(problem):
    model, X, y, _ = problem
    X = X.astype({"kind": "str", "sign": "str"})
    in_polars = pl.from_pandas(X).with_columns(pl.col("grade").cast(pl.Enum(X["grade"].cat.categories)))
    texts = {clone(model).fit(table, y).to_text() for table in (X, pa.Table.from_pandas(X), in_polars)}
    assert len(texts) == 1


@quick
@given(problems())
def test_the_order_of_the_rows(problem):
    model, X, y, rng = problem
    order, folds = rng.permutation(len(y)), np.arange(len(y)) % 3
    shuffled = clone(model).set_params(cv=PredefinedSplit(folds[order])).fit(X.iloc[order], y[order])
    assert_same(model.set_params(cv=PredefinedSplit(folds)).fit(X, y), shuffled, X)


@quick
@given(problems(), st.integers(-200, 200))
def test_scaling_a_column_by_a_power_of_two(problem, power):
    model, X, y, _ = problem
    scaled = X.assign(smooth=X["smooth"] * 2.0**power, coarse=X["coarse"] * 2.0**-power)
    assert_same(clone(model).fit(X, y), model.fit(scaled, y), X, scaled)


@quick
@given(problems())
def test_whole_weights_in_place_of_repeated_rows(problem):
    model, X, y, rng = problem
    if model.pruning == "cost-complexity":
        model.set_params(pruning=None)
    if "max_surrogates" in model.get_params():
        model.set_params(max_surrogates=0)
    weights = np.append(1, rng.integers(4, size=len(y) - 1))
    repeated = np.repeat(np.arange(len(y)), weights)
    assert_same(clone(model).fit(X, y, sample_weight=weights), model.fit(X.iloc[repeated], y[repeated]), X)


@quick
@given(problems())
def test_saving_and_loading(tmp_path_factory, problem):
    model, X, y, _ = problem
    path = tmp_path_factory.mktemp("model") / "model.json"
    model.fit(X, y).save(path)
    loaded = secateur.load(path)
    assert loaded.get_params() == model.get_params()
    assert loaded.nodes().to_dict() == model.nodes().to_dict()
    assert loaded.cp_table_.to_dict() == model.cp_table_.to_dict()
    assert (estimates(loaded, X) == estimates(model, X)).all()

"""Making Dask tables, and comparing their trees with those grown in memory."""

from itertools import pairwise

import dask
import dask.dataframe as dd
import numpy as np
import pytest
from sklearn.base import clone


def partitioned(table, cuts):
    """A Dask table whose partitions end at these rows. A repeated cut makes an empty one."""
    with dask.config.set({"dataframe.convert-string": False}):
        ends = [0, *cuts, len(table)]
        return dd.from_map(lambda rows: table.iloc[rows[0] : rows[1]], list(pairwise(ends)), meta=table.iloc[:0])


def unordered(table):
    """Each time that a partition is read, its rows come in another order."""
    return dd.from_map(lambda i: table[i::8].sample(frac=1), range(8), meta=table[:0])


def fit_on_cluster(estimator, X, y, cuts, weights=None, **validation):
    table = partitioned(X.assign(y=y, w=1 if weights is None else weights), cuts)
    return clone(estimator).fit(table[list(X)], table["y"], None if weights is None else table["w"], **validation)


def assert_same_tree(ours, theirs):
    ours, theirs = ours.compact(), theirs.compact()
    for records in "nodes", "splits":
        mine, other = getattr(ours, records), getattr(theirs, records)
        for field in mine.dtype.names:
            assert mine[field] == pytest.approx(other[field], rel=1e-7, abs=1e-9), f"{records}: {field}"
    assert np.array_equal(ours.splits["threshold"], theirs.splits["threshold"])
    assert np.array_equal(ours.sides, theirs.sides)
    assert ours.values == pytest.approx(theirs.values)


def assert_same_model(ours, theirs):
    assert ours.model_.schema == theirs.model_.schema
    assert np.array_equal(ours.model_.classes, theirs.model_.classes)
    assert_same_tree(ours.model_.sequence.grown, theirs.model_.sequence.grown)
    assert list(ours.cp_table_) == list(theirs.cp_table_)
    for name in ours.cp_table_:
        assert ours.cp_table_[name] == pytest.approx(theirs.cp_table_[name], rel=1e-7, abs=1e-9), name
    assert_same_tree(ours.model_.tree, theirs.model_.tree)

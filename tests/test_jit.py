import numpy as np
import pandas as pd

from secateur import CARTClassifier, CARTRegressor
from secateur.growing.growth import grow_fragment
from secateur.growing.sorting import _pack
from secateur.tree.descent import _descend


def test_each_kernel_compiles_once_whatever_the_input():
    X = np.random.default_rng(0).random((40, 4))
    frozen = X.copy()
    frozen.flags.writeable = False
    kernels = grow_fragment, _pack, _descend
    CARTRegressor().fit(X, X[:, 0])
    before = [len(kernel.signatures) for kernel in kernels]
    for table in X, np.asfortranarray(X), X[:, ::2], X[:, :1], frozen, X.astype(np.float32), pd.DataFrame(X):
        CARTRegressor(cp=1, min_gain=0).fit(table, frozen[:, 0]).predict(table)
        CARTClassifier(priors=[0.5, 0.5], loss_matrix=[[0, 1], [2, 0]]).fit(table, X[:, 0] > 0.5).predict(table)
    assert [len(kernel.signatures) for kernel in kernels] == before

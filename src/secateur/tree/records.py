"""The records that a tree is made of.

Node 0 is the root. A node's children are neighbours and come after it, so a forward loop visits the tree top-down
and a backward loop bottom-up. A node's splits are neighbours too: its own test, then its surrogates, best first.
"""

import numpy as np

NODE = np.dtype(
    [
        ("first_child", np.int32),
        ("n_children", np.int32),
        ("first_split", np.int32),
        ("n_splits", np.int32),
        ("n_rows", np.int32),
        ("stop", np.int32),  # why it is a leaf
        ("weight", np.float64),
        ("share", np.float64),  # what it gets of a row that its parent's splits cannot place
        ("risk", np.float64),  # its training loss as a leaf
        ("impurity", np.float64),  # impurity times weight
        ("gain", np.float64),  # the impurity that its split removes
    ],
    align=True,
)

SPLIT = np.dtype(
    [
        ("column", np.int32),
        ("kind", np.int32),
        ("threshold", np.float64),
        ("first_side", np.int32),  # a subset's stretch of the tree's `sides`
        ("n_sides", np.int32),
        ("low", np.float64),  # the training values just below and just above the threshold
        ("high", np.float64),
        ("agreement", np.float64),  # the share of rows that a surrogate sends the way the node's test does
        ("credit", np.float64),  # the share of the node's gain that counts for this column's importance
    ],
    align=True,
)

# Kinds of split.
LOW_FIRST = 0  # values under the threshold take branch 0, and the rest branch 1
HIGH_FIRST = 1  # the other way round; only a surrogate can be
SUBSET = 2  # each level listed in `sides`, as 2 x level + branch in rising order, takes that branch
EACH_LEVEL = 3  # a branch for every level

# Why a node is a leaf.
NOT_A_LEAF = 0
PENDING = 1  # the grower has yet to reach it
EMPTY = 2
PURE = 3
TOO_SMALL = 4
TOO_DEEP = 5
NO_GAIN = 6
UNDER_MIN_GAIN = 7
UNDER_CP = 8
OUT_OF_LEAVES = 9
STOPPED_EARLY = 10
PRUNED = 11

"""Entropy and its relatives, from the criteria and the search that grow the trees."""

from .features import gain_ratio, gini_index, information_gain, rank_features
from .symbols import conditional_entropy, entropy, gini, joint_entropy, mutual_information

__all__ = [
    "conditional_entropy",
    "entropy",
    "gain_ratio",
    "gini",
    "gini_index",
    "information_gain",
    "joint_entropy",
    "mutual_information",
    "rank_features",
]

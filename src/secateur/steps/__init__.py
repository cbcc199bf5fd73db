"""The worked solution: how a tree is grown and pruned, node by node, in numbers that the fitting code gives."""

from .formats import Steps
from .solution import drawn_rows, work_out

__all__ = ["Steps", "drawn_rows", "work_out"]

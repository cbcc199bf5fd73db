"""Ways to cut a grown tree back. Pass one of the pruners to a tree as `pruning=`."""

from .pruners import CostComplexity

__all__ = ["CostComplexity"]

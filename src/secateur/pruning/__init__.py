"""Ways to cut a grown tree back. Pass one of the pruners to a tree as `pruning=`."""

from .pruners import CostComplexity, EntropyPenalty, ErrorBased, ReducedError

__all__ = ["CostComplexity", "EntropyPenalty", "ErrorBased", "ReducedError"]

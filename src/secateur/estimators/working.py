"""The worked solution."""

from collections.abc import Iterator
from typing import Any

from sklearn.base import clone

from ..learning.job import Job
from ..steps import Steps, drawn_rows, work_out
from .core import TreeCore


class Working(TreeCore):
    cv: Any

    def steps(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        X_val: Any = None,
        y_val: Any = None,
        depth: int | None = None,
        full: bool = False,
    ) -> Steps:
        """The working of `fit` on these arguments: each node's candidates, why each leaf stops, each pruning step.

        The estimator need not be fitted, and is not changed. The result prints as text, shows as HTML in a notebook,
        and has `to_text(width)`, `to_markdown()` and `to_html()`.

        Parameters
        ----------
        depth : int, optional
            Show the nodes down to this depth; the tree is the same. By default only a large tree is cut short.
        full : bool
            Shorten no list, and show every level unless `depth` is given.
        """
        if isinstance(self.cv, Iterator):
            raise ValueError("cv is a generator, which steps would use up. Make a list of it.")
        twin: Working = clone(self)  # a random generator among the parameters must not be advanced
        job = twin._job(Job.of, X, y, sample_weight, X_val, y_val)
        return work_out(job, drawn_rows(job, X, y, sample_weight, X_val), depth, full)

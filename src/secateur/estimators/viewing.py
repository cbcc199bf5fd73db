"""A fitted tree as pictures and pages. Each view is imported when it is first used, as its libraries are slow to."""

from __future__ import annotations  # so that `inspect.signature` works though Matplotlib is not imported

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..files import FilePath
from .core import TreeCore
from .inputs import checked_target, checked_validation

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Viewing(TreeCore):
    def to_dot(self, max_depth: int | None = None, *, names: Mapping[str, str] | None = None) -> str:
        """The picture in Graphviz's DOT language. The arguments are those of `draw`."""
        from ..views.picture import render

        return render(self._model, "dot", max_depth=max_depth, names=names).decode()

    def to_svg(self, max_depth: int | None = None, *, names: Mapping[str, str] | None = None) -> str:
        """The picture as SVG. The arguments are those of `draw`."""
        from ..views.picture import render

        return render(self._model, "svg", max_depth=max_depth, names=names).decode()

    def draw(self, path: FilePath, max_depth: int | None = None, *, names: Mapping[str, str] | None = None) -> None:
        """Write the picture to a file.

        Parameters
        ----------
        path : a name that ends in .svg, .png, .pdf or .dot
        max_depth : int, optional
            Draw everything down to this depth. By default a large tree is shortened to its largest branches.
        names : dict, optional
            Display names for columns, the target or classes, such as `{"mass": "Body mass (g)"}`.
        """
        from ..views.picture import draw

        draw(self._model, path, max_depth=max_depth, names=names)

    def plot_cp(self, ax: Axes | None = None) -> Axes:
        """Plot the validated error against the tree's size, and mark the minimum and the choice within 1 SE."""
        from ..views.plots.charts import plot_cp

        return plot_cp(self._model, ax)

    def plot_importance(self, ax: Axes | None = None, *, top: int = 20, names: Mapping[str, str] | None = None) -> Axes:
        """Plot the `top` largest of `feature_importances_`. `names` is as in `draw`."""
        from ..views.plots.charts import plot_importance

        return plot_importance(self._model, ax, top, names)

    def plot_regions(
        self,
        X: Any,
        y: Any,
        features: Sequence[str | int] | None = None,
        ax: Axes | None = None,
        *,
        names: Mapping[str, str] | None = None,
    ) -> Axes:
        """Plot the tree's answers over two columns, with the rows on top. `names` is as in `draw`.

        `features` gives two names or positions; by default, the most important that the tree tests. Where it tests
        another column, the branches are averaged by their training rows, and the plot says so.
        """
        from ..views.plots.regions import plot_regions

        return plot_regions(self._model, self._rows(X), checked_target(y), features, ax, names)

    def report(
        self,
        path: FilePath,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        X_val: Any = None,
        y_val: Any = None,
        names: Mapping[str, str] | None = None,
    ) -> None:
        """Write one HTML page, which works offline, with a slider over the pruning sequence. It holds no raw rows.

        Pass what `fit` was given. The tree is then fitted again for each fold, to score rows that it has not seen.
        Other rows, such as a test set, are scored by the tree as it is. `names` is as in `draw`.
        """
        from ..views.report.tree_page import write_report

        X_val, y_val = checked_validation(X_val, y_val)
        X, y = self._rows(X), checked_target(y)
        write_report(self._model, path, X, y, sample_weight, X_val=X_val, y_val=y_val, names=names)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if "model_" not in vars(self):
            return super()._repr_mimebundle_(**options)  # type: ignore[no-any-return]
        return {"text/plain": repr(self), "image/svg+xml": self.to_svg()}

    @property
    def _repr_html_(self) -> Any:
        if "model_" in vars(self):
            raise AttributeError("A notebook would show scikit-learn's diagram in place of the fitted tree.")
        return super()._repr_html_

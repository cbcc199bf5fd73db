"""A fitted tree as pictures and pages. Each view is imported when it is first used, as its libraries are slow to."""

from collections.abc import Mapping
from typing import Any

from ..files import FilePath
from .core import TreeCore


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

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if "model_" not in vars(self):
            return super()._repr_mimebundle_(**options)  # type: ignore[no-any-return]
        return {"text/plain": repr(self), "image/svg+xml": self.to_svg()}

    @property
    def _repr_html_(self) -> Any:
        if "model_" in vars(self):
            raise AttributeError("A notebook would show scikit-learn's diagram in place of the fitted tree.")
        return super()._repr_html_

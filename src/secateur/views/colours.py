"""Colours that differ in lightness, and so survive colour blindness and grey print."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..export.wording import counted, label
from ..learning.model import TreeModel

INK, MUTED, RULE = "#1a1a1a", "#555555", "#8c8c8c"
BLUE, GOLD, RED = "#004488", "#ddaa33", "#bb5566"
"""Paul Tol's high-contrast scheme."""
_UP_TO_SIX = [BLUE, "#eecc66", "#994455", "#6699cc", "#997700", "#ee99aa"]
"""His medium-contrast scheme."""
_OTHERS = "#d9d9d9"
_MOST_COLOURS = 12


class Palette(NamedTuple):
    """A name and a colour for each class, or for the commonest classes and then for all the others together."""

    names: list[str]
    colours: list[str]
    of_class: Indices

    @classmethod
    def of(cls, model: TreeModel) -> Palette:
        assert model.classes is not None
        n_classes = len(model.classes)
        own = np.sort(np.argsort(-model.class_counts[0], kind="stable")[:_MOST_COLOURS])
        of_class = np.full(n_classes, len(own))
        of_class[own] = np.arange(len(own))
        names, colours = [label(model.classes[k]) for k in own], distinct(len(own))
        if n_classes > len(own):
            names.append(counted(n_classes - len(own), "other class", "other classes"))
            colours.append(_OTHERS)
        return cls(names, colours, of_class)

    def totals(self, class_counts: Floats) -> Floats:
        """How much there is of each colour."""
        return np.bincount(self.of_class, class_counts, len(self.colours)).astype(np.float64)


def distinct(count: int) -> list[str]:
    if count <= len(_UP_TO_SIX):
        return ([BLUE, GOLD, RED] if count <= 3 else _UP_TO_SIX)[:count]
    return shades(np.linspace(1, 0, count))


def shades(places: Floats) -> list[str]:
    """From light at 0 to dark at 1."""
    from matplotlib import colormaps

    return [f"#{r:02x}{g:02x}{b:02x}" for r, g, b, _ in colormaps["viridis_r"](places, bytes=True).tolist()]

"""Axes to draw on, and lettering that shows users' text as it is."""

import warnings
from pathlib import Path

from matplotlib import font_manager, rcParams
from matplotlib.axes import Axes
from matplotlib.text import Text

from .. import fonts
from ..captions import shortened


def axes_or_new(ax: Axes | None, width: float = 6.4, height: float = 4.2) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(width, height), layout="constrained")
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def plain(text: str, longest: int = 45) -> str:
    """matplotlib would read what lies between dollar signs as a formula."""
    return shortened(text, longest).replace("$", r"\$")


def fit_fonts(*all_axes: Axes) -> None:
    """Add fonts for the letters that the usual one lacks, to these axes alone."""
    texts = [text for ax in all_axes for text in ax.findobj(Text)]
    usual = fonts.letters_of(str(font_manager.findfont(font_manager.FontProperties())))
    found = fonts.cover("".join(letter for text in texts for letter in text.get_text() if ord(letter) not in usual))
    if found.lacking:
        warnings.warn(found.complaint("give display names"), stacklevel=4)
    families = [*rcParams["font.family"], *map(_family_in, found.paths)]
    for text in texts if found.paths else ():
        text.set_fontfamily(families)


def _family_in(path: str) -> str:
    """A file may hold a family for each of several regions."""

    def families() -> list[str]:
        return [font.name for font in font_manager.fontManager.ttflist if Path(font.fname) == Path(path)]

    if not families():
        font_manager.fontManager.addfont(path)
    return min(families(), key=lambda name: name not in fonts.FAMILIES)

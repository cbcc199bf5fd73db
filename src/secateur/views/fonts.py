"""Which of the installed fonts have the letters of a text. A renderer would draw empty boxes and say nothing."""

from functools import cache
from typing import NamedTuple

FAMILIES = (
    "Helvetica",
    "Arial",
    "Liberation Sans",
    "PingFang SC",
    "Microsoft YaHei",
    "Noto Sans CJK SC",
)
"""In order of choice. Without the last three, Chinese may get Japanese letter forms."""


class Cover(NamedTuple):
    paths: list[str]
    """Font files that between them have all the other letters."""
    lacking: str

    def complaint(self, way_out: str) -> str:
        return (
            f"No installed font has the letters {self.lacking[:8]!r}, so they would be drawn as empty boxes. Install "
            f"one that has (on Debian or Ubuntu: apt install fonts-noto-core fonts-noto-cjk), or {way_out}."
        )


def installed() -> list[str]:
    """The files as they are now, since matplotlib's own list misses any font installed after its first run."""
    from matplotlib.font_manager import findSystemFonts

    def rank(path: str) -> tuple[bool, bool, str]:
        name = path.lower()
        return any(word in name for word in ("bold", "italic", "oblique", "mono")), "sans" not in name, path

    return sorted((path for path in findSystemFonts() if "lastresort" not in path.lower()), key=rank)


@cache
def letters_of(path: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(FT2Font(path).get_charmap())
    except OSError, RuntimeError:
        return frozenset()


def cover(text: str) -> Cover:
    wanted, paths = {ord(letter) for letter in text if letter.isprintable() and not letter.isspace()}, []
    for path in installed() if wanted else ():
        if found := wanted & letters_of(path):
            paths.append(path)
            wanted -= found
        if not wanted:
            break
    return Cover(paths, "".join(map(chr, sorted(wanted))))

"""The worked solution."""

from .core import TreeCore


class Working(TreeCore):
    pass

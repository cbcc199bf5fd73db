"""A fitted tree as pictures and pages."""

from .core import TreeCore


class Viewing(TreeCore):
    pass

"""A million rows: one full tree beside every peer, which takes them minutes."""

from .one_tree import against_every_peer


def run() -> None:
    against_every_peer(1_000_000, 2)

"""Looks in a file's bytes for what Polars passes over in silence."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

_BLOCK = 1 << 18  # Small enough to stay in the cache.
_FEED, _RETURN, _QUOTE, _SPACE, _ZERO = b'\n\r" 0'


class Survey:
    """Of the lines from byte `start` on, which follows a line feed."""

    def __init__(self, data: bytes, start: int, separator: str) -> None:
        cuts = [start]
        while cuts[-1] < len(data):
            cuts.append(data.find(b"\n", cuts[-1] + _BLOCK) + 1 or len(data))
        # Each block begins and ends with a line feed, so that every other byte has two neighbours.
        codes = np.frombuffer(data, np.uint8)
        self._blocks = [codes[first - 1 : last] for first, last in pairwise(cuts)]
        if not data.endswith(b"\n"):
            self._blocks[-1] = np.append(self._blocks[-1], np.uint8(_FEED))
        self._separator = ord(separator)
        self._has_returns = data.find(b"\r", start) >= 0
        self.has_quotes = data.find(b'"', start) >= 0

    def count(self, character: str) -> int:
        return sum(int(np.count_nonzero(block[1:] == ord(character))) for block in self._blocks)

    def count_empty_lines(self) -> int:
        """If there are no lone returns."""
        return sum(
            int(np.count_nonzero((b[:-1] == _FEED) & ((b[1:] == _FEED) | (b[1:] == _RETURN)))) for b in self._blocks
        )

    def has_lone_returns(self) -> bool:
        return self._has_returns and any(((b[:-1] == _RETURN) & (b[1:] != _FEED)).any() for b in self._blocks)

    def has_stray_quotes(self) -> bool:
        """Whether any quotation mark neither encloses a cell nor is doubled within one."""
        is_open = 0
        for block in self._blocks if self.has_quotes else ():
            quotes = np.flatnonzero(block[1:] == _QUOTE)
            before, after = block.take(quotes[is_open::2]), block[2:].take(quotes[1 - is_open :: 2])
            if not (self._is_edge(before).all() and (self._is_edge(after) | (after == _RETURN)).all()):
                return True
            is_open ^= len(quotes) % 2
        return bool(is_open)

    def count_leading_zeros(self) -> int:
        """At least as many as there are cells such as 007."""
        total = 0
        for block in self._blocks:
            found = block[:-2] == self._separator
            found |= block[:-2] <= _QUOTE
            found &= block[1:-1] == _ZERO
            found &= block[2:] - _ZERO < 10
            if found.any():
                places = np.flatnonzero(found)
                before, earlier = block.take(places), block.take(places - 1)
                # One space after a word or a date starts no cell.
                total += int(np.count_nonzero(self._is_edge(before) | self._is_edge(earlier) | (earlier <= _SPACE)))
        return total

    def _is_edge(self, codes: NDArray[np.uint8]) -> NDArray[np.bool_]:
        return np.asarray((codes == self._separator) | (codes == _FEED) | (codes == _QUOTE))

"""What a user can say to overrule the reader's guesses."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..notation import Notation

Kind = Literal["number", "date", "category"]


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_table`. `None` leaves the choice to the reader."""

    encoding: str | None = None
    sep: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    na: str | Sequence[str] | None = None
    date_format: str | None = None
    categorical: str | Sequence[str] | None = None
    header_row: int | None = None

    def __post_init__(self) -> None:
        if self.header_row is not None and (type(self.header_row) is not int or not 0 < self.header_row < 2**31):
            raise ValueError(f"--header-row takes the number of a line or row, from 1, not {self.header_row!r}.")
        if self.sep in ("tab", r"\t"):  # A real tab is hard to type in a shell.
            object.__setattr__(self, "sep", "\t")
        if self.sep is not None and (len(self.sep) != 1 or self.sep in '"\r\n'):
            raise ValueError(f"--sep takes one character, such as ';', or the word tab, not {self.sep!r}.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"--decimal takes '.' or ',', not {self.decimal!r}.")
        if self.date_format is not None and "%" not in self.date_format:
            raise ValueError(f"--date-format takes a pattern such as %d/%m/%Y, not {self.date_format!r}.")


@dataclass(frozen=True)
class Purpose:
    """What a file is read for. Columns that it has no use for stay text, so no cell of theirs is refused."""

    kinds: Mapping[str, Kind] | None = None
    """A model's column types, for a file to score. Columns that match its names take its spelling and type."""
    trained: Notation | None = None
    """How that model's training file wrote its values."""
    choose: Callable[[list[str]], list[str]] = list
    """Without a model, picks the names of the columns to type."""
    levels: Mapping[str, Iterable[object]] = field(default_factory=dict)
    """A model's categories. One that was fitted in Python can have NA or ?, which is then not a missing value."""

    def used(self, names: list[str]) -> set[str]:
        return set(self.choose(names) if self.kinds is None else self.kinds)


def listed(option: str | Sequence[str] | None) -> list[str]:
    """An option that takes one value or several, as a list."""
    if option is None:
        return []
    return [str(value) for value in ([option] if isinstance(option, str | int | float) else option)]

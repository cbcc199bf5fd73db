"""What the reader tells its user."""

from collections.abc import Sequence
from dataclasses import dataclass, field


class GuessWarning(UserWarning):
    """The reader made a choice that the file does not settle, and the user should check it."""


@dataclass
class Notes:
    """Every repair in the order it was made, and those among them that are guesses."""

    sentences: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)

    def repair(self, sentence: str) -> None:
        self.sentences.append(sentence)

    def guess(self, sentence: str) -> None:
        self.sentences.append(sentence)
        self.guesses.append(sentence)

    def extend(self, other: Notes) -> None:
        self.sentences += other.sentences
        self.guesses += other.guesses


def quote(text: str, longest: int = 60) -> str:
    """A cell or a name, short enough for a message of one line."""
    return repr(text if len(text) <= longest else text[:longest] + "...")


def quote_some(texts: Sequence[str], most: int = 5) -> str:
    shown = ", ".join(quote(text) for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

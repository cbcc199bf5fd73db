"""Matches the names that users type to the names in a file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from .notes import quote, quote_some
from .text import tidy

_COMMA = "[,，]"


def loose(name: str) -> str:
    """What is left of a name without its letter case, spaces and underscores."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", tidy(name)).casefold())


def match_column(name: str, columns: Iterable[str]) -> str:
    """The column that `name` means: the exact one, else the one that differs only in case, spaces or underscores."""
    return match_name(name, list(columns), "column")


def match_columns(given: Iterable[str], columns: Sequence[str]) -> list[str]:
    """The columns in some lists of names separated by commas. A name that holds a comma is taken whole."""
    known = {loose(column) for column in columns if re.search(_COMMA, column)}
    names = []
    for text in given:
        parts = re.split(f"({_COMMA})", text)  # Names and the commas between them.
        while parts:
            end = next((end for end in range(len(parts), 1, -2) if loose("".join(parts[:end])) in known), 1)
            names.append("".join(parts[:end]))
            parts = parts[end + 1 :]
    return list(dict.fromkeys(match_column(name.strip(), columns) for name in names if name.strip()))


def match_name(name: str, names: Sequence[str], noun: str) -> str:
    if name in names:
        return name
    by_key = _group_loosely(names)
    matches = by_key.get(loose(name), [])
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ValueError(f"{quote(name)} could mean any of the {noun}s {quote_some(matches)}. Type one exactly.")
    holding = [key for key in by_key if loose(name) in key] if len(loose(name)) > 1 else []
    near = [quote(by_key[key][0]) for key in sorted(holding, key=len)[:3] or get_close_matches(loose(name), by_key)]
    advice = f"Did you mean {' or '.join(near)}?" if near else f"The {noun}s are {quote_some(names, 30)}."
    if noun == "column" and len(names) == 1:
        advice = one_column_advice(names[0])
    raise ValueError(f"There is no {noun} {quote(name)}. {advice}")


def one_column_advice(name: str) -> str:
    return f"The file was read as one column, {quote(name)}. If it has more, name their separator with --sep."


def respell(names: Sequence[str], wanted: Iterable[str]) -> list[str]:
    """`names`, with the spelling of `wanted` for those that mean one of them."""
    wanted = set(wanted)
    unmatched = _group_loosely(sorted(wanted.difference(names)))
    respelled = []
    for name in names:
        matches = [] if name in wanted else unmatched.get(loose(name), [])
        if len(matches) > 1:
            raise ValueError(f"Column {quote(name)} could be any of the model's {quote_some(matches)}. Rename it.")
        respelled.append(matches[0] if matches else name)
    return respelled


def make_distinct(names: Sequence[str], needed: Iterable[str] | None) -> list[str]:
    """Refuses a repeated name among those `needed` (`None` for all), and numbers the other repeats."""
    needed = set(names if needed is None else needed)
    distinct: dict[str, int] = {}
    for position, name in enumerate(names, start=1):
        if name in distinct and name in needed:
            raise ValueError(
                f"Columns {distinct[name]} and {position} have the duplicate name {quote(name)}. Rename one of them."
            )
        if name.startswith("^") and name.endswith("$"):  # Polars cannot work on a series with such a name.
            raise ValueError(f"Column {position} is called {quote(name)}, which reads as a pattern. Rename it.")
        while name in distinct:
            name = f"{name} ({position})"
        distinct[name] = position
    return list(distinct)


def _group_loosely(names: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[loose(name)].append(name)
    return groups

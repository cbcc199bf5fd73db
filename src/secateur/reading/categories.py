"""Merges the spellings of a category."""

import re
from collections import defaultdict

import polars as pl

from .grid import Column
from .notes import Notes, quote, quote_some
from .text import plain, present

_GENOTYPE = re.compile(r"(([a-z])/?\2)+")  # AA, Aa and aa, or AaBb: here the case is the meaning.


def merge_spellings(column: Column, notes: Notes) -> pl.Series:
    """The cells, each in the commonest of the spellings that differ only in case, width, spacing or a last period."""
    cells = column.cells
    spellings = cells.drop_nulls().unique(maintain_order=True)
    if present(cells) >= 20 and len(spellings) >= 0.9 * present(cells):  # Identifiers, where aB3 is not Ab3.
        return cells
    keys = plain(spellings).str.to_lowercase().str.replace_all(r"\s+", " ").str.replace(r"(\pL)\.$", "$1")
    if keys.n_unique() == len(keys):
        return cells
    if keys.n_unique() == 1:
        notes.repair(f"Kept {quote_some(spellings.to_list())} apart in {quote(column.name)}, which has nothing else.")
        return cells

    tally = pl.DataFrame({"key": keys, "spelling": spellings, "uses": cells.drop_nulls().unique_counts()})
    rivals = tally.filter(keys.is_duplicated()).sort("uses", descending=True, maintain_order=True)
    commonest: dict[str, str] = {}
    merged = {}
    for key, spelling, _ in rivals.iter_rows():
        if not _GENOTYPE.fullmatch(key) and commonest.setdefault(key, spelling) != spelling:
            merged[spelling] = commonest[key]
    if not merged:
        return cells
    shown = ", ".join(f"{quote(other)} as {quote(kept)}" for other, kept in list(merged.items())[:5])
    more = f" and merged {len(merged) - 5:,} more spellings" if len(merged) > 5 else ""
    notes.repair(f"In {quote(column.name)}, read {shown}{more}.")
    return cells.replace(merged)


def other_spellings(raw: pl.Series, kept: pl.Series) -> dict[str, list[str]]:
    """For each category in `kept`, the other ways in which the file writes it."""
    pairs = pl.DataFrame({"kept": kept, "raw": raw}).filter(kept != raw).unique(maintain_order=True)
    spellings = defaultdict(list)
    for category, spelling in pairs.iter_rows():
        spellings[category].append(spelling)
    return dict(spellings)

"""Merges the spellings of a category."""

import re
from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from .notes import Notes, quote, quote_some
from .text import nearly_all_differ, plain, present, tidy_all
from .values import Values

_GENOTYPE = re.compile(r"(([a-z])/?\2)+")  # AA, Aa and aa, or AaBb: here the case is the meaning.


def _keys(cells: pl.Series) -> pl.Series:
    return plain(cells).str.to_lowercase().str.replace_all(r"\s+", " ").str.replace(r"(\pL)\.$", "$1")


def match_spellings(cells: pl.Series, levels: Iterable[str]) -> pl.Series:
    """The cells, each as the one of `levels` that `merge_spellings` would merge it with, if there is just one.

    A code that a spreadsheet has turned into a number, as 01 into 1, finds its level too.
    """
    known = pl.Series(list(levels), dtype=pl.String)
    new = cells.filter(~cells.is_in(known.implode())).unique()
    if new.is_empty():
        return cells
    as_numbers = known.str.extract(r"^0*(\d+(?:\.\d+)?)$").str.replace(r"\.0+$|(\.\d*[1-9])0+$", "$1")
    by_key: dict[str, str] = {}
    for keys in (as_numbers, _keys(tidy_all(known))):
        by_key |= zip(keys.filter(keys.is_unique()), known.filter(keys.is_unique()), strict=True)
    pairs = zip(new, _keys(tidy_all(new)), strict=True)
    return cells.replace({cell: by_key[key] for cell, key in pairs if key in by_key and not _GENOTYPE.fullmatch(key)})


def merge_spellings(values: Values, notes: Notes) -> pl.Series:
    """The cells, each in the commonest of the spellings that differ only in case, width, spacing or a last period."""
    cells = values.cells
    if _are_identifiers(values):
        return cells  # Here aB3 is not Ab3.
    keys = _keys(cells)
    if keys.n_unique() == cells.n_unique():
        return cells
    if keys.drop_nulls().n_unique() == 1:
        spellings = cells.drop_nulls().unique(maintain_order=True).to_list()
        notes.repair(f"Kept {quote_some(spellings)} apart in {quote(values.name)}, which has no other category.")
        return cells

    tally = pl.DataFrame({"key": keys, "spelling": cells, "uses": values.uses}).filter(keys.is_duplicated())
    tally = tally.drop_nulls().group_by("key", "spelling", maintain_order=True).sum()
    commonest: dict[str, str] = {}
    merged = {}
    for key, spelling, _ in tally.sort("uses", descending=True, maintain_order=True).iter_rows():
        if not _GENOTYPE.fullmatch(key) and commonest.setdefault(key, spelling) != spelling:
            merged[spelling] = commonest[key]
    if not merged:
        return cells
    shown = ", ".join(f"{quote(other)} as {quote(kept)}" for other, kept in list(merged.items())[:5])
    more = f" and merged {len(merged) - 5:,} more spellings" if len(merged) > 5 else ""
    notes.repair(f"In {quote(values.name)}, read {shown}{more}.")
    return cells.replace(merged)


def _are_identifiers(values: Values) -> bool:
    cells = values.cells
    if values.are_rows and nearly_all_differ(cells):
        return True
    return present(cells) >= 20 and cells.drop_nulls().n_unique() >= 0.9 * values.n_present


def other_spellings(values: Values, kept: pl.Series) -> dict[str, list[str]]:
    """For each category in `kept`, the other ways in which the file writes it."""
    if kept.dtype != pl.String or kept.equals(values.raw):
        return {}
    pairs = pl.DataFrame({"kept": kept, "raw": values.raw}).filter(kept != values.raw).unique(maintain_order=True)
    spellings = defaultdict(list)
    for category, spelling in pairs.iter_rows():
        spellings[category].append(spelling)
    return dict(spellings)

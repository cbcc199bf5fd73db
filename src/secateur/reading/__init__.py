"""Reads tables as people save them.

A file is split into text cells (`delimited`, `workbook`), the table is found among them (`header`, `layout`), and
each column is given its type (`settling` for plain numbers, `columns` for the rest). Parquet
declares all of that itself.
"""

from .categories import match_spellings
from .names import match_column, match_columns
from .notes import GuessWarning
from .options import Kind, Purpose, ReadOptions
from .reader import Reading, load_example, read, read_table

__all__ = [
    "GuessWarning",
    "Kind",
    "Purpose",
    "ReadOptions",
    "Reading",
    "load_example",
    "match_column",
    "match_columns",
    "match_spellings",
    "read",
    "read_table",
]

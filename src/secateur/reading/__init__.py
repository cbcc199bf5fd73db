"""Reads tables as people save them.

A file is split into text cells (`delimited`, `workbook`), the table is found among them (`header`, `footer`, `layout`),
and each column is given its type (`settling` for plain numbers, `columns` for the rest). Parquet declares all of that.
"""

from .categories import match_spellings
from .folder import Folder
from .listing import is_among, is_parquet
from .names import match_column, match_columns, one_column_advice
from .notes import GuessWarning
from .options import Kind, Purpose, ReadOptions
from .reader import Reading, load_example, read, read_table

__all__ = [
    "Folder",
    "GuessWarning",
    "Kind",
    "Purpose",
    "ReadOptions",
    "Reading",
    "is_among",
    "is_parquet",
    "load_example",
    "match_column",
    "match_columns",
    "match_spellings",
    "one_column_advice",
    "read",
    "read_table",
]

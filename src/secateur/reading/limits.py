"""The largest input that the reader takes."""

LIMITS = {
    "bytes": 4_000_000_000,
    "bytes of workbook": 250_000_000,  # Compressed, and each cell becomes a Python object.
    "rows": 100_000_000,
    "columns": 100_000,
    "cells": 1_000_000_000,
}
_SAVE_A_PART = "Save a part of it and read that."


def check_limit(amount: int, unit: str, remedy: str = _SAVE_A_PART) -> None:
    if amount > LIMITS[unit]:
        raise ValueError(f"The file is past the limit of {LIMITS[unit]:,} {unit}. {remedy}")


def check_shape(rows: int, columns: int, remedy: str = _SAVE_A_PART) -> None:
    check_limit(rows, "rows", remedy)
    check_limit(columns, "columns")
    check_limit(rows * columns, "cells", remedy)

"""The largest input that the reader takes."""

LIMITS = {
    "bytes": 4_000_000_000,
    "bytes of workbook": 250_000_000,  # Compressed, and each cell becomes a Python object.
    "rows": 100_000_000,
    "columns": 100_000,
    "cells": 1_000_000_000,
}


def check_limit(amount: int, unit: str) -> None:
    if amount > LIMITS[unit]:
        raise ValueError(f"The file is past the limit of {LIMITS[unit]:,} {unit}. Save a part of it and read that.")


def check_shape(rows: int, columns: int) -> None:
    check_limit(rows, "rows")
    check_limit(columns, "columns")
    check_limit(rows * columns, "cells")

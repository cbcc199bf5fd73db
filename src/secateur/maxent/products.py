"""A sparse matrix times a narrow dense one.

A loop over a few classes costs more than the work in it, so classes are taken four at a time, in registers.
"""

from typing import Any

from numpy.typing import NDArray

from ..arrays import Floats
from ..jit import at, kernel


@kernel
def add_product(starts: NDArray[Any], columns: NDArray[Any], values: Floats, weights: Floats, out: Floats) -> None:
    """out += matrix @ weights"""
    width = out.shape[1]
    for row in range(len(out)):
        for k in range(0, width - 3, 4):
            a = b = c = d = 0.0
            for i in range(starts[row], starts[row + 1]):
                column, value = columns[i], values[i]
                a += value * weights[column, at(k)]
                b += value * weights[column, at(k + 1)]
                c += value * weights[column, at(k + 2)]
                d += value * weights[column, at(k + 3)]
            out[row, k] += a
            out[row, k + 1] += b
            out[row, k + 2] += c
            out[row, k + 3] += d
        for k in range(width - width % 4, width):
            a = 0.0
            for i in range(starts[row], starts[row + 1]):
                a += values[i] * weights[columns[i], at(k)]
            out[row, k] += a


@kernel
def add_transposed_product(
    starts: NDArray[Any], columns: NDArray[Any], values: Floats, amounts: Floats, out: Floats
) -> None:
    """out += matrix.T @ amounts"""
    width = out.shape[1]
    for row in range(len(amounts)):
        for k in range(0, width - 3, 4):
            a, b, c, d = amounts[row, k], amounts[row, k + 1], amounts[row, k + 2], amounts[row, k + 3]
            for i in range(starts[row], starts[row + 1]):
                column, value = columns[i], values[i]
                out[column, at(k)] += value * a
                out[column, at(k + 1)] += value * b
                out[column, at(k + 2)] += value * c
                out[column, at(k + 3)] += value * d
        for k in range(width - width % 4, width):
            a = amounts[row, k]
            for i in range(starts[row], starts[row + 1]):
                out[columns[i], at(k)] += values[i] * a

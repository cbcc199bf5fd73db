"""A sparse matrix times a narrow dense one, which must be in C order.

The compiler uses vector instructions only on long loops, and a loop over the classes is short. So a line of classes
is made one vector. Its width must be known when compiling, and so comes as the length of a tuple, `lanes`.
"""

from typing import Any

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.extending import intrinsic

from ..arrays import Floats, Ints
from ..jit import at, kernel

Lanes = tuple[int, ...]


def _emit_add_line(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    vector = ir.VectorType(ir.DoubleType(), len(signature.args[0]))

    def line(place: int) -> Any:
        data = context.make_array(signature.args[place])(context, builder, arguments[place]).data
        first = builder.mul(arguments[place + 1], arguments[place + 1].type(vector.count))
        return builder.bitcast(builder.gep(data, [first]), vector.as_pointer())

    target, source, factors = line(1), line(4), vector(None)
    for lane in range(vector.count):
        factors = builder.insert_element(factors, arguments[3], ir.IntType(32)(lane))
    scaled = builder.fmul(factors, builder.load(source, align=8))
    builder.store(builder.fadd(builder.load(target, align=8), scaled), target, align=8)


def _type_add_line(context: Any, lanes: Any, target: Any, to: Any, factor: Any, source: Any, of: Any) -> Any:
    fits = all(array.layout == "C" and array.dtype == numba.float64 for array in (target, source))
    return (numba.void(lanes, target, numba.intp, numba.float64, source, numba.intp), _emit_add_line) if fits else None


_add_line: Any = intrinsic(_type_add_line)
"""target[to] += factor * source[of]"""


@kernel
def add_product(lanes: Lanes, starts: Ints, columns: Ints, values: Floats, weights: Floats, out: Floats) -> None:
    """out += matrix @ weights"""
    for row in range(len(out)):
        for i in range(at(starts[row]), at(starts[row + 1])):
            _add_line(lanes, out, row, values[i], weights, columns[i])


@kernel
def add_transposed_product(
    lanes: Lanes, starts: Ints, columns: Ints, values: Floats, amounts: Floats, out: Floats
) -> None:
    """out += matrix.T @ amounts"""
    for row in range(len(amounts)):
        for i in range(at(starts[row]), at(starts[row + 1])):
            _add_line(lanes, out, columns[i], values[i], amounts, row)

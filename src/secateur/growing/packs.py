"""A *pack* is a few entries of a list, handled at once. A *mask* is an integer with one bit for each.

The compiler finds no vector instructions for a loop that keeps only some of its items, so these ask for them. Only
AVX-512 can close up a vector quickly. On other processors a pack is one entry, and the same code becomes a plain loop.
"""
# mypy: allow-untyped-calls

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, register_model

PACK = 16 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2] else 1
WHOLE_PACK = (1 << PACK) - 1

_ENTRY, _INTEGER = ir.IntType(32), ir.IntType(64)
_VECTOR, _FLAGS = ir.VectorType(_ENTRY, PACK), ir.VectorType(ir.IntType(1), PACK)


class _PackType(types.Type):
    pass


register_model(_PackType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_PACK, _LIST, _INT = _PackType("pack"), types.uint32[::1], types.int64


def _instruction(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Let kernels call a function that emits LLVM code. They leave out its first two arguments."""

    def define(emit: Callable[..., Any]) -> Any:
        def typed(*_: Any) -> Any:
            return signature, lambda context, builder, _, arguments: emit(context, builder, *arguments)

        typed.__name__, parameters = emit.__name__, [*inspect.signature(emit).parameters.values()]
        typed.__signature__ = inspect.Signature(parameters[1:])  # type: ignore[attr-defined]
        return intrinsic(typed)

    return define


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _address(context: Any, builder: Any, entries: Any, place: Any) -> Any:
    array = context.make_array(_LIST)(context, builder, entries)
    return cgutils.get_item_pointer(context, builder, _LIST, array, [place], boundscheck=context.enable_boundscheck)


def _flags(builder: Any, mask: Any) -> Any:
    return builder.bitcast(builder.trunc(mask, ir.IntType(PACK)), _FLAGS)


def _each(builder: Any, number: Any) -> Any:
    single = builder.insert_element(_VECTOR(None), builder.trunc(number, _ENTRY), _ENTRY(0))
    return builder.shuffle_vector(single, single, _VECTOR(None))


@_instruction(_PACK(_LIST, _INT, _INT))
def load(context: Any, builder: Any, entries: Any, start: Any, mask: Any) -> Any:
    """The entries from `start` on, with 0 for those that are not in the mask."""
    place = builder.bitcast(_address(context, builder, entries, start), _VECTOR.as_pointer())
    return _call(builder, f"llvm.masked.load.v{PACK}i32.p0", _VECTOR, place, _flags(builder, mask), _VECTOR(None))


@_instruction(_PACK(_LIST, _PACK, _INT))
def look_up(context: Any, builder: Any, table: Any, pack: Any, shift: Any) -> Any:
    """`table[entry >> shift]` for each entry, one at a time, which is faster than the processor's own gather."""
    found = _VECTOR(None)
    for lane in map(_ENTRY, range(PACK)):
        place = builder.lshr(builder.zext(builder.extract_element(pack, lane), _INTEGER), shift)
        found = builder.insert_element(found, builder.load(_address(context, builder, table, place)), lane)
    return found


@_instruction(_INT(_PACK, _INT))
def having(context: Any, builder: Any, pack: Any, flag: Any) -> Any:
    """The mask of the entries that have a flag."""
    flags = builder.icmp_unsigned("!=", builder.and_(pack, _each(builder, flag)), _VECTOR(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(PACK)), _INTEGER)


@_instruction(_PACK(_PACK, _INT, _INT))
def flagged(context: Any, builder: Any, pack: Any, flag: Any, mask: Any) -> Any:
    """The pack with a flag turned over on the entries in the mask."""
    return builder.xor(pack, builder.select(_flags(builder, mask), _each(builder, flag), _VECTOR(None)))


@_instruction(_INT(_LIST, _INT, _PACK, _INT))
def append(context: Any, builder: Any, entries: Any, end: Any, pack: Any, mask: Any) -> Any:
    """Write the entries in the mask at `end`, and return the new end. If there is none, one is written but not kept."""
    count, one = builder.ctpop(mask), _INTEGER(1)
    if PACK > 1:
        name = f"llvm.experimental.vector.compress.v{PACK}i32"
        pack = _call(builder, name, _VECTOR, pack, _flags(builder, mask), _VECTOR(ir.Undefined))
    written = _flags(builder, builder.or_(builder.sub(builder.shl(one, count), one), one))
    place = builder.bitcast(_address(context, builder, entries, end), _VECTOR.as_pointer())
    _call(builder, f"llvm.masked.store.v{PACK}i32.p0", ir.VoidType(), pack, place, written)
    return builder.add(end, count)

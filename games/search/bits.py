"""The operations on bits and memory that Numba lacks."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def count_bits(_context: Any, _mask: Any) -> Any:
    """The number of bits that are set."""
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_context: Any, _mask: Any) -> Any:
    """The index of the lowest bit that is set."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


@intrinsic
def without_lowest(_context: Any, _mask: Any) -> Any:
    """`mask & (mask - 1)`, with a subtraction that may wrap, which Numba's own may not."""

    def generate(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.and_(args[0], builder.sub(args[0], args[0].type(1)))

    return types.int64(types.int64), generate


@intrinsic
def prefetch(_context: Any, array: Any, _index: Any) -> Any:
    """Start to bring an item of a contiguous array into the processor's cache."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]  # to read, to keep, and data
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *hints)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])

    return types.void(array, types.int64), generate

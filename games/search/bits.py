"""How the search's helpers are compiled, and the bit operations that Numba lacks."""

from typing import Any

from numba import njit, types
from numba.extending import intrinsic

# Helpers allocate nothing and only compiled code calls them. Leaving out reference counts and
# Python wrappers makes them quicker to run and to compile.
helper = njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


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

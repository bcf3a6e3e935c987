"""Sets of small numbers as rows of 64-bit blocks, for compiled code.

The two intrinsics are LLVM's own, which it lowers to whatever the processor offers.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from naming_game.rules import lean

Sets = NDArray[np.uint64]

BLOCK = 64
EMPTY = np.uint64(0)
ONE = np.uint64(1)


@intrinsic
def count_bits(_typing: Any, _block: Any) -> Any:
    """Count a block's members."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


@intrinsic
def lowest_bit(_typing: Any, _block: Any) -> Any:
    """Find a block's smallest member."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), emit


def full_set(size: int) -> Sets:
    """Make the set of 0 to `size` − 1."""
    members = [min(BLOCK, size - start) for start in range(0, size, BLOCK)]
    return np.array([2**count - 1 for count in members], dtype=np.uint64)


@lean
def bit(member: int) -> np.uint64:
    """Give a member's bit within its block, which is block `member // BLOCK`."""
    return ONE << np.uint64(member % BLOCK)


@lean
def nth_member(sets: Sets, row: int, rank: int) -> int:
    """Find the member of `sets[row]` that has `rank` smaller ones."""
    # Arithmetic stands in for branches here, since the processor cannot predict a random rank.
    index = 0
    for _ in range(sets.shape[1] - 1):
        members = count_bits(sets[row, index])
        beyond = rank >= members
        rank -= members * beyond
        index += beyond
    block = sets[row, index]
    place = 0
    for width in (32, 16, 8, 4, 2, 1):
        members = count_bits((block >> np.uint64(place)) & (bit(width) - ONE))
        beyond = rank >= members
        rank -= members * beyond
        place += width * beyond
    return index * BLOCK + place

"""Sets of small numbers as 64-bit blocks, and searches over 64 small numbers at a time.

Numba has no words for these operations, so they are written in LLVM's, which it lowers to
whatever the processor offers. Nothing here needs a particular processor.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from naming_game.rules import lean

Blocks = NDArray[np.uint64]
Numbers = NDArray[np.unsignedinteger[Any]]

BLOCK = 64
EMPTY = np.uint64(0)
ONE = np.uint64(1)


@intrinsic
def count_bits(_typing: Any, _block: Any) -> Any:
    """Count a block's members."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


@intrinsic
def lowest_bit(_typing: Any, _block: Any) -> Any:
    """Find a block's smallest member."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), emit


@intrinsic
def _nth_bit(_typing: Any, _block: Any, _rank: Any) -> Any:
    """Find the member of a block that has `rank` smaller ones, in one step where BMI2 exists."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, _, features = context.codegen().magic_tuple()
        if "+bmi2" not in features:
            return context.compile_internal(builder, _nth_bit_by_halving, signature, arguments)
        block, rank = arguments
        deposited = _call(builder, "llvm.x86.bmi.pdep.64", builder.shl(rank.type(1), rank), block)
        return builder.cttz(deposited, cgutils.false_bit)

    return types.int64(types.uint64, types.int64), emit


def _nth_bit_by_halving(block: np.uint64, rank: int) -> int:
    place = 0
    for width in (32, 16, 8, 4, 2, 1):
        members = count_bits((block >> np.uint64(place)) & (bit(width) - ONE))
        beyond = rank >= members
        rank -= members * beyond
        place += width * beyond
    return place


@intrinsic
def greatest(_typing: Any, row: Any) -> Any:
    """Find the greatest number in a row of whole blocks, which is a field of a record."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        blocks = [
            _load_block(context, builder, signature, [arguments[0], ir.IntType(64)(block)])
            for block in range(row.nitems // BLOCK)
        ]
        best = blocks[0]
        for block in blocks[1:]:
            best = builder.select(builder.icmp_unsigned(">", block, best), block, best)
        number = _call(builder, f"llvm.vector.reduce.umax.v{BLOCK}{best.type.element}", best)
        return builder.zext(number, ir.IntType(64))

    return types.int64(row), emit


@intrinsic
def odd_places(_typing: Any, row: Any, _block: Any) -> Any:
    """Give the set of places that hold an odd number, in one block of a contiguous row."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = _load_block(context, builder, signature, arguments)
        lowest = builder.trunc(vector, ir.VectorType(ir.IntType(1), BLOCK))
        return builder.bitcast(lowest, ir.IntType(BLOCK))

    return types.uint64(row, types.int64), emit


@intrinsic
def places_of(_typing: Any, row: Any, _block: Any, _number: Any) -> Any:
    """Give the set of places that hold a number, in one block of a contiguous row."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = _load_block(context, builder, signature, arguments)
        number = builder.trunc(arguments[2], vector.type.element)
        first = builder.insert_element(vector, number, ir.IntType(32)(0))
        copies = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))
        return builder.bitcast(builder.icmp_unsigned("==", vector, copies), ir.IntType(BLOCK))

    return types.uint64(row, types.int64, types.int64), emit


def _load_block(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emit a load, as a vector, of block `arguments[1]` of the row `arguments[0]`."""
    row = context.make_array(signature.args[0])(context, builder, arguments[0])
    element = context.get_data_type(signature.args[0].dtype)
    blocks = builder.bitcast(row.data, ir.VectorType(element, BLOCK).as_pointer())
    return builder.load(builder.gep(blocks, [arguments[1]]), align=1)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    """Emit a call of an LLVM intrinsic that returns a number like those in its first argument."""
    result = getattr(arguments[0].type, "element", arguments[0].type)
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def padded(size: int) -> int:
    """Round up to whole blocks."""
    return -(-size // BLOCK) * BLOCK


def zero_rows(rows: int, size: int, kind: np.dtype[Any]) -> Numbers:
    """Make (rows, padded(size)) zeros, whose blocks start where the cache's lines do."""
    room = np.zeros(rows * padded(size) * kind.itemsize + BLOCK, dtype=np.uint8)
    start = -room.ctypes.data % BLOCK
    return room[start : start - BLOCK].view(kind).reshape(rows, -1)


@lean
def bit(member: int) -> np.uint64:
    """Give a member's bit within its block, which is block `member // BLOCK`."""
    return ONE << np.uint64(member % BLOCK)


@lean
def below(size: int, block: int) -> np.uint64:
    """Give one block of the set of 0 to `size` − 1."""
    return ~EMPTY >> np.uint64(max(0, (block + 1) * BLOCK - size))


@lean
def size(blocks: Blocks) -> int:
    """Count a set's members."""
    count = 0
    for index in range(len(blocks)):
        count += count_bits(blocks[index])
    return count


@lean
def first_member(blocks: Blocks) -> int:
    """Find the smallest member of a set that has one."""
    member = 0
    for index in range(len(blocks) - 1, -1, -1):
        member = index * BLOCK + lowest_bit(blocks[index]) if blocks[index] else member
    return member


@lean
def nth_member(blocks: Blocks, rank: int) -> int:
    """Find the member that has `rank` smaller ones."""
    index = 0
    for _ in range(len(blocks) - 1):  # without branches: no processor predicts a random rank
        members = count_bits(blocks[index])
        beyond = rank >= members
        rank -= members * beyond
        index += beyond
    place: int = _nth_bit(blocks[index], rank)
    return index * BLOCK + place

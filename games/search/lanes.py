"""Four bitboards in one vector, so that the search tests four shapes with each instruction.

They combine with each other and with integers by `& | ~ << >>`. LLVM lowers the vectors to
whatever the processor offers, so nothing here needs a particular one.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from games.search.layout import LANES

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, LANES)
_INSTRUCTIONS = {
    operator.and_: "and_",
    operator.iand: "and_",
    operator.or_: "or_",
    operator.ior: "or_",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}


class _LanesType(types.Type):  # type: ignore[misc]
    """Numba's name for a vector."""


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@intrinsic
def load(_context: Any, words: Any, _index: Any) -> Any:
    """Vector number `index` of a contiguous array of int64."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        vectors = builder.bitcast(data, _VECTOR.as_pointer())
        return builder.load(builder.gep(vectors, [args[1]]), align=8)

    return _LANES(words, types.int64), generate


@intrinsic
def spread(_context: Any, _board: Any) -> Any:
    """The same bitboard in every lane."""
    return _LANES(types.int64), lambda _, builder, __, args: _spread(builder, args[0])


@intrinsic
def union(_context: Any, _lanes: Any) -> Any:
    """The bits that are set in any lane."""
    return types.int64(_LANES), lambda _, builder, __, args: _reduce(builder, "or", args[0])


@intrinsic
def count_all(_context: Any, _lanes: Any) -> Any:
    """The number of bits that are set, in all the lanes together."""

    def generate(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return _reduce(builder, "add", _call(builder, "ctpop", _VECTOR, args[0]))

    return types.int64(_LANES), generate


def _spread(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _reduce(builder: Any, operation: str, vector: Any) -> Any:
    return _call(builder, f"vector.reduce.{operation}", _WORD, vector)


def _call(builder: Any, name: str, result: Any, vector: Any) -> Any:
    signature, full_name = ir.FunctionType(result, [_VECTOR]), f"llvm.{name}.v{LANES}i64"
    function = cgutils.get_or_insert_function(builder.module, signature, full_name)
    return builder.call(function, [vector])


def _teach(function: Any, instruction: str, *operands: tuple[Any, ...]) -> None:
    """Let compiled code apply one of Python's operators to these kinds of operand."""

    @infer_global(function)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: tuple[Any, ...], _: Any) -> Any:
            return _LANES(*args) if args in operands else None

    def generate(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*(_spread(builder, arg) for arg in args))

    for kinds in operands:
        lower_builtin(function, *kinds)(generate)


_teach(operator.invert, "not_", (_LANES,))
for _function, _instruction in _INSTRUCTIONS.items():
    _teach(_function, _instruction, (_LANES, _LANES), (types.int64, _LANES))

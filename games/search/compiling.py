"""How the search is compiled: for a short wait at its first use, at no cost in speed."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any
from zlib import crc32

from numba import njit
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


class _CompactCode(Lower):  # type: ignore[misc]
    """Asks LLVM not to unroll loops. Ours run a few times each, so that only wastes seconds."""

    def setup_function(self, fndesc: Any) -> None:
        super().setup_function(fndesc)
        self.function.attributes.add("optsize")


@register_pass(mutates_CFG=True, analysis_only=False)
class _CompactLowering(NativeLowering):  # type: ignore[misc]
    _name = "compact_lowering"
    lowering_class = _CompactCode


class _CompactCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_CompactLowering if step is NativeLowering else step, name)
            for step, name in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


# Nothing allocates, so there are no references to count, and nothing divides by zero.
_OPTIONS = {
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "pipeline_class": _CompactCompiler,
}

# For functions that compiled code alone calls.
helper = njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)


def entry_point(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and keep the machine code if there is a place."""
    return njit(cache=can_cache(), **_OPTIONS)(function)


def can_cache() -> bool:
    """Whether Numba can write to the install or to the user's cache folder."""
    try:
        njit(cache=True)(source_digest)
    except RuntimeError:
        return False
    return True


def source_digest() -> int:
    """A number that changes with the search's source.

    Numba's cache notices changes to an entry point's own file alone, but it is also keyed on the
    variables that the entry point closes over.
    """
    sources = sorted(files("games.search").iterdir(), key=lambda source: source.name)
    return crc32(b"".join(each.read_bytes() for each in sources if each.name.endswith(".py")))

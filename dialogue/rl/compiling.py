"""Numba's cache, where there is a place for it."""

from collections.abc import Callable
from typing import Any, cast

from numba import njit

Function = Callable[..., Any]


def cached_njit(**options: Any) -> Callable[[Function], Function]:
    """As `njit(cache=True)`, which raises if neither the install nor the home is writable."""

    def decorate(function: Function) -> Function:
        try:
            return cast(Function, njit(cache=True, **options)(function))
        except RuntimeError:
            return cast(Function, njit(**options)(function))

    return decorate

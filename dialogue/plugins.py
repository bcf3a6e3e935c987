"""Loads a user's own part from `module:factory`."""

import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from games.errors import InputError
from games.files import quoted


def is_factory(spec: str) -> bool:
    return ":" in spec and not Path(spec).exists()


def load_factory(spec: str) -> Callable[..., Any]:
    """The callable that `module:factory` names. The module may be in the current folder."""
    # An installed command does not look in the current folder, as `python` would.
    if "" not in sys.path:
        sys.path.append("")
    try:
        factory: Callable[..., Any] = pkgutil.resolve_name(spec)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot load {quoted(spec)}: {error}.") from None
    if not callable(factory):
        raise InputError(f"{quoted(spec)} is not a function or a class.")
    return factory

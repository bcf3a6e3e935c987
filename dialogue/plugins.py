"""Loads a user's own part from `module:factory`, and checks that it fits its Protocol."""

import inspect
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from games.errors import InputError
from games.files import quoted

# Each part's method, with the arguments that it is called with.
_METHODS = {
    "a policy": ("choose", "choices", "rng"),
    "an NLU": ("understand", "say", "question", "equipment"),
    "an NLG": ("say", "meaning", "scene", "variant"),
    "a partner": ("answer", "question"),
}


def is_factory(spec: str) -> bool:
    return ":" in spec and not Path(spec).exists()


def load_factory(spec: str, part: str, *takes: str) -> Callable[..., Any]:
    """What `module:factory` names, as a function that checks each part that it makes.

    Args:
        spec: Its module may be in the current folder.
        part: `a policy`, `an NLU`, `an NLG` or `a partner`.
        takes: The names of the factory's arguments.
    """
    # An installed command does not look in the current folder, as `python` would.
    if "" not in sys.path:
        sys.path.append("")
    try:
        factory = pkgutil.resolve_name(spec)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(f"Cannot load {quoted(spec)}: {error}.") from None
    if not callable(factory):
        raise InputError(f"{quoted(spec)} is not a function or a class.")
    if not _accepts(factory, *takes):
        raise InputError(f"{quoted(spec)} must take ({', '.join(takes)}), to make {part}.")
    name, *arguments = _METHODS[part]

    def make(*given: Any) -> Any:
        made = factory(*given)
        if not callable(method := getattr(made, name, None)):
            raise InputError(f"{quoted(spec)} did not give {part}: it has no {name} method.")
        if not _accepts(method, *arguments):
            raise InputError(f"{quoted(spec)}: {name} must take ({', '.join(arguments)}).")
        return made

    return make


def _accepts(function: Callable[..., Any], *arguments: str) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except ValueError:  # Compiled code may not say what it takes.
        return True
    except TypeError:
        return False
    return True


def check_result(is_right: bool, method: str, result: object, expected: str) -> None:
    """Refuse what a user's part returned, before it fails somewhere far from its cause."""
    if not is_right:
        raise InputError(f"The {method} returned {quoted(repr(result), 60)}, not {expected}.")

"""The one error that the naming game raises for bad input."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Settings, a file or a rule that cannot be used; the message says why in one line."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Describe a misspelt name, with the nearest valid one."""
    names = sorted(known)
    if not names:
        return InputError(f"unknown {kind} {name!r}: there are none here")
    spellings = {each.lower(): each for each in names}
    nearest = difflib.get_close_matches(name.lower(), spellings, n=1)
    if nearest:
        return InputError(f"unknown {kind} {name!r}: did you mean {spellings[nearest[0]]!r}?")
    return InputError(f"unknown {kind} {name!r}: choose from {', '.join(names)}")


def printable(text: str) -> str:
    """Make line breaks and escape codes in a user's text harmless in a terminal."""
    return "".join(each if each.isprintable() else " " for each in text)

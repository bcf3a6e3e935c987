"""Compile the search behind a prompt. Importing this module does not import Numba."""

import subprocess
import sys
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from games.rulebook import Rulebook, standard_rulebook

if TYPE_CHECKING:
    from games.search.engine import Search

_compilers: list["subprocess.Popen[bytes]"] = []


@cache
def warm_up() -> None:
    """Start to fill Numba's cache, and return at once.

    Another process does it: a thread would share the interpreter's lock with the prompt, and
    could not be left behind safely when the person quits.
    """
    if "games.search.kernel" in sys.modules:
        return
    with suppress(OSError):  # Without it, the first search compiles for itself.
        quiet = subprocess.DEVNULL
        command = [sys.executable, "-P", "-m", __name__]
        _compilers.append(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))


def warm_search(rulebook: Rulebook) -> "Search":
    """A search, which waits for `warm_up` to finish instead of doing its work again."""
    from games.search.engine import Search

    for compiler in _compilers:
        compiler.wait()
    return Search(rulebook)


if __name__ == "__main__":
    warm_search(standard_rulebook("tic-tac-toe"))

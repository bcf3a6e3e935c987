"""Compile the search behind a prompt. Importing this module does not import Numba."""

import subprocess
import sys
from contextlib import suppress
from functools import cache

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


def wait_until_warm() -> None:
    """Let `warm_up` finish, so that a search does not do its work again."""
    for compiler in _compilers:
        compiler.wait()


if __name__ == "__main__":
    from games.rulebook import standard_rulebook
    from games.search.compiling import can_cache
    from games.search.player import SearchPlayer

    if can_cache():
        SearchPlayer(standard_rulebook("tic-tac-toe"))

"""The person's side of the screen: safe output, and input from a keyboard or a pipe."""

import io
import re
import sys
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TextIO

from rich.console import Console, RenderableType
from rich.text import Text

if TYPE_CHECKING:
    from dialogue.table.keyboard import Keyboard
    from games.equipment import Equipment

MAX_LINE = 10_000
_ECHOED = 500

# Control codes, the marks that reorder text, and the halves that undecodable bytes turn into.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def harmless(text: str) -> str:
    """The text with a question mark for each character that could command a terminal."""
    return _UNSAFE.sub("?", text)


class Pointer(Protocol):
    """Something that the arrow keys move, and that types the answer for the person."""

    def picture(self) -> RenderableType:
        """What to draw above the prompt."""

    def move(self, dx: int, dy: int) -> str:
        """Take one step, and return the text that now stands for the choice."""


class Terminal:
    """Talks to one person. The streams are the process's own unless others are given."""

    def __init__(
        self,
        stdin: TextIO | None = None,
        stdout: TextIO | None = None,
        stderr: TextIO | None = None,
    ) -> None:
        self._stdin = stdin or sys.stdin or io.StringIO()
        stdout, stderr = stdout or sys.stdout, stderr or sys.stderr
        for stream in (self._stdin, stdout, stderr):
            if isinstance(stream, io.TextIOWrapper) and stream.errors != "replace":
                stream.reconfigure(errors="replace")
        self.console = Console(file=stdout, markup=False, highlight=False, emoji=False)
        self._errors = Console(file=stderr, markup=False, highlight=False, emoji=False)
        self.interactive = self._stdin.isatty() and stdout.isatty()

    def say(self, text: str, style: str = "") -> None:
        """Print text as it is. Lines are wrapped only on a screen."""
        self.console.print(Text(harmless(text), style), soft_wrap=not self.console.is_terminal)

    def show(self, renderable: RenderableType) -> None:
        """Print a board, a table or a tree."""
        self.console.print(renderable)

    def notice(self, text: str) -> None:
        """Print text on standard error."""
        self._errors.print(Text(harmless(text), "dim"), soft_wrap=True)

    def busy(self, text: str) -> AbstractContextManager[object]:
        """Show a spinner on the screen for as long as a `with` block runs."""
        return (
            self.console.status(Text(text), spinner="line") if self.interactive else nullcontext()
        )

    def ask(self, prompt: str = "> ", pointer: Pointer | None = None) -> str | None:
        """The next line, or None at the end of input or on Ctrl-C.

        A line longer than `MAX_LINE` comes back cut to one character more, for the caller to
        refuse. The arrow keys move the `pointer` if there is one, and otherwise edit the line.
        """
        try:
            if self.interactive:
                line = self._keyboard.read(harmless(prompt), pointer)
            else:
                line = self._read_piped(harmless(prompt), pointer)
        except (EOFError, KeyboardInterrupt):
            return None
        return _SURROGATE.sub("\ufffd", line[: MAX_LINE + 1])

    def pick_board(self, equipment: "Equipment") -> dict[int, dict[str, str]] | None:
        """Pieces placed with the arrow keys; None if the person gives up or has no keyboard."""
        return self._keyboard.pick_board(equipment) if self.interactive else None

    @cached_property
    def _keyboard(self) -> "Keyboard":
        from dialogue.table.keyboard import Keyboard

        return Keyboard(self.console, MAX_LINE)

    def _read_piped(self, prompt: str, pointer: Pointer | None) -> str:
        if pointer:
            self.show(pointer.picture())
        self.console.print(Text(prompt), end="", soft_wrap=True)
        line = rest = self._stdin.readline(MAX_LINE + 1)
        while rest and not rest.endswith("\n"):
            rest = self._stdin.readline(1 << 20)
        text = line.rstrip("\r\n").removeprefix("\ufeff")
        # Nothing echoes a pipe, so the output would not read as a conversation without this.
        self.say(text if len(text) <= _ECHOED else text[:_ECHOED] + "...")
        if not line:
            raise EOFError
        return text

"""Read from a keyboard with prompt_toolkit: lines, and boards laid out with the arrow keys."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from prompt_toolkit import ANSI, Application, PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, FilterOrBool
from prompt_toolkit.formatted_text import AnyFormattedText, merge_formatted_text
from prompt_toolkit.input.typeahead import get_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from rich.console import Console, RenderableType

from dialogue.table.pointers import BoardPicker
from games.equipment import Equipment

if TYPE_CHECKING:
    from dialogue.terminal import Pointer

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
_ENDS_OF_LINE = (Keys.ControlM, Keys.ControlJ)
_QUIET_SECONDS = 0.3


class Keyboard:
    """A line editor with history, which stops reading a line at `limit` characters."""

    def __init__(self, console: Console, limit: int) -> None:
        self._console, self._limit = console, limit
        self._session: PromptSession[str] = PromptSession()
        self._session.default_buffer.on_text_insert += self._stop_at_limit
        self._line_is_unread = False

    def read(self, prompt: str, pointer: "Pointer | None") -> str:
        """One line. Raises EOFError on Ctrl-D and KeyboardInterrupt on Ctrl-C."""
        keys = KeyBindings()
        keys.add(Keys.BracketedPaste)(self._paste)
        buffer = self._session.default_buffer
        picture = self._rendered(pointer.picture()) if pointer else ""
        pointed = ""

        def point(dx: int, dy: int) -> None:
            nonlocal picture, pointed
            if pointer:
                pointed = pointer.move(dx, dy)
                buffer.document = Document(pointed)
                picture = self._rendered(pointer.picture())

        # Once the person types, the arrows go back to editing the line.
        _bind_arrows(keys, point, Condition(lambda: bool(pointer) and buffer.text in ("", pointed)))
        line = self._session.prompt(
            lambda: merge_formatted_text([picture, [("bold", prompt)]]), key_bindings=keys
        )
        if self._line_is_unread:
            self._skip_rest_of_line()
        return line

    def pick_board(self, equipment: Equipment) -> dict[int, dict[str, str]] | None:
        """The pieces that the person lays out, or None if they lay out none."""
        picker = BoardPicker(equipment)
        keys = KeyBindings()
        _bind_arrows(keys, picker.move)
        keys.add(" ")(lambda _: picker.toggle())
        keys.add(Keys.Any)(lambda event: picker.press(event.data))
        keys.add("enter")(lambda event: event.app.exit(result=picker.pieces or None))
        for key in ("escape", "c-c", "c-d"):
            keys.add(key, eager=True)(lambda event: event.app.exit(result=None))
        view = FormattedTextControl(lambda: self._rendered(picker.picture()), show_cursor=False)
        app: Application[dict[int, dict[str, str]] | None] = Application(
            Layout(Window(view)), key_bindings=keys, erase_when_done=True
        )
        try:
            return app.run()
        except EOFError:
            return None

    def _rendered(self, renderable: RenderableType) -> AnyFormattedText:
        with self._console.capture() as capture:
            self._console.print(renderable)
        return ANSI(capture.get())

    def _paste(self, event: KeyPressEvent) -> None:
        if len(event.current_buffer.text) + len(event.data) > self._limit:
            event.app.exit(result=event.current_buffer.text + event.data)
        else:
            event.current_buffer.insert_text(" ".join(event.data.splitlines()))

    def _stop_at_limit(self, buffer: Buffer) -> None:
        """End a paste that arrives as single keys, which the editor would take minutes over."""
        if len(buffer.text) > self._limit and not self._line_is_unread:
            self._line_is_unread = True
            self._session.app.exit(result=buffer.text)
            buffer.document = Document(buffer.text[:40] + "...")

    def _skip_rest_of_line(self) -> None:
        self._line_is_unread = False
        source = self._session.input
        presses, last_heard = get_typeahead(source), time.monotonic()
        with source.raw_mode():
            while not any(press.key in _ENDS_OF_LINE for press in presses):
                if presses := source.read_keys():
                    last_heard = time.monotonic()
                elif time.monotonic() - last_heard > _QUIET_SECONDS:
                    return
                else:
                    time.sleep(0.001)


def _bind_arrows(
    keys: KeyBindings, move: Callable[[int, int], None], when: FilterOrBool = True
) -> None:
    def handler(dx: int, dy: int) -> Callable[[KeyPressEvent], None]:
        return lambda _: move(dx, dy)

    for key, (dx, dy) in _ARROWS.items():
        keys.add(key, filter=when)(handler(dx, dy))

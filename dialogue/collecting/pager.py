"""Takes one person through a list of items, saving each entry as it is made."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from dialogue.collecting.sheets import Entry, Sheet
from dialogue.terminal import Terminal
from games.errors import InputError
from games.files import nearest, quoted
from nlu_nlg.understanding.text import MAX_REPLY

Item = Mapping[str, Any]
Ask = Callable[[str], str]

_COMMANDS = ("back", "skip", "go", "help", "quit")
_KEYS = "Each entry is saved at once. Type /back, /skip, /go NUMBER, /help or /quit at any time."


class Task(Protocol):
    """What is asked about each item."""

    instructions: str

    def enter(self, item: Item, old: Entry | None, ask: Ask) -> Mapping[str, Any] | None:
        """Show an item, and return the columns to add to it; None leaves it as it is."""


class _Leave(Exception):
    """The person leaves an item for the one at `place`, or for good."""

    def __init__(self, place: int | None) -> None:
        self.place = place


class Pager:
    """Begins at the first item that `by` has not done. Items are told apart by their `id`."""

    def __init__(self, items: Sequence[Item], sheet: Sheet, by: str, terminal: Terminal) -> None:
        self.items, self.sheet, self.by, self.terminal = items, sheet, by, terminal
        self._place, self._help = 0, _KEYS

    def run(self, task: Task) -> None:
        self._help = f"{task.instructions}\n{_KEYS}"
        self.terminal.say(self._help)
        place: int | None = self._next_open(0)
        while place is not None:
            self._place = place
            try:
                place = self._visit(task)
            except _Leave as leave:
                place = leave.place
        done = sum(self._old(item) is not None for item in self.items)
        saved = f", saved in {self.sheet.path}" * bool(done)
        self.terminal.say(f"{done:,} of {len(self.items):,} done{saved}.")

    def _visit(self, task: Task) -> int | None:
        self.terminal.say("")
        if self._place == len(self.items):
            self._ask("That is the end. Press Enter to finish, or type /back: ")
            return None
        item = self.items[self._place]
        self.terminal.say(f"--- {self._place + 1:,} of {len(self.items):,} ---", "bold")
        if (columns := task.enter(item, self._old(item), self._ask)) is None:
            return self._place + 1
        self.sheet.record({**item, **columns}, self.by)
        return self._next_open(self._place + 1)

    def _old(self, item: Item) -> Entry | None:
        return self.sheet.get(item["id"], self.by)

    def _next_open(self, start: int) -> int:
        places = range(start, len(self.items))
        return next((n for n in places if not self._old(self.items[n])), len(self.items))

    def _ask(self, prompt: str) -> str:
        while (line := self.terminal.ask(prompt)) is not None:
            line = line.strip()
            try:
                if len(line) > MAX_REPLY:
                    raise InputError(f"That is over the limit of {MAX_REPLY:,} characters.")
                if not line.startswith("/"):
                    return line
                self._command(*line[1:].lower().partition(" ")[::2])
            except InputError as error:
                self.terminal.say(str(error))
        raise _Leave(None)

    def _command(self, word: str, rest: str) -> None:
        match word:
            case "back" if self._place:
                raise _Leave(self._place - 1)
            case "back":
                raise InputError("This is the first one.")
            case "skip":
                raise _Leave(min(self._place + 1, len(self.items)))
            case "go" if rest.strip().isdecimal() and 0 < int(rest) <= len(self.items):
                raise _Leave(int(rest) - 1)
            case "go":
                raise InputError(f"/go takes a number from 1 to {len(self.items)}.")
            case "help":
                self.terminal.say(self._help)
            case "quit" | "stop" | "exit":
                raise _Leave(None)
            case _:
                hint = nearest(word, _COMMANDS) or " Type /help for the list."
                raise InputError(f"There is no command {quoted('/' + word)}.{hint}")

"""A few questions that make a person's own equipment."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from dialogue.terminal import Terminal
from games.equipment import (
    MAX_PROPERTIES,
    PLAYER_COLORS,
    Equipment,
    builtin_name,
    check_properties,
    spelled,
)
from games.errors import InputError
from games.grid import Grid

Answer = TypeVar("Answer")

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_YES_OR_NO = {"yes": "y|yes|yeah|yep|yup|sure|true", "no": "n|no|nope|nah|not|never|false"}
_LINKS = ("and", "or", "is", "are", "can", "be", "either", "the")


class _CancelledError(Exception):
    """The person left before the last question."""


def ask_equipment(terminal: Terminal) -> Equipment | None:
    """Equipment as the person describes it, or None if they cancel."""
    terminal.say("Tell me what the game is played with. Type cancel to stop.")
    try:
        name = _ask(terminal, "What is the game called?", _name)
        grid = _ask(terminal, "How many columns and rows, such as 5 by 4?", _grid)
        data: dict[str, Any] = {"name": name, "columns": grid.columns, "rows": grid.rows}
        data["gravity"] = _confirm(terminal, "Do pieces fall to the bottom of their column?")
        data["pieces"] = _choose(
            terminal,
            "Does each player have their own pieces, or are they shared?",
            {"owned": "own|owned|each|separate|yes", "shared": "shared?|common|same|no"},
        )
        if data["pieces"] == "shared":
            data["properties"] = _ask_properties(terminal)
            data["distinct"] = _confirm(terminal, "Is there just one of each kind of piece?")
            data["picker"] = _choose(
                terminal,
                "Who picks the piece to place: the player or the opponent?",
                {"opponent": "opponent|other", "player": "(?<!other )player|me|i|myself"},
            )
    except _CancelledError:
        return None
    return Equipment.from_dict(data)


def _ask(terminal: Terminal, question: str, read: Callable[[str], Answer]) -> Answer:
    """Ask until `read` accepts the reply."""
    while True:
        terminal.say(question)
        line = terminal.ask("> ")
        if line is None or line.strip().lower() in ("cancel", "quit", "exit", "stop"):
            raise _CancelledError
        try:
            return read(line.strip())
        except InputError as error:
            terminal.say(str(error))


def _choose(terminal: Terminal, question: str, patterns: dict[str, str]) -> str:
    def read(line: str) -> str:
        found = [
            key for key, words in patterns.items() if re.search(rf"\b({words})\b", line.lower())
        ]
        if len(found) != 1:
            raise InputError(f"Please answer {' or '.join(patterns)}.")
        return found[0]

    return _ask(terminal, question, read)


def _confirm(terminal: Terminal, question: str) -> bool:
    return _choose(terminal, question, _YES_OR_NO) == "yes"


def _name(line: str) -> str:
    name = "-".join(line.lower().split())
    if builtin_name(name):
        raise InputError(f"I already have equipment called {name}. Please choose another name.")
    return Equipment(name, Grid(1, 1), PLAYER_COLORS).name


def _grid(line: str) -> Grid:
    words = re.findall(r"[0-9]{1,9}|[a-z]+", line.lower())
    numbers = [
        int(word) if word.isdigit() else _NUMBER_WORDS.index(word) + 1
        for word in words
        if word.isdigit() or word in _NUMBER_WORDS
    ]
    if not 1 <= len(numbers) <= 2:
        raise InputError("I need two numbers: the columns, and then the rows.")
    if re.search(r"(row|high|tall).*(col|wide|across)", line.lower()):
        numbers.reverse()
    return Grid(numbers[0], numbers[-1])


def _ask_properties(terminal: Terminal) -> dict[str, tuple[str, ...]]:
    properties: dict[str, tuple[str, ...]] = {}

    def read(line: str) -> bool:
        words = [spelled(word) for word in re.findall(r"\w+", line.lower()) if word not in _LINKS]
        if properties and (not words or words[0] in ("no", "none", "done", "that")):
            return False
        if len(words) < 3:
            raise InputError("I need the property's name, and then at least two values.")
        if words[0] in properties:
            raise InputError(f"I already have {words[0]}.")
        check_properties(properties | {words[0]: tuple(words[1:])})
        properties[words[0]] = tuple(words[1:])
        return True

    question = "Name a way in which pieces differ, and its values, such as size: big, small."
    while len(properties) < MAX_PROPERTIES and _ask(terminal, question, read):
        question = "Name another, or press Enter if that is all."
    return properties
